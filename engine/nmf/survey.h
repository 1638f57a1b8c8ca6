/* Works through a run's fits: every restart and held-out fit of every rank. A single fit is the
 * smallest survey. */
#pragma once

#include "job/job.h"
#include "nmf/data.h"

bool plt_nmf_survey (PltJob *job, const PltNmfOptions *options, const PltNmfData *data,
                     GError **error);
