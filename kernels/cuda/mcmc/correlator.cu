/* Computes sums[n_lags]: for each lag k, the sum of d[i] d[i + k] over one or more rows, where d is
 * a row's deviations from its mean.
 *
 * Library transforms would write the padded rows to memory and cross them several times. The fused
 * kernel reads the draws from memory once and writes only the result.
 *
 * A row is cut into segments of P pieces of 4096 draws, at least as long as the lags, and padded
 * with zeros to F = 2 P 4096. As on the CPU, the segments' power and cross power are summed, and
 * share one inverse. Here the frequencies are those of (2 P q + r + 1/2) / F turns a draw:
 *
 * - For one residue r, the 4096 values of q are a single transform of the segment's pieces, each
 *   rotated and then added. That fits the registers of a block, and so do the sums.
 * - With the 1/2, residues P and above mirror those below, so P blocks do a row. They run side by
 *   side and share its draws in the L2 cache.
 * - A shift by one segment is a factor of -i (-1)^r.
 *
 * Every block reads the whole row, so the cost grows with P. Beyond MAX_PIECES, cuFFT does the
 * rows whole. */
#include "cuda/mcmc/correlator.cuh"

#include "cuda/mcmc/fft.cuh"

namespace
{

constexpr size_t MAX_PIECES = 16;
constexpr size_t MAX_BLOCKS = 2048; /* In a launch; each writes 64 KB. */

static_assert (PLT_CUDA_CHEAP_LAGS == FFT_POINTS);

struct Segments
{
  PltCudaRows rows;
  size_t rows_per_sum, first_sum;
  int32_t n_pieces;
};

/* Point i of thread t is the sum over pieces p of draw t + 256 (16 p + i), rotated. The rest of
 * its rotation depends on t alone, and is left to the transform. */
__device__ __forceinline__ void
fold_segment (Points &x, const double *draws, int32_t n_draws, PltMoments moments,
              const double2 *rotations)
{
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    x[i] = { 0, 0 };

#pragma unroll 1
  for (int32_t at = threadIdx.x; at < n_draws; at += FFT_POINTS, rotations += RADIX)
    {
      double values[RADIX];

#pragma unroll
      for (int32_t i = 0; i < RADIX; i++)
        values[i] = at + i * FFT_THREADS < n_draws ? __ldcg (draws + at + i * FFT_THREADS) : 0;
#pragma unroll
      for (int32_t i = 0; i < RADIX; i++)
        {
          const double deviation =
              at + i * FFT_THREADS < n_draws ? plt_deviation (values[i], moments) : 0;

          x[i].x += deviation * rotations[i].x;
          x[i].y += deviation * rotations[i].y;
        }
    }
}

/* With one block on a multiprocessor, nothing else would hide the wait for memory. */
__device__ __forceinline__ void
prefetch_piece (const double *draws, size_t n_draws, size_t first)
{
  const size_t at = first + threadIdx.x * RADIX;

  if (at < n_draws)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global (draws + at)));
}

/* Adds the conjugate of |x|^2 - i sign conj (before) x, so that a forward transform inverts it. */
__device__ __forceinline__ void
add_power (Points &sum, Points &before, const Points &x, double sign)
{
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    {
      sum[i].x += x[i].x * (x[i].x - before[i].y) + x[i].y * (x[i].y + before[i].x);
      sum[i].y += before[i].x * x[i].x + before[i].y * x[i].y;
      before[i] = { sign * x[i].x, sign * x[i].y };
    }
}

