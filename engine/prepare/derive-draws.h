/* Applies --derive and --where to chains, a piece at a time. Collective among the reading's
 * processes, which lend each other the variables that the expressions use. */
#pragma once

#include "io/chains/chains.h"

/* What the conditions leave of one chain. */
typedef struct
{
  PltChain chain;     /* Borrows its origin. It may have no draws. */
  size_t *rows;       /* The place of each of its draws in the whole chain. */
  size_t n_undecided; /* Draws that were dropped because a condition was NaN. */
} PltCutChain;

/* Adds the derived variables to @chains, which keep all their draws. If there are conditions,
 * *@cut gets (transfer full) a PltCutChain for each chain, whose columns lie in the same store. */
bool plt_chains_apply_rules (PltChains *chains, const PltReading *reading, GArray **cut,
                             GError **error);

/* Evaluates @line, an expression of the parameter @key, on @parts: whole or cut chains of @chains,
 * then NULL. Returns: (transfer full): its value at each of their draws in turn; or NULL. */
double *plt_chains_evaluate (PltChains *chains, const PltChain *const *parts,
                             const PltReading *reading, const char *key, const char *line,
                             GError **error);

/* Returns: how many of the cut chain's draws come before draw number @place of the whole one. */
size_t plt_cut_chain_count_before (const PltCutChain *cut, size_t place);
