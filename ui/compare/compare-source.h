/* The figures of a comparison, for cards. Emits "opened" with the PltRunEntry of a point that was
 * clicked. */
#pragma once

#include "cards/figure-source.h"
#include "compare/compared.h"
#include "compare/survey.h"

#define PLT_TYPE_COMPARE_SOURCE (plt_compare_source_get_type ())
G_DECLARE_FINAL_TYPE (PltCompareSource, plt_compare_source, PLT, COMPARE_SOURCE, PltFigureSource)

PltCompareSource *plt_compare_source_new (PltCompared *compared);

/* Ends the work in hand soon, when nobody will look at it. */
void plt_compare_source_abandon (PltCompareSource *self);

/* These return (transfer none). */
PltCompared *plt_compare_source_get_compared (PltCompareSource *self);
PltSurvey *plt_compare_source_get_survey (PltCompareSource *self);

/* As plt_comparison_specs(): the first is the sweep's. */
const GPtrArray *plt_compare_source_get_specs (PltCompareSource *self);

/* The rest follow the user's choice of that name, or else what suits the runs. */

/* "item": its id. Returns: its place among the survey's items, or -1 while there are none. */
ptrdiff_t plt_compare_source_get_item (PltCompareSource *self);

/* "across": the parameter on the sweep's x axis. NULL if none has two values. */
const PltParam *plt_compare_source_get_across (PltCompareSource *self);

/* "result": the metric on its y axis, by its key. NULL, chosen as "", is the computing time. */
const PltMetric *plt_compare_source_get_result (PltCompareSource *self);
