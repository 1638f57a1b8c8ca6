/* PltMcmcOps's histograms on the CPU: of values, of ranks and of pairs of variables. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_count_values PLT_VARIANT (plt_analysis_count_values)
#define plt_analysis_count_ranks PLT_VARIANT (plt_analysis_count_ranks)
#define plt_analysis_count_pairs PLT_VARIANT (plt_analysis_count_pairs)

bool plt_analysis_count_values (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                                GError **error);
bool plt_analysis_count_ranks (PltMcmc *mcmc, const PltRankEdges *edges, PltMass *histograms,
                               GError **error);
bool plt_analysis_count_pairs (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                               GError **error);
