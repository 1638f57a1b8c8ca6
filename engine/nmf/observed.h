/* The columns of X that a run keeps, so that a sample can be shown against its fit. */
#pragma once

#include "job/job.h"
#include "nmf/data.h"

#define PLT_NMF_OBSERVED "observed" /* The name of the run's file. */

/* A sweep keeps a copy for each of its runs, so this is small. */
#define PLT_NMF_MOST_KEPT_BYTES ((size_t) 2 << 20)

/* Larger inputs would keep the user waiting at each sample. */
#define PLT_NMF_MOST_REREAD_BYTES ((int64_t) 128 << 20)

/* Keeps as many columns as there is room for, in single precision, those with the greatest
 * @column_errors first. A process that has only a share of the rows keeps none. */
void plt_nmf_keep_observed (PltJob *job, const PltNmfData *data, const double *column_errors);

/* Finds a column of the X that was fitted at @rank among those kept, or else reads the run's input
 * again, so keep it off the main loop. The run must have factors at @rank.
 *
 * Returns: (transfer full): a value for each row of W, NaN where it is missing; or NULL, with a
 * sentence for the user in @error. */
double *plt_nmf_find_observed (const PltRun *run, size_t rank, size_t column, GError **error);
