#include "queue/queue.h"

#include "queue/execute.h"
#include "queue/follow.h"
#include "queue/sweep-dispatch.h"

#include <glib/gi18n.h>
#include <math.h>
#include <pthread.h>

#define BRIEF_SECONDS 1.0

struct PltQueue
{
  PltHistory *history;
  PltUpdateFunc on_update;
  void *data;
  GThread *engine;
  GSource *delivery;
  GHashTable *alive; /* A run's id to its Entry, until its last update is delivered. */
  bool is_lasting;
  bool sends_results_ahead;
  GThread *order_writer; /* The last that was started, or NULL. */

  pthread_mutex_t lock; /* Guards the rest. Not GLib's, which ThreadSanitizer cannot see. */
  pthread_cond_t changed;
  GQueue waiting; /* PltJob */
  GQueue outbox;  /* PltUpdate */
  bool filling;   /* A sweep is coming in, and is dispatched only once it is all there. */
  bool closing;
};

typedef struct
{
  int64_t id;
  GCancellable *cancellable;
  GThread *beside;     /* Of a job that neither waits behind others nor holds them up; or NULL. */
  PltParams *revision; /* To compute with once the job has ended, or NULL. */
} Entry;

static void
free_entry (void *data)
{
  Entry *entry = data;

  g_clear_pointer (&entry->beside, g_thread_join);
  g_object_unref (entry->cancellable);
  plt_params_free (entry->revision);
  g_free (entry);
}

static void
post_update (PltUpdate *update, void *data)
{
  PltQueue *queue = data;

  pthread_mutex_lock (&queue->lock);
  g_queue_push_tail (&queue->outbox, update);
  pthread_mutex_unlock (&queue->lock);
  g_source_set_ready_time (queue->delivery, 0);
}

/* Forgets a run that is over, or starts the revision that waited for that. */
static void
retire (PltQueue *queue, const PltRecord *record)
{
  Entry *entry = g_hash_table_lookup (queue->alive, &record->id);
  g_autoptr (PltParams) revision = entry != NULL ? g_steal_pointer (&entry->revision) : NULL;
  GError *error = NULL;

  g_hash_table_remove (queue->alive, &record->id);
  if (revision != NULL && !plt_queue_revise (queue, record, revision, &error))
    {
      PltUpdate *update = plt_update_new ();

      update->record = plt_record_copy (record);
      update->refusal = error;
      post_update (update, queue);
    }
}

/* One update a turn, so that the receiver is free to do anything, even to free the queue. */
static gboolean
deliver_update (void *data)
{
  PltQueue *queue = data;

  pthread_mutex_lock (&queue->lock);
  g_autoptr (PltUpdate) update = g_queue_pop_head (&queue->outbox);
  if (g_queue_is_empty (&queue->outbox))
    g_source_set_ready_time (queue->delivery, -1);
  pthread_mutex_unlock (&queue->lock);

  if (update != NULL && plt_status_is_over (update->record->status))
    retire (queue, update->record);
  if (update != NULL)
    queue->on_update (update, queue->data);
  return G_SOURCE_CONTINUE;
}

static gboolean
dispatch_callback (GSource *source, GSourceFunc callback, void *data)
{
  return callback (data);
}

static void *
execute (void *job)
{
  plt_job_execute (job);
  plt_job_free (job);
  return NULL;
}

/* Returns: NULL once the queue is closed and empty. */
static PltJob *
wait_for_job (PltQueue *queue)
{
  pthread_mutex_lock (&queue->lock);
  while ((g_queue_is_empty (&queue->waiting) || queue->filling) && !queue->closing)
    pthread_cond_wait (&queue->changed, &queue->lock);

  PltJob *job = g_queue_pop_head (&queue->waiting);
  pthread_mutex_unlock (&queue->lock);
  return job;
}

/* Only the head of the queue, so that the user's order holds. */
static PltJob *
take_next_of_sweep (const PltRecord *first, void *data)
{
  PltQueue *queue = data;

  pthread_mutex_lock (&queue->lock);
  const PltJob *head = g_queue_peek_head (&queue->waiting);
  PltJob *job = head != NULL && plt_sweep_can_dispatch (first, head)
                    ? g_queue_pop_head (&queue->waiting)
                    : NULL;
  pthread_mutex_unlock (&queue->lock);
  return job;
}

