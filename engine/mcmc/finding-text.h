/* A stored finding in words, for the table and for findings.csv. */
#pragma once

#include "mcmc/results.h"

/* Returns: (transfer full): the problem in a few words, with the reason for any undefined figure.
 */
char *plt_finding_describe (const PltRun *run, size_t variable);