/* One block computes partial_sums[4096] for one residue of one sum, from that sum's rows. */
__global__ void
__launch_bounds__ (FFT_THREADS, 1) correlate_segments (Segments job, double2 *partial_sums)
{
  __shared__ FftShared shared;
  __shared__ double2 piece_rotations[MAX_PIECES * RADIX], thread_rotations[FFT_THREADS];
  const int32_t residue = blockIdx.x % job.n_pieces, segment = job.n_pieces * FFT_POINTS;
  const size_t first_row = (job.first_sum + blockIdx.x / job.n_pieces) * job.rows_per_sum;
  const double turns = (residue + 0.5) * threadIdx.x / (2 * segment);
  Points sum = {};

  static_assert (MAX_PIECES * RADIX == FFT_THREADS);
  piece_rotations[threadIdx.x] = clockwise (turns * FFT_THREADS);
  thread_rotations[threadIdx.x] = clockwise (turns);
  fft_prepare (shared);
  __syncthreads ();

  for (size_t row = first_row; row < first_row + job.rows_per_sum; row++)
    {
      const PltMoments moments = job.rows.moments[row];
      const double *draws = job.rows.first (row);
      Points before = {}, x;

      for (int64_t n_left = job.rows.length (row); n_left > 0; n_left -= segment, draws += segment)
        {
          prefetch_piece (draws, n_left, segment + residue * FFT_POINTS);
          fold_segment (x, draws, MIN (n_left, segment), moments, piece_rotations);
          fft (x, threadIdx.x, thread_rotations[threadIdx.x], shared);
          add_power (sum, before, x, residue % 2 == 0 ? 1 : -1);
        }
    }

  fft (sum, fft_output_place (), { 1, 0 }, shared);
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    partial_sums[(size_t) blockIdx.x * FFT_POINTS + fft_output_place () + i * FFT_THREADS] = sum[i];
}

/* Finishes the inverse. A thread for each lag, and a row of blocks for each sum. */
__global__ void
add_residues (const double2 *partial_sums, int32_t n_pieces, size_t n_lags, double *sums)
{
  const size_t lag = item_index (), segment = n_pieces * FFT_POINTS;

  if (lag >= n_lags)
    return;

  const double2 *partial = partial_sums + blockIdx.y * segment + lag % FFT_POINTS;
  double2 rotation = clockwise (0.25 * lag / segment);
  const double2 step = rotation * rotation;
  double sum = 0;

  for (int32_t residue = 0; residue < n_pieces; residue++, rotation = rotation * step)
    sum += (partial[residue * FFT_POINTS] * rotation).x;
  sums[blockIdx.y * n_lags + lag] = sum / segment;
}

void
sum_fused (const PltCudaCorrelator *self, const PltCudaRows &rows, size_t rows_per_sum,
           double *sums)
{
  const size_t n_sums = rows.count () / rows_per_sum;
  const int32_t n_pieces = plt_divide_up (self->n_lags, FFT_POINTS);
  cudaStream_t stream = self->device->stream;

  for (size_t first = 0; first < n_sums; first += self->sums_at_once)
    {
      const size_t n = MIN (self->sums_at_once, n_sums - first);
      const dim3 lag_grid (plt_divide_up (self->n_lags, ITEM_THREADS), n);

      correlate_segments<<<n * n_pieces, FFT_THREADS, 0, stream>>> (
          { rows, rows_per_sum, first, n_pieces }, self->partial_sums);
      add_residues<<<lag_grid, ITEM_THREADS, 0, stream>>> (
          self->partial_sums, n_pieces, self->n_lags, sums + first * self->n_lags);
    }
}

__global__ void
pad_deviations (PltCudaRows rows, size_t row, double *padded, size_t length)
{
  const size_t i = item_index ();

  if (i < length)
    padded[i] = i < rows.length (row) ? plt_deviation (rows.first (row)[i], rows.moments[row]) : 0;
}

/* Scaled so that the inverse transform gives the sums themselves. */
__global__ void
add_whole_power (const double2 *spectrum, size_t length, bool is_first, double2 *power)
{
  const size_t f = item_index ();

  if (f <= length / 2)
    {
      const double2 x = spectrum[f];

      power[f] = { (is_first ? 0 : power[f].x) + (x.x * x.x + x.y * x.y) / length, 0 };
    }
}

