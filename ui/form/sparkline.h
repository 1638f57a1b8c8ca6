/* A small plot of a column's values, from its first row to its last, on a scale of its own. It is
 * drawn in the colour that the style sheet gives the widget. */
#pragma once

#include <gtk/gtk.h>

/* Has @area show a copy of @values, or nothing if there are none. A NaN breaks the line. */
void plt_show_sparkline (GtkDrawingArea *area, const float *values, size_t n_values);
