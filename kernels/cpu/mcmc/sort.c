/* Draws that would not fit the cache are first dealt into buckets that do, by their size.
 *
 * A bucket gets a radix sort. A draw's index in it and the leading bits of its key share one word,
 * which halves what that moves. Those bits tell most draws apart; the runs that agree in them are
 * then sorted alone. */
#include "cpu/mcmc/sort.h"

#include <glib.h>

#define MAX_DIGITS 3
#define NARROW_DIGIT_BITS 8
#define WIDE_DIGIT_BITS 11
#define MIN_FOR_WIDE_DIGITS 2048
#define MAX_INSERTED 48 /* Keys that an insertion sort does in less time than the radix sort. */

/* The keys of a bucket are spread evenly, and need a digit less than floats of all sizes do. */
#define BUCKET_DIGITS 2
#define BUCKET_DRAWS ((size_t) 1 << 14)
#define MAX_BUCKETS ((size_t) 1024)
#define MIN_DEALT_DRAWS ((size_t) 1 << 17)

/* Fewer draws than are dealt are sorted at once, by cells so fine that few share one. */
#define MIN_FINELY_CUT_DRAWS ((size_t) 1 << 13)
#define N_FINE_CELLS ((size_t) 1 << 2 * WIDE_DIGIT_BITS)

/* Buckets are made of cells, which cut the range of most draws evenly. */
#define N_CELLS ((size_t) 1 << 14)
#define N_SAMPLES ((size_t) 1024)
#define N_OUTER_SAMPLES ((size_t) 2) /* At each end. */

static PltSortPairs
pairs_from (PltSortPairs pairs, size_t first)
{
  return (PltSortPairs){ pairs.keys + first, pairs.positions + first };
}

static void
sort_by_insertion (PltSortPairs pairs, size_t n)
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

/* Fills @words with the leading bits of each key's excess over the least, above the key's index, in
 * rising order. @spare is overwritten. */
PLT_FORMULA void
sort_words (const uint64_t *keys, size_t n, uint32_t n_stages, uint64_t *words, uint64_t *spare)
{
  const uint32_t index_bits = g_bit_storage (n);
  const uint32_t digit_bits = MIN (n < MIN_FOR_WIDE_DIGITS ? NARROW_DIGIT_BITS : WIDE_DIGIT_BITS,
                                   (64 - index_bits) / n_stages);
  const size_t n_digits = (size_t) 1 << digit_bits;
  uint64_t *const stages[] = { words, spare };
  size_t counts[MAX_DIGITS << WIDE_DIGIT_BITS];
  uint64_t least = UINT64_MAX, greatest = 0;

  for (size_t i = 0; i < n; i++)
    {
      least = MIN (least, keys[i]);
      greatest = MAX (greatest, keys[i]);
    }

  const uint32_t n_dropped =
      MAX (g_bit_storage (greatest - least), n_stages * digit_bits) - n_stages * digit_bits;
  memset (counts, 0, n_stages * n_digits * sizeof *counts);
  for (size_t i = 0; i < n; i++)
    {
      const uint64_t lead = (keys[i] - least) >> n_dropped;

      stages[n_stages % 2][i] = lead << index_bits | i;
      for (uint32_t d = 0; d < n_stages; d++)
        counts[d * n_digits + (lead >> d * digit_bits & (n_digits - 1))]++;
    }
  for (uint32_t d = 0; d < n_stages; d++)
    distribute (stages[(n_stages + d) % 2], stages[(n_stages + d + 1) % 2], n,
                index_bits + d * digit_bits, n_digits, counts + d * n_digits);
}

static bool
are_in_order (const uint64_t *keys, size_t n)
{
  size_t i = 1;

  while (i < n && keys[i - 1] <= keys[i])
    i++;
  return i >= n;
}

static void sort_pairs (PltSortPairs pairs, PltSortPairs spare, size_t n, bool are_spread_evenly);

/* Sorts each run of @pairs whose words, which are the @spare keys, agree above the index. That
 * overwrites only words that are done with. */
static void
sort_runs (PltSortPairs pairs, PltSortPairs spare, size_t n, uint64_t index_mask)
{
  const uint64_t *words = spare.keys;

  for (size_t first = 0, end = 1; end < n; first = end++)
    {
      while (end < n && (words[end] ^ words[first]) <= index_mask)
        end++;
      if (end - first > 1)
        sort_pairs (pairs_from (pairs, first), spare, end - first, false);
    }
}

/* Sorts the @n @pairs where they are, and overwrites as many of @spare. A run within them has a
 * span at least 16 bits shorter, so this goes at most a few calls deep. */
static void
sort_pairs (PltSortPairs pairs, PltSortPairs spare, size_t n, bool are_spread_evenly)
{
  if (n <= MAX_INSERTED)
    sort_by_insertion (pairs, n);
  if (n <= MAX_INSERTED || are_in_order (pairs.keys, n))
    return;

  const uint32_t index_bits = g_bit_storage (n);
  const uint64_t index_mask = ((uint64_t) 1 << index_bits) - 1;
  uint64_t *words = spare.keys;

  if (are_spread_evenly)
    sort_words (pairs.keys, n, BUCKET_DIGITS, words, spare.positions);
  else
    sort_words (pairs.keys, n, MAX_DIGITS, words, spare.positions);
  memcpy (spare.positions, pairs.positions, n * sizeof (size_t));
  for (size_t i = 0; i < n; i++)
    pairs.positions[i] = spare.positions[words[i] & index_mask];
  memcpy (spare.positions, pairs.keys, n * sizeof (uint64_t));
  for (size_t i = 0; i < n; i++)
    pairs.keys[i] = spare.positions[words[i] & index_mask];
  sort_runs (pairs, spare, n, index_mask);
}

