/* Runs a job as a team of threads or of MPI processes. The job that the queue knows is shard 0.
 * Each other shard has a job of its own, whose reports go nowhere. */
#pragma once

#include "job/job-private.h"

/* Calls the kind's run() on every shard: in each MPI process, or else on a thread for each device
 * that the run lists, or else once. */
bool plt_job_run_kind (PltJob *job, GError **error);

/* Makes the MPI processes the job's team; process 0 sends the run to the others. Does nothing
 * without MPI, or for a job that is executed alone. */
void plt_job_join_processes (PltJob *job);

/* Collective, if the job joined the processes. Replaces this shard's own @error, which may be set,
 * by the outcome for all. */
void plt_job_leave_processes (PltJob *job, GError **error);
