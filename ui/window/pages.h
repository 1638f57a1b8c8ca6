/* Which page the window shows, and what follows from that: its title, the buttons of its header bar
 * and which of its actions are enabled. The actions call this file, and it calls none of them. */
#pragma once

#include "cards/figure-card.h"
#include "window/window.h"

void plt_window_init_pages (PltWindow *self);

/* @page is one of the pages in window-private.h. While there is no history, the page that says why
 * is shown in place of any other. */
bool plt_window_is_showing (PltWindow *self, gpointer page);
void plt_window_show_page (PltWindow *self, gpointer page);
void plt_window_show_form (PltWindow *self, const PltParams *params, const char *const *paths);
void plt_window_show_run (PltWindow *self, PltRunEntry *entry);

/* @entries are two or more, of one kind. */
void plt_window_show_comparison (PltWindow *self, GPtrArray *entries);

void plt_window_show_figure (PltWindow *self, PltFigureEntry *entry);

/* Returns: (transfer none): the figure in the editor, or NULL. */
PltFigureEntry *plt_window_get_figure (PltWindow *self);

/* Fills the window with the figure of @card; NULL shows the page again. */
void plt_window_enlarge (PltWindow *self, PltFigureCard *card);

/* Adds where the window is now to the places that it can go back to. */
void plt_window_note_place (PltWindow *self);

/* Shows the form as it was left. It must have been filled. */
void plt_window_show_draft (PltWindow *self);

/* In a narrow window, puts the page in front of the sidebar. */
void plt_window_reveal_content (PltWindow *self);

void plt_window_show_toast (PltWindow *self, const char *text);
void plt_window_show_error (PltWindow *self, const char *message);

/* Returns: (transfer none): the sweep whose comparison is shown, or NULL. */
PltSweepEntry *plt_window_get_sweep (PltWindow *self);

/* Returns: (transfer full): the run or the sweep's runs that are shown, or those selected in the
 * table of all runs. */
GPtrArray *plt_window_dup_chosen (PltWindow *self);

/* Enables each of the window's actions that suits the page and the chosen runs. */
void plt_window_update_actions (PltWindow *self);
