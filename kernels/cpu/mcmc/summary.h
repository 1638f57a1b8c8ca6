/* PltMcmcOps's summarise() on the CPU: moments, quantiles, R-hat and ESS of each variable. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_summarise PLT_VARIANT (plt_analysis_summarise)
#define plt_analysis_read_rank_edges PLT_VARIANT (plt_analysis_read_rank_edges)

bool plt_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error);
bool plt_analysis_read_rank_edges (PltMcmc *mcmc, PltRankEdges *edges, GError **error);
