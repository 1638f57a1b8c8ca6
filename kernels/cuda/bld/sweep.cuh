/* The pass over S, which reads and writes each entry once and is bound by that traffic.
 *
 * A warp walks down its tile a segment at a time. A group of 1 to 32 lanes holds a fibre, a pack
 * to each lane, so the warp takes 32 to 1 neighbouring fibres in one coalesced access, and loads
 * the next ones before it works on these. A row's sums stay in registers. The columns' sums are in
 * shared memory if the strip is narrow enough, and no two groups meet there, since the columns
 * of a segment differ. The warps of a block share a strip, and so its part of psi(B) in L1. */
#pragma once

#include "cuda/bld/allocation.cuh"
#include "cuda/bld/passes.cuh"

namespace
{

constexpr int32_t SWEEP_WARPS = 4;
constexpr int32_t SWEEP_THREADS = SWEEP_WARPS * WARP;
constexpr int32_t SWEEP_BLOCKS = PLT_REAL_BITS == 32 ? 8 : 4; /* Caps the registers. */
constexpr size_t SHARED_SUMS = 1024;                          /* For each warp. */
constexpr size_t MAX_HELD_RANK = WARP * PACK;

struct Tile
{
  size_t index, band, strip;
  size_t first_row, end_row, first_column, n_columns;

  __device__ explicit Tile (const Allocation &allocation)
  {
    const Tiling &tiling = allocation.tiling;

    index = thread_index () / WARP;
    band = index % tiling.n_bands;
    strip = index / tiling.n_bands;
    first_row = band * tiling.band_rows;
    end_row = min (first_row + tiling.band_rows, allocation.n_rows);
    first_column = strip * tiling.strip_columns;
    n_columns = min (tiling.strip_columns, allocation.n_columns - first_column);
  }

  template <typename Sum> __device__ Sum *row_sums (const Allocation &allocation, size_t row) const
  {
    return static_cast<Sum *> (allocation.row_sums)
           + (strip * allocation.n_rows + row) * allocation.stride;
  }

