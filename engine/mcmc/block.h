/* Some variables of a sweep, of which each shard of the team has its own at hand. */
#pragma once

#include "mcmc/study.h"

typedef struct PltPass PltPass;

typedef struct
{
  PltStudy *study;
  const PltPass *sweep;
  const size_t *variables;
  size_t n_variables;

  /* This shard's variables among them; in a joint sweep, all. */
  size_t *own;
  size_t n_own;

  const double **rows; /* Their draws in each window, */
  const PltMcmcOps *ops;
  PltMcmc *mcmc; /* and the analysis that has those loaded. */
} PltVariableBlock;

/* Moves on to the next of @variables: as many as give no shard more than @n_each. @block->own has
 * room for that many. Returns: false at the end. */
bool plt_block_advance (PltVariableBlock *block, const GArray *variables, size_t n_each);

/* Takes @own, which has @n_bytes_each for each of this shard's variables, or is NULL after a
 * failure. A collective. Returns: (transfer full): the same for all the block's variables, or NULL.
 */
void *plt_block_share (const PltVariableBlock *block, void *own, size_t n_bytes_each,
                       GError **error);

/* Each is a collective, and returns (transfer full) what the operation of its name fills for all
 * the block's variables, or NULL. */
PltMoments *plt_block_measure (const PltVariableBlock *block, GError **error);
double *plt_block_summarise (const PltVariableBlock *block, GError **error);
double *plt_block_autocorrelate (const PltVariableBlock *block, GError **error);
PltMass *plt_block_count_values (const PltVariableBlock *block, GError **error);
PltMass *plt_block_count_ranks (const PltVariableBlock *block, GError **error);
