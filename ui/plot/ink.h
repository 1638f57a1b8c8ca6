/* Draws very many strokes of one colour as an image. A stroke costs the columns of pixels that it
 * crosses, however long it is and however many others it meets, where cairo's cost grows with both.
 * Each column notes only where its cover begins and ends, and one running sum fills them in. */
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
