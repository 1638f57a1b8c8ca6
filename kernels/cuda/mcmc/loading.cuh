/* PltMcmcOps's ways of bringing draws to a GPU: from the host, or from draws that stay there. */
#pragma once

#include "cuda/mcmc/analysis.cuh"

PltResidentDraws *plt_cuda_draws_reserve (PltDevice *device, size_t n_values, size_t stage_size,
                                          GError **error);
void plt_cuda_draws_free (PltResidentDraws *resident);
bool plt_cuda_draws_send (PltResidentDraws *resident, size_t first, size_t n_values,
                          GError **error);

/* Takes what plt_cuda_analysis_load() needs. */
bool plt_cuda_analysis_prepare_loading (PltCudaAnalysis *self, GError **error);
bool plt_cuda_analysis_load (PltMcmc *mcmc, const double *const *draws, size_t n_variables,
                             GError **error);
