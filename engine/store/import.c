#include "store/import.h"

#include "core/inputs.h"
#include "core/lineage.h"
#include "core/paths.h"
#include "io/input.h"
#include "store/annotations.h"
#include "store/copies.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A run at home. */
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
  GHashTable *uuids;    /* Those in use at home. */
  GHashTable *new_ids;  /* An id in the other history, to the one at home. */
  PltImport *counts;
} Importer;

/* What the history at home has of a run. Any may be NULL. */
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

/* Returns: (transfer full): the run, with a record that is true at home but for its id. */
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

static bool
add_run (const Importer *importer, PltRun *run, const char *edits, GError **error)
{
  PltRecord *record = run->record;

  if (g_hash_table_contains (importer->uuids, record->uuid))
    {
      g_free (record->uuid);
      record->uuid = g_uuid_string_random ();
      importer->counts->n_forks++;
    }
  if (!plt_copies_add (importer->home, record, run, edits, error))
    return false;
  note_at_home (importer, record->id, record->uuid, record);
  importer->counts->n_added++;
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

/* Returns: the id that the run has at home, or 0. */
static int64_t
copy_run (const Importer *importer, const PltRecord *record, Relative *ancestor, const char *edits,
          GError **error)
{
  g_autoptr (PltRun) run = fetch (importer, record->id, error);
  g_autoptr (PltRun) old =
      run != NULL && ancestor != NULL ? claim_unchanged (importer, ancestor) : NULL;
  bool changed;

  if (run == NULL)
    return 0;
  if (old == NULL)
    return add_run (importer, run, edits, error) ? run->record->id : 0;
  return replace_ancestor (importer, ancestor, old, run, error)
                 && plt_annotations_merge (importer->home, ancestor->id, record, edits, &changed,
                                           error)
             ? ancestor->id
             : 0;
}

static bool
import_run (const Importer *importer, PltRecord *record, GError **error)
{
  const Kin kin = find_kin (importer, record);

  /* A partial result lives on in its descendant, but a finished one does not. */
  const Relative *known = kin.same ?: record->status != PLT_STATUS_FINISHED ? kin.descendant : NULL;
  int64_t id = known != NULL ? known->id : 0;
  g_autofree char *edits = plt_annotations_read_edits (importer->other, record->id, error);
  bool changed;

  if (edits == NULL)
    return false;
  if (!plt_status_is_over (record->status))
    importer->counts->n_unfinished++;
  else if (known != NULL)
    {
      if (!plt_annotations_merge (importer->home, id, record, edits, &changed, error))
        return false;
      importer->counts->n_updated += changed;
      importer->counts->n_known += !changed;
    }
  else if ((id = copy_run (importer, record, kin.ancestor, edits, error)) == 0)
    return false;

  if (id != 0)
    g_hash_table_insert (importer->new_ids, &record->id, g_memdup2 (&id, sizeof id));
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
  return true;
}

bool
plt_history_import (PltHistory *history, const char *path, PltImport *counts, GError **error)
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
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  const Importer importer = { history, other, families, uuids, new_ids, counts };

  if (ours == NULL)
    return false;
  for (size_t i = 0; i < ours->len; i++)
    {
      const PltRecord *record = g_ptr_array_index (ours, i);

      note_at_home (&importer, record->id, record->uuid, record);
    }
  return import_all (&importer, theirs, error);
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
  return g_string_free (text, false);
}
