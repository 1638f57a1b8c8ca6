/* The fields of PltWindow, for the files of this folder and for the tests that drive it. */
#pragma once

#include "editor/editor-page.h"
#include "editor/figure-list.h"
#include "form/form-page.h"
#include "history/all-runs-page.h"
#include "history/sidebar.h"
#include "run/run-page.h"
#include "widgets/widgets.h"
#include "window/welcome-page.h"
#include "window/window.h"

struct _PltWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwLeaflet *leaflet;
  PltSidebar *sidebar;
  PltFigureList *figure_list;
  GtkWidget *content;
  AdwViewSwitcherTitle *title;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *draft_button, *start_button, *stop_button, *export_button, *run_menu_button;
  GtkWidget *figure_export_button, *figure_menu_button;
  GtkStack *pages;
  PltWelcomePage *welcome_page;
  PltFormPage *form_page;
  PltRunPage *run_page;
  PltAllRunsPage *all_runs_page;
  GtkBox *comparison_bin; /* The comparison, after any that are being dismissed. */
  AdwBin *editor_bin, *enlarged_bin;
  AdwStatusPage *history_error_page;

  GPtrArray *compared; /* The entries of the comparison that is shown, or NULL. */
  GQueue trail;        /* Of PltPlace. */
  bool is_going_back;
  GtkWidget *focus_under_enlarged; /* Weak. */

  PltRunStore *store;
  PltFigureStore *figures;
  GSignalGroup *figure_signals; /* Of the figure in the editor. */
  GSignalGroup *entry_signals;  /* Of the run that is shown. */
  GSignalGroup *sweep_signals;  /* Of the sweep. */
  GCancellable *guessing;       /* Of the job that opened files are meant for. */
  GStrv opened_paths, opened_settings;
  bool has_draft;                 /* The form holds a run that has not been started. */
  char *draft_origin;             /* The UUID of the run that it repeats, or NULL. */
  GPtrArray *deleted;             /* Entries that are hidden until their toast goes; or NULL. */
  PltFigureEntry *deleted_figure; /* Until its toast goes; or NULL. */
  AdwToast *undo_toast;
  bool is_checking_deletion; /* For the figures that would lose a run. */
};
