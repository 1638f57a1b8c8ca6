#include "history/run-store.h"

#include "base/message.h"
#include "history/entry-keeper.h"
#include "history/entry-list.h"
#include "queue/queue.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define POLL_INTERVAL_MS 1000 /* As often as another process commits its points. */
#define REST_PER_WORK 20      /* A long history is listed less often. */

struct _PltRunStore
{
  GObject parent_instance;

  char *path;
  PltHistory *history;    /* Set once, after which any thread may use it. */
  PltEntryKeeper *keeper; /* Owns the history. */
  char *open_error;
  bool is_opening;
  PltQueue *queue;
  GListStore *entries;
  PltOutline *outline;
  GHashTable *by_id; /* Every entry seen, so that one that is hidden does not come back. */
  size_t n_live;
  size_t n_entering; /* Requests for new runs that the history has yet to answer. */

  int64_t edition;        /* Of the history, when it was last listed. */
  bool is_busy_elsewhere; /* Another process had a run going then. */
  guint poll_source;
};

G_DEFINE_FINAL_TYPE (PltRunStore, plt_run_store, G_TYPE_OBJECT)

static guint state_changed_signal, started_signal, ended_signal, failed_signal, lost_signal,
    refused_signal;

static int64_t
entry_id (PltRunEntry *entry)
{
  return plt_run_entry_get_record (entry)->id;
}

void
plt_run_store_hide (PltRunStore *self, const GPtrArray *entries)
{
  plt_entry_list_remove (self->entries, entries);
}

void
plt_run_store_restore (PltRunStore *self, const GPtrArray *entries)
{
  plt_entry_list_insert (self->entries, entries);
}

/* Does nothing if @error is NULL. @params, which may be NULL, are those of the run concerned. */
static void
report (PltRunStore *self, const GError *error, const PltParams *params)
{
  if (error == NULL)
    return;

  g_autofree char *text = plt_message_with_labels (error->message, params);
  g_signal_emit (self, failed_signal, 0, text);
}

/* By the time of a refusal, the user may be looking at another run. */
static void
refuse (PltRunStore *self, PltRunEntry *entry, const GError *error)
{
  const PltRecord *record = plt_run_entry_get_record (entry);
  gboolean is_shown = FALSE;

  if (error == NULL)
    return;
  g_signal_emit (self, refused_signal, 0, entry, error->message, &is_shown);

  g_autoptr (GError) named = g_error_copy (error);
  g_prefix_error (&named, _ ("“%s” is as it was. "), record->name);
  report (self, is_shown ? NULL : named, record->params);
}

static void
on_lost (PltRunStore *self, const char *message)
{
  g_signal_emit (self, lost_signal, 0, message);
}

/* Takes @entry, and sees to its loading and saving from now on. Does not list it. */
static void
adopt (PltRunStore *self, PltRunEntry *entry)
{
  const int64_t id = entry_id (entry);

  g_hash_table_insert (self->by_id, g_memdup2 (&id, sizeof id), entry);
  plt_entry_keeper_add (self->keeper, entry);
}

typedef struct
{
  PltHistory *history;
  int64_t edition; /* In and out. */
  bool is_forced;
  int64_t started_us;
} Listing;

/* Returns: NULL too if nothing has been written since the last time. */
static void *
list_records (void *data, GError **error)
{
  Listing *listing = data;
  const int64_t earlier = listing->edition;

  listing->edition = plt_history_edition (listing->history);
  return listing->edition != earlier || listing->is_forced
             ? plt_history_list (listing->history, error)
             : NULL;
}

/* Takes the new runs out of @records, since copying thousands would hold up the window. */
static void
merge (PltRunStore *self, GPtrArray *records, int64_t listed_us)
{
  g_autoptr (GPtrArray) added = g_ptr_array_new ();

  self->is_busy_elsewhere = false;
  for (guint i = 0; i < records->len; i++)
    {
      const PltRecord *record = records->pdata[i];
      PltRunEntry *entry = plt_run_store_find (self, record->id);

      if (entry == NULL)
        {
          entry = plt_run_entry_new (g_steal_pointer (&records->pdata[i]));
          adopt (self, entry);
          g_ptr_array_add (added, entry);
        }
      else if (plt_run_entry_is_older_than (entry, listed_us)
               && plt_entry_keeper_was_done_by (self->keeper, listed_us))
        plt_run_entry_set_record (entry, record);
      plt_run_entry_set_size (entry, record->n_stored_bytes);
      self->is_busy_elsewhere |= !plt_run_entry_is_over (entry) && !plt_run_entry_is_live (entry);
    }
  plt_run_store_restore (self, added);
}

