#include "window/open.h"

#include "base/message.h"
#include "queue/preview.h"
#include "widgets/file-chooser.h"
#include "window/figure-actions.h"
#include "window/pages.h"
#include "window/window-private.h"

#include <glib/gi18n.h>

/* Returns: (transfer full): why @setting was left out, or NULL. */
static char *
apply_setting (PltParams *params, const char *setting)
{
  g_auto (GStrv) parts = g_strsplit (setting, "=", 2);
  g_autoptr (GError) error = NULL;
  const char *reason = NULL;

  if (g_strv_length (parts) != 2)
    reason = _ ("Write it as KEY=VALUE.");
  else if (plt_params_find (params, parts[0]) == NULL)
    reason = _ ("This job has no such parameter.");
  else if (!plt_params_set (params, parts[0], parts[1], &error))
    reason = error->message;
  else
    return NULL;

  g_autofree char *flagged = plt_message_with_flags (reason);
  g_autofree char *labelled = plt_message_with_labels (reason, params);
  g_printerr (_ ("“--set %s” was left out: %s\n"), setting, flagged);
  return g_strdup_printf (_ ("“%s” was left out: %s"), setting, labelled);
}

static void
show_opened_files (PltWindow *self, const PltKind *kind)
{
  g_autoptr (PltParams) params = plt_params_new (kind);
  g_autoptr (GPtrArray) mistakes = g_ptr_array_new_with_free_func (g_free);

  for (char **setting = self->opened_settings; setting != NULL && *setting != NULL; setting++)
    g_ptr_array_add (mistakes, apply_setting (params, *setting));
  plt_window_show_form (self, params, (const char *const *) self->opened_paths);
  for (guint i = 0; i < mistakes->len; i++)
    if (mistakes->pdata[i] != NULL)
      plt_window_show_error (self, mistakes->pdata[i]);
}

static void
on_kind_guessed (GObject *source, GAsyncResult *result, void *window)
{
  const PltKind *kind = plt_preview_guess_kind_finish (result, NULL);

  /* Otherwise it was cancelled, and the window may have gone. */
  if (kind != NULL)
    show_opened_files (window, kind);
}

void
plt_window_open (PltWindow *self, const char *const *paths, const PltKind *kind,
                 const char *const *settings)
{
  g_strfreev (self->opened_paths);
  g_strfreev (self->opened_settings);
  self->opened_paths = g_strdupv ((char **) paths);
  self->opened_settings = g_strdupv ((char **) settings);
  if (kind != NULL)
    {
      show_opened_files (self, kind);
      return;
    }
  g_cancellable_cancel (self->guessing);
  g_clear_object (&self->guessing);
  if (plt_window_open_recipe (self, paths))
    return;
  self->guessing = g_cancellable_new ();
  plt_preview_guess_kind_async (paths, self->guessing, on_kind_guessed, self);
}

static void
open_paths (GtkWidget *window, const char *const *paths)
{
  plt_window_open (PLT_WINDOW (window), paths, NULL, NULL);
}

static gboolean
on_drop (GtkDropTarget *target, const GValue *value, double x, double y, GtkWidget *window)
{
  GSList *files = g_value_get_boxed (value);
  g_auto (GStrv) paths = g_new0 (char *, g_slist_length (files) + 1);

  if (files == NULL)
    return FALSE;
  for (char **path = paths; files != NULL; files = files->next)
    *path++ = plt_file_location (files->data);
  open_paths (window, (const char *const *) paths);
  return TRUE;
}

static void
choose_files (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_choose_data_files (window, open_paths);
}

static void
choose_folder (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_choose_data_folder (window, open_paths);
}

/* The files are understood as they were in that run, and all else starts afresh. */
static void
open_recent (GSimpleAction *action, GVariant *run_id, void *window)
{
  PltRunEntry *entry =
      plt_run_store_find (PLT_WINDOW (window)->store, g_variant_get_int64 (run_id));

  if (entry == NULL)
    return;

  const PltRecord *record = plt_run_entry_get_record (entry);
  g_autoptr (PltParams) params = plt_params_read_alike (record->kind, record->params);
  g_auto (GStrv) paths = plt_record_paths (record);
  plt_window_show_form (window, params, (const char *const *) paths);
}

typedef struct
{
  const PltKind *kind;
  const PltExample *example;
} Example;

static void *
unpack_example (void *request, GError **error)
{
  const Example *wanted = request;

  return plt_example_unpack (wanted->kind, wanted->example, error);
}

static void
on_example_unpacked (void *window, void *request, void *result, const GError *error)
{
  const Example *wanted = request;
  g_autofree char *path = result;

  if (path == NULL)
    {
      plt_window_show_error (window, error->message);
      return;
    }

  g_autoptr (PltParams) params = plt_example_params (wanted->kind, wanted->example);
  plt_window_show_form (window, params, (const char *const[]){ path, NULL });
}

static void
open_example (GSimpleAction *action, GVariant *keys, void *window)
{
  const char *kind_key = NULL, *example_key = NULL;

  g_variant_get (keys, "(&s&s)", &kind_key, &example_key);

  const PltKind *kind = plt_kind_find (kind_key);
  g_return_if_fail (kind != NULL && kind->examples != NULL);
  for (const PltExample *example = kind->examples; example->key != NULL; example++)
    if (g_str_equal (example->key, example_key))
      plt_in_background (window, unpack_example, on_example_unpacked,
                         g_memdup2 ((&(Example){ kind, example }), sizeof (Example)), g_free);
}

void
plt_window_init_opening (PltWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "open", .activate = choose_files },
    { .name = "open-folder", .activate = choose_folder },
    { .name = "open-recent", .activate = open_recent, .parameter_type = "x" },
    { .name = "open-example", .activate = open_example, .parameter_type = "(ss)" },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
}
