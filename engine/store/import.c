#include "store/import.h"

#include "core/paths.h"
#include "io/input.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct
{
  PltHistory *home, *other;
  GHashTable *by_uuid; /* To the PltRecord at home. */
  GHashTable *new_ids; /* An id in the other history, to the one at home. */
  PltImport *counts;
} Importer;

static gboolean
move_matrix (void *name, void *rows, void *changes)
{
  g_array_append_val (changes, ((PltChange){ .name = name, .rows = rows }));
  return true;
}

static gboolean
move_file (void *name, void *file, void *changes)
{
  g_array_append_val (changes, ((PltChange){ .name = name, .file = file }));
  return true;
}

/* A source that was deleted over there must not come to mean some other run here. */
static void
renumber_source (const Importer *importer, PltRecord *record)
{
  PltInput *first = &g_array_index (record->inputs, PltInput, 0);
  const int64_t old_id = record->inputs->len > 0 ? plt_run_of_path (first->path) : 0;
  const int64_t *new_id = g_hash_table_lookup (importer->new_ids, &old_id);

  if (old_id == 0)
    return;
  g_free (first->path);
  first->path = new_id != NULL ? plt_path_of_run (*new_id) : g_strdup (_ ("a deleted run"));
}

/* It is entered as running and of no length, so that a copy cut short is made again next time. */
static bool
enter (const Importer *importer, const PltRecord *record, int64_t *id, GError **error)
{
  g_autoptr (PltRecord) stub = plt_record_copy (record);

  stub->status = PLT_STATUS_RUNNING;
  stub->total_seconds = 0;
  if (!plt_history_add (importer->home, &stub, 1, error))
    return false;
  *id = stub->id;
  return plt_history_annotate (importer->home, stub, error);
}

/* @id is that of the run at home, or 0 if there is none yet. */
static bool
copy_run (const Importer *importer, int64_t other_id, int64_t *id, GError **error)
{
  g_autoptr (PltRun) run = plt_history_load (importer->other, other_id, error);
  g_autoptr (PltUpdate) update = plt_update_new ();

  if (run == NULL
      || !(*id != 0 ? plt_history_claim (importer->home, *id, error)
                    : enter (importer, run->record, id, error)))
    return false;
  update->record = g_steal_pointer (&run->record);
  update->record->id = *id;
  update->starts_afresh = true;
  renumber_source (importer, update->record);
  g_hash_table_foreach_steal (run->matrices, move_matrix, update->changes);
  g_hash_table_foreach_steal (run->files, move_file, update->changes);
  return plt_history_save (importer->home, &update, 1, error);
}

static bool
import_run (const Importer *importer, PltRecord *record, GError **error)
{
  const PltRecord *known = g_hash_table_lookup (importer->by_uuid, record->uuid);
  int64_t id = known != NULL ? known->id : 0;

  if (!plt_status_is_over (record->status))
    importer->counts->n_unfinished++;
  else if (known != NULL && known->total_seconds >= record->total_seconds)
    importer->counts->n_known++;
  else if (!copy_run (importer, record->id, &id, error))
    return false;
  else if (known != NULL)
    importer->counts->n_updated++;
  else
    importer->counts->n_added++;

  if (id != 0)
    g_hash_table_insert (importer->new_ids, &record->id, g_memdup2 (&id, sizeof id));
  return true;
}

bool
plt_history_import (PltHistory *history, const char *path, PltImport *counts, GError **error)
{
  GStatBuf file;

  /* Opening would make a history of it. */
  if (g_stat (path, &file) != 0 || !S_ISREG (file.st_mode) || file.st_size == 0)
    return plt_refuse_input (error, _ ("%s is not a history. Give the path of a history.db."),
                             path);

  g_autoptr (PltHistory) other = plt_history_open (path, error);
  g_autoptr (GPtrArray) theirs = other != NULL ? plt_history_list (other, error) : NULL;
  g_autoptr (GPtrArray) ours = theirs != NULL ? plt_history_list (history, error) : NULL;
  g_autoptr (GHashTable) by_uuid = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) new_ids =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  const Importer importer = { history, other, by_uuid, new_ids, counts };

  *counts = (PltImport){ 0 };
  if (ours == NULL)
    return false;
  for (size_t i = 0; i < ours->len; i++)
    g_hash_table_insert (by_uuid, ((PltRecord *) g_ptr_array_index (ours, i))->uuid,
                         g_ptr_array_index (ours, i));
  for (size_t i = theirs->len; i-- > 0;)
    if (!import_run (&importer, g_ptr_array_index (theirs, i), error))
      return false;
  return true;
}

char *
plt_import_describe (const PltImport *counts)
{
  return g_strdup_printf (_ ("Runs added: %zu. Brought up to date: %zu. Here already: %zu. Still "
                             "going, and left: %zu."),
                          counts->n_added, counts->n_updated, counts->n_known,
                          counts->n_unfinished);
}
