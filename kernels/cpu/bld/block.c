#include "cpu/bld/block.h"

#include "shared/bld/formulas.h"

/* psi(1 + s) for component @k. Its steps wait on one another, so it is done in short loops, whose
 * turns a processor can overlap. They leave memory idle, so this also asks for the next block. */
PLT_FORMULA void
find_digammas (const PltBldBlock *block, size_t k, BlockRow psi)
{
  const real *s = block->s[k];

  for (size_t f = 0; f < BLOCK_FIBRES; f += 64 / sizeof (real))
    __builtin_prefetch (&block->s[block->rank + k][f], 1);

#if PLT_REAL_BITS == 64
  BlockRow z, t, exponent, v, u, square, inverse;

#pragma omp simd
  for (size_t f = 0; f < BLOCK_FIBRES; f++)
    {
      const PltPsiParts parts = plt_psi_reduce (s[f]);

      z[f] = parts.z;
      t[f] = parts.t;
      exponent[f] = parts.exponent;
      v[f] = parts.v;
      u[f] = parts.u;
      square[f] = parts.square;
      inverse[f] = parts.inverse;
    }
#pragma omp simd
  for (size_t f = 0; f < BLOCK_FIBRES; f++)
    psi[f] = plt_psi_finish (
        (PltPsiParts){ z[f], t[f], exponent[f], v[f], u[f], square[f], inverse[f] });
#else
#pragma omp simd
  for (size_t f = 0; f < BLOCK_FIBRES; f++)
    psi[f] = plt_real_digamma_1p (s[f]);
#endif
}

static void
step_mult (const PltBldBlock *block)
{
  BlockRow total = { 0 }, plus_sum = { 0 }, minus_sum = { 0 };
  BlockRow *s = block->s, *plus = block->psi_b, *minus = block->minus;
  const real *counts = block->counts;

  for (size_t k = 0; k < block->rank; k++)
    {
      BlockRow psi;

      find_digammas (block, k, psi);
#pragma omp simd
      for (size_t f = 0; f < BLOCK_FIBRES; f++)
        {
          plus[k][f] = plt_bld_mult_plus (psi[f], plus[k][f]);
          total[f] += s[k][f];
          plus_sum[f] += s[k][f] * plus[k][f];
          minus_sum[f] += s[k][f] * minus[k][f];
        }
    }

  BlockRow scale;

#pragma omp simd
  for (size_t f = 0; f < BLOCK_FIBRES; f++)
    {
      scale[f] = counts[f] * plt_bld_safe_inverse (total[f]);
      plus_sum[f] *= plt_bld_safe_inverse (counts[f]);
      minus_sum[f] *= plt_bld_safe_inverse (counts[f]);
    }

  for (size_t k = 0; k < block->rank; k++)
#pragma omp simd
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      s[k][f] = plt_bld_mult_update (s[k][f] * scale[f], plus[k][f], minus[k][f], plus_sum[f],
                                     minus_sum[f]);
}

/* Multiplies each entry by the exponential of its gradient, and rescales. */
static void
follow_gradient (const PltBldBlock *block, BlockRow *gradient)
{
  BlockRow largest;
  BlockRow *s = block->s;

  memcpy (largest, gradient[0], sizeof largest);
  for (size_t k = 1; k < block->rank; k++)
#pragma omp simd
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      largest[f] = MAX (largest[f], gradient[k][f]);

  for (size_t k = 0; k < block->rank; k++)
#pragma omp simd
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      s[k][f] = plt_bld_mirror_weight (s[k][f], gradient[k][f], largest[f]);

  plt_bld_block_rescale (block, s);
}

static void
step_mirror (const PltBldBlock *block)
{
  BlockRow *s = block->s, *gradient = block->psi_b, *minus = block->minus;

  for (size_t k = 0; k < block->rank; k++)
    {
      BlockRow psi;

      find_digammas (block, k, psi);
#pragma omp simd
      for (size_t f = 0; f < BLOCK_FIBRES; f++)
        gradient[k][f] = plt_bld_mirror_gradient (s[k][f], psi[f], gradient[k][f], minus[k][f]);
    }
  follow_gradient (block, gradient);
}

static void
step_vb (const PltBldBlock *block)
{
  BlockRow *s = block->s, *gradient = block->psi_b, *minus = block->minus;

  for (size_t k = 0; k < block->rank; k++)
#pragma omp simd
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      {
        gradient[k][f] = plt_bld_vb_gradient (gradient[k][f], minus[k][f]);
        s[k][f] = 1;
      }
  follow_gradient (block, gradient);
}

void
plt_bld_block_step (const PltBldBlock *block, PltBldMethod method)
{
  switch (method)
    {
    case PLT_BLD_MULT:
      step_mult (block);
      break;
    case PLT_BLD_MIRROR:
      step_mirror (block);
      break;
    case PLT_BLD_VB:
      step_vb (block);
      break;
    }
}

void
plt_bld_block_rescale (const PltBldBlock *block, BlockRow *rescaled)
{
  BlockRow total = { 0 }, inverse_total;
  BlockRow *s = block->s;
  const real *counts = block->counts;

  for (size_t k = 0; k < block->rank; k++)
    {
#pragma omp simd
      for (size_t f = 0; f < BLOCK_FIBRES; f++)
        total[f] += s[k][f];
    }

#pragma omp simd
  for (size_t f = 0; f < BLOCK_FIBRES; f++)
    inverse_total[f] = plt_bld_safe_inverse (total[f]);

  for (size_t k = 0; k < block->rank; k++)
#pragma omp simd
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      rescaled[k][f] = plt_bld_rescale (s[k][f], inverse_total[f], counts[f]);
}

/* Inlined with @is_vb constant, so that the vector loop has one formula. */
PLT_FORMULA double
sum_terms (const PltBldBlock *block, bool is_vb)
{
  double by_fibre[BLOCK_FIBRES] = { 0 }, total = 0;
  BlockRow *s = block->s;

  for (size_t k = 0; k < block->rank; k++)
#pragma omp simd
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      by_fibre[f] += is_vb ? plt_bld_vb_entry_term (s[k][f]) : plt_bld_entry_term (s[k][f]);

  for (size_t f = 0; f < BLOCK_FIBRES; f++)
    total += by_fibre[f];
  return total;
}

double
plt_bld_block_terms (const PltBldBlock *block, PltBldMethod method)
{
  return method == PLT_BLD_VB ? sum_terms (block, true) : sum_terms (block, false);
}
