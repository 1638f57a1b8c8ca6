/* S[n_variables x n_variables] = X X', for the centred and weighted draws X[n_variables x n_draws].
 * A kernel centres a slab of up to MAX_SLAB_DRAWS columns, and cuBLAS adds its products to S. */
#include "cuda/mcmc/products.cuh"

namespace
{

constexpr size_t MAX_SLAB_DRAWS = 1 << 15;

/* A row of blocks for each variable. */
__global__ void
centre_slab (const double *draws, size_t n_draws, size_t first, size_t length, const double *means,
             const double *weights, double *slab)
{
  const size_t i = item_index ();

  if (i < length)
    slab[blockIdx.y * length + i] = plt_weighted_deviation (draws[blockIdx.y * n_draws + first + i],
                                                            means[blockIdx.y], weights, first + i);
}

}

bool
plt_cuda_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums, GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const size_t n = self->n_variables;
  const double one = 1;
  ScratchArena arena (self->device);
  double *slab = plt_cuda_take<double> (&arena, n, MIN (self->n_draws, MAX_SLAB_DRAWS));
  double *card_sums = plt_cuda_take<double> (&arena, n, n);
  const double *card_means = take_copy (&arena, means, n, error);
  cublasHandle_t blas = card_means != nullptr ? plt_cuda_blas (self->device, error) : nullptr;

  if (blas == nullptr)
    return false;
  for (size_t first = 0; first < self->n_draws; first += MAX_SLAB_DRAWS)
    {
      const size_t length = MIN (MAX_SLAB_DRAWS, self->n_draws - first);

      centre_slab<<<dim3 (plt_divide_up (length, ITEM_THREADS), n), ITEM_THREADS, 0,
                    self->device->stream>>> (self->draws, self->n_draws, first, length, card_means,
                                             self->weights.values, slab);
      if (!plt_cuda_ok (cublasDgemm (blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, length, &one, slab,
                                     length, slab, length, &one, card_sums, n),
                        error))
        return false;
    }
  return plt_cuda_copy (self->device, sums, card_sums, n * n, error);
}
