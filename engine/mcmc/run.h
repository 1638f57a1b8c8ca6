/* An MCMC run from start to end: sets up a study and takes its steps in order. */
#pragma once

#include "job/job.h"

/* The kind's run(). @data is a PltDraws. */
bool plt_mcmc_run (PltJob *job, const void *data, GError **error);
