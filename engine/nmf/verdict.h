/* What a run comes to: the rank to use, and how its fit ended. */
#pragma once

#include "nmf/data.h"
#include "nmf/results.h"

/* @criterion is a value of "rank-by".
 * Returns: the index of the recommended row of @ranks, or -1 while there is nothing to go by. */
ptrdiff_t plt_nmf_recommend (const PltMatrix *ranks, const char *criterion);

/* Sets the metrics from the best rank so far. */
void plt_nmf_set_metrics (PltJob *job, const PltMatrix *ranks);

/* Sets them for good, with the ending and the verdict. */
void plt_nmf_conclude (PltJob *job, const PltNmfData *data, const PltMatrix *ranks,
                       bool is_complete);
