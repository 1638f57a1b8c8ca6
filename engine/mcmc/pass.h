/* A pass reads n_windows windows of each of some variables, and hands them to the device a block
 * of variables at a time. A window is a stretch of draws of one chain. */
#pragma once

#include "mcmc/block.h"

struct PltPass
{
  const GArray *variables;
  const PltDrawRange *windows; /* With weights, they must make up the kept draws, in order. */
  size_t n_windows;
  size_t n_lags;
  PltMcmcNeeds needs;
  bool is_on_cpu; /* Whatever the run's device. */
  bool ignores_weights;
  bool (*visit) (const PltVariableBlock *block, void *data, GError **error);
  void *data;
};

/* Loads each block in turn and calls @pass->visit on it. Collective: every shard must call it. */
bool plt_study_pass (PltStudy *study, const PltPass *pass, GError **error);

/* Summarises a @window of each chain, unweighted, with the diagnostics that @only leaves.
 * Returns: (transfer full): a row for every variable, filled for @variables alone; or NULL. */
double *plt_study_summarise (PltStudy *study, const GArray *variables, const PltDrawRange *windows,
                             PltMcmcNeeds only, GError **error);