/* After a brief run, the next of its sweep is first stored when it ends, or a second in. Not so in
 * a lasting queue, where a run that crashed while stored as Queued would be started again. */
static void
execute_in_turn (PltQueue *queue, PltJob *job, char **brief_sweep)
{
  const int64_t started_us = g_get_monotonic_time ();
  g_autofree char *sweep = g_strdup (job->record->sweep);

  job->is_likely_brief =
      !queue->is_lasting && sweep != NULL && g_strcmp0 (sweep, *brief_sweep) == 0;
  execute (job);
  g_free (*brief_sweep);
  *brief_sweep = plt_seconds_since (started_us) < BRIEF_SECONDS ? g_steal_pointer (&sweep) : NULL;
}

static void *
run_engine (void *queue)
{
  g_autofree char *brief_sweep = NULL;

  for (PltJob *job = wait_for_job (queue); job != NULL; job = wait_for_job (queue))
    if (plt_sweep_can_dispatch (job->record, job))
      plt_sweep_dispatch (job, take_next_of_sweep, queue);
    else
      execute_in_turn (queue, job, &brief_sweep);
  return NULL;
}

PltQueue *
plt_queue_new (PltHistory *history, PltUpdateFunc on_update, void *data)
{
  static GSourceFuncs when_ready = { .dispatch = dispatch_callback };
  PltQueue *queue = g_new (PltQueue, 1);

  *queue = (PltQueue){
    .history = history,
    .on_update = on_update,
    .data = data,
    .delivery = g_source_new (&when_ready, sizeof (GSource)),
    .alive = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_entry),
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .changed = PTHREAD_COND_INITIALIZER,
  };
  g_source_set_callback (queue->delivery, deliver_update, queue, NULL);
  g_source_attach (queue->delivery, g_main_context_get_thread_default ());
  queue->engine = g_thread_new ("engine", run_engine, queue);
  return queue;
}

static void
cancel_entry (void *id, void *entry, void *unused)
{
  g_cancellable_cancel (((Entry *) entry)->cancellable);
}

/* Call with the lock held. */
static void
leave_new_runs_waiting (PltQueue *queue)
{
  for (size_t n = queue->waiting.length; n > 0; n--)
    {
      PltJob *job = g_queue_pop_head (&queue->waiting);

      if (job->purpose != PLT_JOB_NEW)
        g_queue_push_tail (&queue->waiting, job);
      else
        {
          plt_history_release (queue->history, job->id);
          plt_job_free (job);
        }
    }
}

void
plt_queue_free (PltQueue *queue)
{
  pthread_mutex_lock (&queue->lock);
  if (queue->is_lasting)
    leave_new_runs_waiting (queue);
  g_hash_table_foreach (queue->alive, cancel_entry, NULL);
  queue->closing = true;
  pthread_cond_signal (&queue->changed);
  pthread_mutex_unlock (&queue->lock);

  g_thread_join (queue->engine);
  g_clear_pointer (&queue->order_writer, g_thread_join);
  g_hash_table_unref (queue->alive);
  g_source_destroy (queue->delivery);
  g_source_unref (queue->delivery);
  g_queue_clear_full (&queue->outbox, (GDestroyNotify) plt_update_unref);
  g_free (queue);
}

/* Takes @job. */
static void
submit (PltQueue *queue, PltJob *job)
{
  Entry *entry = g_new (Entry, 1);

  *entry = (Entry){ .id = job->id, .cancellable = g_object_ref (job->cancellable) };
  job->sends_results_ahead = queue->sends_results_ahead;
  g_hash_table_replace (queue->alive, &entry->id, entry);
  if (plt_job_runs_beside_queue (job))
    {
      plt_job_prepare_to_follow (job);
      entry->beside = g_thread_new ("beside", execute, job);
      return;
    }
  pthread_mutex_lock (&queue->lock);
  g_queue_push_tail (&queue->waiting, job);
  pthread_cond_signal (&queue->changed);
  pthread_mutex_unlock (&queue->lock);
}

