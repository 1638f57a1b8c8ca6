/* The window's actions on figures: opening, editing, exporting and renaming them. */
#pragma once

#include "window/window.h"

void plt_window_init_figure_actions (PltWindow *self);

/* Each acts on the figure in the editor. */
void plt_window_export_figure (PltWindow *self);
void plt_window_rename_figure (PltWindow *self);
