/* Computes sums[n_lags]: for each lag k, the sum of d[i] d[i + k] over one or more rows, where d is
 * a row's deviations from its mean.
 *
 * A row is cut into segments at least as long as the lags, so a draw meets only those of its own
 * segment and the next. With X[j] the transform of segment j, padded with zeros to twice its
 * length, the sums are the inverse transform of
 *
 *   sum over j of |X[j]|^2 + (-1)^f conj (X[j-1]) X[j],
 *
 * where (-1)^f shifts frequency f by one segment. The transforms stay in the cache, and all
 * segments of all rows share one inverse. */
#include "cpu/mcmc/correlator.h"

#include "cpu/vector.h"

#define MIN_SEGMENT 512

/* Enough independent sums to keep the multipliers busy. */
#define VECTORS_AT_ONCE (PLT_DIRECT_LAGS_AT_ONCE / LANES)
#define SHIFTS_AT_ONCE (8 / VECTORS_AT_ONCE)

/* The least of 4, 5, 6 or 8 times a power of two that will do: FFTW is quick at those. */
static size_t
segment_length (size_t n_lags)
{
  size_t unit = MIN_SEGMENT / 4;

  while (8 * unit < n_lags)
    unit *= 2;

  const size_t n_units = MAX ((n_lags + unit - 1) / unit, 4);
  return (n_units == 7 ? 8 : n_units) * unit;
}

/* A transform needs two doubles more than its length; eight keep the next one aligned. */
static size_t
spectrum_size (size_t segment)
{
  return 2 * segment + 8;
}

size_t
plt_correlator_scratch_size (size_t n_lags)
{
  return 3 * spectrum_size (segment_length (n_lags));
}

void
plt_correlator_init (PltCorrelator *correlator, size_t n_lags)
{
  correlator->n_lags = n_lags;
  if (n_lags > PLT_MAX_DIRECT_LAGS)
    correlator->fourier = plt_fourier_new (2 * segment_length (n_lags));
}

/* Fills @size doubles with up to @limit deviations of a row from @first on, and then zeros. */
static void
load_deviations (const PltRows *rows, size_t row, size_t first, size_t limit, double *restrict to,
                 size_t size)
{
  const double *values = rows->values + rows->spans[row].start + first;
  const size_t n = MIN (limit, rows->spans[row].length - first);
  const PltMoments moments = rows->moments[row];

#pragma omp simd
  for (size_t i = 0; i < n; i++)
    to[i] = plt_deviation (values[i], moments);
  memset (to + n, 0, (size - n) * sizeof *to);
}

/* A load that straddles two cache lines is slow, so each serves several lags a vector apart: those
 * of @shift and the next few, plus whole vectors from @first_lag on. */
static void
add_products (const double *earlier, const double *later, size_t n, size_t shift, size_t first_lag,
              double *sums)
{
  vector partial[SHIFTS_AT_ONCE][VECTORS_AT_ONCE] = { 0 };

  for (size_t i = 0; i < n; i += LANES)
    for (size_t j = 0; j < SHIFTS_AT_ONCE; j++)
      for (size_t k = 0; k < VECTORS_AT_ONCE; k++)
        partial[j][k] += *(const vector *) (earlier + i - shift - j)
                         * *(const vector *) (later + i + first_lag + k * LANES);
  for (size_t j = 0; j < SHIFTS_AT_ONCE; j++)
    for (size_t k = 0; k < VECTORS_AT_ONCE; k++)
      sums[first_lag + k * LANES + shift + j] += vector_sum (partial[j][k]);
}

/* A stretch of a row, between two vectors of zeros, meets the same with what follows it. */
static void
sum_directly (size_t n_known, size_t n_lags, const PltRows *rows, double *sums)
{
  const size_t stretch = 2 * MIN_SEGMENT;
  double *earlier = sums + PLT_MAX_DIRECT_LAGS + LANES, *later = earlier + stretch + LANES;

  memset (sums + n_known, 0, (earlier - sums - n_known) * sizeof *sums);
  for (size_t row = 0; row < rows->n_spans; row++)
    for (size_t first = 0; first < rows->spans[row].length; first += stretch)
      {
        const size_t n = padded (MIN (stretch, rows->spans[row].length - first)) + LANES;

        load_deviations (rows, row, first, stretch, earlier, n);
        load_deviations (rows, row, first, n + PLT_MAX_DIRECT_LAGS, later, n + PLT_MAX_DIRECT_LAGS);
        for (size_t lag = n_known; lag < n_lags; lag += VECTORS_AT_ONCE * LANES)
          for (size_t shift = 0; shift < LANES; shift += SHIFTS_AT_ONCE)
            add_products (earlier, later, n, shift, lag, sums);
      }
}

/* Spectra are pairs of a real and an imaginary part. */
static void
add_power (double *restrict sum, const double *restrict x, size_t n_frequencies)
{
#pragma omp simd
  for (size_t f = 0; f < n_frequencies; f++)
    sum[2 * f] += x[2 * f] * x[2 * f] + x[2 * f + 1] * x[2 * f + 1];
}

static void
add_cross_power (double *restrict sum, const double *restrict before, const double *restrict x,
                 size_t n_frequencies)
{
#pragma omp simd
  for (size_t f = 0; f < n_frequencies; f++)
    {
      const double shift = f % 2 == 0 ? 1 : -1;

      sum[2 * f] += shift * (before[2 * f] * x[2 * f] + before[2 * f + 1] * x[2 * f + 1]);
      sum[2 * f + 1] += shift * (before[2 * f] * x[2 * f + 1] - before[2 * f + 1] * x[2 * f]);
    }
}

static void
sum_by_transforms (const PltCorrelator *correlator, const PltRows *rows, double *sums)
{
  const size_t segment = segment_length (correlator->n_lags), size = spectrum_size (segment);
  double *const spectra[2] = { sums + size, sums + 2 * size };

  memset (sums, 0, size * sizeof *sums);
  for (size_t row = 0; row < rows->n_spans; row++)
    for (size_t j = 0; j * segment < rows->spans[row].length; j++)
      {
        load_deviations (rows, row, j * segment, segment, spectra[j % 2], 2 * segment);
        plt_fourier_forward (correlator->fourier, spectra[j % 2]);
        add_power (sums, spectra[j % 2], segment + 1);
        if (j > 0)
          add_cross_power (sums, spectra[(j - 1) % 2], spectra[j % 2], segment + 1);
      }

  plt_fourier_inverse (correlator->fourier, sums);
  for (size_t lag = 0; lag < correlator->n_lags; lag++)
    sums[lag] /= (double) (2 * segment);
}

const double *
plt_correlator_sum (const PltCorrelator *correlator, const PltRows *rows, size_t n_known,
                    double *scratch)
{
  if (correlator->n_lags <= PLT_MAX_DIRECT_LAGS)
    sum_directly (n_known, correlator->n_lags, rows, scratch);
  else
    sum_by_transforms (correlator, rows, scratch);
  return scratch;
}
