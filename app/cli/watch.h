/* Sees runs through the queue, with their notices and progress on standard error. Ctrl+C stops
 * them; a second one ends the program. */
#pragma once

#include "queue/queue.h"

typedef struct
{
  PltHistory *history;

  /* Called once, with the first run, while it computes. */
  void (*on_queued) (const PltRun *run, void *data);

  /* Called with a finished run while the history stores it. on_results() follows. */
  void (*on_complete) (const PltRun *run, void *data);

  /* Called when a run is over, and each time that one which follows its files is up to date. */
  void (*on_results) (const PltRun *run, void *data);
  void *data;
} PltWatcher;

/* Runs once for each PltParams, as plt_queue_add_sweep(). Fails if they could not be queued. */
bool plt_watch_new_runs (const PltWatcher *watcher, const GPtrArray *combinations,
                         const char *const *paths, const char *origin, GError **error);

/* Takes @run and carries it on. Fails if it was left as it was. */
bool plt_watch_resumed_run (const PltWatcher *watcher, PltRun *run, const PltParams *params,
                            GError **error);
