#include "store/import.h"

#include "base/paths.h"
#include "io/bytes/reading.h"
#include "run/inputs.h"
#include "run/lineage.h"
#include "store/annotations.h"
#include "store/copies.h"
#include "store/figures.h"
#include "store/history-private.h"
#include "store/import-references.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Each commit waits for the disk, so small runs share one. Other writers wait meanwhile. */
#define BATCH_BYTES ((size_t) 4 << 20)
#define BATCH_RUNS 100

/* New runs that are not yet stored, and so still have the other history's ids. */
typedef struct
{
  GPtrArray *runs, *edits;
  size_t n_bytes;
} Batch;

/* A run of the importing history. */
typedef struct
{
  int64_t id;
  char *uuid, *lineage;
  bool is_finished;
} Relative;

typedef struct
{
  PltHistory *home, *other;
  GHashTable *families; /* The root of a lineage, to an array of Relative. */
  GHashTable *uuids;    /* In use in the importing history. */
  GHashTable *new_ids;  /* An id in the other history, to the one in this. */
  Batch *batch;
  PltImport *counts;
} Importer;

/* What the importing history has of a run. Any may be NULL. */
typedef struct
{
  Relative *same, *descendant, *ancestor;
} Kin;

static void
free_relative (void *data)
{
  Relative *relative = data;

  g_free (relative->uuid);
  g_free (relative->lineage);
  g_free (relative);
}

static GPtrArray *
find_family (const Importer *importer, const char *lineage)
{
  g_autofree char *root = plt_lineage_root (lineage);
  GPtrArray *family = g_hash_table_lookup (importer->families, root);

  if (family == NULL)
    {
      family = g_ptr_array_new_with_free_func (free_relative);
      g_hash_table_insert (importer->families, g_steal_pointer (&root), family);
    }
  return family;
}

/* @uuid is NULL for a copy that has one of its own. */
static void
note_at_home (const Importer *importer, int64_t id, const char *uuid, const PltRecord *record)
{
  Relative *relative = g_new (Relative, 1);

  *relative = (Relative){ id, g_strdup (uuid), plt_lineage_of (record),
                          record->status == PLT_STATUS_FINISHED };
  g_ptr_array_add (find_family (importer, relative->lineage), relative);
  if (uuid != NULL)
    g_hash_table_add (importer->uuids, g_strdup (uuid));
}

/* A finished result with another UUID is a run in its own right, and so no ancestor to replace. */
static Kin
find_kin (const Importer *importer, const PltRecord *record)
{
  g_autofree char *lineage = plt_lineage_of (record);
  const GPtrArray *family = find_family (importer, lineage);
  Kin kin = { 0 };

  for (size_t i = 0; i < family->len; i++)
    {
      Relative *relative = g_ptr_array_index (family, i);
      const bool has_uuid = g_strcmp0 (relative->uuid, record->uuid) == 0;
      Relative **role = NULL;

      if (g_str_equal (relative->lineage, lineage))
        role = &kin.same;
      else if (plt_lineage_leads_to (lineage, relative->lineage))
        role = &kin.descendant;
      else if (plt_lineage_leads_to (relative->lineage, lineage)
               && (has_uuid || !relative->is_finished))
        role = &kin.ancestor;
      if (role != NULL && (*role == NULL || has_uuid))
        *role = relative;
    }
  return kin;
}

/* Returns: (transfer full): the run, with a record that is true here but for its id. */
static PltRun *
fetch (const Importer *importer, int64_t other_id, GError **error)
{
  PltRun *run = plt_history_load (importer->other, other_id, error);

  if (run == NULL)
    return NULL;

  g_autofree char *stored_lineage = run->record->lineage;
  run->record->lineage = plt_lineage_of (run->record);

  /* A source that did not come must not turn into some other run here. */
  const int64_t source = plt_inputs_source (run->record);
  const int64_t *new_id = g_hash_table_lookup (importer->new_ids, &source);
  if (source != 0)
    {
      PltInput *first = &g_array_index (run->record->inputs, PltInput, 0);

      g_free (first->path);
      first->path =
          new_id != NULL ? plt_path_of_run (*new_id) : g_strdup (_ ("a run of another history"));
    }
  if (!plt_status_is_over (run->record->status))
    run->record->status = PLT_STATUS_INTERRUPTED;
  return run;
}

static void
note_new_id (const Importer *importer, int64_t other_id, int64_t id)
{
  g_hash_table_insert (importer->new_ids, g_memdup2 (&other_id, sizeof other_id),
                       g_memdup2 (&id, sizeof id));
}

static void
note_added (const Importer *importer, int64_t other_id, const PltRecord *record)
{
  note_new_id (importer, other_id, record->id);
  note_at_home (importer, record->id, record->uuid, record);
  importer->counts->n_added++;
}

