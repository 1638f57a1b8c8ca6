/* Lays out two children: the first takes the room that the second leaves at the far end. Where that
 * would be too little, the second goes under it. */
#pragma once

#include <gtk/gtk.h>

#define PLT_TYPE_SPREAD_BOX (plt_spread_box_get_type ())
G_DECLARE_FINAL_TYPE (PltSpreadBox, plt_spread_box, PLT, SPREAD_BOX, GtkWidget)
