/* One block computes Y[8 x 32] = X[8 x N] W'[N x 32]: one time step of 8 sequences, for a slab
 * of 32 units. Other blocks are still writing X, so it is polled until no entry is PENDING.
 *
 * The depth N is cut into chunks of 128 bytes, which the 8 warps take in turn. So a block reads
 * each operand once, straight from L2. A chunk's weights are 8 packs of 16 bytes for each lane,
 * stored in the order of their use: in shared memory as far as they fit, and the rest in global
 * memory.
 *
 * There is no barrier between blocks. Rows of X start as PENDING, with every bit set, which no
 * published value has. Polling costs one trip to L2, where a barrier and then a load cost three. */
#pragma once

#include "cuda/mtrnn/passes.cuh"
#include "cuda/reduce.cuh"

namespace
{

constexpr int32_t SLAB_UNITS = WARP, SLAB_SEQUENCES = 8;
constexpr int32_t SLAB_WARPS = SLAB_SEQUENCES, SLAB_THREADS = SLAB_WARPS * WARP;
constexpr int32_t PACK = 16 / sizeof (real), CHUNK_PACKS = 8, CHUNK_COLUMNS = CHUNK_PACKS * PACK;
constexpr int32_t CHUNKS_IN_FLIGHT = 4;

using Bits = std::conditional_t<sizeof (real) == 4, uint32_t, uint64_t>;
constexpr Bits PENDING = ~Bits (0);

union alignas (16) Pack
{
  real at[PACK];
  Bits bits[PACK];
};

using ChunkWeights = Pack[CHUNK_PACKS][WARP];

/* Lane l fetches a quarter of the chunk of slot l / 4. */
using Operands = Pack[2];

struct SlabScratch
{
  Pack staged[SLAB_WARPS][SLAB_SEQUENCES][CHUNK_PACKS];
  real by_warp[SLAB_WARPS][SLAB_SEQUENCES][SLAB_UNITS];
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

/* Sums in the solver's own precision. A lane takes one pack of the chunk for 8 units and all 8
 * slots: the largest tile that fits, since shared memory is barely fast enough to feed it. Its
 * sum m is for slot m ^ (lane / 4), so that the lanes add up with no choice of register. */
struct ExactSums
{
  real sums[SLAB_SEQUENCES][CHUNK_PACKS] = {};

  static __device__ __forceinline__ Cell cell (int32_t pack, int32_t element)
  {
    return { lane () % 4 * CHUNK_PACKS + pack, lane () / 4 * PACK + element };
  }

  /* Neighbouring slots start in different halves, and so are staged in different banks. */
  static __device__ __forceinline__ uint32_t fetched (int32_t half)
  {
    return lane () % CHUNK_PACKS ^ 4 * half;
  }

  static __device__ __forceinline__ real round (real value) { return value; }

  __device__ __forceinline__ void add (const Pack (&weights)[CHUNK_PACKS], const Operands &operands,
                                       SlabScratch &scratch)
  {
    const uint32_t own = lane () / 4;
    auto &staged = scratch.staged[warp ()];

    __syncwarp ();
    staged[own][fetched (0)] = operands[0];
    staged[own][fetched (1)] = operands[1];
    __syncwarp ();
#pragma unroll
    for (int32_t m = 0; m < SLAB_SEQUENCES; m++)
      {
        const Pack values = staged[m ^ own][own];

#pragma unroll
        for (int32_t k = 0; k < PACK; k++)
#pragma unroll
          for (int32_t u = 0; u < CHUNK_PACKS; u++)
            sums[m][u] += weights[u].at[k] * values.at[k];
      }
  }

  template <int32_t Distance = SLAB_SEQUENCES / 2> __device__ __forceinline__ void gather ()
  {
#pragma unroll
    for (int32_t m = 0; m < Distance; m++)
#pragma unroll
      for (int32_t u = 0; u < CHUNK_PACKS; u++)
        sums[m][u] += __shfl_xor_sync (WHOLE_WARP, sums[m + Distance][u], 4 * Distance);
    if constexpr (Distance > 1)
      gather<Distance / 2> ();
  }

