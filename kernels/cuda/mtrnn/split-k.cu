/* Y[B x N] = X[B x N] W'[N x N] in float32 or TF32, or X W backwards: one time step of B sequences.
 * B is small beside the depth N, so the depth is split among blocks (split-K) until they fill the
 * card. Each split stores a partial Y, and the kernel that follows adds them up.
 *
 *   block   256 units x 64 sequences, over one split of the depth
 *
 * Each pass first packs W into slabs of 256 units, padded with zeros, so that a block reads
 * contiguous memory in either direction of time. */
#include "cuda/mtrnn/split-k.cuh"

#include "cuda/mtrnn/overlap.cuh"
#include "cuda/reduce.cuh"
#include "cuda/tensor-cores.cuh"

#include <cuda_fp16.h>
#include <cuda_pipeline.h>

namespace
{

constexpr uint32_t BLOCK = 256, BLOCK_UNITS = 256, BLOCK_SEQUENCES = 64, WARP_SEQUENCES = 32;
constexpr uint32_t DEPTH = 32; /* Of a stage. Some are fetched while another is multiplied. */
constexpr uint32_t MAX_SPLITS = 16;

template <typename Weight> struct Stage
{
  static constexpr uint32_t N_QUADS = DEPTH * BLOCK_UNITS * sizeof (Weight) / sizeof (float4);

  float4 weights[N_QUADS];
  float4 operands[BLOCK_SEQUENCES][DEPTH / 4 + 1]; /* The spare one shifts each row's banks. */
};

__device__ __forceinline__ void
store_sums (const PltSplitKStep &step, uint32_t slot, uint32_t quad, float4 sums)
{
  const size_t row = blockIdx.y * BLOCK_SEQUENCES + slot;
  const uint32_t unit = blockIdx.x * BLOCK_UNITS + 4 * quad;

  if (row < step.n_rows && unit < step.stride)
    *reinterpret_cast<float4 *> (step.products + blockIdx.z * step.split_size + row * step.stride
                                 + unit) = sums;
}

/* Sums by multiply-adds. A thread has 8 x 8: two quads of units, 8 apart, and every fourth slot. A
 * stage's weights lie as [DEPTH x units]. */
struct ExactSums
{
  using Weight = float;
  static constexpr uint32_t N_STAGES = 2, TILE = 8;

  float sums[TILE][TILE] = {};

  /* Shared memory serves twice as many lanes at once if pairs of them read the same place. As
   * functions these compile to a slower kernel, with fewer loads in flight. */
  const uint32_t lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  const uint32_t quad = warp % 4 * 16 + lane / 4 % 4 * 2 + lane % 2;
  const uint32_t slot = warp / 4 * WARP_SEQUENCES + lane / 16 * 2 + lane / 2 % 2;

  /* Neighbouring units change places, which puts a weight and its sum in different banks of
   * registers. */
  static __device__ __forceinline__ uint32_t place (uint32_t unit, uint32_t depth)
  {
    return depth * BLOCK_UNITS + (unit ^ 1);
  }

  __device__ __forceinline__ void add (const Stage<Weight> &stage, uint32_t n_slots)
  {
    if (warp / 4 * WARP_SEQUENCES >= n_slots)
      return;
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
            const float4 *line = stage.weights + (4 * q + k) * BLOCK_UNITS / 4 + quad;
            const float4 a = line[0], b = line[8];
            const float weights[TILE] = { a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w };

#pragma unroll
            for (uint32_t m = 0; m < TILE; m++)
#pragma unroll
              for (uint32_t u = 0; u < TILE; u++)
                sums[m][u] += (&operands[m].x)[k] * weights[u ^ 1];
          }
      }
  }

  __device__ __forceinline__ void store (const PltSplitKStep &step) const
  {
#pragma unroll
    for (uint32_t m = 0; m < TILE; m++)
#pragma unroll
      for (uint32_t u = 0; u < TILE; u += 4)
        store_sums (step, slot + 4 * m, quad + 2 * u,
                    { sums[m][u], sums[m][u + 1], sums[m][u + 2], sums[m][u + 3] });
  }
};

