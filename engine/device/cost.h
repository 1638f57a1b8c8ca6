/* What a kind tells of a job, so that a device can be chosen for it. */
#pragma once

#include <stdint.h>

/* A guess at a whole job's seconds on each device; within a factor of two is good enough. */
typedef struct
{
  double one_core_seconds;
  int64_t max_threads; /* How many cores the job can keep busy. */
  double gpu_seconds;  /* On an H100, without the start of CUDA. */
  double
      gpu_kernel_seconds; /* The part of that which a slower card stretches: not the latencies. */
  double gpu_bytes;       /* The least memory in which a card can do it. */
} PltCost;
