/* A small plot of a column's values, from its first row to its last, on a scale of its own. A line
 * joins the report's samples, over a band that covers the rows between them. It is drawn in the
 * colour that the style sheet gives the widget. */
#pragma once

#include "io/roles/report.h"

#include <gtk/gtk.h>

/* Has @area show a copy of the numbers of @column, or nothing if it has none. A NaN breaks the
 * line, and it is faint at rows that are dropped. */
void plt_show_sparkline (GtkDrawingArea *area, const PltColumnReport *report, size_t column);
