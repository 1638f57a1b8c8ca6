/* The queue of runs and the engine thread that works through it. A queue belongs to the thread that
 * made it, and calls back on that thread's main context. */
#pragma once

#include "store/history.h"

typedef struct PltQueue PltQueue;

/* Gets every update of every run, in order. A run's last one has a status that is over, and comes
 * after the run has been stored. */
typedef void (*PltUpdateFunc) (const PltUpdate *update, void *data);

/* @history must outlive the queue. */
PltQueue *plt_queue_new (PltHistory *history, PltUpdateFunc on_update, void *data);

/* Stops every run and waits until they are stored. Sends no more updates. */
void plt_queue_free (PltQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltQueue, plt_queue_free)

/* Checks the parameters, enters the run in the history and queues it.
 * Returns: (transfer full): the run, to which the caller applies its updates. */
PltRun *plt_queue_add (PltQueue *queue, const PltParams *params, const char *const *paths,
                       GError **error);

/* Queues a run that is over, to carry on from where it got to. @params is a copy of its own, in
 * which those marked on_resume may have been changed. */
bool plt_queue_resume (PltQueue *queue, const PltRecord *record, const PltParams *params,
                       GError **error);

/* Computes a run again with @params, beside the queue, after stopping it if need be. Its results
 * stay as they are until the new ones are whole. */
bool plt_queue_revise (PltQueue *queue, const PltRecord *record, const PltParams *params,
                       GError **error);

/* Asks a running or waiting run to stop. It keeps what it has computed. */
void plt_queue_stop (PltQueue *queue, int64_t id);
