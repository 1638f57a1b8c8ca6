/* The sampler's own TeX for its variables, which a run stores for its figures. */
#pragma once

#include "mcmc/study.h"

void plt_study_report_tex (const PltStudy *study);

/* Returns: (transfer none): the TeX of @variable; or NULL if it has none, as in a run that was
 * stored without any. */
const char *plt_mcmc_tex (const PltRun *run, size_t variable);
