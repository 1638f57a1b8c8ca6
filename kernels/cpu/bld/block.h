/* The arithmetic on one block of fibres.
 *
 * A block holds consecutive non-zeros, from one row or several, as rank x BLOCK_FIBRES entries.
 * Vectors then run across fibres: they are full at any rank and any sparsity, and a sum over a
 * fibre never adds up the items of one vector. */
#pragma once

#include "math/real.h"
#include "shared/bld/ops.h"

#define BLOCK_FIBRES 16

typedef real BlockRow[BLOCK_FIBRES];

/* Each array is rank long. */
typedef struct
{
  size_t rank;
  const real *counts; /* BLOCK_FIBRES of them. */
  BlockRow *s;
  BlockRow *psi_b, *minus; /* From the tables. A step may overwrite them. */
} PltBldBlock;

#define plt_bld_block_step PLT_VARIANT (plt_bld_block_step)
#define plt_bld_block_rescale PLT_VARIANT (plt_bld_block_rescale)
#define plt_bld_block_terms PLT_VARIANT (plt_bld_block_terms)

void plt_bld_block_step (const PltBldBlock *block, PltBldMethod method);

/* Writes the block to @rescaled, which may be itself, with each fibre scaled to its count. */
void plt_bld_block_rescale (const PltBldBlock *block, BlockRow *rescaled);

/* The entries' own part of the objective. */
double plt_bld_block_terms (const PltBldBlock *block, PltBldMethod method);
