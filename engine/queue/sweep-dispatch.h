/* Dispatches the runs of a sweep whole, one to each device or MPI process that is free. */
#pragma once

#include "job/job-private.h"

/* Returns: (transfer full): the next waiting job for which plt_sweep_can_dispatch(@first, job), or
 * NULL. Any thread may call it. */
typedef PltJob *(*PltNextJobFunc) (const PltRecord *first, void *data);

/* Whether @job is one to dispatch together with the run @first, which may be its own. */
bool plt_sweep_can_dispatch (const PltRecord *first, const PltJob *job);

/* Takes @first. Executes and frees it, and every job that @next gives. */
void plt_sweep_dispatch (PltJob *first, PltNextJobFunc next, void *data);
