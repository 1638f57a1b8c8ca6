/* Decides which values an axis shows, from its panel's data, the axes linked with it and the zoom.
 */
#pragma once

#include "plot/scale.h"
#include "plot/view-state.h"

/* Returns: the scale of an axis of panel number @index, still without a place on the page. */
PltScale plt_axis_scale (const PltFigure *figure, const PltViewState *state, size_t index,
                         PltAxisId axis);

/* Returns: the scale that plt_axis_scale() would give if the axis were not zoomed. */
PltScale plt_axis_whole_scale (const PltFigure *figure, const PltViewState *state, size_t index,
                               PltAxisId axis);

/* Widens @range slightly if that gains a tick: 1 to 1000, or 0 to 999, become 0 to 1000. */
PltRange plt_reach_round_ends (PltRange range);

/* Returns: the ends of the colour scale of heat maps whose values lie in @extent. */
PltRange plt_heat_scale (PltRange extent);
