#include "core/queue.h"

#include "core/job-private.h"

#include <pthread.h>

struct PltQueue
{
  PltHistory *history;
  PltUpdateFunc on_update;
  void *data;
  GThread *engine;
  GSource *delivery;

  pthread_mutex_t lock; /* Guards the rest. Not GLib's, which ThreadSanitizer cannot see. */
  pthread_cond_t changed;
  GQueue waiting; /* PltJob */
  PltJob *running;
  GQueue outbox; /* PltUpdate */
  bool closing;
};

static void
post_update (PltUpdate *update, void *data)
{
  PltQueue *queue = data;

  pthread_mutex_lock (&queue->lock);
  g_queue_push_tail (&queue->outbox, update);
  pthread_mutex_unlock (&queue->lock);
  g_source_set_ready_time (queue->delivery, 0);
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

  if (update != NULL)
    queue->on_update (update, queue->data);
  return G_SOURCE_CONTINUE;
}

static gboolean
dispatch_callback (GSource *source, GSourceFunc callback, void *data)
{
  return callback (data);
}

/* Ends the job before, and waits for another. Returns: NULL once the queue is closed and empty. */
static PltJob *
next_job (PltQueue *queue)
{
  pthread_mutex_lock (&queue->lock);
  g_clear_pointer (&queue->running, plt_job_free);
  while (g_queue_is_empty (&queue->waiting) && !queue->closing)
    pthread_cond_wait (&queue->changed, &queue->lock);

  PltJob *job = queue->running = g_queue_pop_head (&queue->waiting);
  pthread_mutex_unlock (&queue->lock);
  return job;
}

static void *
run_engine (void *queue)
{
  for (PltJob *job = next_job (queue); job != NULL; job = next_job (queue))
    plt_job_execute (job);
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
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .changed = PTHREAD_COND_INITIALIZER,
  };
  g_source_set_callback (queue->delivery, deliver_update, queue, NULL);
  g_source_attach (queue->delivery, g_main_context_get_thread_default ());
  queue->engine = g_thread_new ("engine", run_engine, queue);
  return queue;
}

static void
cancel_job (void *job, void *unused)
{
  g_cancellable_cancel (((PltJob *) job)->cancellable);
}

void
plt_queue_free (PltQueue *queue)
{
  pthread_mutex_lock (&queue->lock);
  queue->closing = true;
  g_queue_foreach (&queue->waiting, cancel_job, NULL);
  if (queue->running != NULL)
    cancel_job (queue->running, NULL);
  pthread_cond_signal (&queue->changed);
  pthread_mutex_unlock (&queue->lock);

  g_thread_join (queue->engine);
  g_source_destroy (queue->delivery);
  g_source_unref (queue->delivery);
  g_queue_clear_full (&queue->outbox, (GDestroyNotify) plt_update_unref);
  g_free (queue);
}

PltRun *
plt_queue_add (PltQueue *queue, const PltParams *params, const char *const *paths, GError **error)
{
  g_return_val_if_fail (paths[0] != NULL, NULL);

  g_autoptr (PltRecord) record = plt_record_new (params, paths);
  if (!plt_params_check (params, NULL, error) || !plt_history_add (queue->history, record, error))
    return NULL;

  PltRun *run = plt_run_new (record);
  PltJob *job = plt_job_new (g_steal_pointer (&record), queue->history, post_update, queue);

  pthread_mutex_lock (&queue->lock);
  g_queue_push_tail (&queue->waiting, job);
  pthread_cond_signal (&queue->changed);
  pthread_mutex_unlock (&queue->lock);
  return run;
}

static int
compare_job_with_id (const void *job, const void *id)
{
  return ((const PltJob *) job)->record->id != *(const int64_t *) id;
}

void
plt_queue_stop (PltQueue *queue, int64_t id)
{
  pthread_mutex_lock (&queue->lock);
  GList *link = g_queue_find_custom (&queue->waiting, &id, compare_job_with_id);
  PltJob *unstarted = link != NULL ? link->data : NULL;

  if (link != NULL)
    g_queue_delete_link (&queue->waiting, link);
  else if (queue->running != NULL && queue->running->record->id == id)
    cancel_job (queue->running, NULL);
  pthread_mutex_unlock (&queue->lock);

  /* It ends here, rather than when its turn would have come. */
  if (unstarted != NULL)
    {
      cancel_job (unstarted, NULL);
      plt_job_execute (unstarted);
      plt_job_free (unstarted);
    }
}
