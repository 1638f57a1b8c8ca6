/* Lays its children out side by side in pairs where there is room, and else one above another. A
 * child that would like to be much wider than half the grid gets a row to itself. */
#pragma once

#include <adwaita.h>

#define PLT_TYPE_CARD_GRID (plt_card_grid_get_type ())
G_DECLARE_FINAL_TYPE (PltCardGrid, plt_card_grid, PLT, CARD_GRID, GtkWidget)

void plt_card_grid_append (PltCardGrid *self, GtkWidget *card);
