/* TF32 values, and the 16-bit codes in which a pass reads X at half the cost.
 *
 * TF32 is the top 19 bits of a float. X needs no sign, and 64 powers of two are range enough: so a
 * code counts TF32 values up from an origin, which is 2^-64 of the largest entry. Anything less
 * becomes 0. Of every other entry, the tensor cores get the very bits that they would from X. */
#pragma once

#include <stdint.h>

constexpr int32_t TF32_DROPPED_BITS = 13;

/* The tensor cores would drop the low bits, which makes every product too small. */
__device__ __forceinline__ float
round_to_tf32 (float value)
{
  uint32_t bits = 0;

#if __CUDA_ARCH__ >= 900
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
#elif __CUDA_ARCH__ >= 800
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
#endif
  return __uint_as_float (bits);
}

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
