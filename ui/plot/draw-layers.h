/* The order in which the data of a panel is drawn. */
#pragma once

#include "plot/layout.h"

/* Draws the regions and series of @frame that @state does not hide. */
void plt_draw_layers (PltCanvas *canvas, const PltFrame *frame, PltViewState *state);
