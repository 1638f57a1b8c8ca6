/* Fits by Gibbs sampling. The posterior means and credible intervals come from the later half of
 * the chain. */
#pragma once

#include "nmf/fit.h"
#include "shared/bld/ops.h"

/* Samples on the CPU until the halves of the kept draws agree, when it halts as converged, or else
 * to the problem's last iteration. The fit's W and H start as zeros. */
bool plt_nmf_sample (PltNmfFit *fit, const PltBldProblem *problem, GError **error);
