/* Rasterises very many strokes of one colour into an image. For each column of pixels that a stroke
 * crosses, it records the rows where coverage begins and ends; one prefix sum down each column then
 * fills them in. So a stroke costs its width in columns, where cairo's cost grows with its length
 * and with the number of strokes that it crosses. */
#pragma once

#include "plot/canvas.h"

typedef struct PltInk PltInk;

/* For strokes @width wide within @box. */
PltInk *plt_ink_new (const PltCanvas *canvas, PltBox box, double width);
void plt_ink_free (PltInk *ink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltInk, plt_ink_free)

void plt_ink_add (PltInk *ink, PltXY from, PltXY to);

/* Strokes that overlap grow darker if @builds_up. */
void plt_ink_paint (const PltInk *ink, PltCanvas *canvas, uint32_t rgb, double opacity,
                    bool builds_up);
