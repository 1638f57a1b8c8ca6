/* The one matrix product of NMF on the CPU:
 *
 *   outputs [n_outputs x BAND] = scalars [n_outputs x depth] rows [depth x BAND] */
#pragma once

#include "cpu/nmf/tiles.h"

/* With BAND_VECTORS, twelve sums in flight: what AVX2's registers hold beside the operands. */
#define OUTPUTS_AT_ONCE 6

#define CACHE_LINE_ITEMS (64 / sizeof (real))

/* Output o is the sum over d < depth of band row d times scalar (o, d). */
typedef struct
{
  size_t depth;
  const real *rows;
  size_t row_stride;
  const real *scalars;
  size_t output_stride, depth_stride;
  Lookahead ahead;
  const real *x; /* For BAND_WEIGH, shaped as the outputs. */
} BandProduct;

typedef enum
{
  BAND_SET,
  BAND_ADD,
  BAND_WEIGH, /* Sets the KL loss's weights, whose divisions overlap the next products. */
} BandMode;

PLT_FORMULA void
multiply_few (real *outputs, size_t first, size_t n, BandMode mode, BandProduct product)
{
  const real *scalars = product.scalars + first * product.output_stride;
  vector *to = (vector *) (outputs + first * BAND);
  vector sums[OUTPUTS_AT_ONCE][BAND_VECTORS] = { 0 };

  for (size_t d = 0; d < product.depth; d++)
    {
      vector row[BAND_VECTORS];

      for (size_t v = 0; v < BAND_VECTORS; v++)
        row[v] = ((const vector *) (product.rows + d * product.row_stride))[v];
#pragma GCC unroll 6
      for (size_t o = 0; o < n; o++)
        {
          const real scalar = scalars[o * product.output_stride + d * product.depth_stride];

          for (size_t v = 0; v < BAND_VECTORS; v++)
            sums[o][v] += row[v] * scalar;
        }
    }

  for (size_t o = 0; o < n; o++)
    for (size_t v = 0; v < BAND_VECTORS; v++, to++)
      if (mode == BAND_ADD)
        *to += sums[o][v];
      else
        *to = sums[o][v];
  if (mode == BAND_WEIGH)
#pragma omp simd
    for (size_t i = first * BAND; i < (first + n) * BAND; i++)
      outputs[i] = nmf_numerator_weight (NMF_KULLBACK_LEIBLER, 1, product.x[i], outputs[i]);
}

PLT_FORMULA void
ask_for_runs (Lookahead *ahead, size_t n)
{
  for (n = MIN (n, ahead->n_runs); n > 0; n--, ahead->n_runs--, ahead->first += ahead->stride)
    for (size_t i = 0; i < BAND; i += CACHE_LINE_ITEMS)
      __builtin_prefetch (ahead->first + i, 0, 2);
}

/* @outputs is @n_outputs x BAND. The counts are constants so that the sums stay in registers. */
PLT_FORMULA void
multiply_band (real *outputs, size_t n_outputs, BandMode mode, BandProduct product)
{
  const size_t runs_at_once = divide_up (product.ahead.n_runs * OUTPUTS_AT_ONCE, n_outputs);

  for (size_t first = 0, n; first < n_outputs; first += n)
    {
      const size_t n_left = n_outputs - first;

      /* The last two groups share what is left, so that neither has too few sums in flight. */
      n = n_left <= OUTPUTS_AT_ONCE ? n_left : MIN ((n_left + 1) / 2, OUTPUTS_AT_ONCE);
      ask_for_runs (&product.ahead, runs_at_once);
      if (n == 6)
        multiply_few (outputs, first, 6, mode, product);
      else if (n == 5)
        multiply_few (outputs, first, 5, mode, product);
      else if (n == 4)
        multiply_few (outputs, first, 4, mode, product);
      else if (n == 3)
        multiply_few (outputs, first, 3, mode, product);
      else if (n == 2)
        multiply_few (outputs, first, 2, mode, product);
      else
        multiply_few (outputs, first, 1, mode, product);
    }
}