static bool
store_batch (const Importer *importer, GError **error)
{
  Batch *batch = importer->batch;
  PltRun *const *runs = (PltRun *const *) batch->runs->pdata;
  const size_t n_runs = batch->runs->len;
  int64_t other_ids[BATCH_RUNS];

  for (size_t i = 0; i < n_runs; i++)
    other_ids[i] = runs[i]->record->id;
  if (n_runs > 0
      && !plt_copies_add_small (importer->home, runs, (const char *const *) batch->edits->pdata,
                                n_runs, error))
    return false;
  for (size_t i = 0; i < n_runs; i++)
    note_added (importer, other_ids[i], runs[i]->record);
  g_ptr_array_set_size (batch->runs, 0);
  g_ptr_array_set_size (batch->edits, 0);
  batch->n_bytes = 0;
  return true;
}

/* Whether the run's source or one of its family is in the batch. */
static bool
depends_on_batch (const Batch *batch, const PltRecord *record)
{
  g_autofree char *lineage = plt_lineage_of (record);
  g_autofree char *root = plt_lineage_root (lineage);

  for (size_t i = 0; i < batch->runs->len; i++)
    {
      const PltRecord *waiting = ((const PltRun *) g_ptr_array_index (batch->runs, i))->record;

      if (waiting->id == plt_inputs_source (record) || g_str_has_prefix (waiting->lineage, root))
        return true;
    }
  return false;
}

static size_t
count_bytes (const PltRun *run)
{
  g_autoptr (GArray) changes = plt_run_borrow_changes (run);
  size_t n_bytes = 0;

  for (size_t i = 0; i < changes->len; i++)
    {
      const PltChange *change = &g_array_index (changes, PltChange, i);

      n_bytes += change->rows != NULL
                     ? change->rows->n_rows * change->rows->n_columns * sizeof (double)
                     : g_bytes_get_size (change->file);
    }
  return n_bytes;
}

/* Takes @taken. */
static bool
add_run (const Importer *importer, PltRun *taken, const char *edits, GError **error)
{
  g_autoptr (PltRun) run = taken;
  PltRecord *record = run->record;
  Batch *batch = importer->batch;
  const int64_t other_id = record->id;
  const size_t n_bytes = count_bytes (run);

  if (g_hash_table_contains (importer->uuids, record->uuid))
    {
      g_free (record->uuid);
      record->uuid = g_uuid_string_random ();
      importer->counts->n_forks++;
    }
  if ((batch->runs->len == BATCH_RUNS || batch->n_bytes + n_bytes > BATCH_BYTES)
      && !store_batch (importer, error))
    return false;
  if (n_bytes <= BATCH_BYTES)
    {
      g_ptr_array_add (batch->runs, g_steal_pointer (&run));
      g_ptr_array_add (batch->edits, g_strdup (edits));
      batch->n_bytes += n_bytes;
      return true;
    }
  if (!plt_copies_add (importer->home, record, run, edits, error))
    return false;
  note_added (importer, other_id, record);
  return true;
}

/* Returns: (transfer full): the run, now claimed; or NULL if it is being taken further here. */
static PltRun *
claim_unchanged (const Importer *importer, const Relative *relative)
{
  if (!plt_history_claim (importer->home, relative->id, NULL))
    return NULL;

  g_autoptr (PltRun) run = plt_history_load (importer->home, relative->id, NULL);
  g_autofree char *lineage = run != NULL ? plt_lineage_of (run->record) : NULL;
  if (g_strcmp0 (lineage, relative->lineage) == 0)
    return g_steal_pointer (&run);
  plt_history_release (importer->home, relative->id);
  return NULL;
}

/* As resuming does, it keeps a finished result. */
static bool
replace_ancestor (const Importer *importer, Relative *ancestor, const PltRun *old, PltRun *run,
                  GError **error)
{
  const int64_t kept_id = ancestor->is_finished ? plt_copies_keep (importer->home, old, error) : 0;

  if (ancestor->is_finished && kept_id == 0)
    {
      plt_history_release (importer->home, ancestor->id);
      return false;
    }
  if (kept_id != 0)
    note_at_home (importer, kept_id, NULL, old->record);
  run->record->id = ancestor->id;
  g_free (ancestor->lineage);
  ancestor->lineage = g_strdup (run->record->lineage);
  ancestor->is_finished = run->record->status == PLT_STATUS_FINISHED;
  importer->counts->n_updated++;
  return plt_copies_replace (importer->home, run->record, run, error);
}

