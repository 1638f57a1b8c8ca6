#include "window/history-actions.h"

#include "run/comparison.h"
#include "run/inputs.h"
#include "run/run-prompts.h"
#include "store/figures.h"
#include "store/import.h"
#include "widgets/file-chooser.h"
#include "widgets/prompt.h"
#include "window/figure-actions.h"
#include "window/pages.h"
#include "window/window-private.h"

#include <glib/gi18n.h>

#define UNDO_TIMEOUT_S 10

static void
show_all_runs (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltWindow *self = window;

  plt_window_show_page (self, self->all_runs_page);
  plt_window_reveal_content (self);
  plt_all_runs_page_focus_search (self->all_runs_page);
}

/* The page's own table comes before the history. */
static void
search (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltWindow *self = window;

  if (plt_window_is_showing (self, self->form_page) && plt_form_page_find_column (self->form_page))
    return;
  if (!plt_run_page_focus_search (self->run_page))
    show_all_runs (action, parameter, window);
}

static int
compare_oldest_first (const void *a, const void *b)
{
  return plt_run_entry_compare_newest_first (*(void *const *) b, *(void *const *) a, NULL);
}

void
plt_window_compare (PltWindow *self, GPtrArray *entries)
{
  g_ptr_array_sort (entries, compare_oldest_first);
  plt_window_show_comparison (self, entries);
}

static void
compare (GSimpleAction *action, GVariant *parameter, void *window)
{
  g_autoptr (GPtrArray) entries = plt_window_dup_chosen (window);
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (entries);
  g_autoptr (GError) error = NULL;

  if (plt_comparison_check (records, &error))
    plt_window_compare (window, entries);
  else
    plt_window_show_toast (window, error->message);
}

static void
show_run (GSimpleAction *action, GVariant *id, void *window)
{
  PltRunEntry *entry = plt_run_store_find (PLT_WINDOW (window)->store, g_variant_get_int64 (id));

  if (entry != NULL)
    plt_window_show_run (window, entry);
}

static PltSweepEntry *
find_sweep (PltWindow *self, GVariant *uuid)
{
  return plt_outline_find_sweep (plt_run_store_get_outline (self->store),
                                 g_variant_get_string (uuid, NULL));
}

static void
show_sweep (GSimpleAction *action, GVariant *uuid, void *window)
{
  PltSweepEntry *sweep = find_sweep (window, uuid);

  if (sweep != NULL)
    plt_window_show_comparison (window, plt_sweep_entry_get_runs (sweep));
}

static void
stop_sweep (GSimpleAction *action, GVariant *uuid, void *window)
{
  PltSweepEntry *sweep = find_sweep (window, uuid);

  if (sweep != NULL)
    plt_run_store_stop_all (PLT_WINDOW (window)->store, plt_sweep_entry_get_runs (sweep));
}

static void
rename_sweep (PltSweepEntry *sweep, GObject *prompt)
{
  g_autofree char *name =
      g_strstrip (g_strdup (gtk_editable_get_text (g_object_get_data (prompt, "name"))));

  plt_sweep_entry_rename (sweep, *name != '\0' ? name : NULL);
}

static void
ask_to_rename_sweep (GtkWindow *window, PltSweepEntry *sweep)
{
  PltPrompt *prompt = plt_prompt_new (
      window, _ ("Rename Sweep"),
      _ ("Its runs keep their names. With no name, it is called by what it varies."),
      _ ("_Rename"));
  g_autofree char *name = plt_sweep_entry_dup_name (sweep);
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Name"), "text", name, NULL);

  g_object_set_data (G_OBJECT (prompt), "name", row);
  plt_prompt_add_row (prompt, row);
  plt_connect (prompt, "accepted", rename_sweep, sweep);
  gtk_window_present (GTK_WINDOW (prompt));
  gtk_widget_grab_focus (row);
}

static void
rename_run (GSimpleAction *action, GVariant *parameter, void *window)
{
  g_autoptr (GPtrArray) entries = plt_window_dup_chosen (window);

  if (plt_window_get_figure (window) != NULL)
    plt_window_rename_figure (window);
  else if (plt_window_get_sweep (window) != NULL)
    ask_to_rename_sweep (window, plt_window_get_sweep (window));
  else
    plt_ask_to_rename (window, entries->pdata[0]);
}

static void
on_undo_toast_dismissed (PltWindow *self)
{
  g_autoptr (GPtrArray) entries = g_steal_pointer (&self->deleted);

  if (entries != NULL)
    plt_run_store_delete (self->store, entries);
  g_clear_object (&self->deleted_figure);
  self->undo_toast = NULL;
  plt_window_update_actions (self);
}

