/* Works through a run's fits: every restart and trial of every rank. A single fit is the smallest
 * survey. */
#pragma once

#include "job/job.h"
#include "nmf/data.h"

bool plt_nmf_survey (PltJob *job, const PltNmfData *data, GError **error);