/* Sums in TF32, of operands that are already rounded to it. The weights are kept in FP16, which has
 * the same 11 significant bits from 2^-14 to 65,504, and lie as [units x DEPTH]. A warp has 32
 * units of all slots, so that a weight is widened once. Lane 4g + t has
 *
 *   of X and Y:  every eighth slot from g
 *   of X and W:  depths 8t to 8t + 7
 *   of Y:        quad t of each 16 units */
struct Tf32Sums
{
  using Weight = __half;
  static constexpr uint32_t N_STAGES = 3, N_SLOTS = 8, N_PAIRS = 4;

  float2 sums[N_SLOTS][N_PAIRS];

  static __device__ __forceinline__ uint32_t place (uint32_t unit, uint32_t depth)
  {
    return unit * DEPTH + depth;
  }

  static __device__ __forceinline__ uint32_t g () { return threadIdx.x % WARP / 4; }

  static __device__ __forceinline__ uint32_t t () { return threadIdx.x % 4; }

  static __device__ __forceinline__ uint32_t first_unit () { return threadIdx.x / WARP * WARP; }

  __device__ __forceinline__ void add_slots (const Stage<Weight> &stage,
                                             const float2 (&weights)[N_PAIRS][4], uint32_t m)
  {
#pragma unroll
    for (uint32_t half = 0; half < 2; half++)
      {
        const float4 upper = stage.operands[8 * m + g ()][2 * t () + half];
        const float4 lower = stage.operands[8 * m + 8 + g ()][2 * t () + half];
        const float x[2][4] = { { upper.x, upper.y, lower.x, lower.y },
                                { upper.z, upper.w, lower.z, lower.w } };

#pragma unroll
        for (uint32_t k = 0; k < 2; k++)
#pragma unroll
          for (uint32_t p = 0; p < N_PAIRS; p++)
            multiply_add (sums[m][p].x, sums[m][p].y, sums[m + 1][p].x, sums[m + 1][p].y, x[k],
                          weights[p][2 * half + k].x, weights[p][2 * half + k].y);
      }
  }

  __device__ __forceinline__ void add (const Stage<Weight> &stage, uint32_t n_slots)
  {
    float2 weights[N_PAIRS][4];

#pragma unroll
    for (uint32_t p = 0; p < N_PAIRS; p++)
      {
        const uint32_t unit = first_unit () + p / 2 * 16 + g () / 2 * 4 + p % 2 * 2 + g () % 2;
        const float4 eight = stage.weights[unit * 4 + t ()];

#pragma unroll
        for (uint32_t k = 0; k < 4; k++)
          weights[p][k] = __half22float2 (reinterpret_cast<const __half2 *> (&eight)[k]);
      }
#pragma unroll
    for (uint32_t m = 0; m < N_SLOTS; m += 2)
      if (m < N_SLOTS / 2 || n_slots > BLOCK_SEQUENCES / 2)
        add_slots (stage, weights, m);
  }

  __device__ __forceinline__ void store (const PltSplitKStep &step) const
  {
#pragma unroll
    for (uint32_t m = 0; m < N_SLOTS; m++)
#pragma unroll
      for (uint32_t p = 0; p < N_PAIRS; p += 2)
        store_sums (step, 8 * m + g (), first_unit () / 4 + 2 * p + t (),
                    { sums[m][p].x, sums[m][p].y, sums[m][p + 1].x, sums[m][p + 1].y });
  }
};

template <typename Sums>
constexpr size_t SHARED_BYTES = Sums::N_STAGES * sizeof (Stage<typename Sums::Weight>);

/* A block takes a square, through shared memory so that it can be transposed. */
template <typename Sums>
__global__ void
pack (const PltNetwork net, const PltSplitK split_k, bool transposes)
{
  __shared__ float square[WARP][WARP + 1];
  const uint32_t unit = blockIdx.x * WARP, depth = blockIdx.y * WARP, x = threadIdx.x;
  const bool units_run_fastest = Sums::place (0, 1) > 1;
  auto *stage = static_cast<typename Sums::Weight *> (split_k.weights)
                + ((size_t) unit / BLOCK_UNITS * split_k.depth + depth) * BLOCK_UNITS;

  for (uint32_t y = threadIdx.y; y < WARP; y += blockDim.y)
    {
      const size_t row = (transposes ? unit : depth) + y, column = (transposes ? depth : unit) + x;

      square[y][x] =
          MAX (row, column) < net.n_units ? net.parameters[row * net.stride + column] : 0;
    }
  __syncthreads ();
  for (uint32_t y = threadIdx.y; y < WARP; y += blockDim.y)
    {
      const uint32_t u = units_run_fastest ? x : y, d = units_run_fastest ? y : x;

      stage[Sums::place (unit % BLOCK_UNITS + u, d)] = transposes ? square[u][d] : square[d][u];
    }
}

