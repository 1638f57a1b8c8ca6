/* The mixing of a series that is 1 where a draw is at most a threshold, and 0 elsewhere. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_mix_indicators PLT_VARIANT (plt_analysis_mix_indicators)

/* For draws without weights. Overwrites the worker's series and its ranking's spare keys. */
PltMixing plt_analysis_mix_indicators (const Analysis *self, Worker *worker, size_t variable,
                                       PltMixingSeries series, double threshold);
