/* The passes over X that need W H, which is never written to memory.
 *
 * W and H' are both "sides": length x width, where the width is the rank padded with zeros. One
 * kernel serves either, summing over the other. Every array but X has a part for each start, one
 * after another, and every grid a dimension for the starts. */
#pragma once

#include "cuda/device.cuh"
#include "math/nmf-layout.h"
#include "math/nmf-progress.h"

#define variant_nmf PLT_VARIANT (nmf)

namespace variant_nmf
{

constexpr int32_t MIN_WIDTH = 8;

/* A power of two, so that few kernels need compiling. */
constexpr int32_t
width_for (size_t rank)
{
  int32_t width = MIN_WIDTH;

  while (static_cast<size_t> (width) < rank)
    width *= 2;
  return width;
}

struct Factor
{
  real *entries; /* n_starts x length x width */
  size_t length;
  int32_t rank, width;

  __host__ __device__ __forceinline__ real *of (size_t start) const
  {
    return entries + start * length * width;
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

enum class Sum
{
  PRODUCTS, /* X B, which needs no W H; only over listed entries. */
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

  /* From the plan. The sum over the other side is cut into chunks, so as to fill the card. */
  void (*kernel) (Pass pass, const Report *reports);
  uint32_t n_row_blocks, n_chunks, n_layers;
  size_t chunk_length;

  /* Out, whichever the sum calls for. */
  real *numerators, *denominators; /* n_starts x n_chunks x own.length x width */
  double *divergences;             /* n_starts x n_chunks x n_row_blocks */
};

/* The grid is row blocks x chunks x (starts x layers). */
constexpr int32_t PASS_THREADS = 128;

/* A pass goes over every entry in tiles, or over the @n_values that a sparse X lists. */
bool plan_tiles (const PltCudaDevice *device, Pass *pass, GError **error);
void plan_listed (const PltCudaDevice *device, Pass *pass, size_t n_values);

} // namespace variant_nmf
