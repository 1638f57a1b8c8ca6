/* A trace is a chain's draws, burn-in included, as the history keeps them: all of them, or the
 * least and the greatest of each bucket of draws. */
#pragma once

#include "mcmc/block.h"

/* Collective. Returns: (transfer full): a row of @n_points for each chain of each of the block's
 * variables, padded with NaN; or NULL. */
PltMatrix *plt_block_trace (const PltVariableBlock *block, size_t bucket, size_t n_points,
                            GError **error);
