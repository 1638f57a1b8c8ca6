/* The Bayesian solvers, as a family of an NMF run. docs/bayesian-nmf.md has the model. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"

/* Runs the "solver" bld-mirror, bld-mult, vb or gibbs, with the priors of @given or else of the
 * parameters. W and H are posterior means, with each column's intensity in H. The higher the
 * objective, the better. */
bool plt_nmf_fit_bayes (PltNmfFit *fit, const PltNmfData *data, GError **error);
