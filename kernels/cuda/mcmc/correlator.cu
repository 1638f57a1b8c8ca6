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
 * The segments of a long sum are dealt out in shares, each with blocks of its own, so that a few
 * long chains fill the card too.
 *
 * Every block reads its whole share, so the cost grows with P. Beyond MAX_PIECES, cuFFT does the
 * rows whole. */
#include "cuda/mcmc/correlator.cuh"

#include "cuda/mcmc/fft.cuh"

namespace
{

constexpr size_t MAX_PIECES = 16;
constexpr size_t MAX_BLOCKS = 2048; /* In a launch; each writes 64 KB. */

/* A share costs up to two transforms more than its segments. */
constexpr size_t SEGMENTS_PER_SHARE = 64, MAX_SHARES = 64;

static_assert (MAX_SHARES * MAX_PIECES <= MAX_BLOCKS);
static_assert (PLT_CUDA_CHEAP_LAGS == FFT_POINTS);

struct Segments
{
  PltCudaRows rows;
  size_t rows_per_sum, first_sum;
  int32_t n_pieces, n_shares;
  int32_t per_row, per_share; /* Segments, counting every row as long as the longest. */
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

/* Adds the conjugate of |x|^2 - i conj (before) x, so that a forward transform inverts it. */
__device__ __forceinline__ void
add_power (Points &sum, const Points &before, const Points &x)
{
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    {
      sum[i].x += x[i].x * (x[i].x - before[i].y) + x[i].y * (x[i].y + before[i].x);
      sum[i].y += before[i].x * x[i].x + before[i].y * x[i].y;
    }
}

__device__ __forceinline__ void
keep_signed (Points &before, const Points &x, double sign)
{
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    before[i] = { sign * x[i].x, sign * x[i].y };
}

/* One block computes partial_sums[4096] for one residue of one share of one sum. */
__global__ void
__launch_bounds__ (FFT_THREADS, 1) correlate_segments (Segments job, double2 *partial_sums)
{
  __shared__ FftShared shared;
  __shared__ double2 piece_rotations[MAX_PIECES * RADIX], thread_rotations[FFT_THREADS];
  const int32_t residue = blockIdx.x % job.n_pieces, segment = job.n_pieces * FFT_POINTS;
  const uint32_t share = blockIdx.x / job.n_pieces;
  const size_t first_row = (job.first_sum + share / job.n_shares) * job.rows_per_sum;
  const int32_t first = share % job.n_shares * job.per_share;
  const int32_t end = MIN (first + job.per_share, (int32_t) job.rows_per_sum * job.per_row);
  const double turns = (residue + 0.5) * threadIdx.x / (2 * segment);
  Points sum = {};

  static_assert (MAX_PIECES * RADIX == FFT_THREADS);
  piece_rotations[threadIdx.x] = clockwise (turns * FFT_THREADS);
  thread_rotations[threadIdx.x] = clockwise (turns);
  fft_prepare (shared);
  __syncthreads ();

  for (int32_t nth = first / job.per_row; nth * job.per_row < end; nth++)
    {
      /* A share that starts within a row transforms the segment before its first as well, but only
       * for the cross power. */
      bool is_before_share = first > nth * job.per_row;
      const int64_t start =
          is_before_share ? (int64_t) (first - nth * job.per_row - 1) * segment : 0;
      const int64_t length = job.rows.length (first_row + nth);
      const PltMoments moments = job.rows.moments[first_row + nth];
      const double *draws = job.rows.first (first_row + nth) + start;
      int64_t n_left = MIN (length, (int64_t) (end - nth * job.per_row) * segment) - start;
      Points before = {}, x;

      for (; n_left > 0; n_left -= segment, draws += segment, is_before_share = false)
        {
          prefetch_piece (draws, n_left, segment + residue * FFT_POINTS);
          fold_segment (x, draws, MIN (n_left, segment), moments, piece_rotations);
          fft (x, threadIdx.x, thread_rotations[threadIdx.x], shared);
          if (!is_before_share)
            add_power (sum, before, x);
          keep_signed (before, x, residue % 2 == 0 ? 1 : -1);
        }
    }

  fft (sum, fft_output_place (), { 1, 0 }, shared);
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    partial_sums[(size_t) blockIdx.x * FFT_POINTS + fft_output_place () + i * FFT_THREADS] = sum[i];
}

/* Finishes the inverse. A thread for each lag, and a row of blocks for each sum. */
__global__ void
add_residues (const double2 *partial_sums, int32_t n_pieces, int32_t n_shares, size_t n_lags,
              double *sums)
{
  const size_t lag = item_index (), segment = n_pieces * FFT_POINTS;

  if (lag >= n_lags)
    return;

  const double2 *partial = partial_sums + blockIdx.y * n_shares * segment + lag % FFT_POINTS;
  double2 rotation = clockwise (0.25 * lag / segment);
  const double2 step = rotation * rotation;
  double sum = 0;

  for (int32_t residue = 0; residue < n_pieces; residue++, rotation = rotation * step)
    for (int32_t share = 0; share < n_shares; share++)
      sum += (partial[share * segment + residue * FFT_POINTS] * rotation).x;
  sums[blockIdx.y * n_lags + lag] = sum / segment;
}

void
sum_fused (const PltCudaCorrelator *self, const PltCudaRows &rows, double *sums)
{
  const size_t n_sums = rows.count () / self->rows_per_sum;
  const int32_t n_pieces = plt_divide_up (self->n_lags, FFT_POINTS), n_shares = self->n_shares;
  const int32_t per_row = self->segments_per_row;
  const int32_t per_share = plt_divide_up (self->rows_per_sum * per_row, n_shares);
  cudaStream_t stream = self->device->stream;

  for (size_t first = 0; first < n_sums; first += self->sums_at_once)
    {
      const size_t n = MIN (self->sums_at_once, n_sums - first);
      const dim3 lag_grid (plt_divide_up (self->n_lags, ITEM_THREADS), n);

      correlate_segments<<<n * n_shares * n_pieces, FFT_THREADS, 0, stream>>> (
          { rows, self->rows_per_sum, first, n_pieces, n_shares, per_row, per_share },
          self->partial_sums);
      add_residues<<<lag_grid, ITEM_THREADS, 0, stream>>> (
          self->partial_sums, n_pieces, n_shares, self->n_lags, sums + first * self->n_lags);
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
sum_whole_rows (const PltCudaCorrelator *self, const PltCudaRows &rows, size_t first_row,
                double *sums, GError **error)
{
  const size_t length = self->transform_length, n_blocks = plt_divide_up (length, ITEM_THREADS);
  double *padded = reinterpret_cast<double *> (self->spectrum);
  cudaStream_t stream = self->device->stream;

  for (size_t i = 0; i < self->rows_per_sum; i++)
    {
      pad_deviations<<<n_blocks, ITEM_THREADS, 0, stream>>> (rows, first_row + i, padded, length);
      if (!plt_cuda_ok (cufftExecD2Z (self->forward.plan, padded, self->spectrum), error))
        return false;
      add_whole_power<<<n_blocks / 2 + 1, ITEM_THREADS, 0, stream>>> (self->spectrum, length,
                                                                      i == 0, self->power);
    }
  return plt_cuda_ok (cufftExecZ2D (self->inverse.plan, self->power, padded), error)
         && plt_cuda_ok (cudaMemcpyAsync (sums, padded, self->n_lags * sizeof *sums,
                                          cudaMemcpyDeviceToDevice, stream),
                         error);
}

}

void
plt_cuda_correlator_init (PltCudaCorrelator *self, PltCudaArena *arena,
                          PltCudaCorrelatorShape shape)
{
  const size_t n_pieces = MAX (plt_divide_up (shape.n_lags, FFT_POINTS), 1);

  self->device = arena->device;
  self->n_lags = shape.n_lags;
  self->rows_per_sum = shape.rows_per_sum;
  if (n_pieces <= MAX_PIECES && !shape.uses_library)
    {
      self->segments_per_row = MAX (plt_divide_up (shape.longest, n_pieces * FFT_POINTS), 1);
      self->n_shares =
          MIN (plt_divide_up (shape.rows_per_sum * self->segments_per_row, SEGMENTS_PER_SHARE),
               MAX_SHARES);
      self->sums_at_once = MIN (shape.max_sums, MAX_BLOCKS / (self->n_shares * n_pieces));
      self->partial_sums = plt_cuda_take<double2> (
          arena, self->sums_at_once * self->n_shares * n_pieces, FFT_POINTS);
    }
  else
    {
      self->transform_length = (size_t) 1 << g_bit_storage (shape.longest + shape.n_lags - 1);
      self->spectrum = plt_cuda_take<double2> (arena, self->transform_length / 2 + 1);
      self->power = plt_cuda_take<double2> (arena, self->transform_length / 2 + 1);
    }
}

void
plt_cuda_correlator_clear (PltCudaCorrelator *self)
{
  plt_cuda_transform_clear (&self->forward);
  plt_cuda_transform_clear (&self->inverse);
  *self = {};
}

bool
plt_cuda_correlator_sum (PltCudaCorrelator *self, const PltCudaRows &rows, double *sums,
                         GError **error)
{
  const size_t length = self->transform_length;

  if (length == 0)
    {
      sum_fused (self, rows, sums);
      return true;
    }

  bool ok =
      plt_cuda_transform_ensure (&self->forward, self->device, CUFFT_D2Z, length, 1, error)
      && plt_cuda_transform_ensure (&self->inverse, self->device, CUFFT_Z2D, length, 1, error);
  for (size_t row = 0; ok && row < rows.count (); row += self->rows_per_sum, sums += self->n_lags)
    ok = sum_whole_rows (self, rows, row, sums, error);
  return ok;
}
