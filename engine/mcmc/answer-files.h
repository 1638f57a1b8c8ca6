/* The result files that hold a run's answers: its intervals, densities, regions and contours. */
#pragma once

#include "run/run.h"

/* Writes nothing for a run that has no intervals. */
bool plt_mcmc_write_answers (const PltRun *run, const char *folder, GError **error);
