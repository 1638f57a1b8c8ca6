/* The weights to 32 units, times the rows of 8 sequences that other blocks are still writing.
 *
 * The depth is cut into strips of 128 bytes, which are dealt to the 8 warps. So a block reads each
 * operand once, straight from L2. A strip's weights are 8 packs of 16 bytes for each lane, stored
 * in the order of their use: in shared memory while it lasts, and then in global memory.
 *
 * There is no barrier between blocks. Rows start with every bit set, which no published value has,
 * and a warp reads a strip again until none of it is so. That costs one trip to L2, where a barrier
 * and then a load cost three. */
#pragma once

#include "cuda/mtrnn/passes.cuh"
#include "cuda/reduce.cuh"

namespace
{

constexpr int32_t SLAB_UNITS = WARP, SLAB_MEMBERS = 8;
constexpr int32_t SLAB_WARPS = SLAB_MEMBERS, SLAB_THREADS = SLAB_WARPS * WARP;
constexpr int32_t PACK = 16 / sizeof (real), STRIP_PACKS = 8, STRIP_COLUMNS = STRIP_PACKS * PACK;
constexpr int32_t STRIPS_IN_FLIGHT = 4;

using Bits = std::conditional_t<sizeof (real) == 4, uint32_t, uint64_t>;
constexpr Bits PENDING = ~Bits (0);

union alignas (16) Pack
{
  real at[PACK];
  Bits bits[PACK];
};

using StripWeights = Pack[STRIP_PACKS][WARP];

/* Lane l fetches a quarter of the strip of member l / 4. */
using Operands = Pack[2];

struct SlabScratch
{
  Pack staged[SLAB_WARPS][SLAB_MEMBERS][STRIP_PACKS];
  real by_warp[SLAB_WARPS][SLAB_MEMBERS][SLAB_UNITS];
  real by_thread[SLAB_THREADS]; /* For a softmax. */
};

__device__ __forceinline__ uint32_t
lane ()
{
  return threadIdx.x % WARP;
}

__device__ __forceinline__ uint32_t
warp ()
{
  return threadIdx.x / WARP;
}

/* PENDING is a NaN, so the one value that would be taken for it can become another NaN. */
__device__ __forceinline__ void
publish (real *place, real value)
{
  const Pack pack = { { value } };

  *reinterpret_cast<volatile Bits *> (place) = min (pack.bits[0], PENDING - 1);
}

__device__ __forceinline__ Pack
peek (const real *place)
{
  Pack pack;

#if PLT_REAL_BITS == 32
  asm volatile("ld.relaxed.gpu.global.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(pack.bits[0]), "=r"(pack.bits[1]), "=r"(pack.bits[2]), "=r"(pack.bits[3])
               : "l"(place));
#else
  asm volatile("ld.relaxed.gpu.global.v2.b64 {%0, %1}, [%2];"
               : "=l"(pack.bits[0]), "=l"(pack.bits[1])
               : "l"(place));
#endif
  return pack;
}

struct Cell
{
  uint32_t unit, column;
};

/* Sums in the solver's own precision. A lane takes one pack of the strip for 8 units and all 8
 * members: the largest tile that fits, since shared memory is barely fast enough to feed it. Its
 * sum m is for member m ^ (lane / 4), so that the lanes add up with no choice of register. */
struct ExactSums
{
  real sums[SLAB_MEMBERS][STRIP_PACKS] = {};

  static __device__ __forceinline__ Cell cell (int32_t pack, int32_t element)
  {
    return { lane () % 4 * STRIP_PACKS + pack, lane () / 4 * PACK + element };
  }

  /* Neighbouring members start in different halves, and so are staged in different banks. */
  static __device__ __forceinline__ uint32_t fetched (int32_t half)
  {
    return lane () % STRIP_PACKS ^ 4 * half;
  }

  static __device__ __forceinline__ real round (real value) { return value; }

