/* Going back to where the window was before. */
#pragma once

#include "window/window.h"

/* Adds the action "go-back", which the mouse's back button activates too. */
void plt_window_init_going_back (PltWindow *self);
