/* y[S] = W[S x S] x[S] in one block of S threads, with W in registers as far as it fits.
 *
 * A thread that held its own unit's row would read all of x from shared memory at every step.
 * Instead four neighbouring threads share four rows: each holds a tile of 4 x S/4 weights, and
 * they swap their partial sums with three independent shuffles. */
#pragma once

#include "cuda/mtrnn/passes.cuh"
#include "cuda/reduce.cuh"

namespace
{

constexpr int32_t QUAD = 4;

/* A thread has 255 registers, and holds as many weights as there are units. The rest of a larger
 * matrix is in the kernel's dynamic shared memory. */
constexpr size_t MAX_HELD_UNITS = 192 * sizeof (float) / sizeof (real);

struct alignas (16) Quad
{
  real at[QUAD];
};

/* A thread's share of a @Size x @Size matrix. Its row r is that of unit (thread ^ r). */
template <int32_t Size> struct Tile
{
  static constexpr int32_t N_QUADS = Size / (QUAD * QUAD);
  static constexpr int32_t N_HELD = MIN (Size, MAX_HELD_UNITS) / (QUAD * QUAD);
  static constexpr size_t SHARED_BYTES = (N_QUADS - N_HELD) * QUAD * Size * sizeof (Quad);
  Quad held[QUAD][N_HELD];

  __device__ __forceinline__ Quad &weights (int32_t r, int32_t q)
  {
    extern __shared__ Quad rest[];

    return q < N_HELD ? held[r][q] : rest[((q - N_HELD) * QUAD + r) * Size + threadIdx.x];
  }

  /* The four threads' quads alternate, so that they read different banks. */
  static __device__ __forceinline__ uint32_t quad_index (int32_t q)
  {
    return q * QUAD + threadIdx.x % QUAD;
  }

  template <PltDirection Direction> __device__ __forceinline__ void load (const PltNetwork &net)
  {
    const uint32_t n = net.n_units, stride = net.stride;

#pragma unroll
    for (int32_t r = 0; r < QUAD; r++)
#pragma unroll
      for (int32_t q = 0; q < N_QUADS; q++)
        {
          const uint32_t unit = threadIdx.x ^ r, other = quad_index (q) * QUAD;

          if constexpr (Direction == PltDirection::forward)
            weights (r, q) =
                unit < n && other < n
                    ? *reinterpret_cast<const Quad *> (net.parameters + unit * stride + other)
                    : Quad{};
          else
            {
#pragma unroll
              for (int32_t k = 0; k < QUAD; k++)
                weights (r, q).at[k] =
                    unit < n && other + k < n ? net.parameters[(other + k) * stride + unit] : 0;
            }
        }
  }

  /* Publishes each thread's @value in @buffer, and returns its element of the matrix times them. */
  __device__ __forceinline__ real multiply (real value, Quad *buffer)
  {
    real sums[QUAD] = {};

    reinterpret_cast<real *> (buffer)[threadIdx.x] = value;
    __syncthreads ();
#pragma unroll
    for (int32_t q = 0; q < N_QUADS; q++)
      {
        const Quad values = buffer[quad_index (q)];

#pragma unroll
        for (int32_t k = 0; k < QUAD; k++)
#pragma unroll
          for (int32_t r = 0; r < QUAD; r++)
            sums[r] += weights (r, q).at[k] * values.at[k];
      }
    return (sums[0] + __shfl_xor_sync (WHOLE_WARP, sums[1], 1))
           + (__shfl_xor_sync (WHOLE_WARP, sums[2], 2) + __shfl_xor_sync (WHOLE_WARP, sums[3], 3));
  }
};

} // namespace
