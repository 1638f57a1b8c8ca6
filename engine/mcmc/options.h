/* The values of the MCMC kind's own parameters, which kind.c declares. */
#pragma once

#include "base/params.h"

/* Runs store these numbers. The first two are the choices of --interval-kind. */
typedef enum
{
  PLT_INTERVAL_HDI = 0,
  PLT_INTERVAL_EQUAL_TAILS = 1,
  PLT_INTERVAL_UPPER_LIMIT = 2,
  PLT_INTERVAL_LOWER_LIMIT = 3,
  PLT_INTERVAL_UNCONSTRAINED = 4,
} PltIntervalKind;

typedef struct
{
  double burn_in; /* A fraction of each chain; NaN until the job has chosen. */
  size_t max_lag; /* 0 until the job has chosen. */
  bool gave_max_lag;

  /* Lists between commas, as typed; or NULL. */
  const char *skipped_chains, *variables, *skipped_variables, *corner;
  const char *burned_draws, *masses, *bounds, *angles;
  bool gave_variables, gave_corner;

  const char *probabilities, *log_weights; /* An expression on each line; or NULL. */
  PltIntervalKind interval_kind;
} PltMcmcOptions;
