/* Computes powers[n_rows x PLT_N_FREQUENCIES] from draws[n_rows x length], through cuFFT, a batch
 * of rows at a time.
 *
 * The transforms are complex, since a batch of real ones may pair its rows, and one would then get
 * the rounding errors of another that is far larger. The size of a batch depends on the length
 * alone, so the other variables never change the plan. */
#include "cuda/mcmc/spectrum.cuh"

#include "cuda/reduce.cuh"

namespace
{

constexpr size_t BATCH_POINTS = 1 << 22, MAX_BATCH_ROWS = 256;
constexpr uint32_t BIN_THREADS = 1024;

/* A row of blocks for each row. A shift changes frequency 0 alone, and this one keeps the digits of
 * the rest. */
__global__ void
shift_rows (const double *draws, size_t length, double2 *points)
{
  const size_t first = blockIdx.y * length, i = item_index ();

  if (i < length)
    points[first + i] = { draws[first + i] - draws[first], 0 };
}

/* A block for each bin, and a row of blocks for each row. */
__global__ void
__launch_bounds__ (BIN_THREADS)
    sum_bins (const double2 *points, size_t length, const size_t *edges, double *powers)
{
  const double2 *row = points + blockIdx.y * length;
  const size_t end = edges[blockIdx.x + 1];
  double power = 0;

#pragma unroll 4
  for (size_t j = edges[blockIdx.x] + threadIdx.x; j < end; j += BIN_THREADS)
    power += row[j].x * row[j].x + row[j].y * row[j].y;
  power = block_sum (power);
  if (threadIdx.x == 0)
    powers[blockIdx.y * PLT_N_FREQUENCIES + blockIdx.x] = power;
}

}

bool
plt_cuda_analysis_sum_powers (PltMcmc *mcmc, double *powers, GError **error)
{
  PltCudaAnalysis *self = analysis_of (mcmc);
  const size_t length = self->layout.shortest, n_rows = self->n_variables * self->n_draws / length;
  const size_t batch = CLAMP (BATCH_POINTS / length, 1, MAX_BATCH_ROWS);
  const PltFrequencyBins bins = plt_frequency_bins (length);
  cudaStream_t stream = self->device->stream;
  ScratchArena arena (self->device);
  double2 *points = plt_cuda_take<double2> (&arena, batch, length);
  double *sums = plt_cuda_take<double> (&arena, n_rows, PLT_N_FREQUENCIES);
  const size_t *edges = take_copy (&arena, bins.edges, PLT_N_FREQUENCIES + 1, error);

  if (edges == nullptr
      || !plt_cuda_transform_ensure (&self->transform, self->device, CUFFT_Z2Z, length, batch,
                                     error))
    return false;
  for (size_t first = 0; first < n_rows; first += batch)
    {
      const size_t n = MIN (batch, n_rows - first);

      shift_rows<<<dim3 (plt_divide_up (length, ITEM_THREADS), n), ITEM_THREADS, 0, stream>>> (
          self->draws + first * length, length, points);
      if (!plt_cuda_ok (cufftExecZ2Z (self->transform.plan, points, points, CUFFT_FORWARD), error))
        return false;
      sum_bins<<<dim3 (PLT_N_FREQUENCIES, n), BIN_THREADS, 0, stream>>> (
          points, length, edges, sums + first * PLT_N_FREQUENCIES);
    }
  return plt_cuda_copy (self->device, powers, sums, n_rows * PLT_N_FREQUENCIES, error);
}