  __device__ __forceinline__ void store (real (&totals)[SLAB_SEQUENCES][SLAB_UNITS]) const
  {
#pragma unroll
    for (int32_t u = 0; u < CHUNK_PACKS; u++)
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

  __device__ __forceinline__ void add (const Pack (&weights)[CHUNK_PACKS], const Operands &operands,
                                       SlabScratch &)
  {
#if __CUDA_ARCH__ >= 800
#pragma unroll
    for (int32_t pack = 0; pack < CHUNK_PACKS; pack++)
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

  __device__ __forceinline__ void store (real (&totals)[SLAB_SEQUENCES][SLAB_UNITS]) const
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
  ChunkWeights *in_shared, *in_global;
  uint32_t n_chunks, n_shared_chunks;
  uint32_t first_unit, n_units;

  /* A thread stores only the weights that it will read itself, so no barrier follows. */
  __device__ __forceinline__ Slab (const PltNetwork &net, const PltSlabs &slabs,
                                   PltDirection direction, SlabScratch *shared)
      : scratch (*shared), in_shared (reinterpret_cast<ChunkWeights *> (shared + 1)),
        in_global (static_cast<ChunkWeights *> (slabs.global_weights)
                   + (size_t) (blockIdx.y * gridDim.x + blockIdx.x)
                         * (slabs.n_chunks - slabs.n_shared_chunks)),
        n_chunks (slabs.n_chunks), n_shared_chunks (slabs.n_shared_chunks),
        first_unit (slabs.starts[blockIdx.x]), n_units (slabs.starts[blockIdx.x + 1] - first_unit)
  {
    const size_t unit_pitch = direction == PltDirection::forward ? net.stride : 1;
    const size_t column_pitch = direction == PltDirection::forward ? 1 : net.stride;

    for (uint32_t chunk = warp (); chunk < n_chunks; chunk += SLAB_WARPS)
      {
        ChunkWeights &stored =
            chunk < n_shared_chunks ? in_shared[chunk] : in_global[chunk - n_shared_chunks];
        Pack weights[CHUNK_PACKS];

#pragma unroll
        for (int32_t i = 0; i < CHUNK_PACKS * PACK; i++)
          {
            const Cell cell = Sums::cell (i / PACK, i % PACK);
            const uint32_t column = chunk * CHUNK_COLUMNS + cell.column;
            const size_t place = (first_unit + cell.unit) * unit_pitch + column * column_pitch;

            weights[i / PACK].at[i % PACK] =
                cell.unit < n_units && column < net.n_units ? net.parameters[place] : 0;
          }
#pragma unroll
        for (int32_t i = 0; i < CHUNK_PACKS * PACK; i++)
          weights[i / PACK].at[i % PACK] = Sums::round (weights[i / PACK].at[i % PACK]);
#pragma unroll
        for (int32_t pack = 0; pack < CHUNK_PACKS; pack++)
          stored[pack][lane ()] = weights[pack];
      }
  }

  static __device__ __forceinline__ void fetch (Operands &operands, const real *row, uint32_t width,
                                                uint32_t chunk)
  {
#pragma unroll
    for (int32_t half = 0; half < 2; half++)
      {
        const uint32_t column = chunk * CHUNK_COLUMNS + Sums::fetched (half) * PACK;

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

  __device__ __forceinline__ void read_weights (Pack (&weights)[CHUNK_PACKS], uint32_t chunk) const
  {
    if (chunk < n_shared_chunks)
#pragma unroll
      for (int32_t pack = 0; pack < CHUNK_PACKS; pack++)
        weights[pack] = in_shared[chunk][pack][lane ()];
    else
#pragma unroll
      for (int32_t pack = 0; pack < CHUNK_PACKS; pack++)
        weights[pack] = in_global[chunk - n_shared_chunks][pack][lane ()];
  }

  /* @row is that of slot lane / 4, whose @width is 0 if it has none.
   * Returns: the product for unit `lane` of slot `warp`. */
  __device__ __forceinline__ real multiply (const real *row, uint32_t width) const
  {
    Sums sums;
    real total = 0;

    for (uint32_t first = warp (); first < n_chunks; first += CHUNKS_IN_FLIGHT * SLAB_WARPS)
      {
        Operands operands[CHUNKS_IN_FLIGHT];

        fetch (operands[0], row, width, first);
#pragma unroll
        for (int32_t i = 0; i < CHUNKS_IN_FLIGHT; i++)
          {
            const uint32_t chunk = first + i * SLAB_WARPS;
            Pack weights[CHUNK_PACKS];

            if (chunk >= n_chunks)
              break;
            read_weights (weights, chunk);
            while (is_pending (operands[i]))
              fetch (operands[i], row, width, chunk);

              /* The blocks keep step, so one chunk's arrival makes the others worth asking for. */
#pragma unroll
            for (int32_t later = 1; later < CHUNKS_IN_FLIGHT && i == 0; later++)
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
