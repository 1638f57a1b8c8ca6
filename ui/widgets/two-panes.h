/* Lays out two children: any widget, and then a GtkScrolledWindow. Where there is room they stand
 * side by side at full height, and the first takes most of the width. Otherwise they are stacked
 * and the second is as tall as its contents, so that a scroller around both moves them together. */
#pragma once

#include <gtk/gtk.h>

#define PLT_TYPE_TWO_PANES (plt_two_panes_get_type ())
G_DECLARE_FINAL_TYPE (PltTwoPanes, plt_two_panes, PLT, TWO_PANES, GtkWidget)
