/* The kept draws as far as a run stores them, from which any variable or pair can be plotted: all
 * of them if the traces are whole, and otherwise the sample. */
#pragma once

#include "mcmc/results.h"

typedef struct
{
  const PltRun *run;
  size_t n_draws, n_chains;
  size_t *starts;         /* Of each chain among the draws, and then their end. */
  size_t n_divergent;     /* Those that the run has listed. */
  PltStoredArray weights; /* Of length 0 if the draws count alike. */
  bool is_sample;
} PltKeptDraws;

/* Returns: (transfer full): NULL if the run does not have them, or not yet. */
PltKeptDraws *plt_kept_draws_new (const PltRun *run);
void plt_kept_draws_free (PltKeptDraws *draws);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltKeptDraws, plt_kept_draws_free)

static inline double
plt_kept_draws_weight (const PltKeptDraws *draws, size_t draw)
{
  return draws->weights.length > 0 ? plt_stored_at (draws->weights, draw) : 1;
}

/* Sets @range, unless that is NULL, to the range of the variable's histograms, which is not finite
 * if no draw is. Returns: (transfer full): its n_draws values, and then its n_divergent ones. */
double *plt_kept_draws_read (const PltKeptDraws *draws, size_t variable, PltInterval *range);

/* Fills @n_bins @shares with the histogram of @values, from chain @first up to chain @end. Draws
 * that are NaN do not count. */
void plt_kept_draws_count (const PltKeptDraws *draws, const double *values, size_t first,
                           size_t end, PltInterval range, size_t n_bins, double *shares);

bool plt_kept_draws_have_nan (const PltKeptDraws *draws, const double *values);
