/* The ways from data to a form: the command line, the file chooser, a drop, a recent file or an
 * example. */
#pragma once

#include "window/window.h"

/* Adds the actions "open", "open-folder", "open-recent" and "open-example", and lets the window
 * take dropped files. */
void plt_window_init_opening (PltWindow *self);

/* Shows the form for @paths. With no @kind, the files' first lines suggest one. @settings holds
 * KEY=VALUE strings, and may be NULL. */
void plt_window_open (PltWindow *self, const char *const *paths, const PltKind *kind,
                      const char *const *settings);
