/* Keeps the list of runs in step with the history, to which other processes write too. */
#include "history/run-store-private.h"

#define POLL_INTERVAL_MS 1000 /* As often as another process commits its points. */
#define REST_PER_WORK 20      /* A long history is listed less often. */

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

  self->has_foreigner = false;
  for (guint i = 0; i < records->len; i++)
    {
      const PltRecord *record = records->pdata[i];
      PltRunEntry *entry = plt_run_store_find (self, record->id);

      if (entry == NULL)
        {
          entry = plt_run_entry_new (g_steal_pointer (&records->pdata[i]));
          plt_run_store_adopt (self, entry);
          g_ptr_array_add (added, entry);
        }
      else if (plt_run_entry_is_older_than (entry, listed_us) && g_queue_is_empty (&self->unsaved))
        plt_run_entry_set_record (entry, record);
      self->has_foreigner |= !plt_run_entry_is_over (entry) && !plt_run_entry_is_live (entry);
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

static void
on_poll_due (void *store)
{
  PLT_RUN_STORE (store)->poll_source = 0;
  plt_run_store_watch (store);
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
    plt_run_store_report (self, error);
  if (!is_premature)
    self->edition = listing->edition;
  self->poll_source = g_timeout_add_once (
      (guint) CLAMP (spent_ms * REST_PER_WORK, POLL_INTERVAL_MS, 5 * POLL_INTERVAL_MS), on_poll_due,
      self);
}

void
plt_run_store_watch (PltRunStore *self)
{
  Listing *listing = g_new (Listing, 1);

  /* A process that dies writes nothing, and only a listing finds its run interrupted. */
  *listing =
      (Listing){ self->history, self->edition, self->has_foreigner, g_get_monotonic_time () };
  plt_in_background (self, list_records, on_listed, listing, g_free);
}
