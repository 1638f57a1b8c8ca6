/* Stores whole copies of runs. Any thread. */
#pragma once

#include "store/history.h"

/* Stores the results of @run under @record, in the place of the claimed run with that id. */
bool plt_copies_replace (PltHistory *history, const PltRecord *record, const PltRun *run,
                         GError **error);

/* Stores the results of @run as a new run, and sets the id of its @record, which has a lineage.
 * @edits are as annotations.h says. */
bool plt_copies_add (PltHistory *history, PltRecord *record, const PltRun *run, const char *edits,
                     GError **error);

/* Stores as new runs, in one transaction, @runs that are over and have their own records.
 * None may be as large as a chunk. */
bool plt_copies_add_small (PltHistory *history, PltRun *const *runs, const char *const *edits,
                           size_t n_runs, GError **error);

/* Copies the stored @run, whose results are about to be replaced, and points the runs that were
 * made from it at the copy. Returns: the copy's id, or 0. */
int64_t plt_copies_keep (PltHistory *history, const PltRun *run, GError **error);
