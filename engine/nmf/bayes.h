/* The Bayesian solvers, as a family of an NMF run. docs/bayesian-nmf.md has the model. */
#pragma once

#include "nmf/fit.h"

/* Runs the "solver" bld-mirror, bld-mult, vb or gibbs with the parameters "prior-alpha",
 * "prior-beta", "prior-shape" and "prior-rate", the last of which it chooses if none is given. W
 * and H are posterior means, with each column's intensity in H. The objective rises. */
bool plt_nmf_fit_bayes (PltNmfFit *fit, GError **error);
