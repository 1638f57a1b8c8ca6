/* Takes a job from its start to its last update, on the calling thread. */
#pragma once

#include "job/job-private.h"

/* Whether the job gets a thread of its own, and so does not wait behind others. */
bool plt_job_runs_beside_queue (const PltJob *job);

/* Reads, computes and stores. A job that was cancelled beforehand just ends as Stopped. */
void plt_job_execute (PltJob *job);

/* Executes a run of a sweep without a team, as shard @place of the @n_places on this machine. */
void plt_job_execute_alone (PltJob *job, int32_t place, int32_t n_places);
