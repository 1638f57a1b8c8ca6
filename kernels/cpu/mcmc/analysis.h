/* The state of an analysis on the CPU, which borrows a block of n_variables x n_chains rows of
 * draws, and the moments and autocorrelations of those rows.
 *
 * Each worker takes whole variables, so that a variable stays in one core's cache from its sort to
 * its last diagnostic, and no sum crosses threads. */
#pragma once

#include "cpu/mcmc/correlator.h"
#include "cpu/mcmc/subset.h"
#include "shared/mcmc/mixing.h"

#define PLT_N_ESS_TRIES 8

/* Work that takes several passes takes them over this many draws at a time. */
#define PLT_CACHED_DRAWS ((size_t) 2048)

typedef struct
{
  double *scratch;   /* For the correlators. */
  double *transform; /* Of a chain, once a spectrum is asked for. */

  /* In a sorted analysis. */
  double *series; /* The chains end to end, and then each series in their place. */
  PltMoments *moments;
  PltRanking ranking;
} Worker;

typedef struct
{
  PltMcmc base;
  PltDevice *device;
  PltCpuArena arena;
  PltChainLayout layout;
  const PltRowSpan *chains;
  size_t n_chains;
  Worker *workers;
  size_t n_workers;
  PltCorrelator acf_correlator;
  double *autocorrelations;
  PltFourier *chain_fourier;

  /* In a sorted analysis. An ESS is tried with ever more lags until its sum ends. */
  uint8_t *innermost;
  PltScorer scorer;
  PltCorrelator ess_correlators[PLT_N_ESS_TRIES];
  bool is_ready_for_mixing;
  PltRankEdges *rank_edges;

  /* In a scanned analysis. */
  PltSubset *subsets;       /* For each variable, */
  PltRowSpan *subset_spans; /* with these draws of each chain. */
  bool has_subsets;         /* Of the draws that are loaded. */

  const double *const *draws;
  size_t n_variables;
} Analysis;

#define plt_analysis_for_each PLT_VARIANT (plt_analysis_for_each)
#define plt_analysis_measure_span PLT_VARIANT (plt_analysis_measure_span)
#define plt_analysis_measure_plain PLT_VARIANT (plt_analysis_measure_plain)
#define plt_analysis_measure PLT_VARIANT (plt_analysis_measure)
#define plt_analysis_autocorrelate PLT_VARIANT (plt_analysis_autocorrelate)
#define plt_analysis_read_autocorrelations PLT_VARIANT (plt_analysis_read_autocorrelations)

typedef void (*PltAnalysisStep) (const Analysis *self, Worker *worker, size_t item, void *data);

/* Shares the items out among the workers. */
void plt_analysis_for_each (PltMcmc *mcmc, size_t n_items, PltAnalysisStep step, void *data);

/* @values are those of @span, which only says where their weights are. */
PltMoments plt_analysis_measure_span (const Analysis *self, const double *values, PltRowSpan span);

/* Ignores any weights. */
PltMoments plt_analysis_measure_plain (const double *values, size_t n);

/* Operations of PltMcmcOps. */
bool plt_analysis_measure (PltMcmc *mcmc, PltMoments *moments, GError **error);
bool plt_analysis_autocorrelate (PltMcmc *mcmc, GError **error);
bool plt_analysis_read_autocorrelations (PltMcmc *mcmc, size_t step, double *by_lag,
                                         GError **error);
