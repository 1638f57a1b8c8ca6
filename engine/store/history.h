/* The SQLite file that keeps every run. Several processes may share it. Any thread may call. */
#pragma once

#include "run/run.h"

/* Opens or creates the history at @path; NULL means $PLATEAU_HISTORY, or else the user's own. One
 * that cannot be written is open for reading, and each write fails with the reason. A foreign or
 * newer file is refused untouched. */
PltHistory *plt_history_open (const char *path, GError **error);

/* Opens a history of any age without changing it or its folder. */
PltHistory *plt_history_open_to_read (const char *path, GError **error);
void plt_history_close (PltHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltHistory, plt_history_close)

const char *plt_history_path (const PltHistory *history);

/* Enters new runs, all or none, and sets their ids. Each counts as alive until it is over or
 * @history is closed. */
bool plt_history_add (PltHistory *history, PltRecord *const *records, size_t n_records,
                      GError **error);

/* Returns: the id that a new run would get now. */
int64_t plt_history_next_id (PltHistory *history);

/* Gives an id to a run that could not be entered for this @reason. Each save tries again. */
void plt_history_reserve (PltHistory *history, PltRecord *record, const GError *reason);

/* Notes the order of waiting runs, which then stay Queued when their process ends. */
bool plt_history_set_waiting (PltHistory *history, const int64_t *ids, size_t n_ids,
                              GError **error);

/* Returns: (transfer full): a PltRecord for each waiting run that had no process. They are now
 * this process's. */
GPtrArray *plt_history_claim_waiting (PltHistory *history, GError **error);

/* Makes a run that is over alive again, until it is next saved as over or is released. It does
 * not wait, and so suits the main loop. */
bool plt_history_claim (PltHistory *history, int64_t id, GError **error);
void plt_history_release (PltHistory *history, int64_t id);

/* Fails if another machine, whose locks cannot be seen here, is still storing the claimed run.
 * Finding that out may take half a minute. */
bool plt_history_confirm_claim (PltHistory *history, int64_t id, GCancellable *cancellable,
                                GError **error);

/* Stores consecutive updates of one run. */
bool plt_history_save (PltHistory *history, PltUpdate *const *updates, size_t n_updates,
                       GError **error);

/* Stores the records' annotations, all or none. They are the user's: updates leave them alone. */
bool plt_history_annotate (PltHistory *history, const PltRecord *const *records, size_t n_records,
                           GError **error);

/* Stores how the window shows run @id. It does nothing for a run that the history lacks. */
bool plt_history_save_view (PltHistory *history, int64_t id, const char *state, GError **error);

/* Returns: (transfer full): what was stored so, or NULL. */
char *plt_history_load_view (PltHistory *history, int64_t id);

/* The same two, for a comparison. It is known by the UUID of its sweep, or of one of its runs. */
bool plt_history_save_sweep_view (PltHistory *history, const char *sweep, const char *state,
                                  GError **error);
char *plt_history_load_sweep_view (PltHistory *history, const char *sweep);

/* Returns: a number that changes whenever anyone writes to the history. It is quick. */
int64_t plt_history_edition (PltHistory *history);

/* Returns: (transfer full): a PltRecord for each run, newest first. One whose process has died is
 * Interrupted. */
GPtrArray *plt_history_list (PltHistory *history, GError **error);

/* Returns: (transfer full): the whole run. It may be large, so keep this off the main loop. */
PltRun *plt_history_load (PltHistory *history, int64_t id, GError **error);

/* Deletes all of the runs or, if one is unknown or still alive, none. */
bool plt_history_delete (PltHistory *history, const int64_t *ids, size_t n_ids, GError **error);
