/* Makes a panel of a recipe from a plot as the window shows it. Add it to a recipe with
 * plt_recipe_set(), or start one with plt_recipe_new_of_panel(). */
#pragma once

#include "figures/presenter.h"
#include "plot/view-state.h"
#include "recipe/recipe.h"

/* Returns: (transfer full): a panel of the figure @key of the runs with these @uuids. Without more,
 * it is the figure that a folder of results or a comparison has. */
JsonNode *plt_capture_panel (const char *const *uuids, const char *key);

/* For a figure that was built by plt_presenter_build_picked(): adds the items, the picks that are
 * not the usual ones, and the playhead's step, as far as @spec can depend on them. */
void plt_capture_picks (JsonNode *panel, const PltFigureSpec *spec, const PltSelection *selection);

/* For one of @spec's build() or of a comparison: adds @item of @run, if it has one for each item,
 * and the @step of build_step(), unless that is -1. */
void plt_capture_item (JsonNode *panel, const PltFigureSpec *spec, const PltRun *run, size_t item,
                       ptrdiff_t step);

/* Adds the zoom, the scales, the hidden series and the smoothing with which @state shows @figure.
 */
void plt_capture_view (JsonNode *panel, const PltFigure *figure, const PltViewState *state);

/* Copies @panel. Returns: (transfer full): a recipe of it alone, or NULL. */
PltRecipe *plt_recipe_new_of_panel (JsonNode *panel, GError **error);
