/* Remembers the window's size in a key file, since GSettings would need an installed schema. A size
 * that cannot be read or written is not worth a message. */
#pragma once

#include "window/window.h"

void plt_window_restore_size (PltWindow *self);
void plt_window_save_size (PltWindow *self);
