/* The menu of styles for a figure. */
#pragma once

#include "editor/proofer.h"

#define PLT_TYPE_STYLE_ROW (plt_style_row_get_type ())
G_DECLARE_FINAL_TYPE (PltStyleRow, plt_style_row, PLT, STYLE_ROW, AdwBin)

/* If it @can_save, it has a menu that saves the figure's choices as a style, and deletes one. */
GtkWidget *plt_style_row_new (PltProofer *proofer, bool can_save);