template <typename Weight>
__device__ __forceinline__ void
fetch_weights (Stage<Weight> &stage, const float4 *weights)
{
#pragma unroll
  for (uint32_t i = 0; i < Stage<Weight>::N_QUADS; i += BLOCK)
    __pipeline_memcpy_async (stage.weights + i + threadIdx.x, weights + i + threadIdx.x,
                             sizeof (float4));
}

/* Places past the last row or column repeat it. The weights there are 0, or the sums unused. */
template <typename Weight>
__device__ __forceinline__ void
fetch_operands (Stage<Weight> &stage, const PltSplitKStep &step, uint32_t depth)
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

template <typename Sums>
__global__ void
__launch_bounds__ (BLOCK, 1) multiply (const PltSplitK split_k, const PltSplitKStep step)
{
  using OwnStage = Stage<typename Sums::Weight>;
  constexpr uint32_t STAGES = Sums::N_STAGES, STAGE_QUADS = OwnStage::N_QUADS;
  extern __shared__ float4 shared[];
  OwnStage *stages = reinterpret_cast<OwnStage *> (shared);
  const uint32_t n_stages = split_k.depth / DEPTH, first = n_stages * blockIdx.z / gridDim.z;
  const uint32_t end = n_stages * (blockIdx.z + 1) / gridDim.z;
  const float4 *weights =
      static_cast<const float4 *> (split_k.weights) + (size_t) blockIdx.x * n_stages * STAGE_QUADS;
  Sums sums = {};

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
      sums.add (stages[s % STAGES], step.n_rows - blockIdx.y * BLOCK_SEQUENCES);
    }
  __pipeline_wait_prior (0);
  sums.store (step);
}

size_t
count_shared_bytes (const PltSplitK &split_k)
{
  return split_k.is_tf32 ? SHARED_BYTES<Tf32Sums> : SHARED_BYTES<ExactSums>;
}

} // namespace

PltSplitK
plt_split_k_take (PltCudaArena *arena, const PltNetwork &net, bool is_tf32)
{
  const size_t n_slabs = plt_divide_up (net.n_units, BLOCK_UNITS);
  const size_t n_tiles = n_slabs * plt_divide_up (net.n_slots, BLOCK_SEQUENCES);
  const size_t depth = plt_divide_up (net.n_units, WARP) * WARP;
  PltSplitK split_k = { nullptr, (uint32_t) n_slabs, (uint32_t) depth, 1, is_tf32 };

  if (arena->device->shared_bytes_per_block < count_shared_bytes (split_k))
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
  split_k.weights = plt_cuda_arena_take (arena, n_slabs * BLOCK_UNITS, depth,
                                         is_tf32 ? sizeof (__half) : sizeof (float));
  return split_k;
}

void
plt_split_k_fill (PltCudaDevice *device, const PltSplitK &split_k, const PltNetwork &net,
                  bool transposes)
{
  const dim3 grid (split_k.n_slabs * BLOCK_UNITS / WARP, split_k.depth / WARP);
  const auto kernel = split_k.is_tf32 ? pack<Tf32Sums> : pack<ExactSums>;

  kernel<<<grid, dim3 (WARP, BLOCK / WARP), 0, device->stream>>> (net, split_k, transposes);
}

bool
plt_split_k_step (PltCudaDevice *device, const PltSplitK &split_k, const PltSplitKStep &step,
                  GError **error)
{
  const dim3 grid (split_k.n_slabs, plt_divide_up (step.n_rows, BLOCK_SEQUENCES), split_k.n_splits);
  const auto kernel = split_k.is_tf32 ? multiply<Tf32Sums> : multiply<ExactSums>;
  const size_t n_bytes = count_shared_bytes (split_k);

  return plt_cuda_ok (
             cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, n_bytes),
             error)
         && launch_early (device, kernel, grid, BLOCK, n_bytes, error, split_k, step);
}
