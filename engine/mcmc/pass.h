/* A pass reads n_windows windows of each of some variables, and hands them to the device a block
 * of variables at a time. A window is a stretch of draws of one chain. */
#pragma once

#include "mcmc/block.h"

struct PltPass
{
  const GArray *variables;
  const PltDrawRange *windows; /* With weights, they must make up the kept draws, in order. */
  size_t n_windows;
  size_t n_lags, lag_step; /* Only every lag_step-th is read; all if that is 0. */
  PltMcmcNeeds needs;
  bool is_on_cpu; /* Whatever the run's device. */
  bool ignores_weights;
  bool reads_rows; /* The visitor reads the block's rows, which must then be on the host. */
  bool (*visit) (const PltVariableBlock *block, void *data, GError **error);
  void *data;
};

/* How many autocorrelations a visitor gets for each window. */
static inline size_t
plt_pass_count_lags (const PltPass *pass)
{
  return plt_n_lags_read (pass->n_lags, MAX (pass->lag_step, 1));
}

/* Whether a pass would load its draws from the device's own memory. */
bool plt_pass_is_resident (const PltStudy *study, const PltPass *pass);

/* Loads each block in turn and calls @pass->visit on it. Collective: every shard must call it. */
bool plt_study_pass (PltStudy *study, const PltPass *pass, GError **error);
