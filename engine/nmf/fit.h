/* One fit of X by W H: the contract between an NMF run and a family of solvers.
 *
 * The run loads X, provides the arrays, and afterwards scales, sorts, labels and judges the
 * factors. The family chooses its automatic parameters (among them "max-iterations" and
 * "tolerance"), opens the device, iterates through plt_nmf_fit_iterate() and fills in W and H. */
#pragma once

#include "core/job.h"

typedef struct
{
  PltJob *job;
  size_t n_rows, n_columns, rank;
  const double *x; /* n_rows x n_columns: finite, non-negative and not all zero. */
  double x_sum;
  uint64_t seed;

  /* Out, from the family, also when stopped. Any scaling will do, so long as W H is the fit. */
  double *w; /* n_rows x rank */
  double *h; /* rank x n_columns */

  /* Out, from plt_nmf_fit_iterate(). */
  int64_t n_iterations;
  PltHalt halt;
  double objective; /* The last one reported. */
} PltNmfFit;

/* What a family implements. Returns true if it was stopped or diverged too: the run tells. */
typedef bool (*PltNmfFamily) (PltNmfFit *fit, GError **error);

/* Advances @solver until it halts, reaches "max-iterations" or is stopped, and adds the points of
 * each advance to the run's curve. */
bool plt_nmf_fit_iterate (PltNmfFit *fit,
                          bool (*advance) (void *solver, PltAdvance *advance, GError **error),
                          void *solver, GError **error);
