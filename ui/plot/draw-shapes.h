/* Draws the series that are not lines: markers, bars, histograms and intervals. */
#pragma once

#include "plot/layout.h"

/* Draws @series in the shape of its look. */
void plt_draw_shapes (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series);

/* Draws a marker at each sample, whatever the shape of @series. */
void plt_draw_markers (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series);
