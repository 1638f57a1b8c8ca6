/* Sums across threads. Their order is fixed, so the bits repeat; atomics would not. */
#pragma once

#include <stdint.h>

constexpr int32_t WARP = 32;
constexpr uint32_t WHOLE_WARP = 0xffffffff;

/* Gives each aligned group of @Width lanes its sum. The whole warp must call it. */
template <int32_t Width = WARP, typename Value>
__device__ __forceinline__ Value
lanes_sum (Value value)
{
#pragma unroll
  for (int32_t distance = Width / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync (WHOLE_WARP, value, distance);
  return value;
}

/* Gives every thread the block's sum. The whole block, one-dimensional and of whole warps, must
 * call it. */
template <typename Value>
__device__ __forceinline__ Value
block_sum (Value value)
{
  __shared__ Value by_warp[WARP];
  const uint32_t lane = threadIdx.x % WARP;

  value = lanes_sum (value);
  __syncthreads (); /* An earlier call may still be reading. */
  if (lane == 0)
    by_warp[threadIdx.x / WARP] = value;
  __syncthreads ();
  return lanes_sum (lane < blockDim.x / WARP ? by_warp[lane] : Value (0));
}
