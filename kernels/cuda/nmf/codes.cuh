/* The 16-bit codes in which a pass on the tensor cores reads X at half the cost.
 *
 * TF32 has 19 bits. X needs no sign, and 64 powers of two are range enough: so a
 * code counts TF32 values up from an origin, which is 2^-64 of the largest entry. Anything less
 * becomes 0. Of every other entry, the tensor cores get the very bits that they would from X. */
#pragma once

#include "cuda/tensor-cores.cuh"

/* Which place @entry has among the TF32 values from 0 up. X may hold a -0. */
__device__ __forceinline__ uint32_t
tf32_ordinal (float entry)
{
  return __float_as_uint (round_to_tf32 (fabsf (entry))) >> TF32_DROPPED_BITS;
}

struct Tf32Coding
{
  uint32_t origin; /* An ordinal. */

  static Tf32Coding reaching (uint32_t largest_ordinal)
  {
    return { largest_ordinal > UINT16_MAX ? largest_ordinal - UINT16_MAX : 0 };
  }

  __device__ __forceinline__ uint16_t encode (float entry) const
  {
    return max (tf32_ordinal (entry), origin) - origin;
  }

  __device__ __forceinline__ float decode (uint16_t code) const
  {
    return code == 0 ? 0 : __uint_as_float ((origin + code) << TF32_DROPPED_BITS);
  }
};
