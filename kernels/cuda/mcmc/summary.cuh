/* PltMcmcOps's operations on sorted draws on a GPU: moments, quantiles, R-hat and ESS. */
#pragma once

#include "cuda/mcmc/analysis.cuh"

bool plt_cuda_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error);
bool plt_cuda_analysis_read_rank_edges (PltMcmc *mcmc, PltRankEdges *edges, GError **error);
bool plt_cuda_analysis_measure_stretches (PltMcmc *mcmc, const PltRowSpan *stretches,
                                          PltMcmcNeeds only, PltEffectiveSizes *sizes,
                                          GError **error);
