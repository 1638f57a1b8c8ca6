/* NMF, entry by entry: x is an entry of X and y the same entry of W H. */
#pragma once

#include "math/quick.h"
#include "shared/nmf/ops.h"

/* The least y that is divided by. It is absolute and the same in both precisions, so the caller
 * scales X to lie far above it. */
#define NMF_FLOOR ((real) 0x1p-23)

/* The betas that need no pow(). Pass a constant, and the other branches compile away. */
typedef enum
{
  NMF_FROBENIUS,
  NMF_KULLBACK_LEIBLER,
  NMF_ITAKURA_SAITO,
  NMF_OTHER_BETA,
} NmfLoss;

/* How a component of one factor is updated. */
typedef struct
{
  real l1, l2;
  real exponent; /* Of a multiplicative step; below 1 where a full step could overshoot. */
  real smallest; /* A multiplicative step rounds anything less to 0. */
  real least;    /* Before that, it raises anything positive to this. */
} NmfRule;

PLT_FORMULA PltNmfSide
nmf_other_side (PltNmfSide side)
{
  return side == PLT_NMF_W ? PLT_NMF_H : PLT_NMF_W;
}

PLT_FORMULA NmfLoss
nmf_loss (double beta)
{
  if (beta == 2)
    return NMF_FROBENIUS;
  if (beta == 1)
    return NMF_KULLBACK_LEIBLER;
  return beta == 0 ? NMF_ITAKURA_SAITO : NMF_OTHER_BETA;
}

PLT_FORMULA NmfRule
nmf_rule (const PltNmfSettings *settings, PltNmfSide side)
{
  const double beta = settings->beta;
  const double root = beta < 1 ? 2 - beta : MAX (beta - 1, 1);
  const bool rounds = side == PLT_NMF_W ? beta < 1 : beta <= 1;
  const NmfRule rule = { (real) settings->penalties[side].l1, (real) settings->penalties[side].l2,
                         (real) (1 / root), (real) (rounds ? 0x1p-52 : 0),
                         (real) settings->least_entry };

  return rule;
}

PLT_FORMULA real
nmf_at_least (real value, real least)
{
  return value > least ? value : least;
}

/* A GPU's exact division branches, which would hold up the products around it. */
PLT_FORMULA real
nmf_quick_divide (real x, real y)
{
#if defined(__CUDA_ARCH__) && PLT_REAL_BITS == 32
  return x * plt_quick_inverse (y);
#else
  return x / y;
#endif
}

/* A GPU's pow() is long, and would be copied into every unrolled loop. */
#ifdef __CUDA_ARCH__
static inline __host__ __device__ __noinline__ real
nmf_pow (real base, real exponent)
{
  return real_pow (base, exponent);
}
#else
#define nmf_pow real_pow
#endif

PLT_FORMULA real
nmf_divergence (NmfLoss loss, real beta, real x, real y)
{
  if (loss == NMF_FROBENIUS)
    return (x - y) * (x - y) / 2;

  const real floored = nmf_at_least (y, NMF_FLOOR);
  if (loss == NMF_OTHER_BETA)
    return (nmf_pow (x, beta) + (beta - 1) * nmf_pow (y, beta)
            - beta * x * nmf_pow (floored, beta - 1))
           / (beta * (beta - 1));

  /* A finite logarithm makes 0 ln 0 come out as 0. */
  const real ratio = nmf_at_least (nmf_quick_divide (x, floored), REAL_MIN);
  if (loss == NMF_KULLBACK_LEIBLER)
    return x * real_log (ratio) - (x - y);
  return (ratio - 1) - real_log (ratio);
}

/* For beta 1 or 2: what an entry adds to the divergence beyond what a zero would. */
PLT_FORMULA real
nmf_divergence_above_zero (NmfLoss loss, real x, real y)
{
  return loss == NMF_FROBENIUS ? x * (x / 2 - y)
                               : nmf_divergence (NMF_KULLBACK_LEIBLER, 1, x, y) - y;
}

/* That for beta 2, in doubles. Its sum and that of the zeros are each near half the sum of X's
 * squares, and the divergence of a close fit is lost in their rounding as floats. */
PLT_FORMULA double
nmf_squares_above_zero (double x, double y)
{
  return x * (x / 2 - y);
}

/* A missing entry adds nothing to any sum. */
PLT_FORMULA real
nmf_if_observed (real x, real term)
{
  return isnan (x) ? 0 : term;
}

/* x y^(beta - 2): times the other factor, it sums to a multiplicative step's numerator. */
PLT_FORMULA real
nmf_numerator_weight (NmfLoss loss, real beta, real x, real y)
{
  const real floored = nmf_at_least (y, NMF_FLOOR);

  if (loss == NMF_FROBENIUS)
    return x;
  if (loss == NMF_KULLBACK_LEIBLER)
    return nmf_quick_divide (x, floored);
  if (loss == NMF_ITAKURA_SAITO)
    return nmf_quick_divide (x, floored * floored);
  return x * nmf_pow (beta < 2 ? floored : y, beta - 2);
}

/* y^(beta - 1): times the other factor, it sums to a multiplicative step's denominator. */
PLT_FORMULA real
nmf_denominator_weight (NmfLoss loss, real beta, real y)
{
  const real floored = nmf_at_least (y, NMF_FLOOR);

  if (loss == NMF_FROBENIUS)
    return y;
  if (loss == NMF_KULLBACK_LEIBLER)
    return 1;
  if (loss == NMF_ITAKURA_SAITO)
    return nmf_quick_divide (1, floored);
  return nmf_pow (beta < 1 ? floored : y, beta - 1);
}

/* The new value of a factor's entry. @is_full_step is whether the rule's exponent is 1. */
PLT_FORMULA real
nmf_multiplicative_step (NmfRule rule, bool is_full_step, real entry, real numerator,
                         real denominator)
{
  const real penalised = denominator + rule.l1 + rule.l2 * entry;
  const real divisor = penalised == 0 ? NMF_FLOOR : penalised;

  /* The product comes first because the quotient alone overflows as a row fades away. */
  const real next = is_full_step ? entry * numerator / divisor
                                 : entry * nmf_pow (numerator / divisor, rule.exponent);
  const real raised = next > 0 && next < rule.least ? rule.least : next;

  return raised < rule.smallest ? 0 : raised;
}

/* The Frobenius objective's derivative by an entry of the factor A. With B the other factor,
 * @wanted and @fitted are the same entry of X B and of A B'B. */
PLT_FORMULA real
nmf_slope (NmfRule rule, real entry, real wanted, real fitted)
{
  return (fitted - wanted) + rule.l1 + rule.l2 * entry;
}

/* The entry's best value with all others held. @curvature is its diagonal entry of B'B. */
PLT_FORMULA real
nmf_hals_step (NmfRule rule, real entry, real slope, real curvature)
{
  const real divisor = curvature + rule.l2;
  const real next = divisor == 0 ? entry : entry - slope / divisor;

  return next < 0 ? 0 : next;
}
