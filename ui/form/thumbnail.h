/* The first columns of some data as tiny curves, each on a scale of its own. */
#pragma once

#include "base/matrix.h"

#include <gtk/gtk.h>

/* Has @area show a copy of @matrix, or nothing if that is NULL. */
void plt_show_thumbnail (GtkDrawingArea *area, const PltMatrix *matrix);