/* Cell i has the draws from low + i / scale on. The first and the last take all beyond them. */
typedef struct
{
  double low, scale;
  size_t count;
} Cells;

static Cells
choose_cells (const double *draws, size_t n, size_t n_cells, PltSortPairs sample,
              PltSortPairs spare)
{
  for (size_t i = 0; i < N_SAMPLES; i++)
    sample.keys[i] = plt_order_key (draws[i * (n / N_SAMPLES)]);
  sort_pairs (sample, spare, N_SAMPLES, false);

  const double low = plt_order_value (sample.keys[N_OUTER_SAMPLES]);
  const double high = plt_order_value (sample.keys[N_SAMPLES - 1 - N_OUTER_SAMPLES]);
  return (Cells){ low, (double) n_cells / (high - low), n_cells };
}

/* A NaN goes to the end that its key does. */
PLT_FORMULA size_t
cell_of (double draw, Cells cells)
{
  const double place = (draw - cells.low) * cells.scale;

  if (G_LIKELY (place >= 0 && place < (double) (int32_t) cells.count))
    return (size_t) (int32_t) place;
  return (isnan (draw) ? signbit (draw) : place < 0) ? 0 : cells.count - 1;
}

/* Fills @ends with that of each bucket. Returns: how many there are. */
static size_t
deal_draws (const double *draws, size_t n, Cells cells, PltSortPairs pairs, size_t *ends)
{
  const size_t bucket_size = MAX (BUCKET_DRAWS, n / (MAX_BUCKETS - 1) + 1);
  g_autofree size_t *counts = g_new0 (size_t, N_CELLS);
  g_autofree uint16_t *buckets = g_new (uint16_t, N_CELLS);
  size_t bucket = 0;

  for (size_t i = 0; i < n; i++)
    counts[cell_of (draws[i], cells)]++;
  ends[0] = 0;
  for (size_t cell = 0, n_before = 0; cell < N_CELLS; n_before += counts[cell++])
    {
      if (n_before - ends[bucket] >= bucket_size)
        ends[++bucket] = n_before;
      buckets[cell] = (uint16_t) bucket;
    }
  for (size_t i = 0; i < n; i++)
    {
      const size_t to = ends[buckets[cell_of (draws[i], cells)]]++;

      pairs.keys[to] = plt_order_key (draws[i]);
      pairs.positions[to] = i;
    }
  return bucket + 1;
}

static void
sort_by_fine_cells (const double *draws, size_t n, Cells cells, PltSortPairs sorted,
                    PltSortPairs spare)
{
  const size_t n_digits = (size_t) 1 << WIDE_DIGIT_BITS;
  const uint32_t index_bits = g_bit_storage (n);
  const uint64_t index_mask = ((uint64_t) 1 << index_bits) - 1;
  size_t counts[2][(size_t) 1 << WIDE_DIGIT_BITS] = { 0 };
  uint64_t *words = spare.keys;

  for (size_t i = 0; i < n; i++)
    {
      const size_t cell = cell_of (draws[i], cells);

      words[i] = cell << index_bits | i;
      counts[0][cell % n_digits]++;
      counts[1][cell / n_digits]++;
    }
  distribute (words, sorted.keys, n, index_bits, n_digits, counts[0]);
  distribute (sorted.keys, words, n, index_bits + WIDE_DIGIT_BITS, n_digits, counts[1]);
  for (size_t i = 0; i < n; i++)
    {
      const size_t position = words[i] & index_mask;

      sorted.keys[i] = plt_order_key (draws[position]);
      sorted.positions[i] = position;
    }
  sort_runs (sorted, spare, n, index_mask);
}

void
plt_sort_draws (const double *draws, size_t n, PltSortPairs sorted, PltSortPairs spare)
{
  const size_t n_cells = n < MIN_DEALT_DRAWS ? N_FINE_CELLS : N_CELLS;
  const Cells cells =
      n >= MIN_FINELY_CUT_DRAWS ? choose_cells (draws, n, n_cells, sorted, spare) : (Cells){ 0 };
  const bool has_cells = cells.scale > 0 && isfinite (cells.scale);

  if (has_cells && n < MIN_DEALT_DRAWS)
    {
      sort_by_fine_cells (draws, n, cells, sorted, spare);
      return;
    }
  if (has_cells)
    {
      size_t ends[MAX_BUCKETS];
      const size_t n_buckets = deal_draws (draws, n, cells, sorted, ends);

      for (size_t bucket = 0, first = 0; bucket < n_buckets; first = ends[bucket++])
        sort_pairs (pairs_from (sorted, first), spare, ends[bucket] - first, true);
      return;
    }
  for (size_t i = 0; i < n; i++)
    {
      sorted.keys[i] = plt_order_key (draws[i]);
      sorted.positions[i] = i;
    }
  sort_pairs (sorted, spare, n, false);
}
