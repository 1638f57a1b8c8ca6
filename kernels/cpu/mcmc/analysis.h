/* Each worker takes whole variables, so that a variable stays in one core's cache from its sort to
 * its last diagnostic, and no sum crosses threads. */
#pragma once

#include "cpu/mcmc/correlator.h"
#include "cpu/mcmc/ranking.h"
#include "shared/mcmc/mixing.h"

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
  const PltRowSpan *chains;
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
#define plt_analysis_measure_plain PLT_VARIANT (plt_analysis_measure_plain)
#define plt_analysis_measure_selection PLT_VARIANT (plt_analysis_measure_selection)
#define plt_analysis_mark_below PLT_VARIANT (plt_analysis_mark_below)
#define plt_analysis_find_ess PLT_VARIANT (plt_analysis_find_ess)
#define plt_analysis_mix_weighted PLT_VARIANT (plt_analysis_mix_weighted)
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
PltMoments plt_analysis_measure_span (const Analysis *self, const double *values, PltRowSpan span);

/* Ignores any weights. */
PltMoments plt_analysis_measure_plain (const double *values, size_t n);

/* Returns: those spans of the worker's series, with their moments in the worker's own. */
PltRows plt_analysis_measure_selection (const Analysis *self, Worker *worker, PltSelectionId id);

/* Makes the worker's series 1 where the variable is at most @threshold, and 0 elsewhere. */
void plt_analysis_mark_below (const Analysis *self, Worker *worker, size_t variable,
                              double threshold);

/* Offers @mixing ever more lags of @halves, until it wants no more. */
void plt_analysis_find_ess (const Analysis *self, Worker *worker, const PltRows *halves,
                            PltMixing *mixing);

/* Fills in the mixing of weighted draws. The worker has them sorted, and @evidence has the rest. */
void plt_analysis_mix_weighted (const Analysis *self, Worker *worker, size_t variable,
                                PltEvidence *evidence);

/* Lays the variable's chains end to end in the worker's series, and ranks them. */
void plt_analysis_sort (const Analysis *self, Worker *worker, size_t variable);

bool plt_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error);
bool plt_analysis_count_values (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                                GError **error);
bool plt_analysis_count_ranks (PltMcmc *mcmc, PltMass *histograms, GError **error);
bool plt_analysis_count_pairs (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                               GError **error);
bool plt_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums, GError **error);
