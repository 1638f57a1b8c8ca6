/* The number type of a solver. Its source is compiled once for each variant, that is each
 * precision on each instruction set or on CUDA. */
#pragma once

#include <float.h>
#include <math.h>

/* Gives a symbol that leaves its file a name of its own in each variant. */
#define PLT_VARIANT(name) PLT_VARIANT_EXPAND (name, PLT_VARIANT_NAME)
#define PLT_VARIANT_EXPAND(name, variant) PLT_VARIANT_PASTE (name, variant)
#define PLT_VARIANT_PASTE(name, variant) name##_##variant

/* A per-element formula, shared by the CPU's vector loops and the GPU's threads. */
#ifdef __CUDACC__
#define PLT_FORMULA static __host__ __device__ __forceinline__
#else
#define PLT_FORMULA static inline __attribute__ ((always_inline))
#endif

#if PLT_REAL_BITS == 32
typedef float real;
#define REAL_EPSILON FLT_EPSILON
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define REAL_FUNCTION(name) name##f
#else
typedef double real;
#define REAL_EPSILON DBL_EPSILON
#define REAL_MIN DBL_MIN
#define REAL_MAX DBL_MAX
#define REAL_FUNCTION(name) name
#endif

#define real_abs REAL_FUNCTION (fabs)
#define real_exp REAL_FUNCTION (exp)
#define real_log REAL_FUNCTION (log)
#define real_pow REAL_FUNCTION (pow)
#define real_sqrt REAL_FUNCTION (sqrt)
#define real_tanh REAL_FUNCTION (tanh)

/* glibc announces libmvec's vector forms only under -ffast-math, which would lose NaN. Announced
 * here, they are called from any `omp simd` loop. */
#if defined(__x86_64__) && !defined(__CUDACC__) && !defined(__clang__)
#define PLT_HAS_VECTOR_FORM __attribute__ ((simd ("notinbranch"), const))
PLT_HAS_VECTOR_FORM float expf (float x);
PLT_HAS_VECTOR_FORM float logf (float x);
PLT_HAS_VECTOR_FORM float powf (float x, float y);
PLT_HAS_VECTOR_FORM float tanhf (float x);
PLT_HAS_VECTOR_FORM double exp (double x);
PLT_HAS_VECTOR_FORM double log (double x);
PLT_HAS_VECTOR_FORM double pow (double x, double y);
PLT_HAS_VECTOR_FORM double tanh (double x);
#endif
