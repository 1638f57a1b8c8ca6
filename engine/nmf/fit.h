/* One fit of X by W H: the contract between an NMF run and a family of solvers.
 *
 * The run loads X, provides the arrays, and afterwards scales, sorts, labels and judges the
 * factors. The family chooses its automatic parameters (among them "max-iterations" and
 * "tolerance"), opens the device, iterates through plt_nmf_fit_iterate() and fills in W and H.
 * Restarts and ranks are fits of their own. */
#pragma once

#include "core/job.h"
#include "nmf-matrix.h"

typedef enum
{
  PLT_NMF_LOW,
  PLT_NMF_HIGH,
  PLT_NMF_N_BOUNDS
} PltNmfBound;

typedef struct
{
  PltJob *job;
  PltNmfMatrix x; /* Not all zero. Only the classical solvers are given missing entries. */
  double x_sum;
  size_t rank;
  uint64_t seed;
  int64_t restart;       /* From 1. */
  bool is_trial;         /* It only measures held-out error, so its curve is not kept. */
  size_t n_done, n_fits; /* In the whole run, for its progress and its cost. */

  /* Out, from the family, also when stopped. Any scaling will do, so long as W H is the fit. */
  double *w; /* x.n_rows x rank */
  double *h; /* rank x x.n_columns */

  /* Out, from a family that has credible intervals: shaped and scaled as W and H, and allocated
   * with g_new(). The run frees them. */
  double *w_bounds[PLT_NMF_N_BOUNDS], *h_bounds[PLT_NMF_N_BOUNDS];

  /* Out, from plt_nmf_fit_iterate(). */
  int64_t n_iterations;
  PltHalt halt;
  bool is_finished; /* It halted or reached the limit, and was not stopped. */
  double objective; /* The last one reported; the family may correct it. Restarts compete on it. */
} PltNmfFit;

/* Advances @solver until it halts, reaches "max-iterations" or is stopped, and adds the points of
 * each advance to the run's curve. Stopping and diverging are no errors here: the run tells. */
bool plt_nmf_fit_iterate (PltNmfFit *fit,
                          bool (*advance) (void *solver, PltAdvance *advance, GError **error),
                          void *solver, GError **error);

/* The same for @n_fits that one solver advances together. @advance gets a PltAdvance for each. */
bool plt_nmf_fits_iterate (PltNmfFit *fits, size_t n_fits,
                           bool (*advance) (void *solver, PltAdvance *advances, GError **error),
                           void *solver, GError **error);
