/* The pass over S [non-zeros x stride]. It steps each fibre in place, and sums the fibres by row
 * and by column of X. Each entry is read and written once, and that traffic sets the pace.
 *
 * A warp walks down its tile a segment at a time. A group of 1 to 32 lanes holds a fibre, a pack
 * to each lane (or more, beyond rank 128), so the warp takes 32 to 1 neighbouring fibres in one
 * coalesced access, and loads the next ones before it works on these. A row's sums stay in
 * registers. The columns' sums are in shared memory if the column band is narrow enough, and no
 * two groups collide there, since the columns of a segment differ. The warps of a block share a
 * column band, and so its part of psi(B) in L1. */
#pragma once

#include "cuda/bld/allocation.cuh"
#include "cuda/bld/passes.cuh"
#include "shared/nmf/ops.h"

namespace
{

constexpr int32_t PASS_WARPS = 4;
constexpr int32_t PASS_THREADS = PASS_WARPS * WARP;
constexpr int32_t PASS_BLOCKS = PLT_REAL_BITS == 32 ? 8 : 4; /* Caps the registers. */
constexpr size_t SHARED_SUMS = 1024;                         /* For each warp. */

struct Tile
{
  size_t index, row_band, column_band;
  size_t first_row, end_row, first_column, n_columns;

  __device__ explicit Tile (const Allocation &allocation)
  {
    const Tiling &tiling = allocation.tiling;

    index = thread_index () / WARP;
    row_band = index % tiling.n_row_bands;
    column_band = index / tiling.n_row_bands;
    first_row = row_band * tiling.band_rows;
    end_row = min (first_row + tiling.band_rows, allocation.n_rows);
    first_column = column_band * tiling.band_columns;
    n_columns = min (tiling.band_columns, allocation.n_columns - first_column);
  }

  template <typename Sum> __device__ Sum *row_sums (const Allocation &allocation, size_t row) const
  {
    return static_cast<Sum *> (allocation.row_sums)
           + (column_band * allocation.n_rows + row) * allocation.stride;
  }

