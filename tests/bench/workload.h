/* A benchmark workload: the product's own solver, timed through the back end's interface. */
#pragma once

#include "backend.h"

#define PLT_BENCH_MAX_SIZES 4

typedef struct
{
  PltDevice *device;
  bool toy; /* Tiny sizes, which prove that the benchmark runs and measure nothing. */
  PltProducts products;
  size_t sizes[PLT_BENCH_MAX_SIZES]; /* Those that the key asks for, each at least 1. */
} PltBench;

typedef struct
{
  const char *key; /* "M1", or "bld:SIDE,RANK" for one that takes sizes. NULL ends a table. */
  const char *description;

  /* Gives the milliseconds that one unit of work takes, and fails if the answer is wrong. */
  bool (*measure) (const PltBench *bench, double *milliseconds, GError **error);
} PltWorkload;

extern const PltWorkload plt_mtrnn_workloads[], plt_nmf_workloads[], plt_bld_workloads[],
    plt_mcmc_workloads[], plt_plot_workloads[], plt_reading_workloads[];

/* The median time of @call, which must leave the device idle, over several calls after a warm-up.
 */
bool plt_bench_time (bool (*call) (void *data, GError **error), void *data, double *milliseconds,
                     GError **error);

/* From now on plt_bench_time() makes fewer calls, so that a sweep of many sizes stays short. */
void plt_bench_hurry (void);
