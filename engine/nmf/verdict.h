/* Recommends a rank, and writes a run's metrics and verdict. */
#pragma once

#include "nmf/data.h"
#include "nmf/results.h"

/* Returns: the index of the recommended row of @ranks, or -1 while there is nothing to go by. */
ptrdiff_t plt_nmf_recommend (const PltMatrix *ranks, PltNmfCriterion criterion);

/* Sets the metrics from the best rank so far. */
void plt_nmf_set_metrics (PltJob *job, const PltNmfOptions *options, const PltMatrix *ranks);

/* Sets the final metrics, the ending and the verdict. @is_complete is false after a stop. */
void plt_nmf_conclude (PltJob *job, const PltNmfOptions *options, const PltNmfData *data,
                       const PltMatrix *ranks, bool is_complete);
