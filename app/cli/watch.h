/* Sees one run through the queue, with its notices and its progress on standard error. Ctrl+C stops
 * the run; a second one ends the program. */
#pragma once

#include "core/queue.h"

typedef struct
{
  PltHistory *history;

  /* Called each time the results of a run that follows its files are whole. May be NULL. */
  void (*on_results) (const PltRun *run, const void *data);
  const void *data;
} PltWatcher;

/* Returns: (transfer full): the run once it is over, or NULL if it could not be queued. */
PltRun *plt_watch_new_run (const PltWatcher *watcher, const PltParams *params,
                           const char *const *paths, GError **error);

/* Carries on @run until it is over. Fails if it was left as it was. */
bool plt_watch_resumed_run (const PltWatcher *watcher, PltRun *run, const PltParams *params,
                            GError **error);
