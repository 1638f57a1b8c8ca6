/* The formulas of the Bayesian solvers, in the symbols of docs/bayesian-nmf.md. The gradient of
 * log p(S) at an entry s of a fibre is plus - minus, where
 *
 *   plus = psi(B_jk) - psi(s + 1)        minus = psi(A_+k) - psi(A_ik)
 *
 * A back end supplies the loops, and the sums over a fibre. It may pad S with fibres whose
 * count is 0, and a fibre with zeros whose minus is PLT_BLD_PADDING: every step leaves those 0. */
#pragma once

#include "math/gamma.h"
#include "math/random.h"
#include "shared/bld/problem.h"

#define PLT_BLD_PADDING REAL_MAX

/* How many evaluations in a row must show a negligible gain. */
#define PLT_BLD_CALM_EVALUATIONS 3

/* With W fixed, minus is -ln W_ik, and the objective has -S_i+k times that in place of all its
 * terms in A. A zero of W counts as a share that is too small to win any of a count. */
PLT_FORMULA double
plt_bld_fixed_minus (double w)
{
  return -log (fmax (w, 1e-100));
}

/* Losing entries decay towards 0. One that stayed denormal could not be scaled up safely. */
PLT_FORMULA real
plt_bld_flush (real s)
{
  return s < REAL_MIN ? 0 : s;
}

PLT_FORMULA real
plt_bld_safe_inverse (real total)
{
  return plt_quick_inverse (total < REAL_MIN ? REAL_MIN : total);
}

/* Scales an entry so that its fibre, which sums to 1 / @inverse_total, sums to @count. */
PLT_FORMULA real
plt_bld_rescale (real s, real inverse_total, real count)
{
  return plt_bld_flush (s * inverse_total * count);
}

/* Shares out @count by a flat Dirichlet draw, into entries that lie @step apart. @cell is the
 * count's place in the dense matrix, so that the draw does not depend on any layout. */
R123_CUDA_DEVICE static inline void
plt_bld_draw_fibre (uint64_t seed, uint64_t cell, size_t rank, real count, real *fibre, size_t step)
{
  const PltRandom random = { seed, PLT_RANDOM_BLD_SHARES };
  double total = 0;

  for (size_t k = 0; k < rank; k++)
    {
      fibre[k * step] = (real) -log (plt_random_uniform (random, cell * rank + k));
      total += fibre[k * step];
    }
  for (size_t k = 0; k < rank; k++)
    fibre[k * step] = plt_bld_rescale (fibre[k * step], (real) (1 / total), count);
}

/* bld-mult. @psi_s is psi(s + 1). With beta >= 1, plus is negative only through rounding. */
PLT_FORMULA real
plt_bld_mult_plus (real psi_s, real psi_b)
{
  const real plus = psi_b - psi_s;

  return plus < 0 ? 0 : plus;
}

/* @rescaled is the entry once its fibre sums to the count. The means are the fibre's sums of
 * s plus and s minus, from before that, over the count. */
PLT_FORMULA real
plt_bld_mult_update (real rescaled, real plus, real minus, real mean_plus, real mean_minus)
{
  return plt_bld_flush (rescaled * (plus + mean_minus) * plt_bld_safe_inverse (minus + mean_plus));
}

/* bld-mirror. An entry that is 0 has no say in its fibre's largest gradient. */
PLT_FORMULA real
plt_bld_mirror_gradient (real s, real psi_s, real psi_b, real minus)
{
  const real gradient = psi_b - minus - psi_s;

  return s > 0 ? gradient : -REAL_MAX;
}

/* The entry before its fibre is rescaled. vb takes the same step from a fibre of ones. */
PLT_FORMULA real
plt_bld_mirror_weight (real s, real gradient, real largest_gradient)
{
  /* libmvec leaves its vector path for an exponential that underflows. */
  const real lowest = sizeof (real) == sizeof (float) ? -87 : -708;
  const real exponent = gradient - largest_gradient;
  const real weight = s * plt_quick_exp (exponent < lowest ? lowest : exponent);

  return exponent < lowest ? 0 : weight;
}

PLT_FORMULA real
plt_bld_vb_gradient (real psi_b, real minus)
{
  return psi_b - minus;
}

/* The objective is the constants' offset, plus ln Gamma(A_ik) for each i and k, minus
 * ln Gamma(A_+k) for each k, plus a term for each entry of S and one for each column's B_j:. */
PLT_FORMULA double
plt_bld_entry_term (real s)
{
  return -plt_log_gamma_1p (s);
}

PLT_FORMULA double
plt_bld_vb_entry_term (real s)
{
  return -(double) s * log ((double) s + DBL_MIN);
}

PLT_FORMULA double
plt_bld_column_term (const PltBldConstants *constants, const double *b, size_t rank)
{
  double b_sum = 0, term = 0;

  for (size_t k = 0; k < rank; k++)
    {
      b_sum += b[k];
      term += plt_log_gamma (b[k]);
    }

  const double shape = constants->shape + fmax (b_sum - constants->beta_sum, 0.0);

  return term - plt_log_gamma (b_sum) + plt_log_gamma (shape) - shape * log1p (constants->rate);
}

/* The state of the stopping rule. Starts zeroed. */
typedef struct
{
  PltPoint latest;
  double gain;
  int32_t n_calm;
  PltHalt halt;
} PltBldProgress;

PLT_FORMULA bool
plt_bld_is_due (const PltBldStopping *stopping, int64_t iteration)
{
  return iteration % stopping->interval == 0 || iteration == stopping->last_iteration;
}

/* A random start first settles near the saddle where all components are alike, and gains little
 * until they part. So one small gain is not convergence, and nor is one that is growing; nor is a
 * fall, which nothing rules out for bld-mult. */
PLT_FORMULA void
plt_bld_judge (PltBldProgress *progress, const PltBldStopping *stopping, PltPoint point)
{
  const double gain = point.objective - progress->latest.objective;
  const bool is_calm = point.iteration - progress->latest.iteration == stopping->interval
                       && fabs (gain) < stopping->tolerance * fabs (point.objective);

  progress->n_calm = is_calm ? progress->n_calm + 1 : 0;
  if (!isfinite (point.objective))
    progress->halt = PLT_HALT_NOT_FINITE;
  else if (progress->n_calm >= PLT_BLD_CALM_EVALUATIONS && gain <= progress->gain)
    progress->halt = PLT_HALT_CONVERGED;
  progress->latest = point;
  progress->gain = gain;
}
