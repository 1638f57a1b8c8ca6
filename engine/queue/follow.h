/* Keeps a run's results up to date with files that are still being written. */
#pragma once

#include "job/job-private.h"

bool plt_job_follows_files (const PltJob *job);

/* Call on the thread that will stop @job, before the one that executes it is started. */
void plt_job_prepare_to_follow (PltJob *job);

/* Computes again whenever the files change, until the job is stopped. */
void plt_job_follow (PltJob *job);