/* Drops the runs that another process has deleted. */
static void
drop_missing (PltRunStore *self, const GPtrArray *records, int64_t listed_us)
{
  g_autoptr (GHashTable) present = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GPtrArray) missing = g_ptr_array_new ();

  for (guint i = 0; i < records->len; i++)
    g_hash_table_add (present, &((PltRecord *) records->pdata[i])->id);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->entries)); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (G_LIST_MODEL (self->entries), i);

      if (plt_run_entry_is_older_than (entry, listed_us)
          && !g_hash_table_contains (present, &plt_run_entry_get_record (entry)->id))
        g_ptr_array_add (missing, entry);
    }
  plt_run_store_hide (self, missing);
}

static void poll_history (PltRunStore *self);

static void
on_poll_due (void *store)
{
  PLT_RUN_STORE (store)->poll_source = 0;
  poll_history (store);
}

static void
on_listed (void *store, void *data, void *result, const GError *error)
{
  PltRunStore *self = store;
  const Listing *listing = data;
  g_autoptr (GPtrArray) records = result;
  const int64_t spent_ms = (g_get_monotonic_time () - listing->started_us) / 1000;

  /* A run that is on its way in would be taken for another process's, so this listing is not used.
   */
  const bool is_premature = self->n_entering > 0;

  if (records != NULL && !is_premature)
    {
      drop_missing (self, records, listing->started_us);
      merge (self, records, listing->started_us);
    }
  else if (error != NULL && self->edition < 0)
    report (self, error, NULL);
  if (!is_premature)
    self->edition = listing->edition;
  self->poll_source = g_timeout_add_once (
      (guint) CLAMP (spent_ms * REST_PER_WORK, POLL_INTERVAL_MS, 5 * POLL_INTERVAL_MS), on_poll_due,
      self);
}

/* Keeps the list of runs in step with the history, to which other processes write too. */
static void
poll_history (PltRunStore *self)
{
  Listing *listing = g_new (Listing, 1);

  /* A process that dies writes nothing, and only a listing finds its run interrupted. */
  *listing =
      (Listing){ self->history, self->edition, self->is_busy_elsewhere, g_get_monotonic_time () };
  plt_in_background (self, list_records, on_listed, listing, g_free);
}

static void
on_update (const PltUpdate *update, void *store)
{
  PltRunStore *self = store;
  PltRunEntry *entry = plt_run_store_find (self, update->record->id);
  const bool was_live = plt_run_entry_is_live (entry);

  plt_run_entry_apply (entry, update);
  refuse (self, entry, update->refusal);
  if (plt_run_entry_is_live (entry) == was_live)
    return;
  self->n_live = was_live ? self->n_live - 1 : self->n_live + 1;
  g_signal_emit (self, state_changed_signal, 0);
  if (was_live)
    g_signal_emit (self, ended_signal, 0, entry);
}

/* Takes @run, which has just been queued. */
static PltRunEntry *
add_live (PltRunStore *self, PltRun *run)
{
  PltRunEntry *entry = plt_run_entry_new_live (run);

  adopt (self, entry);
  g_list_store_insert_sorted (self->entries, entry, plt_run_entry_compare_newest_first, NULL);
  self->n_live++;
  g_signal_emit (self, state_changed_signal, 0);
  return entry;
}

/* Returns: (transfer full): the entries of @records, which are alive in the history. */
static GPtrArray *
submit (PltRunStore *self, const GPtrArray *records)
{
  g_autoptr (GPtrArray) runs = plt_queue_submit (self->queue, records);
  GPtrArray *entries = g_ptr_array_new_with_free_func (g_object_unref);

  while (runs->len > 0)
    g_ptr_array_add (entries, g_object_ref (add_live (self, g_ptr_array_steal_index (runs, 0))));
  return entries;
}

typedef struct
{
  const char *path;
  GPtrArray *waiting; /* Out: the runs that were still waiting when the window last closed. */
} Opening;

