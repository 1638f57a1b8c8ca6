/* A small plot of a column's values, from its first row to its last, on a scale of its own. It is
 * drawn in the colour that the style sheet gives the widget. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Has @area show a copy of @values, or nothing if there are none. A NaN breaks the line, and it is
 * faint around each value that @is_dropped. */
void plt_show_sparkline (GtkDrawingArea *area, const double *values, const bool *is_dropped,
                         size_t n_values);
