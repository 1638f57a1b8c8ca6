#include "form/data-group.h"

#include "base/message.h"
#include "base/paths.h"
#include "figures/run-words.h"
#include "form/data-preview.h"
#include "form/thumbnail.h"
#include "queue/preview.h"
#include "widgets/file-chooser.h"
#include "widgets/note.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TYPING_PAUSE_MS 300
#define MAX_NAMED_FILES 4

struct _PltDataGroup
{
  AdwPreferencesGroup parent_instance;

  AdwActionRow *files_row;
  GtkWidget *reload_button;
  GtkWidget *findings_row;
  GtkWidget *reading;
  PltNote *outcome, *notices;
  AdwActionRow *siblings_row;
  GtkWidget *preview_row;
  PltDataPreview *preview;
  GtkDrawingArea *thumbnail;
  AdwExpanderRow *options;

  PltRunStore *store;
  PltParams *params;
  GStrv paths, siblings;
  GCancellable *loading;
  guint pause_source;
  char *refusal; /* Or NULL. */
};

G_DEFINE_FINAL_TYPE (PltDataGroup, plt_data_group, ADW_TYPE_PREFERENCES_GROUP)

static guint changed_signal;

/* "a.csv, b.csv, c.csv, d.csv and 4 more" */
static char *
name_files (const char *const *paths)
{
  const guint n_paths = g_strv_length ((GStrv) paths);
  GString *names = g_string_new (n_paths == 0 ? _ ("No file chosen") : NULL);

  for (guint i = 0; i < MIN (n_paths, MAX_NAMED_FILES); i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
    }
  if (n_paths > MAX_NAMED_FILES)
    g_string_append_printf (names, _ (" and %u more"), n_paths - MAX_NAMED_FILES);
  return g_string_free (names, FALSE);
}

/* @siblings may be NULL. */
static void
offer_siblings (PltDataGroup *self, GStrv siblings)
{
  const bool has_any = siblings != NULL && siblings[0] != NULL;
  g_autofree char *names = has_any ? name_files ((const char *const *) siblings) : g_strdup ("");

  g_strfreev (self->siblings);
  self->siblings = g_strdupv (siblings);
  adw_action_row_set_subtitle (self->siblings_row, names);
  gtk_widget_set_visible (GTK_WIDGET (self->siblings_row), has_any);
}

/* With neither @preview nor @error, the files are being read. */
static void
show_findings (PltDataGroup *self, const PltPreview *preview, const GError *error)
{
  g_autofree char *refusal =
      plt_message_with_labels (error != NULL ? error->message : NULL, self->params);
  g_autofree char *notices =
      plt_word_messages (preview != NULL ? preview->notices : NULL, self->params);

  gtk_widget_set_visible (self->reading, preview == NULL && error == NULL);
  if (error != NULL)
    plt_note_set (self->outcome, PLT_TONE_ERROR, refusal);
  else
    plt_note_set (self->outcome, PLT_TONE_SUCCESS, preview != NULL ? preview->description : NULL);
  plt_note_set (self->notices, PLT_TONE_INFO, notices);
  offer_siblings (self, preview != NULL ? preview->siblings : NULL);
  plt_data_preview_show (self->preview, preview != NULL ? preview->first_rows : NULL);
  plt_show_thumbnail (self->thumbnail, preview != NULL ? preview->first_rows : NULL);
  gtk_widget_set_visible (self->preview_row, preview != NULL && preview->first_rows != NULL);
  g_free (self->refusal);
  self->refusal = error != NULL ? g_strdup (error->message) : NULL;
  g_signal_emit (self, changed_signal, 0);
}

static void
on_loaded (GObject *source, GAsyncResult *result, void *group)
{
  g_autoptr (PltDataGroup) self = group;
  g_autoptr (GError) error = NULL;
  g_autoptr (PltPreview) preview = plt_preview_load_finish (result, &error);

  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_findings (self, preview, error);
}

static void
stop_loading (PltDataGroup *self)
{
  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

static void
load (PltDataGroup *self)
{
  stop_loading (self);
  show_findings (self, NULL, NULL);
  if (self->paths[0] == NULL)
    return;
  self->loading = g_cancellable_new ();
  plt_preview_load_async (plt_run_store_get_history (self->store), self->params,
                          plt_data_group_get_paths (self), self->loading, on_loaded,
                          g_object_ref (self));
}

static void
show_paths (PltDataGroup *self)
{
  const char *first = self->paths[0];
  PltRunEntry *source =
      first != NULL ? plt_run_store_find (self->store, plt_run_of_path (first)) : NULL;
  g_autofree char *names = name_files (plt_data_group_get_paths (self));
  g_autofree char *folder = first != NULL ? g_path_get_dirname (first) : g_strdup ("");
  g_autofree char *shown_folder = g_filename_display_name (folder);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->files_row),
                                 source != NULL ? plt_run_entry_get_record (source)->name : names);
  adw_action_row_set_subtitle (self->files_row,
                               source != NULL ? _ ("A run in the history") : shown_folder);
}