bool
make_plan (const PltCudaCorrelator *self, cufftHandle plan, cufftType type, GError **error)
{
  long long length = self->transform_length;
  size_t n_work_bytes;

  return plt_cuda_ok (cufftMakePlanMany64 (plan, 1, &length, nullptr, 1, 0, nullptr, 1, 0, type, 1,
                                           &n_work_bytes),
                      error)
         && plt_cuda_ok (cufftSetStream (plan, self->device->stream), error);
}

bool
ensure_plans (PltCudaCorrelator *self, GError **error)
{
  if (self->is_planned)
    return true;
  if (!plt_cuda_ok (cufftCreate (&self->forward), error))
    return false;
  if (!plt_cuda_ok (cufftCreate (&self->inverse), error))
    {
      cufftDestroy (self->forward);
      return false;
    }

  self->is_planned = true;
  return make_plan (self, self->forward, CUFFT_D2Z, error)
         && make_plan (self, self->inverse, CUFFT_Z2D, error);
}

bool
sum_whole_rows (const PltCudaCorrelator *self, const PltCudaRows &rows, size_t first_row,
                size_t n_rows, double *sums, GError **error)
{
  const size_t length = self->transform_length, n_blocks = plt_divide_up (length, ITEM_THREADS);
  double *padded = reinterpret_cast<double *> (self->spectrum);
  cudaStream_t stream = self->device->stream;

  for (size_t i = 0; i < n_rows; i++)
    {
      pad_deviations<<<n_blocks, ITEM_THREADS, 0, stream>>> (rows, first_row + i, padded, length);
      if (!plt_cuda_ok (cufftExecD2Z (self->forward, padded, self->spectrum), error))
        return false;
      add_whole_power<<<n_blocks / 2 + 1, ITEM_THREADS, 0, stream>>> (self->spectrum, length,
                                                                      i == 0, self->power);
    }
  return plt_cuda_ok (cufftExecZ2D (self->inverse, self->power, padded), error)
         && plt_cuda_ok (cudaMemcpyAsync (sums, padded, self->n_lags * sizeof *sums,
                                          cudaMemcpyDeviceToDevice, stream),
                         error);
}

}

void
plt_cuda_correlator_init (PltCudaCorrelator *self, PltCudaArena *arena, size_t n_lags,
                          size_t longest, size_t max_sums)
{
  const size_t n_pieces = MAX (plt_divide_up (n_lags, FFT_POINTS), 1);

  self->device = arena->device;
  self->n_lags = n_lags;
  if (n_pieces <= MAX_PIECES)
    {
      self->sums_at_once = MIN (max_sums, MAX_BLOCKS / n_pieces);
      self->partial_sums =
          plt_cuda_take<double2> (arena, self->sums_at_once * n_pieces, FFT_POINTS);
    }
  else
    {
      self->transform_length = (size_t) 1 << g_bit_storage (longest + n_lags - 1);
      self->spectrum = plt_cuda_take<double2> (arena, self->transform_length / 2 + 1);
      self->power = plt_cuda_take<double2> (arena, self->transform_length / 2 + 1);
    }
}

void
plt_cuda_correlator_clear (PltCudaCorrelator *self)
{
  if (self->is_planned)
    {
      cufftDestroy (self->forward);
      cufftDestroy (self->inverse);
    }
  *self = {};
}

bool
plt_cuda_correlator_sum (PltCudaCorrelator *self, const PltCudaRows &rows, size_t rows_per_sum,
                         double *sums, GError **error)
{
  if (self->transform_length == 0)
    {
      sum_fused (self, rows, rows_per_sum, sums);
      return true;
    }

  bool ok = ensure_plans (self, error);
  for (size_t row = 0; ok && row < rows.count (); row += rows_per_sum, sums += self->n_lags)
    ok = sum_whole_rows (self, rows, row, rows_per_sum, sums, error);
  return ok;
}
