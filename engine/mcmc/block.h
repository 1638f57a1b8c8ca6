/* A block: the variables of a pass that are on the devices at one time. Each shard of the team
 * loads only its own, and the results of all are then shared. */
#pragma once

#include "mcmc/study.h"

typedef struct PltPass PltPass;

typedef struct
{
  PltStudy *study;
  const PltPass *pass;
  const size_t *variables;
  size_t n_variables;

  /* This shard's variables among them; in a joint pass, all. */
  size_t *own;
  size_t n_own;

  const double **rows; /* n_own x n_windows: the first draw of each, maybe on a GPU. */
  const PltMcmcOps *ops;
  PltMcmc *mcmc; /* The analysis that has the rows loaded. */
} PltVariableBlock;

/* Moves on to the next of @variables: as many as give no shard more than @n_each. @block->own has
 * room for that many. Returns: false at the end. */
bool plt_block_advance (PltVariableBlock *block, const GArray *variables, size_t n_each);

/* Takes @own, which has @n_bytes_each for each of this shard's variables, or is NULL after a
 * failure. Collective: every shard must call it.
 * Returns: (transfer full): @n_bytes_each for each of the block's variables, or NULL.
 */
void *plt_block_share (const PltVariableBlock *block, void *own, size_t n_bytes_each,
                       GError **error);

/* Collective. Each runs the operation of its name in PltMcmcOps.
 * Returns: (transfer full): that operation's results for all the block's variables, or NULL. */
PltMoments *plt_block_measure (const PltVariableBlock *block, GError **error);
double *plt_block_summarise (const PltVariableBlock *block, GError **error);
double *plt_block_autocorrelate (const PltVariableBlock *block, GError **error);
double *plt_block_sum_powers (const PltVariableBlock *block, GError **error);
PltRankEdges *plt_block_read_rank_edges (const PltVariableBlock *block, GError **error);
PltMass *plt_block_count_values (const PltVariableBlock *block, GError **error);
PltMass *plt_block_count_ranks (const PltVariableBlock *block, GError **error);
PltEffectiveSizes *plt_block_measure_stretches (const PltVariableBlock *block,
                                                const PltRowSpan *stretches, PltMcmcNeeds only,
                                                GError **error);
