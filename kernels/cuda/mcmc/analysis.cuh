/* The state of an analysis on a GPU, which holds a block of draws[n_variables x n_draws] with each
 * variable's chains end to end.
 *
 * Each step runs on all the variables of a block at once. Only a few numbers for each row, and the
 * lag sums, come back to the host. */
#pragma once

#include "cuda/mcmc/correlator.cuh"
#include "cuda/mcmc/ranking.cuh"
#include "cuda/mcmc/transform.cuh"

/* Pinned memory for two stages of @size values. */
struct PltCudaStages
{
  double *both;
  size_t size;
};

struct PltCudaAnalysis
{
  PltMcmc base;
  PltCudaDevice *device;
  PltCudaArena arena;
  PltChainLayout layout;
  size_t n_draws; /* Of a variable. */
  PltCudaStages stages;
  size_t n_variables;

  /* On the card. */
  PltCudaSpans spans;
  const double **sources; /* Of each row of resident draws. */
  PltWeights weights;
  double *draws, *autocorrelations;
  PltMoments *moments;
  PltCudaCorrelator acf;
  PltCudaTransform transform; /* For spectra. */

  /* In a sorted analysis. An ESS is tried with the first lags of all variables, and then with all
   * the lags of those that need more. */
  double *lag_sums;
  PltQuantiles *quantiles;
  PltInterval *intervals;
  PltRankEdges *rank_edges;
  PltCudaRanking ranking;
  PltCudaCorrelator first_lags, all_lags;

  /* In a scanned analysis. */
  PltCudaSpans stretch_spans;
  bool has_order; /* The ranking keeps that of the draws which are loaded. */
};

static inline PltCudaAnalysis *
analysis_of (PltMcmc *mcmc)
{
  return reinterpret_cast<PltCudaAnalysis *> (mcmc);
}

/* @values are laid out as the draws. */
static inline PltCudaRows
select_rows (const PltCudaAnalysis *self, const double *values, PltSelectionId id)
{
  return { values,
           self->n_variables,
           self->n_draws,
           self->spans.of[id],
           self->layout.selections[id].n_spans,
           self->moments };
}

/* An x for each of @n_rows, and a y for each part of one, so that long rows fill the card. */
static inline dim3
row_parts_grid (const PltCudaAnalysis *self, size_t n_rows)
{
  constexpr size_t DRAWS_PER_PART = 1 << 15, MAX_PARTS = 256;
  const size_t longest = self->layout.selections[PLT_SELECT_ALL].longest;

  return dim3 (n_rows, MIN (plt_divide_up (longest, DRAWS_PER_PART), MAX_PARTS));
}

/* Returns: a copy of the host's @items on the card, or NULL. */
template <typename Item>
static inline Item *
take_copy (PltCudaArena *arena, const Item *items, size_t n_items, GError **error)
{
  Item *copy = plt_cuda_take<Item> (arena, n_items);
  const bool ok = plt_cuda_arena_check (arena, error)
                  && plt_cuda_copy (arena->device, copy, items, n_items, error);

  return ok ? copy : nullptr;
}

/* Memory for one operation. */
struct ScratchArena : PltCudaArena
{
  explicit ScratchArena (PltCudaDevice *card) : PltCudaArena () { device = card; }

  ~ScratchArena () { plt_cuda_arena_clear (this); }
};

/* Fills @spans with those of @layout. */
bool plt_cuda_upload_spans (PltCudaDevice *device, PltCudaSpans spans, const PltChainLayout *layout,
                            GError **error);

/* Launches the work that fills the moments of the rows. */
PltCudaRows plt_cuda_analysis_measure_selection (const PltCudaAnalysis *self, const double *values,
                                                 PltSelectionId id);

/* Operations of PltMcmcOps. */
bool plt_cuda_analysis_measure (PltMcmc *mcmc, PltMoments *moments, GError **error);
bool plt_cuda_analysis_autocorrelate (PltMcmc *mcmc, GError **error);
bool plt_cuda_analysis_read_autocorrelations (PltMcmc *mcmc, size_t step, double *by_lag,
                                              GError **error);
