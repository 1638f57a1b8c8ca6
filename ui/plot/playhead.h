/* The window's playhead, which marks one step on every plot of a sequence. It is drawn over the
 * figure, so that moving it redraws nothing else. */
#pragma once

#include "plot/layout.h"

bool plt_figure_has_playhead (const PltFigure *figure);
void plt_playhead_draw (const PltLayout *layout, PltCanvas *canvas, size_t step);

/* Whether the playhead's line, or one of its dots, is within @reach of @point. */
bool plt_playhead_is_at (const PltLayout *layout, size_t step, PltXY point, double reach);

/* Returns: the step that a click on @point asks for, or -1. */
ptrdiff_t plt_playhead_find (const PltLayout *layout, PltXY point);
