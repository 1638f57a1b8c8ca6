/* What the plots of one variable show beyond its trace and its autocorrelation. */
#pragma once

#include "mcmc/study.h"

/* Reports histograms, ranks, running and batch means and spectra, for as many of the variables of
 * most concern as the history has room for. */
bool plt_study_details (PltStudy *study, GError **error);
