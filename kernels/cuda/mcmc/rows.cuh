/* A view of values[n_variables x variable_stride] as n_variables x n_spans rows: row
 * v n_spans + s is span s of variable v. */
#pragma once

#include "shared/mcmc/chain-layout.h"
#include "shared/mcmc/moments.h"

/* Every pointer is to the card's memory. */
struct PltCudaRows
{
  const double *values;
  size_t n_variables, variable_stride;
  const PltRowSpan *spans;
  size_t n_spans;
  PltMoments *moments; /* Of each row. */

  __host__ __device__ size_t count () const { return n_variables * n_spans; }

  __device__ size_t start (size_t row) const { return spans[row % n_spans].start; }

  __device__ size_t offset (size_t row) const
  {
    return row / n_spans * variable_stride + start (row);
  }

  __device__ const double *first (size_t row) const { return values + offset (row); }

  __device__ size_t length (size_t row) const { return spans[row % n_spans].length; }
};

/* For kernels with a thread for each item. */
constexpr uint32_t ITEM_THREADS = 256;

__device__ __forceinline__ size_t
item_index ()
{
  return (size_t) blockIdx.x * ITEM_THREADS + threadIdx.x;
}

/* The spans of each selection, on the card. */
struct PltCudaSpans
{
  PltRowSpan *of[PLT_N_SELECTIONS];
};
