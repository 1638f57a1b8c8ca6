/* Y[B x N] = X[B x N] W'[N x N] in float32, or X W backwards: one time step of B sequences. B is
 * small beside the depth N, so the depth is split among blocks (split-K) until they fill the
 * card. Each split stores a partial Y, and the kernel that follows adds them up.
 *
 *   block   256 units x 64 sequences, over one split of the depth
 *   warp    64 x 32
 *   thread  8 x 8
 *
 * Each pass first packs W into slabs of 256 units, padded with zeros, so that a block reads
 * contiguous memory in either direction of time. */
#include "cuda/mtrnn/split-k.cuh"

#include "cuda/mtrnn/overlap.cuh"
#include "cuda/reduce.cuh"

#include <cuda_pipeline.h>

namespace
{

constexpr uint32_t BLOCK = 256, BLOCK_UNITS = 256, BLOCK_SEQUENCES = 64, TILE = 8;
constexpr uint32_t DEPTH = 32, STAGES = 2; /* One is fetched while the other is multiplied. */
constexpr uint32_t MAX_SPLITS = 16;

struct Stage
{
  float4 weights[DEPTH][BLOCK_UNITS / 4];
  float4 operands[BLOCK_SEQUENCES][DEPTH / 4 + 1]; /* The spare one shifts each row's banks. */
};

constexpr size_t SHARED_BYTES = STAGES * sizeof (Stage);

/* A block takes a square, through shared memory so that it can be transposed. Neighbouring units
 * change places, which puts a weight and its sum in different banks of registers. */
__global__ void
pack (const PltNetwork net, const PltSplitK split_k, bool transposes)
{
  __shared__ float square[WARP][WARP + 1];
  const uint32_t unit = blockIdx.x * WARP, depth = blockIdx.y * WARP, x = threadIdx.x;
  float *packed = split_k.weights
                  + ((size_t) unit / BLOCK_UNITS * split_k.depth + depth) * BLOCK_UNITS
                  + unit % BLOCK_UNITS;

  for (uint32_t y = threadIdx.y; y < WARP; y += blockDim.y)
    {
      const size_t row = (transposes ? unit : depth) + y, column = (transposes ? depth : unit) + x;

      square[y][x] =
          MAX (row, column) < net.n_units ? net.parameters[row * net.stride + column] : 0;
    }
  __syncthreads ();
  for (uint32_t y = threadIdx.y; y < WARP; y += blockDim.y)
    packed[y * BLOCK_UNITS + (x ^ 1)] = transposes ? square[x][y] : square[y][x];
}

__device__ __forceinline__ void
fetch_weights (Stage &stage, const float4 *weights)
{
#pragma unroll
  for (uint32_t i = 0; i < DEPTH * BLOCK_UNITS / 4; i += BLOCK)
    __pipeline_memcpy_async (&stage.weights[0][0] + i + threadIdx.x, weights + i + threadIdx.x,
                             sizeof (float4));
}

/* Places past the last row or column repeat it. The weights there are 0, or the sums unused. */
__device__ __forceinline__ void
fetch_operands (Stage &stage, const PltSplitKStep &step, uint32_t depth)
{
#pragma unroll
  for (uint32_t i = 0; i < BLOCK_SEQUENCES * DEPTH / 4; i += BLOCK)
    {
      const uint32_t slot = (i + threadIdx.x) / (DEPTH / 4), quad = threadIdx.x % (DEPTH / 4);
      const size_t row = min (blockIdx.y * BLOCK_SEQUENCES + slot, step.n_rows - 1);

      __pipeline_memcpy_async (&stage.operands[slot][quad],
                               step.operands + row * step.stride
                                   + min (depth + 4 * quad, step.stride - 4),
                               sizeof (float4));
    }
}

/* A thread has quads @quad and @quad + 8 of the units, and every fourth slot from @slot. */
__device__ __forceinline__ void
add_stage (const Stage &stage, uint32_t quad, uint32_t slot, float (&sums)[TILE][TILE])
{
#pragma unroll
  for (uint32_t q = 0; q < DEPTH / 4; q++)
    {
      float4 operands[TILE];

#pragma unroll
      for (uint32_t m = 0; m < TILE; m++)
        operands[m] = stage.operands[slot + 4 * m][q];
#pragma unroll
      for (uint32_t k = 0; k < 4; k++)
        {
          const float4 a = stage.weights[4 * q + k][quad], b = stage.weights[4 * q + k][quad + 8];
          const float weights[TILE] = { a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w };

#pragma unroll
          for (uint32_t m = 0; m < TILE; m++)
#pragma unroll
            for (uint32_t u = 0; u < TILE; u++)
              sums[m][u] += (&operands[m].x)[k] * weights[u ^ 1];
        }
    }
}

__global__ void
__launch_bounds__ (BLOCK, 1) multiply (const PltSplitK split_k, const PltSplitKStep step)
{
  extern __shared__ float4 shared[];
  Stage *stages = reinterpret_cast<Stage *> (shared);
  constexpr uint32_t STAGE_QUADS = DEPTH * BLOCK_UNITS / 4;

  /* Shared memory serves twice as many lanes at once if pairs of them read the same place. */
  const uint32_t lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  const uint32_t quad = warp % 4 * 16 + lane / 4 % 4 * 2 + lane % 2;
  const uint32_t slot = warp / 4 * 32 + lane / 16 * 2 + lane / 2 % 2;
  const bool has_work = blockIdx.y * BLOCK_SEQUENCES + warp / 4 * 32 < step.n_rows;
  const uint32_t n_stages = split_k.depth / DEPTH, first = n_stages * blockIdx.z / gridDim.z;
  const uint32_t end = n_stages * (blockIdx.z + 1) / gridDim.z;
  const float4 *weights = reinterpret_cast<const float4 *> (split_k.weights)
                          + (size_t) blockIdx.x * n_stages * STAGE_QUADS;
  float sums[TILE][TILE] = {};

  for (uint32_t s = first; s < min (first + STAGES - 1, end); s++)
    fetch_weights (stages[s % STAGES], weights + s * STAGE_QUADS);
  wait_for_prior_kernel ();
  for (uint32_t s = first; s < first + STAGES - 1; s++)
    {
      fetch_operands (stages[s % STAGES], step, s * DEPTH);
      __pipeline_commit ();
    }
  for (uint32_t s = first; s < end; s++)
    {
      const uint32_t next = s + STAGES - 1;

      __pipeline_wait_prior (STAGES - 2);
      __syncthreads ();
      if (next < end)
        {
          fetch_weights (stages[next % STAGES], weights + next * STAGE_QUADS);
          fetch_operands (stages[next % STAGES], step, next * DEPTH);
        }
      __pipeline_commit ();
      if (has_work)
        add_stage (stages[s % STAGES], quad, slot, sums);
    }
  __pipeline_wait_prior (0);

#pragma unroll
  for (uint32_t m = 0; m < TILE; m++)
#pragma unroll
    for (uint32_t u = 0; u < TILE; u += 4)
      {
        const size_t row = blockIdx.y * BLOCK_SEQUENCES + slot + 4 * m;
        const uint32_t unit = blockIdx.x * BLOCK_UNITS + 4 * quad + 8 * u;

        if (row < step.n_rows && unit < step.stride)
          *reinterpret_cast<float4 *> (
              step.products + blockIdx.z * step.split_size + row * step.stride
              + unit) = { sums[m][u], sums[m][u + 1], sums[m][u + 2], sums[m][u + 3] };
      }
}

} // namespace

