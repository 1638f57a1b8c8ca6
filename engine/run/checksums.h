/* Takes the checksums of a run's inputs on a thread of its own, while the run gets on. */
#pragma once

#include "run/run.h"

typedef struct PltChecksums PltChecksums;

/* Returns: (transfer full): a sentence for each of the first few files that have changed or gone
 * since the run. It may read the files, so keep it off the main loop. */
GStrv plt_checksums_verify (const PltRecord *record, GCancellable *cancellable);

/* Returns: (transfer full): the SHA-256 of the run's matrices and files, which have @n_bytes. */
char *plt_checksum_of_run (const PltRun *run, int64_t *n_bytes);

/* Takes @earlier, which may be NULL, and goes on to the inputs that @record has gained since. */
PltChecksums *plt_checksums_start (const PltRecord *record, PltChecksums *earlier);
bool plt_checksums_are_ready (const PltChecksums *checksums);
void plt_checksums_cancel (PltChecksums *checksums);

/* Cancels and frees @checksums. */
void plt_checksums_discard (PltChecksums *checksums);

/* Waits, enters the checksums in @record and frees @checksums. A folder, a pipe and a file that
 * could not be read get none. */
void plt_checksums_finish (PltChecksums *checksums, PltRecord *record);
