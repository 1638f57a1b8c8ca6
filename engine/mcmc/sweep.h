/* A pass of the device over some windows of some variables, a block of variables at a time. */
#pragma once

#include "mcmc/study.h"

typedef struct PltSweep PltSweep;

/* Variables that are loaded on the device. Results have a row for each window of each. */
typedef struct
{
  PltStudy *study;
  const PltSweep *sweep;
  const PltMcmcOps *ops;
  PltMcmc *mcmc;
  const size_t *variables;
  size_t n_variables;
} PltBlock;

struct PltSweep
{
  const GArray *variables;
  const PltWindow *windows; /* With weights, they must make up the kept draws, in order. */
  size_t n_windows;
  size_t n_lags;
  PltMcmcNeeds needs;
  bool (*visit) (const PltBlock *block, void *data, GError **error);
  void *data;
};

bool plt_study_sweep (PltStudy *study, const PltSweep *sweep, GError **error);

/* Each returns (transfer full) what the operation of its name fills, or NULL. */
PltMoments *plt_block_measure (const PltBlock *block, GError **error);
double *plt_block_summarise (const PltBlock *block, GError **error);
double *plt_block_autocorrelate (const PltBlock *block, GError **error);
