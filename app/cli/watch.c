#include "cli/watch.h"

#include "base/signals.h"
#include "cli/print.h"
#include "cli/terminal.h"

#define BAR_CELLS 20

typedef struct
{
  const PltWatcher *watcher;
  PltQueue *queue;
  GPtrArray *runs; /* Those that are not over. */
  GHashTable *told_notices;
  GError *refusal;
} Watch;

static void
show_progress (const PltRecord *record)
{
  const PltProgress *progress = &record->progress;
  g_autofree char *status = plt_record_status_line (record);
  g_autoptr (GString) line = g_string_new (NULL);

  for (int64_t cell = 0; progress->total > 0 && cell < BAR_CELLS; cell++)
    g_string_append (line, cell * progress->total < progress->done * BAR_CELLS ? "█" : "░");
  g_string_append_printf (line, " %s", status);
  plt_show_status (line->str);
}

static uint32_t
find_run (const Watch *watch, int64_t id)
{
  uint32_t index = 0;

  while (((const PltRun *) g_ptr_array_index (watch->runs, index))->record->id != id)
    index++;
  return index;
}

static void
pass_on_complete_run (const Watch *watch, PltRun *run)
{
  run->record->status = PLT_STATUS_FINISHED;
  watch->watcher->on_complete (run, watch->watcher->data);
}

static void
take_update (const PltUpdate *update, void *data)
{
  Watch *watch = data;
  const PltRecord *record = update->record;
  const uint32_t index = find_run (watch, record->id);
  PltRun *run = g_ptr_array_index (watch->runs, index);
  const bool is_over = plt_status_is_over (record->status);

  plt_run_apply (run, update);
  plt_show_status (NULL);
  for (size_t i = 0; i < record->notices->len; i++)
    if (g_hash_table_add (watch->told_notices, g_strdup (g_ptr_array_index (record->notices, i))))
      plt_print_notice (g_ptr_array_index (record->notices, i));

  if (update->refusal != NULL)
    watch->refusal = g_error_copy (update->refusal);
  else if (update->is_complete)
    pass_on_complete_run (watch, run);
  else if (is_over || record->progress.is_following)
    watch->watcher->on_results (run, watch->watcher->data);

  if (is_over)
    g_ptr_array_remove_index (watch->runs, index);
  else if (!update->is_complete)
    show_progress (record);
}

/* The last run is stopped first, so that none starts meanwhile. */
static void
stop_runs (void *data)
{
  const Watch *watch = data;

  for (size_t i = watch->runs->len; i-- > 0;)
    plt_queue_stop (watch->queue,
                    ((const PltRun *) g_ptr_array_index (watch->runs, i))->record->id);
}

static void
begin (Watch *watch)
{
  watch->queue = plt_queue_new (watch->watcher->history, take_update, watch);
  plt_queue_send_results_ahead (watch->queue);
  watch->told_notices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  plt_signals_watch (stop_runs, watch);
}

static bool
finish (Watch *watch, GError **error)
{
  if (watch->refusal == NULL)
    watch->watcher->on_queued (watch->runs->pdata[0], watch->watcher->data);
  while (watch->refusal == NULL && watch->runs->len > 0)
    g_main_context_iteration (NULL, true);
  plt_queue_free (watch->queue);
  plt_signals_unwatch ();
  g_hash_table_unref (watch->told_notices);
  g_clear_pointer (&watch->runs, g_ptr_array_unref);

  if (watch->refusal != NULL)
    g_propagate_error (error, watch->refusal);
  return watch->refusal == NULL;
}

bool
plt_watch_new_runs (const PltWatcher *watcher, const GPtrArray *combinations,
                    const char *const *paths, const char *origin, GError **error)
{
  Watch watch = { .watcher = watcher };

  begin (&watch);
  watch.runs = plt_queue_add_sweep (watch.queue, combinations, paths, origin, &watch.refusal);
  return finish (&watch, error);
}

bool
plt_watch_resumed_run (const PltWatcher *watcher, PltRun *run, const PltParams *params,
                       GError **error)
{
  Watch watch = { .watcher = watcher,
                  .runs = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free) };

  begin (&watch);
  g_ptr_array_add (watch.runs, run);
  plt_queue_resume (watch.queue, run->record, params, &watch.refusal);
  return finish (&watch, error);
}
