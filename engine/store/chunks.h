/* The matrices and files of a run in the history. Call these inside a transaction. */
#pragma once

#include "run/run.h"
#include "store/database.h"

/* Writes the changes of one run's consecutive updates. It may commit and begin again on the way,
 * but none of them shows until the caller's own commit. */
void plt_chunks_write (PltDatabase *database, PltUpdate *const *updates, size_t n_updates);

/* Fills in the matrices and files of @run. */
void plt_chunks_read (PltDatabase *database, PltRun *run);
