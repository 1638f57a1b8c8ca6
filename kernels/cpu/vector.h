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

/* For __builtin_shufflevector(): every other lane of two vectors. */
#if LANES == 2
#define EVERY_OTHER(first) first, (first) + 2
#elif LANES == 4
#define EVERY_OTHER(first) first, (first) + 2, (first) + 4, (first) + 6
#elif LANES == 8
#define EVERY_OTHER(first)                                                                         \
  first, (first) + 2, (first) + 4, (first) + 6, (first) + 8, (first) + 10, (first) + 12,           \
      (first) + 14
#else
#define EVERY_OTHER(first)                                                                         \
  first, (first) + 2, (first) + 4, (first) + 6, (first) + 8, (first) + 10, (first) + 12,           \
      (first) + 14, (first) + 16, (first) + 18, (first) + 20, (first) + 22, (first) + 24,          \
      (first) + 26, (first) + 28, (first) + 30
#endif

/* Each round parts the even lanes from the odd ones, which moves one bit of an item's place from
 * its lane to its vector. */
PLT_FORMULA void
transpose_vectors (vector square[LANES])
{
#pragma GCC unroll 4
  for (size_t round = 1; round < LANES; round *= 2)
    {
      vector parted[LANES];

#pragma GCC unroll 8
      for (size_t i = 0; i < LANES / 2; i++)
        {
          parted[i] = __builtin_shufflevector (square[2 * i], square[2 * i + 1], EVERY_OTHER (0));
          parted[LANES / 2 + i] =
              __builtin_shufflevector (square[2 * i], square[2 * i + 1], EVERY_OTHER (1));
        }
#pragma GCC unroll 16
      for (size_t i = 0; i < LANES; i++)
        square[i] = parted[i];
    }
}
