/* Puts a table of runs above two plots, so that all fit the height that it is given. In a narrow
 * window the plots are stacked, and it is taller, for a scroller around it. */
#pragma once

#include "history/run-table.h"

#define PLT_TYPE_COMPARE_LAYOUT (plt_compare_layout_get_type ())
G_DECLARE_FINAL_TYPE (PltCompareLayout, plt_compare_layout, PLT, COMPARE_LAYOUT, GtkWidget)

GtkWidget *plt_compare_layout_new (PltRunTable *table, GtkWidget *first, GtkWidget *second);
