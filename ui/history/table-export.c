#include "history/table-export.h"

#include "run/sources.h"
#include "store/history.h"
#include "widgets/file-chooser.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

typedef struct
{
  PltHistory *history;
  char *path;
  GArray *columns;
  GArray *ids;       /* In the order of the rows. */
  GPtrArray *copies; /* Of the records that the history may lack, or have only as they were. */
} Export;

static void
free_export (void *data)
{
  g_autofree Export *export = data;

  g_free (export->path);
  g_array_unref (export->columns);
  g_array_unref (export->ids);
  g_ptr_array_unref (export->copies);
}

/* The records are listed afresh, since copying thousands would hold up the window. */
static void *
write_table (void *request, GError **error)
{
  const Export *export = request;
  g_autoptr (GPtrArray) all = plt_history_list (export->history, error);
  g_autoptr (PltSources) sources = plt_sources_new (plt_history_path (export->history));
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  if (all == NULL)
    return NULL;
  for (guint i = 0; i < all->len + export->copies->len; i++)
    {
      PltRecord *record = i < all->len ? all->pdata[i] : export->copies->pdata[i - all->len];

      g_hash_table_insert (by_id, &record->id, record);
      plt_sources_add_run (sources, record);
    }
  for (guint i = 0; i < export->ids->len; i++)
    if (g_hash_table_contains (by_id, &g_array_index (export->ids, int64_t, i)))
      g_ptr_array_add (rows, g_hash_table_lookup (by_id, &g_array_index (export->ids, int64_t, i)));
  if (plt_sources_check_output (sources, export->path, error))
    plt_run_columns_write_csv (export->columns, rows, export->path, error);
  return NULL;
}

static void
on_written (void *table, void *request, void *result, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (((const Export *) request)->path);
  g_autofree char *text = g_strdup_printf (_ ("Saved “%s”"), name);

  if (error != NULL)
    plt_show_error (table, error->message);
  else
    plt_show_toast (table, text);
}

static void
export_to (GtkWidget *table, const char *const *paths)
{
  GListModel *entries = plt_run_table_get_sorted (PLT_RUN_TABLE (table));
  Export *export = g_new (Export, 1);

  *export = (Export){ g_object_get_data (G_OBJECT (table), "history"), g_strdup (paths[0]),
                      g_array_copy ((GArray *) plt_run_table_get_columns (PLT_RUN_TABLE (table))),
                      g_array_new (false, false, sizeof (int64_t)),
                      g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free) };
  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);

      g_array_append_val (export->ids, plt_run_entry_get_record (entry)->id);
      if (plt_run_entry_is_live (entry) || plt_run_entry_is_only_copy (entry))
        g_ptr_array_add (export->copies, plt_record_copy (plt_run_entry_get_record (entry)));
    }
  plt_in_background (table, write_table, on_written, export, free_export);
}

void
plt_export_run_table (PltRunTable *table, PltRunStore *store, const char *name)
{
  g_object_set_data (G_OBJECT (table), "history", plt_run_store_get_history (store));
  plt_choose_save_path (GTK_WIDGET (table), _ ("Export Table"), name, export_to);
}
