/* Lays its children out like words in a paragraph, each at its natural width. GtkFlowBox would line
 * them up in columns. Add children with gtk_widget_set_parent(). */
#pragma once

#include <gtk/gtk.h>

#define PLT_TYPE_WRAP_BOX (plt_wrap_box_get_type ())
G_DECLARE_FINAL_TYPE (PltWrapBox, plt_wrap_box, PLT, WRAP_BOX, GtkWidget)
