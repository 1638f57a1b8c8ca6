/* Sorts draws[n] into keys[n] and positions[n], with a radix sort.
 *
 * A draw's position and the leading bits of its key share one word, which halves what a radix sort
 * moves. Those bits tell most draws apart; the runs that agree in them are then sorted alone. */
#include "cpu/mcmc/ranking.h"

#define N_DIGITS 3
#define NARROW_DIGIT_BITS 8
#define WIDE_DIGIT_BITS 11
#define MIN_FOR_WIDE_DIGITS 4096
#define MAX_INSERTED 48 /* Keys that an insertion sort does in less time than the radix sort. */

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

/* @counts of each digit become the places where they go. */
static void
distribute (const uint64_t *from, uint64_t *to, size_t n, uint32_t bit, size_t n_digits,
            size_t *restrict counts)
{
  for (size_t digit = 0, start = 0; digit < n_digits; digit++)
    {
      const size_t count = counts[digit];

      counts[digit] = start;
      start += count;
    }
  for (size_t i = 0; i < n; i++)
    to[counts[from[i] >> bit & (n_digits - 1)]++] = from[i];
}

/* Replaces the positions by words, in order of the leading bits of the keys' excess over @least. */
static void
sort_words (Pairs pairs, uint64_t *spare, size_t n, uint64_t least, uint64_t span,
            uint32_t position_bits)
{
  const uint32_t digit_bits = MIN (n < MIN_FOR_WIDE_DIGITS ? NARROW_DIGIT_BITS : WIDE_DIGIT_BITS,
                                   (64 - position_bits) / N_DIGITS);
  const uint32_t n_dropped =
      MAX (g_bit_storage (span), N_DIGITS * digit_bits) - N_DIGITS * digit_bits;
  const size_t n_digits = (size_t) 1 << digit_bits;
  uint64_t *const stages[N_DIGITS + 1] = { spare, pairs.keys, spare, pairs.positions };
  size_t counts[N_DIGITS << WIDE_DIGIT_BITS];

  memset (counts, 0, N_DIGITS * n_digits * sizeof *counts);
  for (size_t i = 0; i < n; i++)
    {
      const uint64_t lead = (pairs.keys[i] - least) >> n_dropped;

      spare[i] = lead << position_bits | pairs.positions[i];
      for (uint32_t d = 0; d < N_DIGITS; d++)
        counts[d * n_digits + (lead >> d * digit_bits & (n_digits - 1))]++;
    }
  for (uint32_t d = 0; d < N_DIGITS; d++)
    distribute (stages[d], stages[d + 1], n, position_bits + d * digit_bits, n_digits,
                counts + d * n_digits);
}

/* A run within it has a span some 24 bits shorter, so this goes at most a few calls deep. */
static void
sort_pairs (Pairs pairs, uint64_t *spare, size_t n, const double *draws, uint32_t position_bits)
{
  const uint64_t position_mask = ((uint64_t) 1 << position_bits) - 1;
  uint64_t least = UINT64_MAX, greatest = 0;

  for (size_t i = 0; i < n; i++)
    {
      least = MIN (least, pairs.keys[i]);
      greatest = MAX (greatest, pairs.keys[i]);
    }
  if (least == greatest)
    return;

  sort_words (pairs, spare, n, least, greatest - least, position_bits);
  for (size_t i = 0; i < n; i++)
    pairs.keys[i] = plt_order_key (draws[pairs.positions[i] & position_mask]);
  for (size_t first = 0, end = 0; first < n; first = end)
    {
      const uint64_t lead = pairs.positions[first] >> position_bits;

      for (; end < n && pairs.positions[end] >> position_bits == lead; end++)
        pairs.positions[end] &= position_mask;
      if (end - first > MAX_INSERTED)
        sort_pairs (pairs_from (pairs, first), spare, end - first, draws, position_bits);
      else
        sort_by_insertion (pairs_from (pairs, first), end - first);
    }
}

void
plt_ranking_sort (PltRanking *ranking, const double *draws, size_t n)
{
  const Pairs pairs = { ranking->keys, ranking->positions };

  ranking->n = n;
  ranking->masses = NULL;
  for (size_t i = 0; i < n; i++)
    {
      pairs.keys[i] = plt_order_key (draws[i]);
      pairs.positions[i] = i;
    }
  sort_pairs (pairs, ranking->spare_keys, n, draws, g_bit_storage (n));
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
      __builtin_prefetch (scores + sorted.positions[MIN (end + PLT_PREFETCH_DISTANCE, n - 1)], 1);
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
