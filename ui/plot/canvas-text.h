/* What a canvas keeps for plt_canvas_measure() and plt_canvas_write(). It remembers sizes, so a
 * canvas whose font or em changes needs a new one. */
#pragma once

#include "plot/canvas.h"

PltTypesetter *plt_typesetter_new (void);
void plt_typesetter_free (PltTypesetter *typesetter);

/* Whether @text, in @style, is written with an ellipsis. */
bool plt_canvas_shortens (PltCanvas *canvas, const char *text, PltTextStyle style);
