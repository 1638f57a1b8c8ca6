/* S [non-zeros x stride] on the card, the tiles that it is cut into, and the kernels that set it
 * up.
 *
 * A fibre is one row of S, and fibres lie in the order of X's non-zeros. X is cut into row bands
 * and column bands, and a tile is where one of each cross. A tile belongs to one warp, which
 * keeps sums of its own for its rows and columns, so a pass over S needs no atomics. A segment
 * is the part of one row of X that lies in one column band. */
#pragma once

#include "cuda/device.cuh"
#include "cuda/reduce.cuh"
#include "shared/bld/formulas.h"

namespace
{

/* Fibres are padded with zeros to whole packs, which move in 16-byte accesses. */
constexpr int32_t PACK = 4;

template <typename Item> struct alignas (16) Pack
{
  Item items[PACK];
};

/* On average a tile has at least this many fibres in each of its rows and columns, so that its
 * sums are small beside its part of S. */
constexpr size_t MIN_TILE_DEPTH = 16;

struct Tiling
{
  size_t n_row_bands, band_rows;
  size_t n_column_bands, band_columns;

  __host__ __device__ size_t n_tiles () const { return n_row_bands * n_column_bands; }
};

struct Allocation
{
  size_t n_rows, n_columns, n_fibres, rank;
  size_t stride; /* The rank in whole packs. */
  Tiling tiling;

  size_t *segment_starts; /* n_rows x n_column_bands, and then the end of the last. */
  uint32_t *columns;
  real *counts;
  real *s; /* n_fibres x stride */

  /* In, for a pass that steps. */
  real *minus; /* n_rows x stride */
  real *psi_b; /* n_columns x stride */

  /* Out, in the pass's own type; there is room for doubles. */
  void *row_sums;     /* n_column_bands x n_rows x stride */
  void *column_sums;  /* n_row_bands x n_columns x stride */
  double *tile_terms; /* n_tiles */
};

/* Aims at one tile for each of @n_warps, as square as can be, since that makes the fewest sums.
 * A column band is a multiple of @grain columns, and if possible no more than @widest. */
Tiling
choose_tiling (const PltBldCounts &x, size_t n_warps, size_t grain, size_t widest)
{
  const size_t budget = plt_bld_n_fibres (&x) / MIN_TILE_DEPTH;
  const size_t square = (size_t) sqrt ((double) n_warps * (double) x.n_columns / (double) x.n_rows);
  const size_t wanted = MAX (MIN (square, n_warps), plt_divide_up (x.n_columns, MAX (widest, 1)));
  const size_t n_column_bands = MAX (MIN (wanted, budget / x.n_rows), 1);
  Tiling tiling;

  tiling.band_columns = plt_divide_up (plt_divide_up (x.n_columns, n_column_bands), grain) * grain;
  tiling.n_column_bands = plt_divide_up (x.n_columns, tiling.band_columns);

  const size_t n_row_bands = MAX (MIN (n_warps / tiling.n_column_bands, budget / x.n_columns), 1);

  tiling.band_rows = plt_divide_up (x.n_rows, n_row_bands);
  tiling.n_row_bands = plt_divide_up (x.n_rows, tiling.band_rows);
  return tiling;
}

__device__ __forceinline__ size_t
thread_index ()
{
  return (size_t) blockIdx.x * blockDim.x + threadIdx.x;
}

/* A thread for each segment, and one for the end, bisects its row. */
__global__ void
find_segments (Allocation allocation, const size_t *row_starts)
{
  const size_t segment = thread_index ();
  const size_t n_column_bands = allocation.tiling.n_column_bands;
  const size_t row = segment / n_column_bands;
  const size_t first_column = segment % n_column_bands * allocation.tiling.band_columns;

  if (segment > allocation.n_rows * n_column_bands)
    return;

  size_t low = row_starts[row], high = row < allocation.n_rows ? row_starts[row + 1] : low;

  while (low < high)
    {
      const size_t middle = (low + high) / 2;

      if (allocation.columns[middle] < first_column)
        low = middle + 1;
      else
        high = middle;
    }
  allocation.segment_starts[segment] = low;
}

/* A warp for each segment. */
__global__ void
draw_start (Allocation allocation, uint64_t seed, size_t first_row)
{
  const size_t segment = thread_index () / WARP;
  const size_t row = segment / allocation.tiling.n_column_bands;

  if (row >= allocation.n_rows)
    return;
  for (size_t fibre = allocation.segment_starts[segment] + threadIdx.x % WARP;
       fibre < allocation.segment_starts[segment + 1]; fibre += WARP)
    plt_bld_draw_fibre (seed, (first_row + row) * allocation.n_columns + allocation.columns[fibre],
                        allocation.rank, allocation.counts[fibre],
                        allocation.s + fibre * allocation.stride, 1);
}

} /* namespace */