static bool
copy_run (const Importer *importer, const PltRecord *record, Relative *ancestor, const char *edits,
          GError **error)
{
  g_autoptr (PltRun) run = fetch (importer, record->id, error);
  g_autoptr (PltRun) old =
      run != NULL && ancestor != NULL ? claim_unchanged (importer, ancestor) : NULL;
  bool changed;

  if (run == NULL)
    return false;
  if (old == NULL)
    return add_run (importer, g_steal_pointer (&run), edits, error);
  note_new_id (importer, record->id, ancestor->id);
  return replace_ancestor (importer, ancestor, old, run, error)
         && plt_annotations_merge (importer->home, ancestor->id, record, edits, &changed, error);
}

static bool
import_run (const Importer *importer, const PltRecord *record, GError **error)
{
  if (depends_on_batch (importer->batch, record) && !store_batch (importer, error))
    return false;

  const Kin kin = find_kin (importer, record);

  /* A partial result lives on in its descendant, but a finished one does not. */
  const Relative *known = kin.same ?: record->status != PLT_STATUS_FINISHED ? kin.descendant : NULL;
  g_autofree char *edits = plt_annotations_read_edits (importer->other, record->id, error);
  bool changed;

  if (edits == NULL)
    return false;
  if (!plt_status_is_over (record->status))
    importer->counts->n_unfinished++;
  else if (known != NULL)
    {
      if (!plt_annotations_merge (importer->home, known->id, record, edits, &changed, error))
        return false;
      importer->counts->n_updated += changed;
      importer->counts->n_known += !changed;
    }
  else
    return copy_run (importer, record, kin.ancestor, edits, error);

  if (known != NULL)
    note_new_id (importer, record->id, known->id);
  return true;
}

/* Oldest first; but a run whose source is a later copy waits for that. */
static bool
import_all (const Importer *importer, const GPtrArray *theirs, GError **error)
{
  g_autoptr (GPtrArray) postponed = g_ptr_array_new ();

  for (size_t i = theirs->len; i-- > 0;)
    {
      PltRecord *record = g_ptr_array_index (theirs, i);

      if (plt_inputs_source (record) > record->id)
        g_ptr_array_add (postponed, record);
      else if (!import_run (importer, record, error))
        return false;
    }
  for (size_t i = 0; i < postponed->len; i++)
    if (!import_run (importer, g_ptr_array_index (postponed, i), error))
      return false;
  return store_batch (importer, error);
}

static bool
import_file (PltHistory *history, const char *path, PltImport *counts, GError **error)
{
  GStatBuf file;

  *counts = (PltImport){ 0 };
  if (g_stat (path, &file) != 0 || !S_ISREG (file.st_mode) || file.st_size == 0)
    return plt_refuse_input (error, _ ("%s is not a history. Give the path of a history.db."),
                             path);

  g_autoptr (PltHistory) other = plt_history_open_to_read (path, error);
  g_autoptr (GPtrArray) theirs = other != NULL ? plt_history_list (other, error) : NULL;
  g_autoptr (GPtrArray) ours = theirs != NULL ? plt_history_list (history, error) : NULL;
  g_autoptr (GHashTable) families =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) uuids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) new_ids =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);
  g_autoptr (GPtrArray) edits = g_ptr_array_new_with_free_func (g_free);
  Batch batch = { runs, edits, 0 };
  const Importer importer = { history, other, families, uuids, new_ids, &batch, counts };

  if (ours == NULL)
    return false;
  for (size_t i = 0; i < ours->len; i++)
    {
      const PltRecord *record = g_ptr_array_index (ours, i);

      note_at_home (&importer, record->id, record->uuid, record);
    }

  /* The runs that came before a failure are not added again, so they get their links now. */
  const int64_t first_new_id = plt_history_next_id (history);
  const bool has_runs = import_all (&importer, theirs, error);
  return plt_import_references (history, other, theirs, new_ids, first_new_id,
                                has_runs ? error : NULL)
         && has_runs && plt_import_kept (history, other, new_ids, &counts->n_figures, error);
}

/* Imports take turns, or two could each add the same run. */
bool
plt_history_import (PltHistory *history, const char *path, PltImport *counts, GError **error)
{
  plt_locks_take (&history->locks, PLT_IMPORT_LOCK);
  const bool ok = import_file (history, path, counts, error);
  plt_locks_release (&history->locks, PLT_IMPORT_LOCK);
  return ok;
}

char *
plt_import_describe (const PltImport *counts)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   _ ("Runs added: %zu. Brought up to date: %zu. Here already: %zu. Still going, "
                      "and left: %zu."),
                   counts->n_added, counts->n_updated, counts->n_known, counts->n_unfinished);
  if (counts->n_forks > 0)
    g_string_append_printf (text, _ (" Added beside a copy that differs: %zu."), counts->n_forks);
  if (counts->n_figures > 0)
    g_string_append_printf (text, _ (" Figures and styles added or brought up to date: %zu."),
                            counts->n_figures);
  return g_string_free (text, false);
}
