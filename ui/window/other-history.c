/* Histories other than the usual one: importing one, and turning to one when ours is refused. */
#include "store/import.h"
#include "widgets/file-chooser.h"
#include "window/window-private.h"

#include <glib/gi18n.h>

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
plt_window_init_other_history_actions (PltWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "import-history", .activate = import_history },
    { .name = "reopen-history", .activate = reopen_history },
    { .name = "new-history", .activate = new_history },
    { .name = "open-history", .activate = open_history },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
