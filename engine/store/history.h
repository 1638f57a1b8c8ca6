/* The SQLite file that keeps every run. Several processes may share it. Any thread may call. */
#pragma once

#include "core/run.h"

typedef struct PltHistory PltHistory;

/* Opens or creates the history at @path; NULL means $PLATEAU_HISTORY, or else the user's own. Runs
 * whose process has died become Interrupted. A foreign or newer file is refused untouched. */
PltHistory *plt_history_open (const char *path, GError **error);
void plt_history_close (PltHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltHistory, plt_history_close)

const char *plt_history_path (const PltHistory *history);

/* Enters a new run and sets its id. It counts as alive until it is over or @history is closed. */
bool plt_history_add (PltHistory *history, PltRecord *record, GError **error);

/* Stores consecutive updates of one run. */
bool plt_history_save (PltHistory *history, PltUpdate *const *updates, size_t n_updates,
                       GError **error);

/* Returns: (transfer full): a PltRecord for each run, newest first. */
GPtrArray *plt_history_list (PltHistory *history, GError **error);

/* Returns: (transfer full): the whole run. It may be large, so keep this off the main loop. */
PltRun *plt_history_load (PltHistory *history, int64_t id, GError **error);

/* Refuses a run that is still alive. */
bool plt_history_delete (PltHistory *history, int64_t id, GError **error);
