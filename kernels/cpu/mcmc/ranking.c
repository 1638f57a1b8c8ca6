#include "cpu/mcmc/ranking.h"

#define DIGIT_BITS 8
#define N_DIGIT_VALUES (1 << DIGIT_BITS)
#define DIGITS_PER_ROUND 4
#define ROUND_BITS (DIGITS_PER_ROUND * DIGIT_BITS)
#define MAX_INSERTED 48 /* Keys that an insertion sort does in less time than a round. */

typedef struct
{
  uint64_t *keys;
  size_t *positions;
} Pairs;

void
plt_ranking_init (PltRanking *ranking, PltCpuArena *arena, size_t max_draws)
{
  ranking->keys = plt_cpu_arena_take (arena, max_draws, 1, sizeof (uint64_t));
  ranking->positions = plt_cpu_arena_take (arena, max_draws, 1, sizeof (size_t));
  ranking->spare_keys = plt_cpu_arena_take (arena, max_draws, 1, sizeof (uint64_t));
  ranking->spare_positions = plt_cpu_arena_take (arena, max_draws, 1, sizeof (size_t));
}

static Pairs
pairs_from (Pairs pairs, size_t first)
{
  return (Pairs){ pairs.keys + first, pairs.positions + first };
}

static void
sort_by_insertion (Pairs pairs, size_t n)
{
  for (size_t i = 1; i < n; i++)
    {
      const uint64_t key = pairs.keys[i];
      const size_t position = pairs.positions[i];
      size_t to = i;

      for (; to > 0 && pairs.keys[to - 1] > key; to--)
        {
          pairs.keys[to] = pairs.keys[to - 1];
          pairs.positions[to] = pairs.positions[to - 1];
        }
      pairs.keys[to] = key;
      pairs.positions[to] = position;
    }
}

static size_t
digit_at (uint64_t key, uint32_t bit)
{
  return key >> bit & (N_DIGIT_VALUES - 1);
}

/* @counts of each digit become the places where they go. */
static void
distribute (Pairs from, Pairs to, size_t n, uint32_t bit, size_t *restrict counts)
{
  for (size_t digit = 0, start = 0; digit < N_DIGIT_VALUES; digit++)
    {
      const size_t count = counts[digit];

      counts[digit] = start;
      start += count;
    }
  for (size_t i = 0; i < n; i++)
    {
      const uint64_t key = from.keys[i];
      const size_t place = counts[digit_at (key, bit)]++;

      to.keys[place] = key;
      to.positions[place] = from.positions[i];
    }
}

/* A radix sort on the ROUND_BITS from @low_bit up. */
static void
sort_round (Pairs pairs, Pairs spare, size_t n, uint32_t low_bit)
{
  size_t counts[DIGITS_PER_ROUND][N_DIGIT_VALUES] = { 0 };

  for (size_t i = 0; i < n; i++)
    for (uint32_t d = 0; d < DIGITS_PER_ROUND; d++)
      counts[d][digit_at (pairs.keys[i], low_bit + d * DIGIT_BITS)]++;
  for (uint32_t d = 0; d < DIGITS_PER_ROUND; d += 2)
    {
      distribute (pairs, spare, n, low_bit + d * DIGIT_BITS, counts[d]);
      distribute (spare, pairs, n, low_bit + (d + 1) * DIGIT_BITS, counts[d + 1]);
    }
}

/* The upper halves of the keys tell most draws apart, so the lower halves are sorted only within
 * the runs that agree in the upper. */
void
plt_ranking_sort (PltRanking *ranking, const double *draws, size_t n)
{
  const Pairs pairs = { ranking->keys, ranking->positions };
  const Pairs spare = { ranking->spare_keys, ranking->spare_positions };

  ranking->n = n;
  ranking->masses = NULL;
  for (size_t i = 0; i < n; i++)
    {
      pairs.keys[i] = plt_order_key (draws[i]);
      pairs.positions[i] = i;
    }

  sort_round (pairs, spare, n, ROUND_BITS);
  for (size_t first = 0, end = 1; first < n; first = end++)
    {
      while (end < n && pairs.keys[end] >> ROUND_BITS == pairs.keys[first] >> ROUND_BITS)
        end++;
      if (end - first > MAX_INSERTED)
        sort_round (pairs_from (pairs, first), spare, end - first, 0);
      else
        sort_by_insertion (pairs_from (pairs, first), end - first);
    }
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

static void
score_sorted (Pairs sorted, size_t n, const double *table, double *scores)
{
  for (size_t first = 0, end = 1; first < n; first = end++)
    {
      while (end < n && sorted.keys[end] == sorted.keys[first])
        end++;

      const double score = plt_rank_score (table, n, first, end - first);
      for (size_t i = first; i < end; i++)
        scores[sorted.positions[i]] = score;
    }
}

void
plt_ranking_score (const PltRanking *ranking, const double *table, double *scores)
{
  score_sorted ((Pairs){ ranking->keys, ranking->positions }, ranking->n, table, scores);
}

/* The farthest draw left is always at one end or the other, so folding is a merge, not a sort. */
void
plt_ranking_score_folded (PltRanking *ranking, double median, const double *table, double *scores)
{
  const Pairs folded = { ranking->spare_keys, ranking->spare_positions };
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
  score_sorted (folded, ranking->n, table, scores);
}
