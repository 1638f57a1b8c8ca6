/* A fit by Gibbs sampling: posterior means and credible intervals from the later half of a chain.
 */
#pragma once

#include "backend-bld.h"
#include "nmf/fit.h"

/* Makes the problem's last_iteration sweeps, on the CPU. The fit's W and H start as zeros. It halts
 * as converged, at the last sweep, just if the halves of the kept draws agree. */
bool plt_nmf_sample (PltNmfFit *fit, const PltBldProblem *problem, GError **error);