void
plt_window_confirm_deletion (PltWindow *self)
{
  if (self->undo_toast != NULL)
    adw_toast_dismiss (self->undo_toast);
}

static void
restore_runs (PltWindow *self)
{
  g_autoptr (GPtrArray) entries = g_steal_pointer (&self->deleted);

  plt_run_store_restore (self->store, entries);

  PltSweepEntry *sweep = plt_outline_find_sweep (
      plt_run_store_get_outline (self->store), plt_run_entry_get_record (entries->pdata[0])->sweep);
  if (plt_window_is_showing (self, self->welcome_page) && entries->len == 1)
    plt_window_show_run (self, entries->pdata[0]);
  else if (plt_window_is_showing (self, self->welcome_page) && sweep != NULL)
    plt_window_show_comparison (self, plt_sweep_entry_get_runs (sweep));
}

static void
undo_delete (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltWindow *self = window;

  if (self->deleted_figure != NULL)
    {
      plt_figure_store_restore (self->figures, self->deleted_figure);
      if (plt_window_is_showing (self, self->welcome_page))
        plt_window_show_figure (self, self->deleted_figure);
    }
  else
    restore_runs (self);
  plt_window_confirm_deletion (self);
}

/* Returns: (transfer full): a sentence on the runs that were made from the deleted, or NULL. */
static char *
describe_dependents (PltWindow *self)
{
  GListModel *entries = plt_run_store_get_entries (self->store);
  g_autoptr (GPtrArray) records = g_ptr_array_new ();
  g_autofree int64_t *ids = g_new (int64_t, self->deleted->len);

  for (guint i = 0; i < self->deleted->len; i++)
    ids[i] = plt_run_entry_get_record (self->deleted->pdata[i])->id;
  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);

      g_ptr_array_add (records, (void *) plt_run_entry_get_record (entry));
    }
  return plt_inputs_describe_dependents (records, ids, self->deleted->len);
}

static char *
describe_deletion (PltWindow *self)
{
  const guint n_runs = self->deleted->len;
  g_autofree char *deed =
      n_runs == 1
          ? g_strdup_printf (_ ("“%s” deleted"),
                             plt_run_entry_get_record (self->deleted->pdata[0])->name)
          : g_strdup_printf (ngettext ("%u run deleted", "%u runs deleted", n_runs), n_runs);
  g_autofree char *dependents = describe_dependents (self);

  return g_strjoin (". ", deed, dependents, NULL);
}

