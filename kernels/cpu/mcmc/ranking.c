#include "cpu/mcmc/ranking.h"

#include "cpu/mcmc/sort.h"

void
plt_ranking_init (PltRanking *ranking, PltCpuArena *arena, size_t max_draws)
{
  ranking->keys = plt_cpu_arena_take (arena, max_draws, 1, sizeof (uint64_t));
  ranking->positions = plt_cpu_arena_take (arena, max_draws, 1, sizeof (size_t));
  ranking->spare_keys = plt_cpu_arena_take (arena, max_draws, 1, sizeof (uint64_t));
  ranking->spare_positions = plt_cpu_arena_take (arena, max_draws, 1, sizeof (size_t));
}

void
plt_ranking_sort (PltRanking *ranking, const double *draws, size_t n)
{
  ranking->n = n;
  ranking->masses = NULL;
  plt_sort_draws (draws, n, (PltSortPairs){ ranking->keys, ranking->positions },
                  (PltSortPairs){ ranking->spare_keys, ranking->spare_positions });
}

void
plt_ranking_narrow (PltRanking *ranking, const uint8_t *innermost, PltSelectionId selection)
{
  const size_t n = ranking->n;
  size_t n_kept = 0;

  for (size_t i = 0; i < n; i++)
    {
      const size_t position = ranking->positions[i];

      ranking->keys[n_kept] = ranking->keys[i];
      ranking->positions[n_kept] = position;
      n_kept += innermost[position] >= selection;
    }
  ranking->n = n_kept;
}

void
plt_ranking_weigh (PltRanking *ranking, PltWeights weights)
{
  PltMass sum = 0;

  ranking->masses = ranking->spare_keys;
  for (size_t i = 0; i < ranking->n; i++)
    {
      sum += plt_mass (weights, ranking->positions[i]);
      ranking->masses[i] = sum;
    }
}

PltInterval
plt_ranking_hdi (const PltRanking *ranking)
{
  const PltSorted sorted = plt_ranking_sorted (ranking);
  const size_t n_candidates = plt_hdi_n_candidates (sorted);
  double least_width = INFINITY;
  size_t best = 0;

  for (size_t i = 0; i < n_candidates; i++)
    {
      const double width = plt_hdi_width (sorted, i);

      if (width < least_width)
        {
          least_width = width;
          best = i;
        }
    }
  return plt_hdi_candidate (sorted, best);
}

/* Fills @ranks for the sorted draws from @first up to @end. @ties are the places of the last run of
 * equal keys that was met. */
static void
rank_sorted (const uint64_t *keys, size_t n, size_t first, size_t end, PltRowSpan *ties,
             double *ranks)
{
  for (size_t i = first; i < end; i++)
    {
      if (i == ties->start + ties->length)
        for (*ties = (PltRowSpan){ i, 1 };
             i + ties->length < n && keys[i + ties->length] == keys[i];)
          ties->length++;
      ranks[i - first] = (double) (int64_t) (2 * ties->start + ties->length + 1) / 2;
    }
}

static void
compute_scores (PltSortPairs sorted, size_t n, const PltScoreAnchor *table, double *scores)
{
  double values[PLT_SCORES_AT_ONCE];
  PltRowSpan ties = { 0, 0 };

  for (size_t first = 0; first < n; first += PLT_SCORES_AT_ONCE)
    {
      const size_t end = MIN (first + PLT_SCORES_AT_ONCE, n);

      rank_sorted (sorted.keys, n, first, end, &ties, values);
      plt_score_ranks (table, n, values, end - first);
      for (size_t i = first; i < end; i++)
        scores[sorted.positions[i]] = values[i - first];
    }
}

static void
look_up_scores (PltSortPairs sorted, size_t n, PltScorer scorer, double *scores)
{
  for (size_t first = 0, end = 1; first < n; first = end++)
    {
      if (G_LIKELY (end == n || sorted.keys[end] != sorted.keys[first]))
        {
          scores[sorted.positions[first]] = scorer.list[first];
          continue;
        }
      while (end < n && sorted.keys[end] == sorted.keys[first])
        end++;
      for (size_t i = first; i < end; i++)
        scores[sorted.positions[i]] = plt_scorer_look_up (scorer, first, end);
    }
}

static void
score_sorted (PltSortPairs sorted, size_t n, const PltScorer *scorer, double *scores)
{
  if (scorer->list != NULL)
    look_up_scores (sorted, n, *scorer, scores);
  else
    compute_scores (sorted, n, scorer->anchors, scores);
}

void
plt_ranking_score (const PltRanking *ranking, const PltScorer *scorer, double *scores)
{
  score_sorted ((PltSortPairs){ ranking->keys, ranking->positions }, ranking->n, scorer, scores);
}

/* The farthest draw left is always at one end or the other, so folding is a merge, not a sort. */
void
plt_ranking_score_folded (PltRanking *ranking, double median, const PltScorer *scorer,
                          double *scores)
{
  const PltSortPairs folded = { ranking->spare_keys, ranking->spare_positions };
  double *distances = scores; /* Which are not written until the end. */
  size_t low = 0;

#pragma omp simd
  for (size_t i = 0; i < ranking->n; i++)
    distances[i] = plt_folded (ranking->keys[i], median);
  for (size_t n_left = ranking->n; n_left > 0; n_left--)
    {
      const size_t high = low + n_left - 1;
      const size_t takes_low = distances[low] > distances[high];
      const size_t farthest = high - takes_low * (n_left - 1);

      memcpy (&folded.keys[n_left - 1], &distances[farthest], sizeof (uint64_t));
      folded.positions[n_left - 1] = ranking->positions[farthest];
      low += takes_low;
    }
  score_sorted (folded, ranking->n, scorer, scores);
}
