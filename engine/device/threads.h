/* How many threads to use. Any thread. */
#pragma once

#include "base/params.h"

/* What the system and the launcher have given this process. */
typedef struct
{
  int32_t n_allowed;     /* The processors that it may run on. */
  int32_t n_overlapping; /* The job's processes that may run on any of those, itself included. */
  int32_t n_on_machine;  /* All the job's processes on this machine. */
  double quota;          /* Of its control group, in processors; or INFINITY. */
  char **environment;
} PltAllocation;

/* Returns: the process's share of @allocation, and at least 1. */
int32_t plt_allocation_threads (const PltAllocation *allocation);

/* Returns: that share for this process. */
int32_t plt_default_threads (void);

/* Returns: --threads if it was given, or else the default. */
int32_t plt_params_threads (const PltParams *params);
