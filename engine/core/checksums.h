/* Takes the checksums of a run's inputs on a thread of its own, while the run gets on. */
#pragma once

#include "core/run.h"

typedef struct PltChecksums PltChecksums;

/* Returns: (transfer full): a sentence for each input that has changed or gone since the run. It
 * may read the files, so keep it off the main loop. */
GStrv plt_checksums_verify (const PltRecord *record, GCancellable *cancellable);

void plt_checksums_clear (PltRecord *record);
PltChecksums *plt_checksums_start (const PltRecord *record, GCancellable *cancellable);
bool plt_checksums_are_ready (const PltChecksums *checksums);

/* Waits, enters the checksums in @record and frees @checksums. A file that could not be read, or
 * that is a pipe, gets none. */
void plt_checksums_finish (PltChecksums *checksums, PltRecord *record);