  template <typename Sum> __device__ Sum *column_sums (const Allocation &allocation) const
  {
    return static_cast<Sum *> (allocation.column_sums)
           + (row_band * allocation.n_columns + first_column) * allocation.stride;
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

  const size_t *starts =
      allocation.segment_starts + row * allocation.tiling.n_column_bands + tile.column_band;

  return { starts[0], (int32_t) (starts[1] - starts[0]) };
}

template <typename Item>
__device__ __forceinline__ Pack<Item> &
pack_at (Item *first)
{
  return *reinterpret_cast<Pack<Item> *> (first);
}

/* A lane's packs of a fibre, or of a row of a table. */
template <typename Item, int32_t Packs> struct Share
{
  Pack<Item> packs[Packs];

  template <typename Function> __device__ __forceinline__ void each (Function function)
  {
#pragma unroll
    for (int32_t i = 0; i < Packs * PACK; i++)
      function (packs[i / PACK].items[i % PACK], i);
  }

  __device__ __forceinline__ Item &operator[] (int32_t i)
  {
    return packs[i / PACK].items[i % PACK];
  }
};

/* A lane with nothing to hold has zeros, and goes through the motions. */
template <int32_t Width, int32_t Packs> struct HeldFibre
{
  static constexpr int32_t N_LANES = Width;

  Share<real, Packs> s, psi_b, minus;
  real count;
  uint32_t column;

  template <typename Function> __device__ __forceinline__ void each (Function function)
  {
    s.each ([&] (real &entry, int32_t i) { function (entry, psi_b[i], minus[i]); });
  }
};

/* A lane's place among the fibres that its warp holds at once. */
template <int32_t Width, int32_t Packs> struct Place
{
  int32_t group;
  uint32_t k, stride;

  __device__ explicit Place (const Allocation &allocation)
      : group (threadIdx.x % WARP / Width), k (threadIdx.x % Width * PACK),
        stride ((uint32_t) allocation.stride)
  {
  }

  /* Calls @function on each of the lane's packs in @share, and the same pack in row @index of an
   * array whose rows are a stride long. */
  template <typename Held, typename Item, typename Function>
  __device__ __forceinline__ void pair (Held &share, Item *array, size_t index,
                                        Function function) const
  {
#pragma unroll
    for (uint32_t p = 0; p < Packs; p++)
      if (k + p * Width * PACK < stride)
        function (share.packs[p], pack_at (array + index * stride + k + p * Width * PACK));
  }

  template <typename Item>
  __device__ __forceinline__ void load (Share<Item, Packs> &share, Item *array, size_t index) const
  {
    pair (share, array, index, [] (Pack<Item> &held, Pack<Item> &stored) { held = stored; });
  }

  template <typename Item>
  __device__ __forceinline__ void store (Share<Item, Packs> &share, Item *array, size_t index) const
  {
    pair (share, array, index, [] (Pack<Item> &held, Pack<Item> &stored) { stored = held; });
  }

  template <typename Sum>
  __device__ __forceinline__ void add (Share<real, Packs> &share, Sum *array, size_t index) const
  {
    pair (share, array, index, [] (Pack<real> &held, Pack<Sum> &stored) {
      Pack<Sum> sums = stored;

#pragma unroll
      for (int32_t i = 0; i < PACK; i++)
        sums.items[i] += held.items[i];
      stored = sums;
    });
  }
};

template <int32_t Width, int32_t Packs>
__device__ __forceinline__ HeldFibre<Width, Packs>
load_fibre (const Allocation &allocation, Place<Width, Packs> place, Segment segment)
{
  HeldFibre<Width, Packs> fibre = {};

  if (place.group < segment.length && place.k < place.stride)
    {
      place.load (fibre.s, allocation.s, segment.first + place.group);
      fibre.count = allocation.counts[segment.first + place.group];
      fibre.column = allocation.columns[segment.first + place.group];
    }
  return fibre;
}

/* Returns: the lane's part of the objective. */
template <typename Pass, int32_t Width, int32_t Packs>
__device__ __forceinline__ double
pass_over_rows (const Allocation &allocation, const Tile &tile, Pass pass,
                typename Pass::Sum *column_sums)
{
  using Sum = typename Pass::Sum;
  constexpr int32_t N_GROUPS = WARP / Width;
  const Place<Width, Packs> place (allocation);
  Segment below = find_segment (allocation, tile, tile.first_row);
  HeldFibre<Width, Packs> ahead = load_fibre (allocation, place, below);
  double terms = 0;

  for (size_t row = tile.first_row; row < tile.end_row; row++)
    {
      Share<real, Packs> minus;
      Share<Sum, Packs> row_sums = {};
      Segment segment = below;

      minus.each ([] (real &entry, int32_t) { entry = PLT_BLD_PADDING; });
      place.load (minus, allocation.minus, row);
      below = find_segment (allocation, tile, row + 1);
      do
        {
          const Segment rest = { segment.first + N_GROUPS, segment.length - N_GROUPS };
          HeldFibre<Width, Packs> fibre = ahead;

          ahead = load_fibre (allocation, place, rest.length > 0 ? rest : below);
          fibre.minus = minus;
          place.load (fibre.psi_b, allocation.psi_b, fibre.column);
          terms += pass (fibre);

          row_sums.each ([&] (Sum &sum, int32_t i) { sum += fibre.s[i]; });
          if (place.group < segment.length)
            {
              place.add (fibre.s, column_sums, fibre.column - (uint32_t) tile.first_column);
              if (Pass::STEPS)
                place.store (fibre.s, allocation.s, segment.first + place.group);
            }
          segment = rest;
        }
      while (segment.length > 0);

#pragma unroll
      for (int32_t distance = Width; distance < WARP; distance *= 2)
        row_sums.each (
            [&] (Sum &sum, int32_t) { sum += __shfl_xor_sync (WHOLE_WARP, sum, distance); });
      if (place.group == 0)
        place.store (row_sums, tile.row_sums<Sum> (allocation, row), 0);
      __syncwarp (); /* In the next row, another group may have the same column. */
    }
  return terms;
}

template <typename Pass, int32_t Width, int32_t Packs>
__global__ void
__launch_bounds__ (PASS_THREADS, PASS_BLOCKS / Packs)
    pass_over_tiles (Allocation allocation, Pass pass, const PltHalt *halt)
{
  using Sum = typename Pass::Sum;
  constexpr size_t N_SHARED = Pass::STEPS ? SHARED_SUMS : PACK;
  __shared__ Pack<Sum> shared_sums[PASS_WARPS][N_SHARED / PACK];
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

  const double terms = pass_over_rows<Pass, Width, Packs> (allocation, tile, pass, sums);

  if (!Pass::STEPS)
    {
      const double total = lanes_sum (terms);

      if (threadIdx.x % WARP == 0)
        allocation.tile_terms[tile.index] = total;
    }
  if (n_sums <= N_SHARED)
    for (size_t i = threadIdx.x % WARP * PACK; i < n_sums; i += WARP * PACK)
      pack_at (results + i) = pack_at (sums + i);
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

template <typename Pass> using PassKernel = void (*) (Allocation, Pass, const PltHalt *);

template <typename Pass, int32_t Packs = 1>
PassKernel<Pass>
choose_pass_kernel (size_t stride)
{
  if constexpr (Packs * PACK < PLT_NMF_MAX_RANK)
    if (stride > Packs * PACK)
      return choose_pass_kernel<Pass, 2 * Packs> (stride);
  return pass_over_tiles<Pass, MIN (Packs, WARP), MAX (Packs / WARP, 1)>;
}

} /* namespace */
