/* The vector register of the variant being compiled, and the BLAS of its precision. */
#pragma once

#include "math/real.h"

#include <cblas.h>
#include <stddef.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#define LANES (VECTOR_BYTES * 8 / PLT_REAL_BITS)

/* May be loaded from any `real` address. */
typedef real vector
    __attribute__ ((vector_size (VECTOR_BYTES), aligned (sizeof (real)), may_alias));

#if PLT_REAL_BITS == 32
#define real_gemm cblas_sgemm
#else
#define real_gemm cblas_dgemm
#endif

/* Rounds @n up to whole vectors. */
static inline size_t
padded (size_t n)
{
  return (n + LANES - 1) / LANES * LANES;
}

static inline real
vector_sum (vector v)
{
  real sum = 0;

  for (size_t lane = 0; lane < LANES; lane++)
    sum += v[lane];
  return sum;
}
