/* Finds out, in the background, which figures the runs of a comparison have and which items they
 * share. Emits "changed". */
#pragma once

#include "compare/part-cache.h"
#include "history/run-entry.h"

#define PLT_TYPE_SURVEY (plt_survey_get_type ())
G_DECLARE_FINAL_TYPE (PltSurvey, plt_survey, PLT, SURVEY, GObject)

PltSurvey *plt_survey_new (PltPartCache *cache, GPtrArray *specs, GPtrArray *entries);

/* Takes in the runs that have got results since. */
void plt_survey_update (PltSurvey *self);

/* True of every figure until a run has been seen. */
bool plt_survey_has_figure (PltSurvey *self, const PltFigureSpec *spec);

/* Whether @spec draws an item that has to be chosen, as a variable has and a rank has not. */
bool plt_survey_needs_item (PltSurvey *self, const PltFigureSpec *spec);

/* The items that at least two runs have, those of all runs first. NULL until they are known. */
const char *const *plt_survey_get_ids (PltSurvey *self);
const char *const *plt_survey_get_names (PltSurvey *self);