typedef struct
{
  PltHistory *history;
  GArray *ids;
  GThread *before; /* Writes an earlier order, or is NULL. */
} Order;

/* Without this the runs would only be Interrupted by a restart, so a failure is let pass. */
static void *
write_order (void *data)
{
  g_autofree Order *order = data;
  g_autoptr (GArray) ids = order->ids;

  g_clear_pointer (&order->before, g_thread_join);
  plt_history_set_waiting (order->history, (const int64_t *) ids->data, ids->len, NULL);
  return NULL;
}

static void
store_order (PltQueue *queue)
{
  g_autoptr (GArray) ids = g_array_new (false, false, sizeof (int64_t));

  pthread_mutex_lock (&queue->lock);
  for (const GList *link = queue->waiting.head; link != NULL; link = link->next)
    g_array_append_val (ids, ((const PltJob *) link->data)->id);
  pthread_mutex_unlock (&queue->lock);
  if (!queue->is_lasting || ids->len == 0)
    return;

  const Order order = { queue->history, g_steal_pointer (&ids), queue->order_writer };
  queue->order_writer = g_thread_new ("order", write_order, g_memdup2 (&order, sizeof order));
}

static void
set_filling (PltQueue *queue, bool filling)
{
  pthread_mutex_lock (&queue->lock);
  queue->filling = filling;
  pthread_cond_signal (&queue->changed);
  pthread_mutex_unlock (&queue->lock);
}

GPtrArray *
plt_queue_submit (PltQueue *queue, const GPtrArray *records)
{
  GPtrArray *runs = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);

  set_filling (queue, true);
  for (size_t i = 0; i < records->len; i++)
    {
      const PltRecord *record = g_ptr_array_index (records, i);

      g_ptr_array_add (runs, plt_run_new (record));
      submit (queue, plt_job_new (plt_record_copy (record), queue->history, post_update, queue));
    }
  set_filling (queue, false);
  store_order (queue);
  return runs;
}

static void
enter_or_reserve (PltHistory *history, const GPtrArray *records)
{
  g_autoptr (GError) error = NULL;

  if (plt_history_add (history, (PltRecord *const *) records->pdata, records->len, &error))
    return;

  g_autofree char *reason = g_utf8_make_valid (error->message, -1);
  for (size_t i = 0; i < records->len; i++)
    {
      PltRecord *record = g_ptr_array_index (records, i);

      plt_history_reserve (history, record, error);
      g_ptr_array_add (record->notices,
                       g_strdup_printf (_ ("This run began in memory only. %s"), reason));
    }
}

GPtrArray *
plt_queue_enter (PltHistory *history, const GPtrArray *combinations, const char *const *paths,
                 const char *origin, GError **error)
{
  g_autoptr (GPtrArray) records = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);
  g_autofree char *sweep = combinations->len > 1 ? g_uuid_string_random () : NULL;

  g_return_val_if_fail (paths[0] != NULL, NULL);

  for (size_t i = 0; i < combinations->len; i++)
    {
      PltRecord *record = plt_record_new (g_ptr_array_index (combinations, i), paths);

      record->sweep = g_strdup (sweep);
      record->origin = g_strdup (origin);
      g_ptr_array_add (records, record);
      if (!plt_params_check (record->params, NULL, error))
        return NULL;
    }
  enter_or_reserve (history, records);
  return g_steal_pointer (&records);
}

GPtrArray *
plt_queue_add_sweep (PltQueue *queue, const GPtrArray *combinations, const char *const *paths,
                     const char *origin, GError **error)
{
  g_autoptr (GPtrArray) records =
      plt_queue_enter (queue->history, combinations, paths, origin, error);

  return records != NULL ? plt_queue_submit (queue, records) : NULL;
}

PltRun *
plt_queue_add (PltQueue *queue, const PltParams *params, const char *const *paths, GError **error)
{
  g_autoptr (GPtrArray) one = g_ptr_array_new ();

  g_ptr_array_add (one, (void *) params);

  g_autoptr (GPtrArray) runs = plt_queue_add_sweep (queue, one, paths, NULL, error);
  return runs != NULL ? g_ptr_array_steal_index (runs, 0) : NULL;
}

