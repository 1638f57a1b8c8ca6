/* How alike the components of a rank's restarts are. docs/nmf-methods.md has the method. */
#pragma once

#include "nmf/fit.h"

/* Returns: (transfer full): a matrix with no rows. Each is to hold the W of a restart, as @rank
 * components of length 1 with @n_features entries, one after another. */
PltMatrix *plt_nmf_restarts_new (size_t n_features, size_t rank);

/* Adds the W of @fit, unless @restarts has as many as are worth their memory. */
void plt_nmf_restarts_add (PltMatrix *restarts, const PltNmfFit *fit);

/* Matches the components of two or more @restarts to those of @w, the rank's result, and reports
 * PLT_NMF_STABILITY and PLT_NMF_CONSENSUS_W. Returns: the mean silhouette; NaN at rank 1. */
double plt_nmf_report_stability (PltJob *job, const PltMatrix *restarts, const PltMatrix *w);
