/* Builds the plot that a panel of a recipe names, before any of the user's changes to its look. */
#pragma once

#include "figures/presenter.h"

#include <json-glib/json-glib.h>

/* @panel lies at @path, and @runs are its runs. @item_names gets the name of each item that is
 * shown, under its id, both owned. Returns: (transfer full): the plot, or NULL. */
PltFigure *plt_recipe_build_plot (JsonNode *panel, const char *path, const PltRun *const *runs,
                                  size_t n_runs, GHashTable *item_names, GError **error);