  __device__ __forceinline__ void add (const Pack (&weights)[STRIP_PACKS], const Operands &operands,
                                       SlabScratch &scratch)
  {
    const uint32_t own = lane () / 4;
    auto &staged = scratch.staged[warp ()];

    __syncwarp ();
    staged[own][fetched (0)] = operands[0];
    staged[own][fetched (1)] = operands[1];
    __syncwarp ();
#pragma unroll
    for (int32_t m = 0; m < SLAB_MEMBERS; m++)
      {
        const Pack values = staged[m ^ own][own];

#pragma unroll
        for (int32_t k = 0; k < PACK; k++)
#pragma unroll
          for (int32_t u = 0; u < STRIP_PACKS; u++)
            sums[m][u] += weights[u].at[k] * values.at[k];
      }
  }

  template <int32_t Distance = SLAB_MEMBERS / 2> __device__ __forceinline__ void gather ()
  {
#pragma unroll
    for (int32_t m = 0; m < Distance; m++)
#pragma unroll
      for (int32_t u = 0; u < STRIP_PACKS; u++)
        sums[m][u] += __shfl_xor_sync (WHOLE_WARP, sums[m + Distance][u], 4 * Distance);
    if constexpr (Distance > 1)
      gather<Distance / 2> ();
  }

  __device__ __forceinline__ void store (real (&totals)[SLAB_MEMBERS][SLAB_UNITS]) const
  {
#pragma unroll
    for (int32_t u = 0; u < STRIP_PACKS; u++)
      totals[lane () / 4][cell (u, 0).unit] = sums[0][u];
  }
};

#if PLT_REAL_BITS == 32
/* Sums on the tensor cores of sm_80 and later, as two tiles of 16 units. The depth may be taken in
 * any order, so it is taken in the one in which the fetched packs are already fragments. */
struct TensorSums
{
  float sums[2][4] = {};

  static __device__ __forceinline__ Cell cell (int32_t pack, int32_t element)
  {
    return { pack % 2 * 16 + element % 2 * 8 + lane () / 4,
             fetched (pack / 4) * PACK + (pack & 2) + element / 2 };
  }

  static __device__ __forceinline__ uint32_t fetched (int32_t half)
  {
    return lane () % 4 + 4 * half;
  }

  /* The tensor cores drop the last 13 bits. */
  static __device__ __forceinline__ float round (float value)
  {
    return isfinite (value) ? __uint_as_float (__float_as_uint (value) + (1 << 12)) : value;
  }

  __device__ __forceinline__ void add (const Pack (&weights)[STRIP_PACKS], const Operands &operands,
                                       SlabScratch &)
  {
#if __CUDA_ARCH__ >= 800
#pragma unroll
    for (int32_t pack = 0; pack < STRIP_PACKS; pack++)
      {
        const Bits *a = weights[pack].bits;
        const float *b = operands[pack / 4].at + (pack & 2);
        float *c = sums[pack % 2];

        asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(__float_as_uint (round (b[0]))),
              "r"(__float_as_uint (round (b[1]))));
      }
#else
    __trap ();
#endif
  }

  __device__ __forceinline__ void gather () {}

  __device__ __forceinline__ void store (real (&totals)[SLAB_MEMBERS][SLAB_UNITS]) const
  {
#pragma unroll
    for (int32_t i = 0; i < 8; i++)
      totals[lane () % 4 * 2 + i % 2][i / 2 * 8 + lane () / 4] = sums[i / 4][i % 4];
  }
};
#else
using TensorSums = ExactSums;
#endif

