#include "history/run-entry.h"

#include "base/message.h"
#include "error.h"
#include "run/inputs.h"
#include "widgets/background.h"
#include "widgets/file-names.h"
#include "widgets/widgets.h"

#define MOST_VALUES_APPENDED_AT_ONCE 500000

struct _PltRunEntry
{
  GObject parent_instance;

  PltRecord *record; /* The newest, even while the run is frozen or only in the history. */
  PltRun *run;
  uint64_t revision;
  char *load_error;
  char *view;
  int32_t n_holds;
  bool is_live, is_loading;
  bool has_new_aliases; /* That the run in memory, and so its figures, have yet to take. */
  bool is_outdated;     /* The history has a newer run than the one in memory. */
  int64_t written_us;   /* When this process last changed it, on the monotonic clock. */

  int32_t n_freezes;
  PltRun *next_run;    /* Waits for the thaw, */
  GQueue next_updates; /* as do these. */
};

G_DEFINE_FINAL_TYPE (PltRunEntry, plt_run_entry, G_TYPE_OBJECT)

static guint changed_signal, annotated_signal, viewed_signal, wanted_signal;

static void
forget_run (PltRunEntry *self)
{
  g_clear_pointer (&self->run, plt_run_free);
  g_clear_pointer (&self->next_run, plt_run_free);
  g_queue_clear_full (&self->next_updates, (GDestroyNotify) plt_update_unref);
}

bool
plt_run_entry_is_only_copy (PltRunEntry *self)
{
  return self->written_us > 0 && self->record->status == PLT_STATUS_FAILED
         && self->record->error_code == PLT_ERROR_HISTORY;
}

static bool
is_heavy (const PltUpdate *update)
{
  size_t n_values = 0;

  for (guint i = 0; i < update->changes->len; i++)
    {
      const PltChange *change = &g_array_index (update->changes, PltChange, i);

      if (change->rows != NULL && !(change->flags & PLT_ROWS_REPLACE))
        n_values += change->rows->n_rows * change->rows->n_columns;
    }
  return n_values > MOST_VALUES_APPENDED_AT_ONCE;
}

typedef struct
{
  const PltRun *run; /* Frozen. */
  PltUpdate *update;
} HeavyUpdate;

static void *
apply_to_twin (void *request, GError **error)
{
  const HeavyUpdate *heavy = request;
  PltRun *twin = plt_run_new (heavy->update->record);
  GHashTableIter each;
  void *name = NULL, *value = NULL;

  for (g_hash_table_iter_init (&each, heavy->run->matrices);
       g_hash_table_iter_next (&each, &name, &value);)
    g_hash_table_insert (twin->matrices, g_strdup (name), plt_matrix_share (value));
  for (g_hash_table_iter_init (&each, heavy->run->files);
       g_hash_table_iter_next (&each, &name, &value);)
    g_hash_table_insert (twin->files, g_strdup (name), g_bytes_ref (value));
  plt_run_apply (twin, heavy->update);
  return twin;
}

/* The history may have given a newer run meanwhile, which empties the queue. */
static void
on_twin_made (void *entry, void *request, void *twin, const GError *error)
{
  PltRunEntry *self = entry;
  g_autoptr (PltUpdate) update = ((HeavyUpdate *) request)->update;

  if (g_queue_peek_head (&self->next_updates) == update)
    {
      plt_update_unref (g_queue_pop_head (&self->next_updates));
      self->next_run = twin;
    }
  else
    plt_run_free (twin);
  plt_run_entry_thaw (self);
}

/* Copying so many rows would stall the main loop. It freezes and holds the entry by hand, being
 * called while that settles. */
static void
apply_in_background (PltRunEntry *self, PltUpdate *update)
{
  const HeavyUpdate heavy = { self->run, plt_update_ref (update) };

  self->n_freezes++;
  self->n_holds++;
  plt_in_background (g_object_ref (self), apply_to_twin, on_twin_made,
                     g_memdup2 (&heavy, sizeof heavy), g_free);
}

static void
catch_up (PltRunEntry *self)
{
  if (self->next_run != NULL)
    {
      g_clear_pointer (&self->run, plt_run_free);
      self->run = g_steal_pointer (&self->next_run);
      self->revision++;
    }
  while (!g_queue_is_empty (&self->next_updates)
         && !is_heavy (g_queue_peek_head (&self->next_updates)))
    {
      g_autoptr (PltUpdate) update = g_queue_pop_head (&self->next_updates);

      if (update->changes->len > 0 || update->starts_afresh
          || update->record->status != self->run->record->status)
        self->revision++;
      plt_run_apply (self->run, update);
    }
  if (self->run != NULL)
    plt_record_copy_annotation (self->run->record, self->record);
  self->revision += self->has_new_aliases;
  self->has_new_aliases = false;
  if (!g_queue_is_empty (&self->next_updates))
    apply_in_background (self, g_queue_peek_head (&self->next_updates));
}

