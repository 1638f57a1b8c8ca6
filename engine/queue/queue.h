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

/* Stops every run, but for those that a lasting queue leaves waiting, and waits until they are
 * stored. Sends no more updates. */
void plt_queue_free (PltQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltQueue, plt_queue_free)

/* Checks the parameters, enters the run in the history and queues it.
 * Returns: (transfer full): the run, to which the caller applies its updates. */
PltRun *plt_queue_add (PltQueue *queue, const PltParams *params, const char *const *paths,
                       GError **error);

/* Checks, enters and queues a run for each PltParams of a sweep, all or none. @origin is the UUID
 * of the run that they repeat, or NULL. Returns: (transfer full): a PltRun for each. */
GPtrArray *plt_queue_add_sweep (PltQueue *queue, const GPtrArray *combinations,
                                const char *const *paths, const char *origin, GError **error);

/* The two halves of plt_queue_add_sweep(). The first waits for the history, and any thread may call
 * it. Runs that the history cannot take go on in memory.
 * Returns: (transfer full): a PltRecord for each run, and then a PltRun for each. */
GPtrArray *plt_queue_enter (PltHistory *history, const GPtrArray *combinations,
                            const char *const *paths, const char *origin, GError **error);
GPtrArray *plt_queue_submit (PltQueue *queue, const GPtrArray *records);

/* From now on, new runs stay Queued if they are still waiting when the queue ends. Another takes
 * them up with plt_history_claim_waiting() and plt_queue_submit(). */
void plt_queue_make_lasting (PltQueue *queue);

/* Runs that are queued from now on send their whole results before they store them, in an update
 * that `is_complete`. */
void plt_queue_send_results_ahead (PltQueue *queue);

/* Returns: how many runs wait before this one, or -1 if it is not waiting. */
int32_t plt_queue_position (PltQueue *queue, int64_t id);

/* Does nothing if the run is not waiting. */
void plt_queue_move (PltQueue *queue, int64_t id, int32_t position);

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
