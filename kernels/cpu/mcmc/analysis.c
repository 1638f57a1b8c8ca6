#include "cpu/mcmc/analysis.h"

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

static PltMoments
measure_centre (const double *values, size_t n)
{
  const double origin = plt_moments_origin (values[0]);
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += values[i] - origin;
  return (PltMoments){ .count = (double) n, .origin = origin, .offset = sum / (double) n };
}

PltMoments
plt_analysis_measure_plain (const double *values, size_t n)
{
  PltMoments moments = measure_centre (values, n);
  double squares = 0;

#pragma omp simd reduction(+ : squares)
  for (size_t i = 0; i < n; i++)
    squares += plt_squared_deviation (values[i], moments);
  moments.squares = squares;
  return moments;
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
  const double *sums = plt_correlator_sum (&self->acf_correlator, &rows, worker->scratch);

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
plt_analysis_read_autocorrelations (PltMcmc *mcmc, double *by_lag, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  memcpy (by_lag, self->autocorrelations,
          self->n_variables * self->n_chains * self->acf_correlator.n_lags * sizeof *by_lag);
  return true;
}
