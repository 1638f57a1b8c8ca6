/* The CPU's table of MCMC operations, and the making and freeing of an analysis. */
#include "cpu/mcmc/histograms.h"
#include "cpu/mcmc/products.h"
#include "cpu/mcmc/spectrum.h"
#include "cpu/mcmc/stretches.h"
#include "cpu/mcmc/summary.h"

#define VALUES_PER_WORKER (1 << 21) /* In a block: about a tenth of a second. */

static bool
load (PltMcmc *mcmc, const double *const *draws, size_t n_variables, GError **error)
{
  Analysis *self = (Analysis *) mcmc;

  g_return_val_if_fail (n_variables <= mcmc->block_size, false);

  self->draws = draws;
  self->n_variables = n_variables;
  self->has_subsets = false;
  return true;
}

static void
free_analysis (PltMcmc *mcmc)
{
  Analysis *self = (Analysis *) mcmc;

  g_clear_pointer (&self->chain_fourier, plt_fourier_free);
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
  plt_scorer_init (&self->scorer, arena, n_sorted, self->base.block_size / self->n_workers);
  self->autocorrelations = plt_cpu_arena_take (arena, self->base.block_size * self->n_chains,
                                               shape->n_lags, sizeof (double));
  self->rank_edges = plt_cpu_arena_take (arena, self->base.block_size, 1, sizeof (PltRankEdges));
  if (shape->needs & PLT_MCMC_SCANNED)
    {
      self->subsets = plt_cpu_arena_take (arena, self->base.block_size, 1, sizeof (PltSubset));
      self->subset_spans = plt_cpu_arena_take (arena, self->n_chains, 1, sizeof (PltRowSpan));
      plt_subset_init (self->subsets, self->base.block_size, arena, n_sorted);
    }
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

  plt_correlator_init (&self->acf_correlator, shape->n_lags);
  return &self->base;
}

const PltMcmcOps PLT_VARIANT (plt_mcmc_ops) = {
  .create = create,
  .free = free_analysis,
  .load = load,
  .measure = plt_analysis_measure,
  .autocorrelate = plt_analysis_autocorrelate,
  .read_autocorrelations = plt_analysis_read_autocorrelations,
  .sum_powers = plt_analysis_sum_powers,
  .count_values = plt_analysis_count_values,
  .summarise = plt_analysis_summarise,
  .read_rank_edges = plt_analysis_read_rank_edges,
  .count_ranks = plt_analysis_count_ranks,
  .measure_stretches = plt_analysis_measure_stretches,
  .count_pairs = plt_analysis_count_pairs,
  .sum_products = plt_analysis_sum_products,
};