static void *
open_history (void *data, GError **error)
{
  Opening *opening = data;
  g_autoptr (PltHistory) history = plt_history_open (opening->path, error);

  if (history != NULL)
    opening->waiting = plt_history_claim_waiting (history, error);
  return opening->waiting != NULL ? g_steal_pointer (&history) : NULL;
}

static void
on_opened (void *store, void *opening, void *history, const GError *error)
{
  PltRunStore *self = store;
  g_autoptr (GPtrArray) waiting = ((Opening *) opening)->waiting;

  self->is_opening = false;
  self->history = history;
  g_clear_pointer (&self->open_error, g_free);
  if (history != NULL)
    {
      self->keeper = plt_entry_keeper_new (history);
      plt_connect (self->keeper, "lost", on_lost, self);
      self->queue = plt_queue_new (history, on_update, self);
      plt_queue_make_lasting (self->queue);
      g_ptr_array_unref (submit (self, waiting));
      poll_history (self);
    }
  else
    self->open_error = plt_message_with_labels (error->message, NULL);
  g_signal_emit (self, state_changed_signal, 0);
}

void
plt_run_store_open (PltRunStore *self, const char *other_path)
{
  if (self->is_opening || self->history != NULL)
    return;
  if (other_path != NULL)
    {
      g_free (self->path);
      self->path = g_strdup (other_path);
    }

  const Opening opening = { .path = self->path };
  self->is_opening = true;
  plt_in_background (self, open_history, on_opened, g_memdup2 (&opening, sizeof opening), g_free);
}

void
plt_run_store_close (PltRunStore *self)
{
  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_clear_pointer (&self->queue, plt_queue_free);
}

bool
plt_run_store_is_open (PltRunStore *self)
{
  return self->queue != NULL;
}

PltHistory *
plt_run_store_get_history (PltRunStore *self)
{
  return self->history;
}

const char *
plt_run_store_get_open_error (PltRunStore *self)
{
  return self->open_error;
}

GListModel *
plt_run_store_get_entries (PltRunStore *self)
{
  return G_LIST_MODEL (self->entries);
}

PltOutline *
plt_run_store_get_outline (PltRunStore *self)
{
  return self->outline;
}

PltRunEntry *
plt_run_store_find (PltRunStore *self, int64_t id)
{
  return g_hash_table_lookup (self->by_id, &id);
}

size_t
plt_run_store_count_live (PltRunStore *self)
{
  return self->n_live;
}

size_t
plt_run_store_count_unstored (PltRunStore *self)
{
  size_t n_unstored = 0;

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->entries)); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (G_LIST_MODEL (self->entries), i);

      n_unstored += plt_run_entry_is_only_copy (entry);
    }
  return n_unstored;
}

typedef struct
{
  PltHistory *history;
  GPtrArray *combinations;
  GStrv paths;
  char *origin;
} NewRuns;

static void
free_new_runs (void *data)
{
  g_autofree NewRuns *runs = data;

  g_ptr_array_unref (runs->combinations);
  g_strfreev (runs->paths);
  g_free (runs->origin);
}

static void *
enter_runs (void *data, GError **error)
{
  const NewRuns *runs = data;

  return plt_queue_enter (runs->history, runs->combinations, (const char *const *) runs->paths,
                          runs->origin, error);
}

static void
on_entered (void *store, void *request, void *result, const GError *error)
{
  PltRunStore *self = store;
  g_autoptr (GPtrArray) records = result;
  g_autoptr (GPtrArray) entries =
      records != NULL && plt_run_store_is_open (self) ? submit (self, records) : NULL;

  self->n_entering--;
  report (self, error, ((const NewRuns *) request)->combinations->pdata[0]);
  if (entries != NULL)
    g_signal_emit (self, started_signal, 0, entries);
  g_signal_emit (self, state_changed_signal, 0);
}

void
plt_run_store_start (PltRunStore *self, const GPtrArray *combinations, const char *const *paths,
                     const char *origin)
{
  NewRuns *runs = g_new (NewRuns, 1);

  *runs =
      (NewRuns){ self->history, g_ptr_array_new_with_free_func ((GDestroyNotify) plt_params_free),
                 g_strdupv ((GStrv) paths), g_strdup (origin) };
  for (guint i = 0; i < combinations->len; i++)
    g_ptr_array_add (runs->combinations, plt_params_copy (combinations->pdata[i]));
  self->n_entering++;
  plt_in_background (self, enter_runs, on_entered, runs, free_new_runs);
}

