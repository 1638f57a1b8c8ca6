#include "window/actions.h"

#include "base/paths.h"
#include "cards/exporting.h"
#include "run/run-prompts.h"
#include "widgets/file-chooser.h"
#include "window/figure-actions.h"
#include "window/history-actions.h"
#include "window/pages.h"
#include "window/window-private.h"

#include <glib/gi18n.h>

#define REPORT_KEY "plateau-report-choices"

static PltRunEntry *
shown_entry (PltWindow *self)
{
  return plt_run_page_get_entry (self->run_page);
}

static void
start_run (PltWindow *self, const PltParams *params, const char *const *paths, const char *origin)
{
  g_autoptr (GPtrArray) one = g_ptr_array_new ();

  g_ptr_array_add (one, (void *) params);
  plt_run_store_start (self->store, one, paths, origin);
}

static void
start (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltWindow *self = window;
  PltFormPage *form = self->form_page;
  g_autoptr (GPtrArray) sweep = plt_form_page_dup_sweep (form, NULL);

  /* A second press would start the same runs again. */
  if (plt_run_store_is_starting (self->store) || plt_form_page_postpone_start (form))
    return;
  self->has_draft = false;
  if (sweep == NULL)
    start_run (self, plt_form_page_get_params (form), plt_form_page_get_paths (form),
               self->draft_origin);
  else
    plt_run_store_start (self->store, sweep, plt_form_page_get_paths (form), self->draft_origin);
}

void
plt_window_show_started (PltWindow *self, GPtrArray *entries)
{
  if (entries->len > 1)
    {
      plt_window_compare (self, entries);
      return;
    }
  adw_view_stack_set_visible_child_name (plt_run_page_get_stack (self->run_page), "explore");
  plt_window_show_run (self, entries->pdata[0]);
}

static void
stop (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltWindow *self = window;

  if (self->compared != NULL)
    plt_run_store_stop_all (self->store, self->compared);
  else
    plt_run_store_stop (self->store, shown_entry (self));
}

static void
run_next (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_run_store_put_first (PLT_WINDOW (window)->store, shown_entry (window));
  plt_window_show_toast (window, _ ("This run is next"));
  plt_window_update_actions (window);
}

static void
resume (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_ask_to_resume (window, PLT_WINDOW (window)->store, shown_entry (window));
}

static void
run_again (GSimpleAction *action, GVariant *parameter, void *window)
{
  g_autoptr (GPtrArray) entries = plt_window_dup_chosen (window);
  const PltRecord *record = plt_run_entry_get_record (entries->pdata[0]);
  g_autoptr (PltParams) params = plt_params_copy_given (record->params);
  g_auto (GStrv) paths = plt_record_paths (record);

  plt_window_show_form (window, params, (const char *const *) paths);
  PLT_WINDOW (window)->draft_origin = g_strdup (record->uuid);
}

static void
run_on_cpu (GSimpleAction *action, GVariant *parameter, void *window)
{
  const PltRecord *record = plt_run_entry_get_record (shown_entry (window));
  g_autoptr (PltParams) params = plt_params_copy_given (record->params);
  g_auto (GStrv) paths = plt_record_paths (record);

  plt_params_set (params, "device", "cpu", NULL);
  start_run (window, params, (const char *const *) paths, record->uuid);
}

/* Opens the form of a kind that takes a run in place of a file. */
static void
use_run (GSimpleAction *action, GVariant *kind_key, void *window)
{
  const PltKind *kind = plt_kind_find (g_variant_get_string (kind_key, NULL));

  g_return_if_fail (kind != NULL);

  g_autoptr (PltParams) params = plt_params_new (kind);
  g_autofree char *path = plt_path_of_run (plt_run_entry_get_record (shown_entry (window))->id);
  plt_window_show_form (window, params, (const char *const[]){ path, NULL });
}

static void
export_plot (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltFigureCard *card = plt_find_current_card (window);

  if (plt_window_get_figure (window) != NULL)
    plt_window_export_figure (window);
  else if (card != NULL)
    plt_figure_card_export (card);
  else
    plt_window_show_toast (window, _ ("There is no plot here to export"));
}

