/* Loads a job's or a preview's data, from files or from a stored run. Any thread. */
#pragma once

#include "store/history.h"

/* Calls plt_kind_load(). If the first path names a run, that is taken from @history and given to
 * the kind as the reading's source. Returns: (transfer full): the kind's data, or NULL. */
void *plt_load_data (const PltKind *kind, PltHistory *history, const PltReading *reading,
                     GError **error);
