/* The sparse refit: each sample is expressed in the few components of a given W that it needs. It
 * is a family of solvers as fit.h describes them, and runs on the CPU's threads. */
#pragma once

#include "nmf/data.h"
#include "nmf/fit.h"

/* Also reports PLT_NMF_COSINES. If it is stopped, the samples not yet reached have zeros, and H has
 * no bounds. */
bool plt_nmf_refit_sparsely (PltNmfFit *fit, const PltNmfData *data, GError **error);
