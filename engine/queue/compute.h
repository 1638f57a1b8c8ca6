/* The two steps that every shard of a job takes: reading the files, and computing from them. */
#pragma once

#include "job/job-private.h"

/* Loads the files into the job's data, or refreshes data that was loaded before. Sets @changed to
 * whether there is anything new. After a failure the job has no data. */
bool plt_job_read (PltJob *job, bool *changed, GError **error);

/* Runs the kind on the data that plt_job_read() loaded. */
bool plt_job_compute (PltJob *job, GError **error);