template <typename Sums> struct Slab
{
  SlabScratch &scratch;
  StripWeights *near, *far;
  uint32_t n_strips, n_near;
  uint32_t first_unit, n_units;

  /* A thread stores only the weights that it will read itself, so no barrier follows. */
  __device__ __forceinline__ Slab (const PltNetwork &net, const PltSlabs &slabs,
                                   PltDirection direction, SlabScratch *shared)
      : scratch (*shared), near (reinterpret_cast<StripWeights *> (shared + 1)),
        far (static_cast<StripWeights *> (slabs.far_weights)
             + (size_t) (blockIdx.y * gridDim.x + blockIdx.x) * (slabs.n_strips - slabs.n_near)),
        n_strips (slabs.n_strips), n_near (slabs.n_near), first_unit (slabs.starts[blockIdx.x]),
        n_units (slabs.starts[blockIdx.x + 1] - first_unit)
  {
    const size_t unit_pitch = direction == PltDirection::forward ? net.stride : 1;
    const size_t column_pitch = direction == PltDirection::forward ? 1 : net.stride;

    for (uint32_t strip = warp (); strip < n_strips; strip += SLAB_WARPS)
      {
        StripWeights &stored = strip < n_near ? near[strip] : far[strip - n_near];
        Pack weights[STRIP_PACKS];

#pragma unroll
        for (int32_t i = 0; i < STRIP_PACKS * PACK; i++)
          {
            const Cell cell = Sums::cell (i / PACK, i % PACK);
            const uint32_t column = strip * STRIP_COLUMNS + cell.column;
            const size_t place = (first_unit + cell.unit) * unit_pitch + column * column_pitch;

            weights[i / PACK].at[i % PACK] =
                cell.unit < n_units && column < net.n_units ? net.parameters[place] : 0;
          }
#pragma unroll
        for (int32_t i = 0; i < STRIP_PACKS * PACK; i++)
          weights[i / PACK].at[i % PACK] = Sums::round (weights[i / PACK].at[i % PACK]);
#pragma unroll
        for (int32_t pack = 0; pack < STRIP_PACKS; pack++)
          stored[pack][lane ()] = weights[pack];
      }
  }

  static __device__ __forceinline__ void fetch (Operands &operands, const real *row, uint32_t width,
                                                uint32_t strip)
  {
#pragma unroll
    for (int32_t half = 0; half < 2; half++)
      {
        const uint32_t column = strip * STRIP_COLUMNS + Sums::fetched (half) * PACK;

        operands[half] = column < width ? peek (row + column) : Pack{};
      }
  }

  static __device__ __forceinline__ bool is_pending (const Operands &operands)
  {
    Bits highest = 0;

#pragma unroll
    for (int32_t i = 0; i < 2 * PACK; i++)
      highest = max (highest, operands[i / PACK].bits[i % PACK]);
    return __any_sync (WHOLE_WARP, highest == PENDING);
  }

  __device__ __forceinline__ void read_weights (Pack (&weights)[STRIP_PACKS], uint32_t strip) const
  {
    if (strip < n_near)
#pragma unroll
      for (int32_t pack = 0; pack < STRIP_PACKS; pack++)
        weights[pack] = near[strip][pack][lane ()];
    else
#pragma unroll
      for (int32_t pack = 0; pack < STRIP_PACKS; pack++)
        weights[pack] = far[strip - n_near][pack][lane ()];
  }

  /* @row is that of member lane / 4, whose @width is 0 if it has none.
   * Returns: the product for unit `lane` of member `warp`. */
  __device__ __forceinline__ real multiply (const real *row, uint32_t width) const
  {
    Sums sums;
    real total = 0;

    for (uint32_t first = warp (); first < n_strips; first += STRIPS_IN_FLIGHT * SLAB_WARPS)
      {
        Operands operands[STRIPS_IN_FLIGHT];

        fetch (operands[0], row, width, first);
#pragma unroll
        for (int32_t i = 0; i < STRIPS_IN_FLIGHT; i++)
          {
            const uint32_t strip = first + i * SLAB_WARPS;
            Pack weights[STRIP_PACKS];

            if (strip >= n_strips)
              break;
            read_weights (weights, strip);
            while (is_pending (operands[i]))
              fetch (operands[i], row, width, strip);

              /* The blocks keep step, so one strip's arrival makes the others worth asking for. */
#pragma unroll
            for (int32_t later = 1; later < STRIPS_IN_FLIGHT && i == 0; later++)
              fetch (operands[later], row, width, first + later * SLAB_WARPS);
            sums.add (weights, operands[i], scratch);
          }
      }
    sums.gather ();
    __syncthreads ();
    sums.store (scratch.by_warp[warp ()]);
    __syncthreads ();
#pragma unroll
    for (int32_t w = 0; w < SLAB_WARPS; w++)
      total += scratch.by_warp[w][warp ()][lane ()];
    return total;
  }
};

} // namespace
