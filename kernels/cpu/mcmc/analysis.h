/* Each worker takes whole variables, so that a variable stays in one core's cache from its sort to
 * its last diagnostic, and no sum crosses threads. */
#pragma once

#include "cpu/mcmc/correlator.h"
#include "cpu/mcmc/ranking.h"

#define PLT_N_ESS_TRIES 5

typedef struct
{
  double *scratch; /* For the correlators. */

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
  const PltSpan *chains;
  size_t n_chains;
  Worker *workers;
  size_t n_workers;
  PltCorrelator acf_correlator;
  double *autocorrelations;

  /* In a sorted analysis. An ESS is tried with ever more lags until its sum ends. */
  uint8_t *innermost;
  double *score_table;
  PltCorrelator ess_correlators[PLT_N_ESS_TRIES];

  const double *const *draws;
  size_t n_variables;
} Analysis;

#define plt_analysis_for_each PLT_VARIANT (plt_analysis_for_each)
#define plt_analysis_measure_span PLT_VARIANT (plt_analysis_measure_span)
#define plt_analysis_sort PLT_VARIANT (plt_analysis_sort)
#define plt_analysis_summarise PLT_VARIANT (plt_analysis_summarise)
#define plt_analysis_count_values PLT_VARIANT (plt_analysis_count_values)
#define plt_analysis_count_ranks PLT_VARIANT (plt_analysis_count_ranks)
#define plt_analysis_count_pairs PLT_VARIANT (plt_analysis_count_pairs)
#define plt_analysis_sum_products PLT_VARIANT (plt_analysis_sum_products)

typedef void (*PltAnalysisStep) (const Analysis *self, Worker *worker, size_t item, void *data);

/* Shares the items out among the workers. */
void plt_analysis_for_each (PltMcmc *mcmc, size_t n_items, PltAnalysisStep step, void *data);

/* @values are those of @span, which only says where their weights are. */
PltMoments plt_analysis_measure_span (const Analysis *self, const double *values, PltSpan span);

/* Lays the variable's chains end to end in the worker's series, and ranks them. */
void plt_analysis_sort (const Analysis *self, Worker *worker, size_t variable);

bool plt_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error);
bool plt_analysis_count_values (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                                GError **error);
bool plt_analysis_count_ranks (PltMcmc *mcmc, PltMass *histograms, GError **error);
bool plt_analysis_count_pairs (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                               GError **error);
bool plt_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums, GError **error);
