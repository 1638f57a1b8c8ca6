#include "cpu/mcmc/analysis.h"

#include "cpu/vector.h"

#define SUMS_AT_ONCE ((size_t) 4) /* Enough to keep the adders busy. */

typedef struct
{
  const Analysis *analysis;
  size_t n_items;
  PltAnalysisStep step;
  void *data;
} Round;

static void
do_share (void *data, size_t worker, int32_t thread)
{
  const Round *round = data;
  const Analysis *self = round->analysis;

  for (size_t item = worker; item < round->n_items; item += self->n_workers)
    round->step (self, &self->workers[worker], item, round->data);
}

void
plt_analysis_for_each (PltMcmc *mcmc, size_t n_items, PltAnalysisStep step, void *data)
{
  const Analysis *self = (Analysis *) mcmc;
  Round round = { self, n_items, step, data };

  plt_cpu_run (self->device, self->n_workers, PLT_CPU_EXACT, do_share, &round);
}

/* The sum of the deviations from @centre, or of their squares. */
PLT_FORMULA double
sum_deviations (const double *values, size_t n, PltMoments centre, bool are_squared)
{
  vector partial[SUMS_AT_ONCE] = { 0 };
  double sum = 0;
  size_t i = 0;

  for (; i + SUMS_AT_ONCE * LANES <= n; i += SUMS_AT_ONCE * LANES)
    for (size_t j = 0; j < SUMS_AT_ONCE; j++)
      {
        const vector deviation =
            (*(const vector *) (values + i + j * LANES) - centre.origin) - centre.offset;

        if (are_squared)
          partial[j] += deviation * deviation;
        else
          partial[j] += deviation;
      }
  for (; i < n; i++)
    sum +=
        are_squared ? plt_squared_deviation (values[i], centre) : plt_deviation (values[i], centre);
  for (size_t j = 1; j < SUMS_AT_ONCE; j++)
    partial[0] += partial[j];
  return sum + vector_sum (partial[0]);
}

static PltMoments
measure_centre (const double *values, size_t n)
{
  PltMoments moments = { .count = (double) n, .origin = plt_moments_origin (values[0]) };

  moments.offset = sum_deviations (values, n, moments, false) / (double) n;
  return moments;
}

/* Each part's squares are taken about its own mean, so that the values leave the memory once. */
PltMoments
plt_analysis_measure_plain (const double *values, size_t n)
{
  PltMoments whole = { .origin = plt_moments_origin (values[0]) };
  double sum = 0;

  for (size_t first = 0; first < n; first += PLT_CACHED_DRAWS)
    {
      const size_t length = MIN (PLT_CACHED_DRAWS, n - first);
      PltMoments part = { .count = (double) length, .origin = whole.origin };
      const double part_sum = sum_deviations (values + first, length, part, false);

      part.offset = part_sum / part.count;

      const double shift = part.offset - whole.offset;
      whole.squares += sum_deviations (values + first, length, part, true)
                       + whole.count * part.count / (whole.count + part.count) * shift * shift;
      sum += part_sum;
      whole.count += part.count;
      whole.offset = sum / whole.count;
    }
  return whole;
}

static PltMoments
measure_weighted (const double *values, const double *weights, size_t n)
{
  PltMoments moments = { .origin = plt_moments_origin (values[0]) };

  for (size_t i = 0; i < n; i++)
    {
      moments.count += weights[i];
      moments.offset += weights[i] * (values[i] - moments.origin);
    }
  moments.offset /= moments.count;
  for (size_t i = 0; i < n; i++)
    moments.squares += weights[i] * plt_squared_deviation (values[i], moments);
  return moments;
}

PltMoments
plt_analysis_measure_span (const Analysis *self, const double *values, PltRowSpan span)
{
  const double *weights = self->layout.weights.values;

  return weights != NULL ? measure_weighted (values, weights + span.start, span.length)
                         : plt_analysis_measure_plain (values, span.length);
}

static void
measure_row (const Analysis *self, Worker *worker, size_t row, void *data)
{
  PltMoments *moments = data;

  moments[row] =
      plt_analysis_measure_span (self, self->draws[row], self->chains[row % self->n_chains]);
}

bool
plt_analysis_measure (PltMcmc *mcmc, PltMoments *moments, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  plt_analysis_for_each (mcmc, self->n_variables * self->n_chains, measure_row, moments);
  return true;
}

static void
autocorrelate_row (const Analysis *self, Worker *worker, size_t row, void *data)
{
  const size_t n_lags = self->acf_correlator.n_lags;
  const PltRowSpan span = { 0, self->chains[row % self->n_chains].length };
  const PltMoments centre = measure_centre (self->draws[row], span.length);
  const PltRows rows = { self->draws[row], &span, &centre, 1 };
  const double *sums = plt_correlator_sum (&self->acf_correlator, &rows, 0, worker->scratch);

  for (size_t lag = 0; lag < n_lags; lag++)
    self->autocorrelations[row * n_lags + lag] =
        plt_autocorrelation (sums[lag], sums[0], lag, span.length);
}

bool
plt_analysis_autocorrelate (PltMcmc *mcmc, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  plt_analysis_for_each (mcmc, self->n_variables * self->n_chains, autocorrelate_row, NULL);
  return true;
}

bool
plt_analysis_read_autocorrelations (PltMcmc *mcmc, size_t step, double *by_lag, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;
  const size_t n_lags = self->acf_correlator.n_lags;

  for (size_t row = 0; row < self->n_variables * self->n_chains; row++)
    for (size_t lag = 0; lag < n_lags; lag += step)
      *by_lag++ = self->autocorrelations[row * n_lags + lag];
  return true;
}
