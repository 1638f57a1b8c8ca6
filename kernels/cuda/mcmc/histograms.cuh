/* PltMcmcOps's histograms on a GPU: of values, of ranks and of pairs of variables. */
#pragma once

#include "cuda/mcmc/analysis.cuh"

bool plt_cuda_analysis_count_values (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                                     GError **error);
bool plt_cuda_analysis_count_ranks (PltMcmc *mcmc, const PltRankEdges *edges, PltMass *histograms,
                                    GError **error);
bool plt_cuda_analysis_count_pairs (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                                    GError **error);
