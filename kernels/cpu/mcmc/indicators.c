/* The indicators b[h] of a half are packed as bits, so that one count of bits gives 64 products.
 * With c ones, their mean m, and C the ones in b[i] b[i + k], the sum for lag k is
 *
 *   C - m (2 c - the ones in the first k and in the last k) + (h - k) m^2. */
#include "cpu/mcmc/indicators.h"

#include "cpu/mcmc/series.h"

#define WORD_BITS ((size_t) 64)
#define LAGS_AT_ONCE ((size_t) 16)
#define MAX_LAGS ((size_t) 512) /* Beyond this, a transform takes less time. */
#define MIN_PACKED_DRAWS 256    /* In a chain. */

/* Zeros follow a half, for its greatest lag to meet. */
static size_t
count_words (size_t length)
{
  return (length + MAX_LAGS) / WORD_BITS + 2;
}

PLT_FORMULA uint64_t
pack_word (const double *draws, size_t n, double threshold)
{
  uint64_t word = 0;

#pragma omp simd reduction(| : word)
  for (uint64_t bit = 0; bit < n; bit++)
    word |= (uint64_t) (draws[bit] <= threshold) << bit;
  return word;
}

static PltMoments
pack_half (const double *draws, size_t length, double threshold, uint64_t *words)
{
  const size_t n_full = length / WORD_BITS;
  const double h = (double) length;
  size_t n_ones = 0;

  memset (words + n_full, 0, (count_words (length) - n_full) * sizeof *words);
  for (size_t i = 0; i < n_full; i++)
    words[i] = pack_word (draws + i * WORD_BITS, WORD_BITS, threshold);
  words[n_full] = pack_word (draws + n_full * WORD_BITS, length % WORD_BITS, threshold);
  for (size_t i = 0; i <= n_full; i++)
    n_ones += __builtin_popcountll (words[i]);
  return (PltMoments){ h, 0, (double) n_ones / h, (double) n_ones * (h - (double) n_ones) / h };
}

static size_t
count_pairs (const uint64_t *words, size_t length, size_t lag)
{
  const uint64_t *later = words + lag / WORD_BITS;
  const size_t shift = lag % WORD_BITS;
  size_t n = 0;

  for (size_t i = 0; i <= length / WORD_BITS; i++)
    n += __builtin_popcountll (
        words[i] & (later[i] >> shift | later[i + 1] << 1 << (WORD_BITS - 1 - shift)));
  return n;
}

static size_t
bit_at (const uint64_t *words, size_t i)
{
  return words[i / WORD_BITS] >> i % WORD_BITS & 1;
}

/* Adds to @sums those of LAGS_AT_ONCE lags from @first on. */
static void
add_lags (const uint64_t *words, size_t length, double mean, size_t first, double *sums)
{
  size_t n_at_ends = 0;

  for (size_t lag = 0; lag < MIN (first + LAGS_AT_ONCE, length); lag++)
    {
      if (lag >= first)
        sums[lag] += (double) count_pairs (words, length, lag)
                     + mean * ((double) n_at_ends - mean * (double) (length + lag));
      n_at_ends += bit_at (words, lag) + bit_at (words, length - 1 - lag);
    }
}

static PltMixing
mix_packed (const Analysis *self, Worker *worker, size_t variable, PltMixingSeries series,
            double threshold)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];
  double sums[MAX_LAGS] = { 0 }, decay = 0;
  uint64_t *words = worker->ranking.spare_keys;

  for (size_t i = 0; i < halves->n_spans; words += count_words (halves->spans[i++].length))
    worker->moments[i] = pack_half (plt_analysis_half (self, variable, i), halves->spans[i].length,
                                    threshold, words);

  PltMixing mixing = plt_mixing_new (worker->moments, halves->n_spans, series);
  for (size_t first = 0; first < MAX_LAGS && plt_mixing_wants_lags (&mixing)
                         && plt_lags_may_suffice (decay, MAX_LAGS);
       first += LAGS_AT_ONCE)
    {
      words = worker->ranking.spare_keys;
      for (size_t i = 0; i < halves->n_spans; words += count_words (halves->spans[i++].length))
        add_lags (words, halves->spans[i].length, worker->moments[i].offset, first, sums);
      decay = plt_offer_lags (&mixing, sums, first + LAGS_AT_ONCE);
    }
  return mixing;
}

PltMixing
plt_analysis_mix_indicators (const Analysis *self, Worker *worker, size_t variable,
                             PltMixingSeries series, double threshold)
{
  if (self->layout.shortest >= MIN_PACKED_DRAWS)
    {
      const PltMixing mixing = mix_packed (self, worker, variable, series, threshold);

      if (!plt_mixing_wants_lags (&mixing))
        return mixing;
    }
  plt_analysis_mark_below (self, worker, variable, threshold);
  return plt_analysis_measure_mixing (self, worker, series);
}
