/* What the files of PltWindow share. */
#pragma once

#include "form/form-page.h"
#include "history/all-runs-page.h"
#include "history/sidebar.h"
#include "run/run-page.h"
#include "widgets/widgets.h"
#include "window/window.h"

struct _PltWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwLeaflet *leaflet;
  PltSidebar *sidebar;
  GtkWidget *content;
  AdwViewSwitcherTitle *title;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *start_button, *stop_button, *export_button, *run_menu_button;
  GtkStack *pages;
  GtkWidget *welcome_page;
  PltFormPage *form_page;
  PltRunPage *run_page;
  PltAllRunsPage *all_runs_page;
  AdwBin *comparison_bin;
  AdwStatusPage *history_error_page;

  PltRunStore *store;
  GSignalGroup *entry_signals; /* Of the run that is shown. */
  GCancellable *guessing;      /* Of the job that opened files are meant for. */
  GStrv opened_paths, opened_settings;
  GPtrArray *deleted; /* Entries that are hidden until their toast goes; or NULL. */
  AdwToast *undo_toast;
};

/* window.c */
bool plt_window_is_showing (PltWindow *self, gpointer page);
void plt_window_show_page (PltWindow *self, gpointer page);
void plt_window_show_form (PltWindow *self, const PltParams *params, const char *const *paths);
void plt_window_show_run (PltWindow *self, PltRunEntry *entry);
void plt_window_reveal_content (PltWindow *self);
void plt_window_show_toast (PltWindow *self, const char *text);
void plt_window_show_error (PltWindow *self, const char *message);

/* window-actions.c */
void plt_window_init_actions (PltWindow *self);
void plt_window_show_started (PltWindow *self, GPtrArray *entries);
void plt_window_update_actions (PltWindow *self);

/* window-history.c */
void plt_window_init_history_actions (PltWindow *self);

/* Returns: (transfer full): the run that is shown, or those selected in the table of all runs. */
GPtrArray *plt_window_dup_chosen (PltWindow *self);

/* Takes two or more runs of one kind. */
void plt_window_compare (PltWindow *self, GPtrArray *entries);

/* Gives up the chance to undo. */
void plt_window_confirm_deletion (PltWindow *self);

/* window-open.c */
void plt_window_init_opening (PltWindow *self);

/* window-other-history.c */
void plt_window_init_other_history_actions (PltWindow *self);

/* window-size.c */
void plt_window_restore_size (PltWindow *self);
void plt_window_save_size (PltWindow *self);
