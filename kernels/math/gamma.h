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

#define PLT_PSI_C1 (1.0 / 24)
#define PLT_PSI_C2 (-7.0 / 960)
#define PLT_PSI_C3 (31.0 / 8064)
#define PLT_PSI_C4 (-127.0 / 30720)
#define PLT_PSI_C5 (511.0 / 67584)
#define PLT_PSI_C6 (-1414477.0 / 67092480)
#define PLT_PSI_C7 (8191.0 / 98304)
#define PLT_LOG_ROOT_TWO_PI 0.91893853320467274178

/* The product (s + 1) ... (s + 8) and its derivative. */
typedef struct
{
  double value, slope;
} PltRisingProduct;

PLT_FORMULA PltRisingProduct
plt_rising_product (double s)
{
  /* Beyond this the product would overflow, and the steps are lost in rounding anyway. */
  const double capped = s > 1e30 ? 1e30 : s;

  /* Paired from the outside in, the factors are u, u + 6, u + 10 and u + 12. */
  const double u = (capped + 1) * (capped + 8);
  const double outer = u * (u + 6), inner = (u + 10) * (u + 12);
  const PltRisingProduct product = {
    outer * inner,
    (2 * capped + 9) * ((2 * u + 6) * inner + (2 * u + 22) * outer),
  };

  return product;
}

/* psi(1 + s) for s >= 0. */
PLT_FORMULA double
plt_digamma_1p (double s)
{
  const PltRisingProduct steps = plt_rising_product (s);
  const double y = s + 8.5, square = y > 1e30 ? 1e60 : y * y;
  const double inverse = 1 / (square * steps.value); /* One division serves for two. */
  const double t = inverse * steps.value;
  const double tail = PLT_PSI_C4 + t * (PLT_PSI_C5 + t * (PLT_PSI_C6 + t * PLT_PSI_C7));
  const double series = PLT_PSI_C1 + t * (PLT_PSI_C2 + t * (PLT_PSI_C3 + t * tail));

  return log (y) + t * series - steps.slope * square * inverse;
}

/* ln Gamma(1 + s) for s >= 0. */
PLT_FORMULA double
plt_log_gamma_1p (double s)
{
  const double y = s + 8.5, inverse = 1 / y, t = inverse * inverse;
  const double tail =
      PLT_PSI_C4 / 7 + t * (PLT_PSI_C5 / 9 + t * (PLT_PSI_C6 / 11 + t * (PLT_PSI_C7 / 13)));
  const double series = PLT_PSI_C1 + t * (PLT_PSI_C2 / 3 + t * (PLT_PSI_C3 / 5 + t * tail));

  return y * (log (y) - 1) + PLT_LOG_ROOT_TWO_PI - inverse * series
         - log (plt_rising_product (s).value);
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
