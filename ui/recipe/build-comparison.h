/* Builds a plot that compares runs, with a panel's `across`, `result` and `colour_by`. */
#pragma once

#include "figures/presenter.h"

#include <json-glib/json-glib.h>

/* Refuses those of the keys that @spec does not take. @spec is NULL if the plot is no comparison.
 */
bool plt_recipe_check_comparing (JsonNode *panel, const char *path, const PltFigureSpec *spec,
                                 GError **error);

/* Returns: (transfer full): the plot; or NULL, with no error if the runs have nothing for it. */
PltFigure *plt_recipe_build_comparison (JsonNode *panel, const char *path,
                                        const PltFigureSpec *spec, const PltRun *const *runs,
                                        size_t n_runs, size_t item, GError **error);
