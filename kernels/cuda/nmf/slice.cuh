/* A row of a factor in the registers of a group of lanes. */
#pragma once

#include "cuda/nmf/pass.cuh"
#include "cuda/reduce.cuh"

namespace variant_nmf
{

/* The widest load. */
constexpr int32_t PACK = 16 / sizeof (real);
struct alignas (16) Pack
{
  real items[PACK];
};

/* One lane's part. The lanes of a group take turns by packs, and so never share a bank. */
template <int32_t Width, int32_t Group> struct Slice
{
  static constexpr int32_t SIZE = Width / Group;

  Pack packs[SIZE / PACK];

  __device__ __forceinline__ real &operator[] (int32_t k)
  {
    return packs[k / PACK].items[k % PACK];
  }

  __device__ __forceinline__ void load (const void *rows, size_t row)
  {
    const Pack *from = static_cast<const Pack *> (rows) + row * (Width / PACK);

#pragma unroll
    for (int32_t i = 0; i < SIZE / PACK; i++)
      packs[i] = from[i * Group + threadIdx.x % Group];
  }

  __device__ __forceinline__ void store (real *rows, size_t row) const
  {
    Pack *to = reinterpret_cast<Pack *> (rows) + row * (Width / PACK);

#pragma unroll
    for (int32_t i = 0; i < SIZE / PACK; i++)
      to[i * Group + threadIdx.x % Group] = packs[i];
  }

  /* An entry of W H. Two running sums halve the wait for each multiply-add's result. */
  __device__ __forceinline__ real dot (Slice &other)
  {
    real even = (*this)[0] * other[0], odd = (*this)[1] * other[1];

#pragma unroll
    for (int32_t k = 2; k < SIZE; k += 2)
      {
        even += (*this)[k] * other[k];
        odd += (*this)[k + 1] * other[k + 1];
      }
    return lanes_sum<Group> (even + odd);
  }

  __device__ __forceinline__ void add (real weight, Slice &other)
  {
#pragma unroll
    for (int32_t k = 0; k < SIZE; k++)
      (*this)[k] += weight * other[k];
  }
};

/* Where a block's sums go among those of all starts and chunks. */
__device__ __forceinline__ size_t
chunk_index (uint32_t start)
{
  return size_t{ start } * gridDim.y + blockIdx.y;
}

/* The whole block must call it, with each thread's part. */
__device__ __forceinline__ void
store_divergence (const Pass &pass, uint32_t start, double part)
{
  const double sum = block_sum (part);

  if (threadIdx.x == 0)
    pass.divergences[chunk_index (start) * gridDim.x + blockIdx.x] = sum;
}

} // namespace variant_nmf
