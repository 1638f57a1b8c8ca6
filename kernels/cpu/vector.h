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

/* For __builtin_shufflevector(): PLACE (lane, ...) for each lane. */
#define LANES_2(PLACE, from, ...) PLACE (from, __VA_ARGS__), PLACE ((from) + 1, __VA_ARGS__)
#define LANES_4(PLACE, from, ...)                                                                  \
  LANES_2 (PLACE, from, __VA_ARGS__), LANES_2 (PLACE, (from) + 2, __VA_ARGS__)
#define LANES_8(PLACE, from, ...)                                                                  \
  LANES_4 (PLACE, from, __VA_ARGS__), LANES_4 (PLACE, (from) + 4, __VA_ARGS__)
#define LANES_16(PLACE, from, ...)                                                                 \
  LANES_8 (PLACE, from, __VA_ARGS__), LANES_8 (PLACE, (from) + 8, __VA_ARGS__)
#if LANES == 2
#define EACH_LANE LANES_2
#elif LANES == 4
#define EACH_LANE LANES_4
#elif LANES == 8
#define EACH_LANE LANES_8
#else
#define EACH_LANE LANES_16
#endif

/* Within each @span of lanes: the even or @odd runs of @run lanes of one vector, then the other's.
 */
#define EVERY_OTHER(a, b, span, run, odd)                                                          \
  __builtin_shufflevector (a, b, EACH_LANE (EVERY_OTHER_PLACE, 0, span, run, odd))
#define EVERY_OTHER_PLACE(lane, span, run, odd)                                                    \
  ((lane) / (span) * (span) + (2 * ((lane) % (span)) >= (span)) * LANES                            \
   + (2 * ((lane) % (span) / (run)) + (odd)) * (run) % (span) + (lane) % (run))

/* Transposes among the span / run @vectors that lie @run apart. Each round parts the even runs from
 * the odd ones, which moves one bit of an item's place from its lane to its vector. */
#define TRANSPOSE_RUNS(vectors, span, run)                                                         \
  _Pragma ("GCC unroll 2") for (size_t round = (run); round < (span); round *= 2)                  \
  {                                                                                                \
    const size_t half = (span) / (run) / 2;                                                        \
    vector parted[(span) / (run)];                                                                 \
                                                                                                   \
    _Pragma ("GCC unroll 2") for (size_t i = 0; i < half; i++)                                     \
    {                                                                                              \
      const vector a = (vectors)[2 * i * (run)], b = (vectors)[(2 * i + 1) * (run)];               \
                                                                                                   \
      parted[i] = EVERY_OTHER (a, b, span, run, 0);                                                \
      parted[half + i] = EVERY_OTHER (a, b, span, run, 1);                                         \
    }                                                                                              \
    _Pragma ("GCC unroll 4") for (size_t i = 0; i < 2 * half; i++) (vectors)[i * (run)] =          \
        parted[i];                                                                                 \
  }

/* First within each 16 bytes, and then whole 16 bytes: either shuffle is one instruction. */
PLT_FORMULA void
transpose_vectors (vector square[LANES])
{
  enum
  {
    PART = 128 / PLT_REAL_BITS
  };

#pragma GCC unroll 4
  for (size_t first = 0; first < LANES; first += PART)
    TRANSPOSE_RUNS (square + first, PART, 1)
#if VECTOR_BYTES > 16
#pragma GCC unroll 4
  for (size_t first = 0; first < PART; first++)
    TRANSPOSE_RUNS (square + first, LANES, PART)
#endif
}