PltSplitK
plt_split_k_take (PltCudaArena *arena, const PltNetwork &net)
{
  const size_t n_slabs = plt_divide_up (net.n_units, BLOCK_UNITS);
  const size_t n_tiles = n_slabs * plt_divide_up (net.n_slots, BLOCK_SEQUENCES);
  const size_t depth = plt_divide_up (net.n_units, WARP) * WARP;
  PltSplitK split_k = { nullptr, (uint32_t) n_slabs, (uint32_t) depth, 1 };

  if (arena->device->shared_bytes_per_block < SHARED_BYTES)
    return split_k;

  /* Filling the stages and storing a split take about as long as this much depth. */
  constexpr size_t OVERHEAD = 48;
  const auto cost = [&] (size_t n_splits) {
    return plt_divide_up (n_tiles * n_splits, arena->device->n_multiprocessors)
           * (depth / n_splits + OVERHEAD);
  };

  for (uint32_t n_splits = 2; n_splits <= MIN (MAX_SPLITS, depth / WARP); n_splits++)
    if (cost (n_splits) < cost (split_k.n_splits))
      split_k.n_splits = n_splits;
  split_k.weights = plt_cuda_take<float> (arena, n_slabs * BLOCK_UNITS, depth);
  return split_k;
}

void
plt_split_k_fill (PltCudaDevice *device, const PltSplitK &split_k, const PltNetwork &net,
                  bool transposes)
{
  const dim3 grid (split_k.n_slabs * BLOCK_UNITS / WARP, split_k.depth / WARP);

  pack<<<grid, dim3 (WARP, BLOCK / WARP), 0, device->stream>>> (net, split_k, transposes);
}

bool
plt_split_k_step (PltCudaDevice *device, const PltSplitK &split_k, const PltSplitKStep &step,
                  GError **error)
{
  const dim3 grid (split_k.n_slabs, plt_divide_up (step.n_rows, BLOCK_SEQUENCES), split_k.n_splits);

  return plt_cuda_ok (cudaFuncSetAttribute (multiply, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                            SHARED_BYTES),
                      error)
         && launch_early (device, multiply, grid, BLOCK, SHARED_BYTES, error, split_k, step);
}
