/* The figures and the styles in the history, as the main loop sees them. Each change to a figure is
 * written at once, and those of other processes are noticed. Emits "styles-changed"; "failed" with
 * a message for the user; "lost" with one, if a change could not be stored, which is then tried
 * again; and "written" when no write is left to wait for. */
#pragma once

#include "editor/figure-entry.h"
#include "history/run-store.h"

#define PLT_TYPE_FIGURE_STORE (plt_figure_store_get_type ())
G_DECLARE_FINAL_TYPE (PltFigureStore, plt_figure_store, PLT, FIGURE_STORE, GObject)

PltFigureStore *plt_figure_store_new (PltRunStore *runs);

/* Waits until every change is stored. */
void plt_figure_store_close (PltFigureStore *self);

bool plt_figure_store_is_writing (PltFigureStore *self);

/* Whether the history has yet to take a figure as it is now. */
bool plt_figure_store_has_unstored (PltFigureStore *self);

/* Makes @self the store that the widgets in @window find. */
void plt_figure_store_attach (PltFigureStore *self, GtkWindow *window);
PltFigureStore *plt_figure_store_of (GtkWidget *widget);

PltRunStore *plt_figure_store_get_runs (PltFigureStore *self);

/* Returns: (transfer none): a PltFigureEntry for each figure, newest first. */
GListModel *plt_figure_store_get_entries (PltFigureStore *self);

/* Each returns (transfer none) the entry, or NULL. */
PltFigureEntry *plt_figure_store_find (PltFigureStore *self, const char *key);
PltFigureEntry *plt_figure_store_get_last_edited (PltFigureStore *self);

/* Keeps @recipe as a new figure, called "Figure 3" unless it has a name.
 * Returns: (transfer none): its entry. */
PltFigureEntry *plt_figure_store_add (PltFigureStore *self, const PltRecipe *recipe);

void plt_figure_store_delete (PltFigureStore *self, PltFigureEntry *entry);
void plt_figure_store_restore (PltFigureStore *self, PltFigureEntry *entry);

/* Returns: (transfer none): the names of the styles, those that ship first. */
const char *const *plt_figure_store_get_styles (PltFigureStore *self);

/* Reads the history again now, as after a style has been saved. */
void plt_figure_store_refresh (PltFigureStore *self);
