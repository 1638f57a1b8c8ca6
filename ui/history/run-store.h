/* The history and the queue, as the main loop sees them: a list of runs that keeps itself up to
 * date, whichever process writes them. Emits "state-changed" when the history opens or fails to and
 * when a run of ours begins or ends; "started" with a GPtrArray of new runs' entries; "ended" with
 * such a run; "failed" with a message for the user; and "lost" with one, if what the user wrote
 * could not be stored. A run that is not resumed or revised after all emits "refused" with its
 * entry and the message, and then "failed" unless a handler has returned TRUE. */
#pragma once

#include "history/outline.h"

#include <adwaita.h>

#define PLT_TYPE_RUN_STORE (plt_run_store_get_type ())
G_DECLARE_FINAL_TYPE (PltRunStore, plt_run_store, PLT, RUN_STORE, GObject)

/* @path is as for plt_history_open(). */
PltRunStore *plt_run_store_new (const char *path);

/* Opens the history in the background. After a failure it may be tried again, with
 * @other_path if that is not NULL. */
void plt_run_store_open (PltRunStore *self, const char *other_path);

/* Stops every run, and waits until they are stored. */
void plt_run_store_close (PltRunStore *self);

bool plt_run_store_is_open (PltRunStore *self);

/* Returns: (transfer none): the history, for use on another thread; NULL until it is open. */
PltHistory *plt_run_store_get_history (PltRunStore *self);

/* Returns: why the history could not be opened, or NULL. */
const char *plt_run_store_get_open_error (PltRunStore *self);

/* Returns: (transfer none): a PltRunEntry for each run, newest first. */
GListModel *plt_run_store_get_entries (PltRunStore *self);
PltOutline *plt_run_store_get_outline (PltRunStore *self);
PltRunEntry *plt_run_store_find (PltRunStore *self, int64_t id); /* Or NULL. */

/* Counts this process's running and waiting runs. */
size_t plt_run_store_count_live (PltRunStore *self);

/* Counts the runs that the history failed to take, which would go with this process. */
size_t plt_run_store_count_unstored (PltRunStore *self);

/* Whether runs are on their way into the history. */
bool plt_run_store_is_starting (PltRunStore *self);

/* Starting, resuming and revising need the store to be open, and emit "failed" on an error.
 * @combinations holds a PltParams for each new run; "started" is emitted once they are queued.
 * @origin is the UUID of the run that they repeat, or NULL. */
void plt_run_store_start (PltRunStore *self, const GPtrArray *combinations,
                          const char *const *paths, const char *origin);
void plt_run_store_resume (PltRunStore *self, PltRunEntry *entry, const PltParams *params);
void plt_run_store_revise (PltRunStore *self, PltRunEntry *entry, const PltParams *params);

void plt_run_store_stop (PltRunStore *self, PltRunEntry *entry);

/* @entries are oldest first. */
void plt_run_store_stop_all (PltRunStore *self, const GPtrArray *entries);

/* Returns: how many runs wait before this one, or -1 if it is not waiting in this process. */
int32_t plt_run_store_count_ahead (PltRunStore *self, PltRunEntry *entry);
void plt_run_store_put_first (PltRunStore *self, PltRunEntry *entry);

/* Deleting has two steps, so that it can be undone: hide, and then either restore or delete. */
void plt_run_store_hide (PltRunStore *self, const GPtrArray *entries);
void plt_run_store_restore (PltRunStore *self, const GPtrArray *entries);
void plt_run_store_delete (PltRunStore *self, const GPtrArray *entries);
