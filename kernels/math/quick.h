/* Reciprocal, logarithm and exponential for inner loops. */
#pragma once

#include "math/real.h"

/* On a GPU, float32 takes these three from the special-function unit: one instruction each, good
 * to a few units in the last place, with denormals read as 0. */
#if defined(__CUDA_ARCH__) && PLT_REAL_BITS == 32
PLT_FORMULA real
plt_quick_inverse (real x)
{
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

PLT_FORMULA real
plt_quick_log (real x)
{
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x * (real) M_LN2;
}

PLT_FORMULA real
plt_quick_exp (real x)
{
  x *= (real) M_LOG2E;
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#else
#define plt_quick_inverse(x) (1 / (x))
#define plt_quick_log real_log
#define plt_quick_exp real_exp
#endif
