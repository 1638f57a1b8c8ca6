/* The window's actions on the form and on the run that is shown. */
#pragma once

#include "window/window.h"

void plt_window_init_actions (PltWindow *self);

/* Shows the run that was just started, or a comparison if @entries holds several. */
void plt_window_show_started (PltWindow *self, GPtrArray *entries);
