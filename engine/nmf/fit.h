/* One fit of X by W H: the contract between an NMF run and a family of solvers.
 *
 * The run loads X, chooses the automatic parameters and provides the arrays. The family opens
 * the device, iterates through plt_nmf_fit_iterate() and fills in W and H. The run then scales,
 * sorts, labels and judges the factors. Each restart at each rank is a fit of its own. */
#pragma once

#include "job/job.h"
#include "nmf/options.h"
#include "nmf/resident.h"

typedef enum
{
  PLT_NMF_LOW,
  PLT_NMF_HIGH,
  PLT_NMF_N_BOUNDS
} PltNmfBound;

typedef struct
{
  PltJob *job;
  const PltNmfOptions *options;
  PltNmfMatrix x;           /* This shard's rows of X, times the scale. */
  PltNmfResident *resident; /* Of that X, for all the fits that have it. */
  const PltNmfMeans *means; /* Of all shards' rows of that X, for the classical solvers. */
  PltNmfSplit split;
  double scale;
  PltNmfCensus census; /* Of the whole, without the scale. It is not all zero. */
  size_t rank;
  uint64_t seed;
  int64_t restart;       /* From 1, or PLT_NMF_DEFAULT_START. */
  bool holds_out;        /* It only measures held-out error, so its curve is not kept. */
  bool is_fold;          /* Held out for cross-validation, and advanced alone. */
  size_t n_done, n_fits; /* In the whole run, for its progress and its cost. */

  /* Out, from the family, also when stopped. Any scaling will do, so long as W H is the fit. */
  double *w; /* split.n_rows x rank */
  double *h; /* rank x x.n_columns */

  /* Out, from a family that has credible intervals: shaped and scaled as W and H, and allocated
   * with g_new(). The run frees them. */
  double *w_bounds[PLT_NMF_N_BOUNDS], *h_bounds[PLT_NMF_N_BOUNDS];

  /* Out, from plt_nmf_fit_iterate(). */
  int64_t n_iterations;
  PltHalt halt;
  bool is_finished; /* It halted or reached the limit, and was not stopped. */
  double objective; /* The last one reported; the family may correct it. Restarts compete on it. */
  PltMatrix *curve; /* Points not yet reported, of all that were advanced with this one. */

  double held_out_error; /* Of a held-out fit. */
  double *fold_errors;   /* Of one for cross-validation, from plt_nmf_fold_errors(). */
} PltNmfFit;

void plt_nmf_fit_clear (PltNmfFit *fit);
void plt_nmf_fit_report_curve (PltNmfFit *fit);

/* Refuses @n_fits like @fit if the host has no room for X, their factors and @solver_bytes. A
 * solver on a GPU finds out for itself whether the card has room. */
bool plt_nmf_fit_require_memory (const PltNmfFit *fit, size_t n_fits, const PltDevice *device,
                                 double solver_bytes, GError **error);

/* Advances @solver until it halts, reaches "max-iterations" or is stopped, and adds the points of
 * each advance to the run's curve. Stopping and diverging are no errors here: the run tells. */
bool plt_nmf_fit_iterate (PltNmfFit *fit,
                          bool (*advance) (void *solver, PltAdvance *advance, GError **error),
                          void *solver, GError **error);

/* As plt_nmf_fit_iterate(), for @n_fits that one solver advances together. @advance gets a
 * PltAdvance for each. */
bool plt_nmf_fits_iterate (PltNmfFit *fits, size_t n_fits,
                           bool (*advance) (void *solver, PltAdvance *advances, GError **error),
                           void *solver, GError **error);