/* Brings what is in memory into line with who needs it. Results can be large. */
static void
settle (PltRunEntry *self)
{
  if (self->n_freezes == 0)
    catch_up (self);
  if (self->is_live || plt_run_entry_is_only_copy (self))
    return;
  if (self->n_holds == 0)
    forget_run (self);
  else if ((self->run == NULL || self->is_outdated) && !self->is_loading
           && self->load_error == NULL)
    {
      self->is_loading = true;
      self->is_outdated = false;
      g_signal_emit (self, wanted_signal, 0);
    }
}

static void
settle_and_tell (PltRunEntry *self)
{
  settle (self);
  g_signal_emit (self, changed_signal, 0);
}

/* Keeps the annotation, since a job and a load know only an earlier one. */
static void
replace_record (PltRunEntry *self, const PltRecord *record)
{
  g_autoptr (PltRecord) earlier = self->record;

  self->record = plt_record_copy (record);
  if (earlier == NULL)
    return;
  plt_record_copy_annotation (self->record, earlier);
  if (record->n_stored_bytes == 0)
    self->record->n_stored_bytes = earlier->n_stored_bytes;
}

const PltRecord *
plt_run_entry_get_record (PltRunEntry *self)
{
  return self->record;
}

const PltRun *
plt_run_entry_get_run (PltRunEntry *self)
{
  return self->run;
}

uint64_t
plt_run_entry_get_revision (PltRunEntry *self)
{
  return self->revision;
}

const char *
plt_run_entry_get_load_error (PltRunEntry *self)
{
  return self->load_error;
}

bool
plt_run_entry_is_live (PltRunEntry *self)
{
  return self->is_live;
}

bool
plt_run_entry_is_over (PltRunEntry *self)
{
  return plt_status_is_over (self->record->status);
}

bool
plt_run_entries_are_over (const GPtrArray *entries)
{
  for (guint i = 0; i < entries->len; i++)
    if (!plt_run_entry_is_over (entries->pdata[i]))
      return false;
  return true;
}

GPtrArray *
plt_run_entries_dup_records (const GPtrArray *entries)
{
  GPtrArray *records = g_ptr_array_new ();

  for (guint i = 0; i < entries->len; i++)
    g_ptr_array_add (records, PLT_RUN_ENTRY (entries->pdata[i])->record);
  return records;
}

int
plt_run_entry_compare_newest_first (const void *a, const void *b, void *data)
{
  const int64_t first = ((const PltRunEntry *) a)->record->id;
  const int64_t second = ((const PltRunEntry *) b)->record->id;

  return (first < second) - (first > second);
}

PltRunEntry *
plt_run_entry_hold (PltRunEntry *self)
{
  if (self->n_holds++ == 0)
    g_clear_pointer (&self->load_error, g_free);
  settle (self);
  return g_object_ref (self);
}

void
plt_run_entry_release (PltRunEntry *self)
{
  self->n_holds--;
  settle (self);
  g_object_unref (self);
}

const PltRun *
plt_run_entry_freeze (PltRunEntry *self)
{
  g_assert (self->run != NULL);

  self->n_freezes++;
  return plt_run_entry_hold (self)->run;
}

void
plt_run_entry_thaw (PltRunEntry *self)
{
  self->n_freezes--;
  if (self->next_run != NULL || !g_queue_is_empty (&self->next_updates) || self->has_new_aliases)
    settle_and_tell (self);
  plt_run_entry_release (self);
}

char *
plt_run_entry_dup_file_stem (PltRunEntry *self)
{
  return plt_name_as_file (self->record->name, self->record->kind->key);
}

static void
replace_run (PltRunEntry *self, PltRun *run)
{
  g_clear_pointer (&self->next_run, plt_run_free);
  g_queue_clear_full (&self->next_updates, (GDestroyNotify) plt_update_unref);
  self->next_run = run;
  replace_record (self, run->record);
}

static void
tell_of_annotation (PltRunEntry *self)
{
  self->written_us = g_get_monotonic_time ();
  g_signal_emit (self, annotated_signal, 0);
  settle_and_tell (self);
}

void
plt_run_entry_annotate (PltRunEntry *self, const char *name, const char *notes, bool starred)
{
  PltRecord wanted = *self->record;

  wanted.name = (char *) name;
  wanted.notes = (char *) notes;
  wanted.starred = starred;
  plt_record_copy_annotation (self->record, &wanted);
  tell_of_annotation (self);
}

