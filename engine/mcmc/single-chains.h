/* The diagnostics that take one chain at a time: Geweke's, the spectral ESS, batched means and the
 * integrated autocorrelation time. */
#pragma once

#include "mcmc/study.h"

/* Fills study->by_chain and each finding's autocorrelation time. Nested samples have neither. */
bool plt_study_single_chains (PltStudy *study, GError **error);
