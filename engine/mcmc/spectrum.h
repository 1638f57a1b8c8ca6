/* Each chain's periodogram, averaged in bins that are equally wide on a logarithmic axis. */
#pragma once

#include "mcmc/study.h"

bool plt_study_spectra (PltStudy *study, const GArray *variables, GError **error);
