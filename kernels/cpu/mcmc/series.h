/* A worker's series: n_draws values, the chains of one variable end to end, or their ranks or
 * indicators in the same places. R-hat and ESS are taken of it. */
#pragma once

#include "cpu/mcmc/analysis.h"

/* An ESS is not tried with lags that would end at a correlation above this. */
#define PLT_HOPELESS_CORRELATION 0.01

#define plt_analysis_measure_mixing PLT_VARIANT (plt_analysis_measure_mixing)
#define plt_analysis_prepare_mixing PLT_VARIANT (plt_analysis_prepare_mixing)
#define plt_analysis_measure_selection PLT_VARIANT (plt_analysis_measure_selection)
#define plt_analysis_mark_below PLT_VARIANT (plt_analysis_mark_below)
#define plt_analysis_find_ess PLT_VARIANT (plt_analysis_find_ess)
#define plt_analysis_sort PLT_VARIANT (plt_analysis_sort)

/* Returns: the spans of selection @id in the worker's series; their moments are in
 * worker->moments. */
PltRows plt_analysis_measure_selection (const Analysis *self, Worker *worker, PltSelectionId id);

/* Makes the halves of the worker's series 1 where the variable is at most @threshold, and 0
 * elsewhere. */
void plt_analysis_mark_below (const Analysis *self, Worker *worker, size_t variable,
                              double threshold);

/* Returns: the variable's draws in span @half of the halves. */
static inline const double *
plt_analysis_half (const Analysis *self, size_t variable, size_t half)
{
  return self->draws[variable * self->n_chains + half / 2]
         + (self->layout.selections[PLT_SELECT_HALVES].spans[half].start
            - self->chains[half / 2].start);
}

/* Makes the tables and plans of a sorted analysis, unless they are ready. */
void plt_analysis_prepare_mixing (Analysis *self);

/* As plt_mixing_offer_lags(). Returns: the factor by which the correlation has fallen at each lag.
 */
static inline double
plt_offer_lags (PltMixing *mixing, const double *sums, size_t n_lags)
{
  plt_mixing_offer_lags (mixing, sums, n_lags);
  return pow (fmax (plt_mixing_correlation (mixing, mixing->between, sums, n_lags - 1), 0),
              1 / (double) (n_lags - 1));
}

static inline bool
plt_lags_may_suffice (double decay, size_t n_lags)
{
  return !(pow (decay, (double) (n_lags - 1)) > PLT_HOPELESS_CORRELATION);
}

/* Of the halves of the worker's series. */
PltMixing plt_analysis_measure_mixing (const Analysis *self, Worker *worker,
                                       PltMixingSeries series);

/* Offers @mixing ever more lags of @halves, until it wants no more. */
void plt_analysis_find_ess (const Analysis *self, Worker *worker, const PltRows *halves,
                            PltMixing *mixing);

/* Lays the variable's chains end to end in the worker's series, and ranks them. */
void plt_analysis_sort (const Analysis *self, Worker *worker, size_t variable);