static void
enlarge_plot (GSimpleAction *action, GVariant *parameter, void *window)
{
  const bool is_enlarged = adw_bin_get_child (PLT_WINDOW (window)->enlarged_bin) != NULL;
  GtkWidget *focus = gtk_root_get_focus (window);
  void *focused = focus != NULL ? gtk_widget_get_ancestor (focus, PLT_TYPE_FIGURE_CARD) : NULL;

  plt_window_enlarge (window, is_enlarged ? NULL : focused ?: plt_find_current_card (window));
}

static void
export_results_into (GtkWidget *window, const char *const *folders)
{
  PltWindow *self = PLT_WINDOW (window);

  if (g_action_group_get_action_enabled (G_ACTION_GROUP (self), "export-results"))
    plt_export_results (GTK_WIDGET (self->toasts), shown_entry (self), folders[0]);
}

static void
export_results (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_choose_folder (window, _ ("Export Results"), export_results_into);
}

static void
save_report_as (GtkWidget *window, const char *const *paths)
{
  PltWindow *self = PLT_WINDOW (window);

  if (g_action_group_get_action_enabled (G_ACTION_GROUP (self), "save-report"))
    plt_export_report (
        GTK_WIDGET (self->toasts), shown_entry (self),
        plt_exploration_get_selection (plt_run_page_get_exploration (self->run_page)),
        g_object_steal_data (G_OBJECT (self), REPORT_KEY), paths[0]);
}

/* Takes @choices, which may be NULL. */
static void
choose_report_path (GtkWidget *window, PltReportChoices *choices)
{
  g_object_set_data_full (G_OBJECT (window), REPORT_KEY, choices,
                          choices != NULL ? (GDestroyNotify) plt_report_choices_free : NULL);

  g_autofree char *stem = plt_run_entry_dup_file_stem (shown_entry (PLT_WINDOW (window)));
  g_autofree char *name = g_strdup_printf (_ ("%s-report.pdf"), stem);

  plt_choose_save_path (window, _ ("Save Report"), name, save_report_as);
}

static void
save_report (GSimpleAction *action, GVariant *parameter, void *window)
{
  choose_report_path (window, NULL);
}

static void
customise_report (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_ask_about_report (window, plt_run_entry_get_record (shown_entry (window)),
                        choose_report_path);
}

static void
new_run (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_window_show_page (window, PLT_WINDOW (window)->welcome_page);
  plt_window_reveal_content (window);
}

static void
show_draft (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_window_show_draft (window);
}

static void
show_page (GSimpleAction *action, GVariant *name, void *window)
{
  AdwViewStack *stack = plt_run_page_get_stack (PLT_WINDOW (window)->run_page);

  plt_window_enlarge (window, NULL);
  adw_view_stack_set_visible_child_name (stack, g_variant_get_string (name, NULL));
  if (gtk_widget_get_focus_child (adw_view_stack_get_visible_child (stack)) == NULL)
    gtk_widget_child_focus (adw_view_stack_get_visible_child (stack), GTK_DIR_TAB_FORWARD);
}

static void
show_sidebar (GSimpleAction *action, GVariant *parameter, void *window)
{
  adw_leaflet_navigate (PLT_WINDOW (window)->leaflet, ADW_NAVIGATION_DIRECTION_BACK);
}

static void
show_content (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_window_reveal_content (window);
}

void
plt_window_init_actions (PltWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "new", .activate = new_run },
    { .name = "show-draft", .activate = show_draft },
    { .name = "start", .activate = start },
    { .name = "stop", .activate = stop },
    { .name = "run-next", .activate = run_next },
    { .name = "resume", .activate = resume },
    { .name = "run-again", .activate = run_again },
    { .name = "run-on-cpu", .activate = run_on_cpu },
    { .name = "use-run", .activate = use_run, .parameter_type = "s" },
    { .name = "enlarge-plot", .activate = enlarge_plot },
    { .name = "export-plot", .activate = export_plot },
    { .name = "export-results", .activate = export_results },
    { .name = "save-report", .activate = save_report },
    { .name = "customise-report", .activate = customise_report },
    { .name = "show-page", .activate = show_page, .parameter_type = "s" },
    { .name = "show-sidebar", .activate = show_sidebar },
    { .name = "show-content", .activate = show_content },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
