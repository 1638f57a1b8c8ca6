/* Products on the tensor cores, from sm_80. Their operands are TF32: the top 19 bits of a float. */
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

/* Adds the product of 16 x 8 and 8 x 8. Of the first and of the result, a lane has two items in
 * each of two rows: an upper and a lower. */
__device__ __forceinline__ void
multiply_add (float &upper0, float &upper1, float &lower0, float &lower1, const float (&left)[4],
              float right0, float right1)
{
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %6, %5, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(upper0), "+f"(upper1), "+f"(lower0), "+f"(lower1)
      : "r"(__float_as_uint (left[0])), "r"(__float_as_uint (left[1])),
        "r"(__float_as_uint (left[2])), "r"(__float_as_uint (left[3])),
        "r"(__float_as_uint (right0)), "r"(__float_as_uint (right1)));
#else
  __trap ();
#endif
}

/* As multiply_add(), to the accuracy of float32. An operand is the sum of a head, which TF32 holds,
 * and a tail; so three products give all but the tails' own, which is under 2^-21 of the whole and
 * of either sign. A left operand that @IsLeftTf32 has no tail.
 *
 * The tensor cores round their sums towards zero, so the running sum is kept out of them. */
template <bool IsLeftTf32>
__device__ __forceinline__ void
multiply_add_in_parts (float &upper0, float &upper1, float &lower0, float &lower1,
                       const float (&left)[4], float right0, float right1)
{
  const float head0 = round_to_tf32 (right0), head1 = round_to_tf32 (right1);
  float sums[4] = {}, tails[4];

  /* The left heads are what the tensor cores see of the whole operands. */
#pragma unroll
  for (int32_t i = 0; i < 4; i++)
    tails[i] = left[i] - __uint_as_float (__float_as_uint (left[i]) & ~0u << TF32_DROPPED_BITS);
  if constexpr (!IsLeftTf32)
    multiply_add (sums[0], sums[1], sums[2], sums[3], tails, head0, head1);
  multiply_add (sums[0], sums[1], sums[2], sums[3], left, right0 - head0, right1 - head1);
  multiply_add (sums[0], sums[1], sums[2], sums[3], left, head0, head1);
  upper0 += sums[0];
  upper1 += sums[1];
  lower0 += sums[2];
  lower1 += sums[3];
}