static void
set_paths (GtkWidget *group, const char *const *paths)
{
  PltDataGroup *self = PLT_DATA_GROUP (group);
  const bool has_files = paths[0] != NULL;

  g_strfreev (self->paths);
  self->paths = g_strdupv ((GStrv) paths);
  show_paths (self);
  gtk_widget_set_visible (self->reload_button, has_files);
  gtk_widget_set_visible (self->findings_row, has_files);
  load (self);
}

static void
choose_files (PltDataGroup *self)
{
  plt_choose_data_files (GTK_WIDGET (self), set_paths);
}

static int
compare_paths (const void *a, const void *b)
{
  g_autofree char *first = g_filename_display_name (*(const char *const *) a);
  g_autofree char *second = g_filename_display_name (*(const char *const *) b);
  g_autofree char *first_key = g_utf8_collate_key_for_filename (first, -1);
  g_autofree char *second_key = g_utf8_collate_key_for_filename (second, -1);

  return strcmp (first_key, second_key);
}

static void
add_siblings (PltDataGroup *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **) self->paths);
  g_strv_builder_addv (builder, (const char **) self->siblings);

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  qsort (paths, g_strv_length (paths), sizeof *paths, compare_paths);
  set_paths (GTK_WIDGET (self), (const char *const *) paths);
}

static void
keep_params (PltDataGroup *self, const PltParams *params)
{
  plt_params_free (self->params);
  self->params = plt_params_copy (params);
}

void
plt_data_group_show (PltDataGroup *self, const PltParams *params, const char *const *paths)
{
  keep_params (self, params);
  set_paths (GTK_WIDGET (self), paths);
}

static void
on_typing_paused (void *group)
{
  PLT_DATA_GROUP (group)->pause_source = 0;
  load (group);
}

void
plt_data_group_follow_edit (PltDataGroup *self, const PltParams *params, const PltParam *param)
{
  keep_params (self, params);

  /* Any parameter may be what the files were, or are about to be, refused for. */
  if (param->group != PLT_GROUP_READING && param->type != PLT_PARAM_FILE && self->refusal == NULL
      && !gtk_widget_get_visible (self->reading))
    return;
  stop_loading (self);
  self->pause_source = g_timeout_add_once (TYPING_PAUSE_MS, on_typing_paused, self);
}

const char *const *
plt_data_group_get_paths (PltDataGroup *self)
{
  return (const char *const *) self->paths;
}

bool
plt_data_group_is_usable (PltDataGroup *self)
{
  return self->paths[0] != NULL && self->refusal == NULL;
}

const char *
plt_data_group_get_refusal (PltDataGroup *self)
{
  return self->refusal;
}

AdwExpanderRow *
plt_data_group_get_options (PltDataGroup *self)
{
  return self->options;
}

PltDataGroup *
plt_data_group_new (PltRunStore *store)
{
  PltDataGroup *self = g_object_new (PLT_TYPE_DATA_GROUP, NULL);

  self->store = g_object_ref (store);
  return self;
}

static void
plt_data_group_unroot (GtkWidget *widget)
{
  stop_loading (PLT_DATA_GROUP (widget));
  GTK_WIDGET_CLASS (plt_data_group_parent_class)->unroot (widget);
}

static void
plt_data_group_dispose (GObject *object)
{
  PltDataGroup *self = PLT_DATA_GROUP (object);

  g_clear_object (&self->store);
  g_clear_pointer (&self->refusal, g_free);
  g_clear_pointer (&self->siblings, g_strfreev);
  g_clear_pointer (&self->params, plt_params_free);
  g_clear_pointer (&self->paths, g_strfreev);
  G_OBJECT_CLASS (plt_data_group_parent_class)->dispose (object);
}

static void
plt_data_group_class_init (PltDataGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_data_group_dispose;
  widget_class->unroot = plt_data_group_unroot;
  changed_signal = plt_signal_new (klass, "changed");

  g_type_ensure (PLT_TYPE_DATA_PREVIEW);
  g_type_ensure (PLT_TYPE_NOTE);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("data-group"));
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, files_row);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, reload_button);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, findings_row);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, reading);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, outcome);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, notices);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, siblings_row);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, preview_row);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, preview);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, thumbnail);
  gtk_widget_class_bind_template_child (widget_class, PltDataGroup, options);
  gtk_widget_class_bind_template_callback (widget_class, choose_files);
  gtk_widget_class_bind_template_callback (widget_class, load);
  gtk_widget_class_bind_template_callback (widget_class, add_siblings);
}

static void
plt_data_group_init (PltDataGroup *self)
{
  self->paths = g_new0 (char *, 1);
  gtk_widget_init_template (GTK_WIDGET (self));
}
