/* R-hat and ESS of a Markov chain whose draws have weights. The error of a weighted mean is the
 * plain mean of u = w (x - mean), so the autocorrelation that matters is that of u. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_mix_weighted PLT_VARIANT (plt_analysis_mix_weighted)

/* Fills in the mixing of weighted draws. The worker has them sorted, and @evidence has the rest. */
void plt_analysis_mix_weighted (const Analysis *self, Worker *worker, size_t variable,
                                PltEvidence *evidence);
