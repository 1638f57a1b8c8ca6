/* The result files that say what the components are: beyond the factors of results.h. */
#pragma once

#include "run/run.h"

bool plt_nmf_write_findings (const PltRun *run, const char *folder, GError **error);
