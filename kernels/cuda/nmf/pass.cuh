/* The passes over X on a GPU. With A [length x width] the side to update and B the other, a pass
 * sums
 *
 *   numerators [length x width] = weights [length x other length] B [other length x width]
 *
 * and likewise any denominators, or else the divergence. A weight depends on one entry of X and
 * of W H, which is never written to memory.
 *
 * W and H' are both "sides", and one kernel serves either. The width is the rank padded with
 * zeros. Every array but X has a part for each start, one after another. */
#pragma once

#include "cuda/device.cuh"
#include "cuda/nmf/codes.cuh"
#include "cuda/reduce.cuh"
#include "shared/nmf/layout.h"
#include "shared/nmf/progress.h"

#define variant_nmf PLT_VARIANT (nmf)

namespace variant_nmf
{

/* Widths are powers of two, so that few kernels need compiling. */
constexpr int32_t MIN_WIDTH = 8;
constexpr int32_t MIN_TENSOR_WIDTH = 32, MAX_TENSOR_WIDTH = 256;

/* Up to here, products on the tensor cores wait for X, and so gain by reading its codes. */
constexpr int32_t MAX_CODED_WIDTH = 64;

/* Of the kernels in which starts share their tiles of X. */
constexpr int32_t MAX_BATCH_RANK = 2 * MIN_WIDTH;

/* The widest load. */
constexpr int32_t PACK_BYTES = 16, PACK = PACK_BYTES / sizeof (real);

template <int32_t N, typename Item = real> struct alignas (MIN (N * sizeof (Item), PACK_BYTES)) Run
{
  Item items[N];

  __device__ __forceinline__ Item &operator[] (int32_t i) { return items[i]; }

  __device__ __forceinline__ static Run &at (Item *first)
  {
    return *reinterpret_cast<Run *> (first);
  }

  __device__ __forceinline__ static Run at (const Item *first)
  {
    return *reinterpret_cast<const Run *> (first);
  }
};

using Pack = Run<PACK>;

struct Factor
{
  real *entries;
  size_t length, start_stride;
  int32_t rank, width;

  __host__ __device__ __forceinline__ real *of (size_t start) const
  {
    return entries + start * start_stride;
  }
};

/* What the host reads of a start after an advance. */
struct Report
{
  NmfProgress progress;
  PltNmfScore score; /* The latest. */
  int64_t n_points;  /* Since the host last read them. */
};

/* Work is skipped for a start that has halted, unless there are no @reports. */
__device__ __forceinline__ bool
has_halted (const Report *reports, uint32_t start)
{
  return reports != nullptr && reports[start].progress.halt != PLT_HALT_NONE;
}

/* Partial sums of one number for each start, a block's each. */
struct Parts
{
  double *values;
  size_t n, start_stride;

  Parts from (size_t first) const { return { values + first, n - first, start_stride }; }

  /* The whole block must call these. */
  __device__ __forceinline__ void store (uint32_t start, size_t part, double share) const
  {
    const double sum = block_sum (share);

    if (threadIdx.x == 0)
      values[start * start_stride + part] = sum;
  }

  __device__ __forceinline__ double total (uint32_t start) const
  {
    double sum = 0;

    for (size_t i = threadIdx.x; i < n; i += blockDim.x)
      sum += values[start * start_stride + i];
    return block_sum (sum);
  }
};

enum class Sum
{
  PRODUCTS, /* X B, which needs no W H. */
  KL_NUMERATORS,
  NUMERATORS_AND_DENOMINATORS, /* Only over tiles. */
  DIVERGENCE,
};

struct Pass
{
  Sum sum;
  NmfLoss loss;
  real beta;
  uint32_t n_starts;
  Factor own, other;

  /* X is dense, or else given by the own side's lines. */
  const real *x;
  size_t own_stride, other_stride; /* One of them is 1. */
  NmfLines lines;

  /* If there are codes, they lie as a dense X does, and plain products read them in its place. */
  bool suits_codes; /* Whether or not the card has room for them. */
  uint16_t *codes;
  Tf32Coding coding;

  /* Whether this pass meets all of X, so that a multiplicative step by @rule may follow at once. A
   * kernel that then @sums_other gives the other side's column sums as denominators
   * [n_starts x n_chunks x width]. With one chunk it @takes_step itself, and gives nothing. */
  bool may_take_step, sums_other, takes_step;
  NmfRule rule;

  /* From the plan. The sum over the other side is cut into chunks, so as to fill the card. A sum
   * that registers cannot hold is cut into layers. */
  void (*kernel) (Pass pass, const Report *reports);
  dim3 grid;
  uint32_t n_threads, shared_bytes;
  uint32_t n_row_blocks, n_chunks, n_layers;
  size_t chunk_length;

  /* Out, whichever the sum calls for. */
  real *numerators, *denominators; /* n_starts x n_chunks x own.length x width */
  Parts divergences;               /* n_chunks x n_row_blocks of them */

  __device__ __forceinline__ size_t sums_offset (uint32_t start, uint32_t chunk, size_t row) const
  {
    return ((size_t{ start } * n_chunks + chunk) * own.length + row) * own.width;
  }
};

constexpr int32_t PASS_WARPS = 4, PASS_THREADS = PASS_WARPS * WARP;

/* A pass goes over every entry in tiles, with plain multiply-adds, or on the tensor cores in TF32
 * or, in parts, to the accuracy of float32; or over the entries that the host's sparse @x lists,
 * whose rows are the own side. */
bool plan_exact (const PltCudaDevice *device, Pass *pass, GError **error);
bool plan_batch (const PltCudaDevice *device, Pass *pass, GError **error);
bool plan_tensor (const PltCudaDevice *device, Pass *pass, GError **error);
bool plan_tensor_in_parts (const PltCudaDevice *device, Pass *pass, GError **error);
void plan_listed (const PltCudaDevice *device, Pass *pass, size_t n_values, size_t longest_line);

} // namespace variant_nmf