bool
plt_run_store_is_starting (PltRunStore *self)
{
  return self->n_entering > 0;
}

void
plt_run_store_resume (PltRunStore *self, PltRunEntry *entry, const PltParams *params)
{
  g_autoptr (GError) error = NULL;

  plt_queue_resume (self->queue, plt_run_entry_get_record (entry), params, &error);
  refuse (self, entry, error);
}

void
plt_run_store_revise (PltRunStore *self, PltRunEntry *entry, const PltParams *params)
{
  g_autoptr (GError) error = NULL;

  plt_queue_revise (self->queue, plt_run_entry_get_record (entry), params, &error);
  refuse (self, entry, error);
}

void
plt_run_store_stop (PltRunStore *self, PltRunEntry *entry)
{
  plt_queue_stop (self->queue, entry_id (entry));
}

/* The last is stopped first, so that none starts meanwhile. */
void
plt_run_store_stop_all (PltRunStore *self, const GPtrArray *entries)
{
  for (guint i = entries->len; i-- > 0;)
    if (plt_run_entry_is_live (entries->pdata[i]))
      plt_run_store_stop (self, entries->pdata[i]);
}

int32_t
plt_run_store_count_ahead (PltRunStore *self, PltRunEntry *entry)
{
  return plt_queue_position (self->queue, entry_id (entry));
}

void
plt_run_store_put_first (PltRunStore *self, PltRunEntry *entry)
{
  plt_queue_move (self->queue, entry_id (entry), 0);
}

typedef struct
{
  PltHistory *history;
  GArray *ids;
} Deletion;

static void *
delete_runs (void *request, GError **error)
{
  const Deletion *deletion = request;

  plt_history_delete (deletion->history, (const int64_t *) deletion->ids->data, deletion->ids->len,
                      error);
  return NULL;
}

static void
on_deleted (void *store, void *request, void *result, const GError *error)
{
  g_autoptr (GArray) ids = ((Deletion *) request)->ids;
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();

  for (guint i = 0; error != NULL && i < ids->len; i++)
    g_ptr_array_add (kept, plt_run_store_find (store, g_array_index (ids, int64_t, i)));
  plt_run_store_restore (store, kept);
  report (store, error, NULL);
}

void
plt_run_store_delete (PltRunStore *self, const GPtrArray *entries)
{
  const Deletion deletion = { self->history, g_array_new (false, false, sizeof (int64_t)) };

  for (guint i = 0; i < entries->len; i++)
    g_array_append_val (deletion.ids, plt_run_entry_get_record (entries->pdata[i])->id);
  plt_in_background (self, delete_runs, on_deleted, g_memdup2 (&deletion, sizeof deletion), g_free);
}

PltRunStore *
plt_run_store_new (const char *path)
{
  PltRunStore *self = g_object_new (PLT_TYPE_RUN_STORE, NULL);

  self->path = g_strdup (path);
  return self;
}

static void
plt_run_store_finalize (GObject *object)
{
  PltRunStore *self = PLT_RUN_STORE (object);

  plt_run_store_close (self);
  g_clear_object (&self->keeper);
  g_object_unref (self->outline);
  g_object_unref (self->entries);
  g_hash_table_unref (self->by_id);
  g_free (self->open_error);
  g_free (self->path);
  G_OBJECT_CLASS (plt_run_store_parent_class)->finalize (object);
}

static void
plt_run_store_class_init (PltRunStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_run_store_finalize;
  state_changed_signal = plt_signal_new (klass, "state-changed");
  started_signal = plt_signal_new_with (klass, "started", G_TYPE_PTR_ARRAY);
  ended_signal = plt_signal_new_with (klass, "ended", PLT_TYPE_RUN_ENTRY);
  failed_signal = plt_signal_new_with (klass, "failed", G_TYPE_STRING);
  lost_signal = plt_signal_new_with (klass, "lost", G_TYPE_STRING);
  refused_signal = g_signal_new ("refused", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                 g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 2,
                                 PLT_TYPE_RUN_ENTRY, G_TYPE_STRING);
}

static void
plt_run_store_init (PltRunStore *self)
{
  self->entries = g_list_store_new (PLT_TYPE_RUN_ENTRY);
  self->outline = plt_outline_new (G_LIST_MODEL (self->entries));
  self->by_id = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_object_unref);
  self->edition = -1;
}