void
plt_queue_make_lasting (PltQueue *queue)
{
  queue->is_lasting = true;
}

void
plt_queue_send_results_ahead (PltQueue *queue)
{
  queue->sends_results_ahead = true;
}

static bool
reopen (PltQueue *queue, PltJobPurpose purpose, const PltRecord *record, const PltParams *params,
        GError **error)
{
  /* The history may know that a run is over before its last update has been delivered. */
  if (g_hash_table_contains (queue->alive, &record->id))
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("Run %jd is still going. Stop it first."),
                   (intmax_t) record->id);
      return false;
    }
  if (!plt_params_check (params, NULL, error)
      || !plt_history_claim (queue->history, record->id, error))
    return false;

  PltJob *job = plt_job_new (plt_record_copy (record), queue->history, post_update, queue);
  job->purpose = purpose;

  /* The claim proves that no process has the run, whatever the caller last heard. */
  if (!plt_status_is_over (job->record->status))
    job->record->status = PLT_STATUS_INTERRUPTED;
  plt_job_begin_transaction (job);
  plt_params_free (job->record->params);
  job->record->params =
      purpose == PLT_JOB_RESUME ? plt_params_copy (params) : plt_params_copy_given (params);
  job->record->status = PLT_STATUS_QUEUED;
  job->record->progress = (PltProgress){ .seconds_left = NAN };
  plt_job_send (job);
  submit (queue, job);
  return true;
}

bool
plt_queue_resume (PltQueue *queue, const PltRecord *record, const PltParams *params, GError **error)
{
  if (!record->kind->resumes)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("A run of %s cannot be resumed. Run it again instead."),
                   _ (record->kind->label));
      return false;
    }
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (param->on_resume || plt_params_agree (params, record->params, param))
        continue;
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("⟦--%s⟧ cannot change in the middle of a run. Run it again instead."),
                   param->key);
      return false;
    }
  return reopen (queue, PLT_JOB_RESUME, record, params, error);
}

bool
plt_queue_revise (PltQueue *queue, const PltRecord *record, const PltParams *params, GError **error)
{
  Entry *entry = g_hash_table_lookup (queue->alive, &record->id);

  if (entry == NULL)
    return reopen (queue, PLT_JOB_REVISE, record, params, error);
  if (!plt_params_check (params, NULL, error))
    return false;
  plt_queue_stop (queue, record->id);
  entry->revision = plt_params_copy (params);
  return true;
}

static int
compare_job_with_id (const void *job, const void *id)
{
  return ((const PltJob *) job)->id != *(const int64_t *) id;
}

int32_t
plt_queue_position (PltQueue *queue, int64_t id)
{
  pthread_mutex_lock (&queue->lock);
  const int32_t position = g_queue_link_index (
      &queue->waiting, g_queue_find_custom (&queue->waiting, &id, compare_job_with_id));
  pthread_mutex_unlock (&queue->lock);
  return position;
}

void
plt_queue_move (PltQueue *queue, int64_t id, int32_t position)
{
  pthread_mutex_lock (&queue->lock);
  GList *link = g_queue_find_custom (&queue->waiting, &id, compare_job_with_id);
  if (link != NULL)
    {
      g_queue_unlink (&queue->waiting, link);
      g_queue_push_nth_link (&queue->waiting, MAX (position, 0), link);
    }
  pthread_mutex_unlock (&queue->lock);
  store_order (queue);
}

void
plt_queue_stop (PltQueue *queue, int64_t id)
{
  Entry *entry = g_hash_table_lookup (queue->alive, &id);

  if (entry == NULL)
    return;
  g_cancellable_cancel (entry->cancellable);
  g_clear_pointer (&entry->revision, plt_params_free);

  /* A waiting job ends now, rather than when its turn would have come. */
  pthread_mutex_lock (&queue->lock);
  GList *link = g_queue_find_custom (&queue->waiting, &id, compare_job_with_id);
  if (link != NULL)
    {
      entry->beside = g_thread_new ("beside", execute, link->data);
      g_queue_delete_link (&queue->waiting, link);
    }
  pthread_mutex_unlock (&queue->lock);
}