void
plt_run_entry_set_tag (PltRunEntry *self, const char *tag, bool is_tagged)
{
  if (plt_record_has_tag (self->record, tag) == is_tagged)
    return;
  plt_record_set_tag (self->record, tag, is_tagged);
  tell_of_annotation (self);
}

void
plt_run_entry_set_sweep_name (PltRunEntry *self, const char *name)
{
  g_free (self->record->sweep_name);
  self->record->sweep_name = g_strdup (name);
  tell_of_annotation (self);
}

void
plt_run_entry_set_alias (PltRunEntry *self, const char *key, const char *name)
{
  plt_record_set_alias (self->record, key, name);
  self->has_new_aliases = true;
  tell_of_annotation (self);
}

const char *
plt_run_entry_get_view (PltRunEntry *self)
{
  return self->view;
}

void
plt_run_entry_set_view (PltRunEntry *self, const char *state)
{
  if (g_strcmp0 (state, self->view) == 0)
    return;
  g_free (self->view);
  self->view = g_strdup (state);
  g_signal_emit (self, viewed_signal, 0);
}

void
plt_run_entry_apply (PltRunEntry *self, const PltUpdate *update)
{
  const bool has_run = self->run != NULL || self->next_run != NULL;

  /* A run that comes alive again may lack its earlier results, until it is over and is loaded. */
  self->is_outdated |= !has_run || self->is_loading;
  if (!has_run)
    self->next_run = plt_run_new (update->record);
  replace_record (self, update->record);
  g_queue_push_tail (&self->next_updates, plt_update_ref ((PltUpdate *) update));
  self->is_live = !plt_run_entry_is_over (self);
  self->written_us = g_get_monotonic_time ();
  settle_and_tell (self);
}

bool
plt_run_entry_is_older_than (PltRunEntry *self, int64_t monotonic_us)
{
  return !self->is_live && !plt_run_entry_is_only_copy (self) && self->written_us < monotonic_us;
}

void
plt_run_entry_set_record (PltRunEntry *self, const PltRecord *record)
{
  const bool has_moved = !plt_status_is_over (record->status)
                         || record->status != self->record->status
                         || record->total_seconds != self->record->total_seconds
                         || plt_inputs_source (record) != plt_inputs_source (self->record);

  if (!has_moved && plt_record_has_same_annotation (record, self->record))
    return;
  self->has_new_aliases |= record->aliases != NULL || self->record->aliases != NULL;
  self->is_outdated |= has_moved;
  replace_record (self, record);
  plt_record_copy_annotation (self->record, record);
  settle_and_tell (self);
}

void
plt_run_entry_set_size (PltRunEntry *self, int64_t n_bytes)
{
  if (n_bytes == self->record->n_stored_bytes)
    return;
  self->record->n_stored_bytes = n_bytes;
  g_signal_emit (self, changed_signal, 0);
}

void
plt_run_entry_set_loaded (PltRunEntry *self, PltRun *run, const char *view, const GError *error)
{
  g_autoptr (PltRun) loaded = run;

  self->is_loading = false;
  if (self->view == NULL)
    self->view = g_strdup (view);
  if (self->is_live)
    return;
  if (loaded != NULL)
    replace_run (self, g_steal_pointer (&loaded));
  else
    self->load_error =
        plt_message_with_labels (error->message, plt_run_entry_get_record (self)->params);
  settle_and_tell (self);
}

PltRunEntry *
plt_run_entry_new (PltRecord *record)
{
  PltRunEntry *self = g_object_new (PLT_TYPE_RUN_ENTRY, NULL);

  self->record = record;
  return self;
}

PltRunEntry *
plt_run_entry_new_live (PltRun *run)
{
  PltRunEntry *self = g_object_new (PLT_TYPE_RUN_ENTRY, NULL);

  self->is_live = true;
  replace_run (self, run);
  settle (self);
  return self;
}

static void
plt_run_entry_finalize (GObject *object)
{
  PltRunEntry *self = PLT_RUN_ENTRY (object);

  forget_run (self);
  plt_record_free (self->record);
  g_free (self->load_error);
  g_free (self->view);
  G_OBJECT_CLASS (plt_run_entry_parent_class)->finalize (object);
}

static void
plt_run_entry_class_init (PltRunEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_run_entry_finalize;
  changed_signal = plt_signal_new (klass, "changed");
  annotated_signal = plt_signal_new (klass, "annotated");
  viewed_signal = plt_signal_new (klass, "viewed");
  wanted_signal = plt_signal_new (klass, "wanted");
}

static void
plt_run_entry_init (PltRunEntry *self)
{
}
