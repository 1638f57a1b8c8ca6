/* A complex Fourier transform of 4096 points that lives in the registers of one block: 256 threads
 * with 16 points each, in three passes of radix 16. Between passes the points cross shared memory,
 * real parts first, which keeps the block within the 48 KB that every card gives. */
#pragma once

#include <stdint.h>

constexpr int32_t RADIX = 16;
constexpr int32_t FFT_THREADS = RADIX * RADIX;
constexpr int32_t FFT_POINTS = RADIX * FFT_THREADS;

/* A row for each 16 threads, with room to transpose without bank conflicts. */
constexpr int32_t FFT_ROW = RADIX * (RADIX + 1);

struct FftShared
{
  double parts[RADIX * FFT_ROW];
  double2 roots[FFT_THREADS]; /* exp (-2 pi i t / 4096) */
};

using Points = double2[RADIX];

__device__ __forceinline__ double2
operator+ (double2 a, double2 b)
{
  return { a.x + b.x, a.y + b.y };
}

__device__ __forceinline__ double2
operator- (double2 a, double2 b)
{
  return { a.x - b.x, a.y - b.y };
}

__device__ __forceinline__ double2
operator* (double2 a, double2 b)
{
  return { a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x };
}

__device__ __forceinline__ double2
times_minus_i (double2 a)
{
  return { a.y, -a.x };
}

/* exp (-2 pi i turns) */
__device__ __forceinline__ double2
clockwise (double turns)
{
  double2 root;

  sincospi (-2 * turns, &root.y, &root.x);
  return root;
}

__device__ __forceinline__ void
transform_4 (double2 &a, double2 &b, double2 &c, double2 &d)
{
  const double2 even_sum = a + c, even_difference = a - c;
  const double2 odd_sum = b + d, odd_difference = times_minus_i (b - d);

  a = even_sum + odd_sum;
  b = even_difference + odd_difference;
  c = even_sum - odd_sum;
  d = even_difference - odd_difference;
}

__device__ __forceinline__ void
transform_16 (Points &x)
{
  constexpr double COS = 0.92387953251128675613, SIN = 0.38268343236508977173; /* Of pi / 8. */
  const double2 w1 = { COS, -SIN }, w2 = { M_SQRT1_2, -M_SQRT1_2 }, w3 = { SIN, -COS };
  const double2 w9 = { -COS, SIN };

#pragma unroll
  for (int32_t i = 0; i < 4; i++)
    transform_4 (x[i], x[i + 4], x[i + 8], x[i + 12]);

  Points y = {
    x[0],
    x[4],
    x[8],
    x[12],
    x[1],
    x[5] * w1,
    x[9] * w2,
    x[13] * w3,
    x[2],
    x[6] * w2,
    times_minus_i (x[10]),
    times_minus_i (x[14] * w2),
    x[3],
    x[7] * w3,
    times_minus_i (x[11] * w2),
    x[15] * w9,
  };

#pragma unroll
  for (int32_t i = 0; i < 4; i++)
    transform_4 (y[i], y[i + 4], y[i + 8], y[i + 12]);
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    x[i] = y[i];
}

/* Multiplies point i by first * step^i. The products cost less than loading a table would. */
__device__ __forceinline__ void
twiddle (Points &x, double2 first, double2 step)
{
#pragma unroll
  for (int32_t i = 0; i < RADIX; i++)
    {
      x[i] = x[i] * first;
      first = first * step;
    }
}

/* Writes the points at @to, @to_step apart, and takes new ones at @from. */
template <typename Barrier>
__device__ __forceinline__ void
exchange (Points &x, double *to, int32_t to_step, const double *from, int32_t from_step,
          Barrier barrier)
{
#pragma unroll
  for (int32_t part = 0; part < 2; part++)
    {
      barrier ();
#pragma unroll
      for (int32_t i = 0; i < RADIX; i++)
        to[i * to_step] = part == 0 ? x[i].x : x[i].y;
      barrier ();
#pragma unroll
      for (int32_t i = 0; i < RADIX; i++)
        (part == 0 ? x[i].x : x[i].y) = from[i * from_step];
    }
}

/* A barrier must follow before the first transform. */
__device__ __forceinline__ void
fft_prepare (FftShared &shared)
{
  shared.roots[threadIdx.x] = clockwise ((double) threadIdx.x / FFT_POINTS);
}

/* After a transform, point i of this thread is frequency fft_output_place() + 256 i. */
__device__ __forceinline__ int32_t
fft_output_place ()
{
  return threadIdx.x / RADIX + threadIdx.x % RADIX * RADIX;
}

/* The whole block calls it, each thread with its own @place below 256, and with the inputs
 * @place + 256 i, which count as multiplied by @factor. */
__device__ __forceinline__ void
fft (Points &x, int32_t place, double2 factor, FftShared &shared)
{
  const int32_t column = threadIdx.x % RADIX;
  double *row = shared.parts + threadIdx.x / RADIX * FFT_ROW;

  transform_16 (x);
  twiddle (x, factor, shared.roots[place]);
  exchange (x, shared.parts + place, FFT_ROW, row + column, RADIX, [] { __syncthreads (); });
  transform_16 (x);
  twiddle (x, { 1, 0 }, shared.roots[RADIX * column]);
  exchange (x, row + column, RADIX + 1, row + column * (RADIX + 1), 1, [] { __syncwarp (); });
  transform_16 (x);
}
