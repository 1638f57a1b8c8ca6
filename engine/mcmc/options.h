/* The values of the MCMC kind's own parameters, which kind.c declares. */
#pragma once

#include "base/params.h"

typedef struct
{
  double burn_in; /* A fraction of each chain; NaN until the job has chosen. */
  size_t max_lag; /* 0 until the job has chosen. */
  bool gave_max_lag;

  /* Lists between commas, as typed; or NULL. */
  const char *skipped_chains, *variables, *skipped_variables, *corner;
  bool gave_variables, gave_corner;
} PltMcmcOptions;
