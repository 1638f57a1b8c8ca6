#include "cpu/mcmc/analysis.h"

#define VALUES_PER_WORKER (1 << 21) /* In a block: about a tenth of a second. */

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

static bool
measure (PltMcmc *mcmc, PltMoments *moments, GError **error)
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

static bool
autocorrelate (PltMcmc *mcmc, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  plt_analysis_for_each (mcmc, self->n_variables * self->n_chains, autocorrelate_row, NULL);
  return true;
}

static bool
read_autocorrelations (PltMcmc *mcmc, double *by_lag, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;

  memcpy (by_lag, self->autocorrelations,
          self->n_variables * self->n_chains * self->acf_correlator.n_lags * sizeof *by_lag);
  return true;
}

static bool
load (PltMcmc *mcmc, const double *const *draws, size_t n_variables, GError **error)
{
  Analysis *self = (Analysis *) mcmc;

  g_return_val_if_fail (n_variables <= mcmc->block_size, false);

  self->draws = draws;
  self->n_variables = n_variables;
  return true;
}

static void
free_analysis (PltMcmc *mcmc)
{
  Analysis *self = (Analysis *) mcmc;

  plt_correlator_clear (&self->acf_correlator);
  for (size_t i = 0; i < PLT_N_ESS_TRIES; i++)
    plt_correlator_clear (&self->ess_correlators[i]);
  plt_chain_layout_clear (&self->layout);
  plt_cpu_arena_clear (&self->arena);
  g_free (self->workers);
  g_free (self);
}

static bool
take_arrays (Analysis *self, const PltMcmcShape *shape, GError **error)
{
  const PltSelection *halves = &self->layout.selections[PLT_SELECT_HALVES];
  const bool sorts = shape->needs & PLT_MCMC_SORTED;
  const size_t n_sorted = sorts ? self->layout.selections[PLT_SELECT_ALL].n_draws : 0;
  const size_t scratch_size =
      plt_correlator_scratch_size (MAX (shape->n_lags, sorts ? halves->longest : 0));
  PltCpuArena *arena = &self->arena;

  self->innermost = plt_cpu_arena_take (arena, n_sorted, 1, sizeof (uint8_t));
  self->score_table = plt_cpu_arena_take (arena, n_sorted, 1, sizeof (double));
  self->autocorrelations = plt_cpu_arena_take (arena, self->base.block_size * self->n_chains,
                                               shape->n_lags, sizeof (double));
  self->workers = g_new0 (Worker, self->n_workers);
  for (Worker *worker = self->workers; worker < self->workers + self->n_workers; worker++)
    {
      worker->series = plt_cpu_arena_take (arena, n_sorted, 1, sizeof (double));
      worker->moments = plt_cpu_arena_take (arena, halves->n_spans, 1, sizeof (PltMoments));
      worker->scratch = plt_cpu_arena_take (arena, scratch_size, 1, sizeof (double));
      plt_ranking_init (&worker->ranking, arena, n_sorted);
    }
  return plt_cpu_arena_check (arena, error);
}

static size_t
choose_block_size (const Analysis *self, const PltMcmcShape *shape)
{
  const size_t per_worker = VALUES_PER_WORKER / plt_chain_layout_n_values (&self->layout, shape);

  if (shape->needs & PLT_MCMC_JOINT)
    return shape->n_variables;
  return MIN (self->n_workers * MAX (per_worker, 1), shape->n_variables);
}

static PltMcmc *
create (PltDevice *device, const PltMcmcShape *shape, GError **error)
{
  Analysis *self = g_new0 (Analysis, 1);

  plt_chain_layout_init (&self->layout, shape);
  self->device = device;
  self->chains = self->layout.selections[PLT_SELECT_ALL].spans;
  self->n_chains = shape->n_chains;
  self->n_workers = MIN ((size_t) plt_cpu_n_threads (device), shape->n_variables);
  self->base.block_size = choose_block_size (self, shape);
  if (!take_arrays (self, shape, error))
    {
      free_analysis (&self->base);
      return NULL;
    }

  plt_correlator_init (&self->acf_correlator, shape->n_lags, self->workers->scratch);
  return &self->base;
}

const PltMcmcOps PLT_VARIANT (plt_mcmc_ops) = {
  .create = create,
  .free = free_analysis,
  .load = load,
  .measure = measure,
  .autocorrelate = autocorrelate,
  .read_autocorrelations = read_autocorrelations,
  .count_values = plt_analysis_count_values,
  .summarise = plt_analysis_summarise,
  .count_ranks = plt_analysis_count_ranks,
  .count_pairs = plt_analysis_count_pairs,
  .sum_products = plt_analysis_sum_products,
};
