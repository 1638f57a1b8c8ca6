#include "cli/watch.h"

#include "cli/terminal.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define BAR_CELLS 20

typedef struct
{
  const PltWatcher *watcher;
  PltQueue *queue;
  PltRun *run;
  GHashTable *told_notices;
  bool is_over;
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

static void
take_update (const PltUpdate *update, void *data)
{
  Watch *watch = data;
  const PltRecord *record = update->record;

  plt_run_apply (watch->run, update);
  plt_show_status (NULL);
  for (size_t i = 0; i < record->notices->len; i++)
    if (g_hash_table_add (watch->told_notices, g_strdup (g_ptr_array_index (record->notices, i))))
      plt_print_line (stderr, _ ("Notice: %s"),
                      (const char *) g_ptr_array_index (record->notices, i));

  if (update->refusal != NULL)
    watch->refusal = g_error_copy (update->refusal);
  watch->is_over = plt_status_is_over (record->status);
  if (watch->is_over)
    return;
  if (record->progress.is_following && watch->watcher->on_results != NULL)
    watch->watcher->on_results (watch->run, watch->watcher->data);
  show_progress (record);
}

/* Removing the source gives the signal its default action again. */
static gboolean
stop_run (void *data)
{
  Watch *watch = data;

  plt_queue_stop (watch->queue, watch->run->record->id);
  return G_SOURCE_REMOVE;
}

static void
begin (Watch *watch)
{
  watch->queue = plt_queue_new (watch->watcher->history, take_update, watch);
  watch->told_notices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_unix_signal_add (SIGINT, stop_run, watch);
  g_unix_signal_add (SIGTERM, stop_run, watch);
}

static void
finish (Watch *watch, bool was_queued)
{
  while (was_queued && !watch->is_over)
    g_main_context_iteration (NULL, true);
  plt_queue_free (watch->queue);
  while (g_source_remove_by_user_data (watch))
    continue;
  g_hash_table_unref (watch->told_notices);
}

PltRun *
plt_watch_new_run (const PltWatcher *watcher, const PltParams *params, const char *const *paths,
                   GError **error)
{
  Watch watch = { .watcher = watcher };

  begin (&watch);
  watch.run = plt_queue_add (watch.queue, params, paths, error);
  finish (&watch, watch.run != NULL);
  return watch.run;
}

bool
plt_watch_resumed_run (const PltWatcher *watcher, PltRun *run, const PltParams *params,
                       GError **error)
{
  Watch watch = { .watcher = watcher, .run = run };

  begin (&watch);
  finish (&watch, plt_queue_resume (watch.queue, run->record, params, &watch.refusal));
  if (watch.refusal != NULL)
    g_propagate_error (error, watch.refusal);
  return watch.refusal == NULL;
}
