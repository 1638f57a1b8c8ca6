/* The window: the list of runs, beside the first page, a form or a run. */
#pragma once

#include "editor/figure-store.h"

#include <adwaita.h>

#define PLT_TYPE_WINDOW (plt_window_get_type ())
G_DECLARE_FINAL_TYPE (PltWindow, plt_window, PLT, WINDOW, AdwApplicationWindow)

/* The stores must outlive the window. */
PltWindow *plt_window_new (GtkApplication *application, PltRunStore *store,
                           PltFigureStore *figures);

/* Closes the window without a question, having saved how it was left. */
void plt_window_close_now (PltWindow *self);
