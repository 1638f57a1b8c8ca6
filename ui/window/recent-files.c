#include "window/recent-files.h"

#include "base/paths.h"
#include "widgets/file-names.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MAX_ROWS 5
#define MAX_CANDIDATES 20 /* Some may have gone. */
#define MAX_RUNS_SEARCHED 2000

struct _PltRecentFiles
{
  AdwPreferencesGroup parent_instance;

  GPtrArray *rows;
  GPtrArray *shown;  /* The PltRecord of each row. */
  GPtrArray *latest; /* The candidates that are being checked; not owned. */
};

G_DEFINE_FINAL_TYPE (PltRecentFiles, plt_recent_files, ADW_TYPE_PREFERENCES_GROUP)

static GPtrArray *
records_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);
}

static const char *
first_path (const PltRecord *record)
{
  return g_array_index (record->inputs, PltInput, 0).path;
}

/* Returns: (transfer full): a copy of the latest record for each file. */
static GPtrArray *
list_candidates (GListModel *entries)
{
  const guint n_runs = MIN (g_list_model_get_n_items (entries), MAX_RUNS_SEARCHED);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *examples = plt_examples_folder ();
  GPtrArray *candidates = records_new ();

  for (guint i = 0; i < n_runs && candidates->len < MAX_CANDIDATES; i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);
      const PltRecord *record = plt_run_entry_get_record (entry);

      if (record->inputs->len > 0 && plt_run_of_path (first_path (record)) == 0
          && g_hash_table_add (seen, (void *) first_path (record))
          && !g_str_has_prefix (first_path (record), examples))
        g_ptr_array_add (candidates, plt_record_copy (record));
    }
  return candidates;
}

/* A file may lie on a slow network. */
static void *
copy_existing (void *request, GError **error)
{
  const GPtrArray *candidates = request;
  GPtrArray *existing = records_new ();

  for (guint i = 0; i < candidates->len && existing->len < MAX_ROWS; i++)
    if (g_file_test (first_path (candidates->pdata[i]), G_FILE_TEST_EXISTS))
      g_ptr_array_add (existing, plt_record_copy (candidates->pdata[i]));
  return existing;
}

static GtkWidget *
row_new (const PltRecord *record)
{
  g_auto (GStrv) paths = plt_record_paths (record);
  g_autofree char *names = plt_name_files ((const char *const *) paths);
  g_autofree char *folder = plt_name_folder_of (paths[0]);
  g_autofree char *subtitle = g_strdup_printf ("%s · %s", _ (record->kind->label), folder);
  AdwActionRow *row = plt_link_row_new (names, subtitle, _ ("Open these files"), "win.open-recent",
                                        g_variant_new_int64 (record->id));

  adw_action_row_set_title_lines (row, 1);
  adw_action_row_set_subtitle_lines (row, 1);
  return GTK_WIDGET (row);
}

static bool
are_same_runs (const GPtrArray *a, const GPtrArray *b)
{
  bool are_same = a->len == b->len;

  for (guint i = 0; are_same && i < a->len; i++)
    are_same = ((const PltRecord *) a->pdata[i])->id == ((const PltRecord *) b->pdata[i])->id;
  return are_same;
}

static void
show_existing (void *owner, void *request, void *result, const GError *error)
{
  PltRecentFiles *self = owner;
  g_autoptr (GPtrArray) existing = result;

  /* New rows would take the focus from the old. */
  if (request != self->latest || are_same_runs (existing, self->shown))
    return;
  while (self->rows->len > 0)
    adw_preferences_group_remove (owner, g_ptr_array_steal_index (self->rows, 0));
  for (guint i = 0; i < existing->len; i++)
    {
      g_ptr_array_add (self->rows, row_new (existing->pdata[i]));
      adw_preferences_group_add (owner, self->rows->pdata[i]);
    }
  gtk_widget_set_visible (owner, existing->len > 0);
  g_ptr_array_unref (self->shown);
  self->shown = g_steal_pointer (&existing);
}

void
plt_recent_files_update (PltRecentFiles *self, PltRunStore *store)
{
  self->latest = list_candidates (plt_run_store_get_entries (store));
  plt_in_background (self, copy_existing, show_existing, self->latest,
                     (GDestroyNotify) g_ptr_array_unref);
}

static void
plt_recent_files_finalize (GObject *object)
{
  g_ptr_array_unref (PLT_RECENT_FILES (object)->rows);
  g_ptr_array_unref (PLT_RECENT_FILES (object)->shown);
  G_OBJECT_CLASS (plt_recent_files_parent_class)->finalize (object);
}

static void
plt_recent_files_class_init (PltRecentFilesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_recent_files_finalize;
}

static void
plt_recent_files_init (PltRecentFiles *self)
{
  self->rows = g_ptr_array_new ();
  self->shown = records_new ();
  adw_preferences_group_set_title (ADW_PREFERENCES_GROUP (self), _ ("Recent Files"));
  gtk_widget_hide (GTK_WIDGET (self));
}
