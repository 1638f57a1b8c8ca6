/* A pass of the device over some windows of some variables, a block of variables at a time. */
#pragma once

#include "mcmc/block.h"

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
