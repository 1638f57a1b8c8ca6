/* One row of a factor, [Width], in the registers of a group of lanes, each of which holds a
 * slice. */
#pragma once

#include "cuda/nmf/pass.cuh"

namespace variant_nmf
{

/* One lane's part of a row's first @Used components. The lanes of a group take turns by packs, and
 * so never share a bank. */
template <int32_t Used, int32_t Group> struct Slice
{
  static constexpr int32_t SIZE = Used / Group;

  Pack packs[SIZE / PACK];

  __device__ __forceinline__ real &operator[] (int32_t k) { return packs[k / PACK][k % PACK]; }

  static __device__ __forceinline__ int32_t first_component (int32_t pack)
  {
    return (pack * Group + threadIdx.x % Group) * PACK;
  }

  __device__ __forceinline__ void load (const real *row)
  {
#pragma unroll
    for (int32_t i = 0; i < SIZE / PACK; i++)
      packs[i] = Pack::at (row + first_component (i));
  }

  /* Spares the traffic of the padding, and leaves those packs as they were. */
  __device__ __forceinline__ void load_below (const real *row, int32_t rank)
  {
#pragma unroll
    for (int32_t i = 0; i < SIZE / PACK; i++)
      if (first_component (i) < rank)
        packs[i] = Pack::at (row + first_component (i));
  }

  __device__ __forceinline__ void store (real *row) const
  {
#pragma unroll
    for (int32_t i = 0; i < SIZE / PACK; i++)
      Pack::at (row + first_component (i)) = packs[i];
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

  __device__ __forceinline__ double dot_in_doubles (Slice &other)
  {
    double sum = 0;

#pragma unroll
    for (int32_t k = 0; k < SIZE; k++)
      sum += double{ (*this)[k] } * other[k];
    return lanes_sum<Group> (sum);
  }

  __device__ __forceinline__ void add (real weight, Slice &other)
  {
#pragma unroll
    for (int32_t k = 0; k < SIZE; k++)
      (*this)[k] += weight * other[k];
  }
};

} // namespace variant_nmf