  template <typename Sum> __device__ Sum *column_sums (const Allocation &allocation) const
  {
    return static_cast<Sum *> (allocation.column_sums)
           + (band * allocation.n_columns + first_column) * allocation.stride;
  }
};

/* The fibres of a segment that are still to do. */
struct Segment
{
  size_t first;
  int32_t length;
};

__device__ __forceinline__ Segment
find_segment (const Allocation &allocation, const Tile &tile, size_t row)
{
  if (row >= tile.end_row)
    return { 0, 0 };

  const size_t *starts = allocation.segment_starts + row * allocation.tiling.n_strips + tile.strip;

  return { starts[0], (int32_t) (starts[1] - starts[0]) };
}

template <typename Item>
__device__ __forceinline__ Pack<Item> &
pack_at (Item *first)
{
  return *reinterpret_cast<Pack<Item> *> (first);
}

/* A lane's pack of a fibre. A lane with nothing to hold has zeros, and goes through the motions. */
template <int32_t Width> struct HeldFibre
{
  static constexpr int32_t N_LANES = Width;

  Pack<real> s, psi_b, minus;
  real count;
  uint32_t column;

  template <typename Function> __device__ __forceinline__ void each (Function function)
  {
#pragma unroll
    for (int32_t i = 0; i < PACK; i++)
      function (s.items[i], psi_b.items[i], minus.items[i]);
  }
};

/* A lane's place among the fibres that its warp holds at once. */
template <int32_t Width> struct Place
{
  int32_t group;
  uint32_t k, stride;

  __device__ explicit Place (const Allocation &allocation)
      : group (threadIdx.x % WARP / Width), k (threadIdx.x % Width * PACK),
        stride ((uint32_t) allocation.stride)
  {
  }

  __device__ bool is_in (Segment segment) const { return group < segment.length && k < stride; }

  /* The lane's pack in row @index of an array whose rows are a stride long. */
  template <typename Item> __device__ Pack<Item> &of (Item *array, size_t index) const
  {
    return pack_at (array + index * stride + k);
  }
};

template <int32_t Width>
__device__ __forceinline__ HeldFibre<Width>
load_fibre (const Allocation &allocation, Place<Width> place, Segment segment)
{
  HeldFibre<Width> fibre = {};

  if (place.is_in (segment))
    {
      fibre.s = place.of (allocation.s, segment.first + place.group);
      fibre.count = allocation.counts[segment.first + place.group];
      fibre.column = allocation.columns[segment.first + place.group];
    }
  return fibre;
}

template <typename Sum>
__device__ __forceinline__ void
add_pack (Pack<Sum> &sums, const Pack<real> &s)
{
  Pack<Sum> result = sums;

#pragma unroll
  for (int32_t i = 0; i < PACK; i++)
    result.items[i] += s.items[i];
  sums = result;
}

template <int32_t Width, typename Sum>
__device__ __forceinline__ void
sum_over_groups (Pack<Sum> &sums)
{
#pragma unroll
  for (int32_t distance = Width; distance < WARP; distance *= 2)
#pragma unroll
    for (int32_t i = 0; i < PACK; i++)
      sums.items[i] += __shfl_xor_sync (WHOLE_WARP, sums.items[i], distance);
}

/* Returns: the lane's part of the objective. */
template <typename Pass, int32_t Width>
__device__ __forceinline__ double
sweep_rows (const Allocation &allocation, const Tile &tile, Pass pass,
            typename Pass::Sum *column_sums)
{
  using Sum = typename Pass::Sum;
  constexpr int32_t N_GROUPS = WARP / Width;
  constexpr Pack<real> padding = { { PLT_BLD_PADDING, PLT_BLD_PADDING, PLT_BLD_PADDING,
                                     PLT_BLD_PADDING } };
  const Place<Width> place (allocation);
  Segment below = find_segment (allocation, tile, tile.first_row);
  HeldFibre<Width> ahead = load_fibre (allocation, place, below);
  double terms = 0;

  for (size_t row = tile.first_row; row < tile.end_row; row++)
    {
      const bool has_pack = place.k < place.stride;
      const Pack<real> minus = has_pack ? place.of (allocation.minus, row) : padding;
      Pack<Sum> row_sums = {};
      Segment segment = below;

      below = find_segment (allocation, tile, row + 1);
      do
        {
          const Segment rest = { segment.first + N_GROUPS, segment.length - N_GROUPS };
          HeldFibre<Width> fibre = ahead;

          ahead = load_fibre (allocation, place, rest.length > 0 ? rest : below);
          fibre.minus = minus;
          if (has_pack)
            fibre.psi_b = place.of (allocation.psi_b, fibre.column);
          terms += pass (fibre);

          add_pack (row_sums, fibre.s);
          if (place.is_in (segment))
            {
              add_pack (place.of (column_sums, fibre.column - (uint32_t) tile.first_column),
                        fibre.s);
              if (Pass::STEPS)
                place.of (allocation.s, segment.first + place.group) = fibre.s;
            }
          segment = rest;
        }
      while (segment.length > 0);

      sum_over_groups<Width> (row_sums);
      if (has_pack && place.group == 0)
        place.of (tile.row_sums<Sum> (allocation, row), 0) = row_sums;
      __syncwarp (); /* In the next row, another group may have the same column. */
    }
  return terms;
}

template <typename Pass>
__device__ __forceinline__ void
store_terms (const Allocation &allocation, const Tile &tile, double terms)
{
  if (Pass::STEPS)
    return;
  terms = lanes_sum (terms);
  if (threadIdx.x % WARP == 0)
    allocation.tile_terms[tile.index] = terms;
}

template <typename Pass, int32_t Width>
__global__ void
__launch_bounds__ (SWEEP_THREADS, SWEEP_BLOCKS)
    sweep (Allocation allocation, Pass pass, const PltHalt *halt)
{
  using Sum = typename Pass::Sum;
  constexpr size_t N_SHARED = Pass::STEPS ? SHARED_SUMS : PACK;
  __shared__ Pack<Sum> shared_sums[SWEEP_WARPS][N_SHARED / PACK];
  const Tile tile (allocation);

  if (*halt != PLT_HALT_NONE || tile.index >= allocation.tiling.n_tiles ())
    return;

  const size_t n_sums = tile.n_columns * allocation.stride;
  Sum *results = tile.column_sums<Sum> (allocation);
  Sum *sums =
      n_sums <= N_SHARED ? reinterpret_cast<Sum *> (shared_sums[threadIdx.x / WARP]) : results;

  for (size_t i = threadIdx.x % WARP * PACK; i < n_sums; i += WARP * PACK)
    pack_at (sums + i) = {};
  __syncwarp ();

  store_terms<Pass> (allocation, tile, sweep_rows<Pass, Width> (allocation, tile, pass, sums));

  if (n_sums <= N_SHARED)
    for (size_t i = threadIdx.x % WARP * PACK; i < n_sums; i += WARP * PACK)
      pack_at (results + i) = pack_at (sums + i);
}

/* A fibre too long for a warp's registers, copied to scratch memory. */
struct LongFibre
{
  static constexpr int32_t N_LANES = WARP;

