#include "store/copies.h"

#include "base/paths.h"
#include "run/checksums.h"
#include "run/lineage.h"
#include "store/annotations.h"
#include "store/chunks.h"
#include "store/history-private.h"
#include "store/records.h"

#include <glib/gi18n.h>

bool
plt_copies_replace (PltHistory *history, const PltRecord *record, const PltRun *run, GError **error)
{
  g_autoptr (GArray) changes = plt_run_borrow_changes (run);
  PltUpdate *update =
      &(PltUpdate){ .record = (PltRecord *) record, .starts_afresh = true, .changes = changes };

  return plt_history_save (history, &update, 1, error);
}

static bool
annotate (PltHistory *history, const PltRecord *record, const char *edits, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  plt_annotations_set (&database, record, edits);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

bool
plt_copies_add (PltHistory *history, PltRecord *record, const PltRun *run, const char *edits,
                GError **error)
{
  g_autoptr (PltRecord) stub = plt_record_copy (record);

  /* If the process dies meanwhile, this is an ancestor of the run, which an import replaces. */
  stub->status = PLT_STATUS_RUNNING;
  plt_lineage_rewind (stub);
  if (!plt_history_add (history, &stub, 1, error))
    return false;
  record->id = stub->id;
  if (annotate (history, record, edits, error) && plt_copies_replace (history, record, run, error))
    return true;
  plt_history_release (history, record->id);
  plt_history_delete (history, &record->id, 1, NULL);
  return false;
}

bool
plt_copies_add_small (PltHistory *history, PltRun *const *runs, const char *const *edits,
                      size_t n_runs, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  for (size_t i = 0; i < n_runs; i++)
    {
      PltRecord *record = runs[i]->record;
      g_autoptr (GArray) changes = plt_run_borrow_changes (runs[i]);
      PltUpdate *update = &(PltUpdate){ .record = record, .changes = changes };

      plt_history_give_ids (history, &database, &record, 1);
      plt_records_insert (&database, record);
      plt_annotations_set (&database, record, edits[i]);
      plt_chunks_write (&database, &update, 1);
      plt_records_measure (&database, record);
    }
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

/* Plateau 0.1 took no checksum of a source run. */
static bool
redirect_dependents (PltHistory *history, const PltRun *run, int64_t copy_id, GError **error)
{
  int64_t n_bytes;
  g_autofree char *sha256 = plt_checksum_of_run (run, &n_bytes);
  g_autofree char *from = plt_path_of_run (run->record->id);
  g_autofree char *to = plt_path_of_run (copy_id);
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  plt_database_run (&database,
                    "UPDATE inputs SET path = ?1 WHERE path = ?2 AND ifnull(sha256, ?3) = ?3",
                    "ttt", to, from, sha256);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

int64_t
plt_copies_keep (PltHistory *history, const PltRun *run, GError **error)
{
  g_autoptr (PltRecord) copy = plt_record_copy (run->record);
  g_autofree char *edits = plt_annotations_read_edits (history, copy->id, error);

  g_free (copy->lineage);
  copy->lineage = plt_lineage_of (run->record);
  g_free (copy->continued_as);
  copy->continued_as = copy->uuid;
  copy->uuid = g_uuid_string_random ();
  g_free (copy->name);
  copy->name = g_strdup_printf (_ ("%s (earlier result)"), run->record->name);
  return edits != NULL && plt_copies_add (history, copy, run, edits, error)
                 && redirect_dependents (history, run, copy->id, error)
             ? copy->id
             : 0;
}