static void
offer_undo (PltWindow *self, const char *text)
{
  self->undo_toast = plt_plain_toast_new (GTK_WIDGET (self->toasts), text);
  adw_toast_set_button_label (self->undo_toast, _ ("_Undo"));
  adw_toast_set_action_name (self->undo_toast, "win.undo-delete");
  adw_toast_set_priority (self->undo_toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_set_timeout (self->undo_toast, UNDO_TIMEOUT_S);
  plt_connect (self->undo_toast, "dismissed", on_undo_toast_dismissed, self);
  adw_toast_overlay_add_toast (self->toasts, self->undo_toast);
  plt_window_update_actions (self);
}

/* The user may have gone elsewhere while the figures were being checked. */
static bool
shows_any (PltWindow *self, GPtrArray *entries)
{
  g_autoptr (GPtrArray) chosen = plt_window_dup_chosen (self);

  for (guint i = 0; !plt_window_is_showing (self, self->all_runs_page) && i < chosen->len; i++)
    if (g_ptr_array_find (entries, chosen->pdata[i], NULL))
      return true;
  return false;
}

static void
delete_runs (PltWindow *self, GPtrArray *entries)
{
  plt_window_confirm_deletion (self);
  self->deleted = g_ptr_array_ref (entries);
  if (shows_any (self, entries))
    plt_window_show_page (self, self->welcome_page);
  plt_run_store_hide (self->store, self->deleted);

  g_autofree char *text = describe_deletion (self);
  offer_undo (self, text);
}

static void
delete_figure (PltWindow *self)
{
  plt_window_confirm_deletion (self);
  self->deleted_figure = g_object_ref (plt_window_get_figure (self));
  plt_window_show_page (self, self->welcome_page);
  plt_figure_store_delete (self->figures, self->deleted_figure);

  g_autofree char *text =
      g_strdup_printf (_ ("“%s” deleted"), plt_figure_entry_get_name (self->deleted_figure));
  offer_undo (self, text);
}

typedef struct
{
  PltHistory *history;
  GPtrArray *entries;
  int64_t *ids;
} Deletion;

static void *
find_figures_of (void *request, GError **error)
{
  const Deletion *deletion = request;

  return plt_history_describe_figures_of (deletion->history, deletion->ids, deletion->entries->len);
}

static void
on_deletion_confirmed (PltWindow *self, const char *response, GObject *dialog)
{
  delete_runs (self, g_object_get_data (dialog, "entries"));
}

static void
on_figures_found (void *window, void *request, void *result, const GError *error)
{
  g_autoptr (GPtrArray) entries = ((Deletion *) request)->entries;
  g_autofree char *warning = result;

  g_free (((Deletion *) request)->ids);
  PLT_WINDOW (window)->is_checking_deletion = false;
  if (!gtk_widget_get_realized (window))
    return;
  if (warning == NULL)
    {
      delete_runs (window, entries);
      return;
    }

  GtkWidget *dialog =
      plt_confirm (window, ngettext ("Delete the Run?", "Delete the Runs?", entries->len), warning,
                   _ ("_Delete"));
  g_object_set_data_full (G_OBJECT (dialog), "entries", g_steal_pointer (&entries),
                          (GDestroyNotify) g_ptr_array_unref);
  plt_connect (dialog, "response::confirm", on_deletion_confirmed, window);
}

/* Takes @entries. */
static void
check_and_delete (PltWindow *self, GPtrArray *entries)
{
  const Deletion deletion = { plt_run_store_get_history (self->store), entries,
                              g_new (int64_t, entries->len) };

  for (guint i = 0; i < entries->len; i++)
    deletion.ids[i] = plt_run_entry_get_record (entries->pdata[i])->id;
  self->is_checking_deletion = true;
  plt_in_background (self, find_figures_of, on_figures_found,
                     g_memdup2 (&deletion, sizeof deletion), g_free);
}

static void
delete_chosen (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltWindow *self = window;

  if (plt_window_get_figure (self) != NULL)
    delete_figure (self);
  else if (!self->is_checking_deletion)
    check_and_delete (self, plt_window_dup_chosen (self));
}

typedef struct
{
  PltHistory *history;
  char *path;
  PltImport counts;
} Import;

static void *
import_runs (void *request, GError **error)
{
  Import *import = request;

  plt_history_import (import->history, import->path, &import->counts, error);
  return NULL;
}

/* The store notices the new runs by itself. */
static void
on_imported (void *window, void *request, void *result, const GError *error)
{
  Import *import = request;
  g_autofree char *outcome = plt_import_describe (&import->counts);

  if (error != NULL)
    plt_window_show_error (window, error->message);
  else
    plt_window_show_toast (window, outcome);
  g_free (import->path);
}

static void
import_from (GtkWidget *window, const char *const *paths)
{
  Import *import = g_new (Import, 1);

  *import = (Import){ .history = plt_run_store_get_history (PLT_WINDOW (window)->store),
                      .path = g_strdup (paths[0]) };
  plt_in_background (window, import_runs, on_imported, import, g_free);
}

static void
import_history (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_choose_file (window, _ ("Import History"), import_from);
}

static void
reopen_history (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_run_store_open (PLT_WINDOW (window)->store, NULL);
}

static void
use_history (GtkWidget *window, const char *const *paths)
{
  plt_run_store_open (PLT_WINDOW (window)->store, paths[0]);
}

static void
new_history (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_choose_save_path (window, _ ("New History"), "plateau-history.db", use_history);
}

static void
open_history (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_choose_file (window, _ ("Open History"), use_history);
}

void
plt_window_init_history_actions (PltWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "all-runs", .activate = show_all_runs },
    { .name = "search", .activate = search },
    { .name = "compare", .activate = compare },
    { .name = "show-run", .activate = show_run, .parameter_type = "x" },
    { .name = "show-sweep", .activate = show_sweep, .parameter_type = "s" },
    { .name = "stop-sweep", .activate = stop_sweep, .parameter_type = "s" },
    { .name = "rename", .activate = rename_run },
    { .name = "delete", .activate = delete_chosen },
    { .name = "undo-delete", .activate = undo_delete },
    { .name = "import-history", .activate = import_history },
    { .name = "reopen-history", .activate = reopen_history },
    { .name = "new-history", .activate = new_history },
    { .name = "open-history", .activate = open_history },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