  real *s, *psi_b;
  const real *minus;
  size_t stride;
  real count;

  template <typename Function> __device__ __forceinline__ void each (Function function)
  {
    for (size_t k = threadIdx.x % WARP; k < stride; k += WARP)
      function (s[k], psi_b[k], minus[k]);
  }
};

/* The same pass at any rank. A lane has every 32nd component in every array, so lanes never meet
 * in memory. */
template <typename Pass>
__global__ void
__launch_bounds__ (SWEEP_THREADS, SWEEP_BLOCKS)
    sweep_long (Allocation allocation, Pass pass, const PltHalt *halt)
{
  using Sum = typename Pass::Sum;
  const Tile tile (allocation);
  const size_t stride = allocation.stride, lane = threadIdx.x % WARP;

  if (*halt != PLT_HALT_NONE || tile.index >= allocation.tiling.n_tiles ())
    return;

  real *scratch = allocation.scratch + tile.index * 2 * stride;
  Sum *column_sums = tile.column_sums<Sum> (allocation);
  double terms = 0;

  for (size_t column = 0; column < tile.n_columns; column++)
    for (size_t k = lane; k < stride; k += WARP)
      column_sums[column * stride + k] = 0;

  for (size_t row = tile.first_row; row < tile.end_row; row++)
    {
      const Segment segment = find_segment (allocation, tile, row);
      Sum *row_sums = tile.row_sums<Sum> (allocation, row);

      for (size_t k = lane; k < stride; k += WARP)
        row_sums[k] = 0;

      for (size_t i = segment.first; i < segment.first + segment.length; i++)
        {
          const size_t column = allocation.columns[i];
          LongFibre fibre = { scratch, scratch + stride, allocation.minus + row * stride, stride,
                              allocation.counts[i] };

          for (size_t k = lane; k < stride; k += WARP)
            {
              fibre.s[k] = allocation.s[i * stride + k];
              fibre.psi_b[k] = allocation.psi_b[column * stride + k];
            }
          terms += pass (fibre);
          for (size_t k = lane; k < stride; k += WARP)
            {
              row_sums[k] += fibre.s[k];
              column_sums[(column - tile.first_column) * stride + k] += fibre.s[k];
              if (Pass::STEPS)
                allocation.s[i * stride + k] = fibre.s[k];
            }
        }
    }
  store_terms<Pass> (allocation, tile, terms);
}

/* How many lanes hold a fibre. */
int32_t
group_width (size_t stride)
{
  int32_t width = 1;

  while (width < WARP && (size_t) width * PACK < stride)
    width *= 2;
  return width;
}

template <typename Pass> using SweepKernel = void (*) (Allocation, Pass, const PltHalt *);

template <typename Pass, int32_t Width = 1>
SweepKernel<Pass>
choose_sweep (size_t stride)
{
  if constexpr (Width > WARP)
    return sweep_long<Pass>;
  else
    return stride <= Width * PACK ? sweep<Pass, Width> : choose_sweep<Pass, 2 * Width> (stride);
}

} /* namespace */
