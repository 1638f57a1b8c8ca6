/* The window's actions on figures: opening, editing, exporting and renaming them. */
#pragma once

#include "window/window.h"

void plt_window_init_figure_actions (PltWindow *self);

/* Returns: whether @paths is one file that is named as a recipe, which is then opened. */
bool plt_window_open_recipe (PltWindow *self, const char *const *paths);

/* Makes the editor, if it is shown, take the number that is being typed. */
void plt_window_end_figure_edit (PltWindow *self);

/* Each acts on the figure in the editor. */
void plt_window_export_figure (PltWindow *self);
void plt_window_rename_figure (PltWindow *self);
