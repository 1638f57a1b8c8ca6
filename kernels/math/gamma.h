/* Digamma (psi) and log-gamma with no branch, so that they vectorise and warps stay together.
 *
 * The recurrence psi(x + 1) = psi(x) + 1/x moves every argument up by a fixed number of steps, to
 * where this series is accurate (B are the Bernoulli numbers):
 *
 *   psi(y + 1/2) = ln y + sum_k c_k / y^2k,    c_k = (1 - 2^(1 - 2k)) B_2k / 2k
 *
 * Its integral gives ln Gamma. Centring on y + 1/2 removes the usual series' term in 1/y. */
#pragma once

#include "math/quick.h"

#include <stdint.h>
#include <string.h>

#define PLT_PSI_C1 (1.0 / 24)
#define PLT_PSI_C2 (-7.0 / 960)
#define PLT_PSI_C3 (31.0 / 8064)
#define PLT_PSI_C4 (-127.0 / 30720)
#define PLT_PSI_C5 (511.0 / 67584)
#define PLT_PSI_C6 (-1414477.0 / 67092480)
#define PLT_PSI_C7 (8191.0 / 98304)
#define PLT_LOG_ROOT_TWO_PI 0.91893853320467274178

/* A positive number as mantissa 2^exponent, with the mantissa between sqrt(1/2) and sqrt(2). */
typedef struct
{
  double mantissa, exponent;
} PltBinary;

/* Unlike frexp(), this vectorises. The exponent's bits become the last ones of 2^52. */
PLT_FORMULA PltBinary
plt_split_binary (double value)
{
  const uint64_t root_half = 0x3fe6a09e667f3bcd, one = 0x3ff0000000000000;
  uint64_t bits;
  PltBinary split;

  memcpy (&bits, &value, sizeof bits);
  bits += one - root_half;

  const uint64_t mantissa = (bits & 0x000fffffffffffff) + root_half;
  const uint64_t exponent = bits >> 52 | 0x4330000000000000;
  memcpy (&split.mantissa, &mantissa, sizeof mantissa);
  memcpy (&split.exponent, &exponent, sizeof exponent);
  split.exponent -= 0x1p52 + 1023;
  return split;
}

/* psi(1 + s) half done: all that is known once its division is over. */
typedef struct
{
  double z, t, exponent;        /* For the logarithm and the series. */
  double v, u, square, inverse; /* For the four steps. */
} PltPsiParts;

/* A solver in float64 spends most of its time on psi, so there are only four steps, and one
 * division serves for them, the series and the logarithm. That is ln m = 2 atanh z, with
 * z = (m - 1) / (m + 1). */
PLT_FORMULA PltPsiParts
plt_psi_reduce (double s)
{
  const PltBinary binary = plt_split_binary (s + 4.5);

  /* Beyond this the products would overflow, and all but the logarithm is lost in rounding. */
  const double y = (s > 1e30 ? 1e30 : s) + 4.5, square = y * y;

  /* With v = s + 2.5, the four steps are 4 v (v^2 - 5/4) / ((v^2 - 5/4)^2 - 1). */
  const double v = y - 2, u = v * v - 1.25, below = u * u - 1;
  const double both = square * below, all = 1 / (both * (binary.mantissa + 1));
  const double inverse = all * (binary.mantissa + 1), t = inverse * below;
  const double z = (binary.mantissa - 1) * both * all;
  const PltPsiParts parts = { z, t, binary.exponent, v, u, square, inverse };

  return parts;
}

/* Each polynomial interpolates its series at six Chebyshev points, which does the work of twice as
 * many terms. */
PLT_FORMULA double
plt_psi_finish (PltPsiParts parts)
{
  const double t = parts.t, w = parts.z * parts.z;
  const double series_tail =
      -0.00412448836750333 + t * (0.00716015274099312 + t * -0.0127975313947134);
  const double series =
      0.04166666666635958
      + t * (-0.007291666217550522 + t * (0.003844138233884734 + t * series_tail));
  const double log_tail = 0.2857216614587573 + w * (0.2217424991007749 + w * 0.1960809563975305);
  const double log_head =
      1.999999999999947 + w * (0.6666666667957926 + w * (0.3999999489183238 + w * log_tail));

  return parts.exponent * M_LN2
         + (parts.z * log_head
            + (t * series - 4 * parts.v * parts.u * parts.square * parts.inverse));
}

/* psi(1 + s) for s >= 0, within 3e-14. */
PLT_FORMULA double
plt_digamma_1p (double s)
{
  return plt_psi_finish (plt_psi_reduce (s));
}

/* The product (s + 1) ... (s + 8), as far as it matters. */
PLT_FORMULA double
plt_rising_product (double s)
{
  const double capped = s > 1e30 ? 1e30 : s;

  /* Paired from the outside in, the factors are u, u + 6, u + 10 and u + 12. */
  const double u = (capped + 1) * (capped + 8);

  return (u * (u + 6)) * ((u + 10) * (u + 12));
}

/* ln Gamma(1 + s) for s >= 0. */
PLT_FORMULA double
plt_log_gamma_1p (double s)
{
  const double y = s + 8.5, inverse = 1 / y, t = inverse * inverse;
  const double tail =
      PLT_PSI_C4 / 7 + t * (PLT_PSI_C5 / 9 + t * (PLT_PSI_C6 / 11 + t * (PLT_PSI_C7 / 13)));
  const double series = PLT_PSI_C1 + t * (PLT_PSI_C2 / 3 + t * (PLT_PSI_C3 / 5 + t * tail));

  return y * (log (y) - 1) + PLT_LOG_ROOT_TWO_PI - inverse * series - log (plt_rising_product (s));
}

PLT_FORMULA double
plt_digamma (double x)
{
  return plt_digamma_1p (x) - 1 / x;
}

PLT_FORMULA double
plt_log_gamma (double x)
{
  return plt_log_gamma_1p (x) - log (x);
}

/* psi(1 + s) in a solver's precision. For float32, three steps and three terms are enough. */
PLT_FORMULA real
plt_real_digamma_1p (real s)
{
#if PLT_REAL_BITS == 32
  const float v = (s > 1e9f ? 1e9f : s) + 2;
  const float steps = (3 * v * v - 1) * plt_quick_inverse (v * (v * v - 1));
  const float y = s + 3.5f, t = plt_quick_inverse (y * y);
  const float series = (float) PLT_PSI_C1 + t * ((float) PLT_PSI_C2 + t * (float) PLT_PSI_C3);

  return plt_quick_log (y) + (t * series - steps);
#else
  return plt_digamma_1p (s);
#endif
}
