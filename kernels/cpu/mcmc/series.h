/* A worker's series: n_draws values, the chains of one variable end to end, or their ranks or
 * indicators in the same places. R-hat and ESS are taken of it. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_measure_selection PLT_VARIANT (plt_analysis_measure_selection)
#define plt_analysis_mark_below PLT_VARIANT (plt_analysis_mark_below)
#define plt_analysis_find_ess PLT_VARIANT (plt_analysis_find_ess)
#define plt_analysis_sort PLT_VARIANT (plt_analysis_sort)

/* Returns: the spans of selection @id in the worker's series; their moments are in
 * worker->moments. */
PltRows plt_analysis_measure_selection (const Analysis *self, Worker *worker, PltSelectionId id);

/* Makes the worker's series 1 where the variable is at most @threshold, and 0 elsewhere. */
void plt_analysis_mark_below (const Analysis *self, Worker *worker, size_t variable,
                              double threshold);

/* Offers @mixing ever more lags of @halves, until it wants no more. */
void plt_analysis_find_ess (const Analysis *self, Worker *worker, const PltRows *halves,
                            PltMixing *mixing);

/* Lays the variable's chains end to end in the worker's series, and ranks them. */
void plt_analysis_sort (const Analysis *self, Worker *worker, size_t variable);
