/* The CSV files that are written of an MCMC run, live or stored. */
#pragma once

#include "run/run.h"

/* The kind's write_results(). A run that was stopped gives the files that it has tables for. */
bool plt_mcmc_write_results (const PltRun *run, const char *folder, GError **error);
