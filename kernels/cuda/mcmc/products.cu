/* S[n_variables x n_variables] = X X', for the centred and weighted draws X[n_variables x n_draws].
 *
 * One block computes a tile of 32 x 32 on or below the diagonal, over one share of the columns, and
 * the shares are then added in order. cuBLAS would take longer to start than this takes to run. */
#include "cuda/mcmc/products.cuh"

namespace
{

constexpr uint32_t TILE = 32;
constexpr uint32_t HALF_TILE = TILE / 2; /* A thread has 2 x 2 sums, this far apart. */
constexpr size_t MIN_SHARE_DRAWS = 1024, MAX_BLOCKS = 2048;

static_assert (HALF_TILE * HALF_TILE == ITEM_THREADS);

struct Columns
{
  const double *draws, *means, *weights;
  size_t n_variables, n_draws;
};

using Tile = double[TILE][TILE + 1];

/* Fills @tile with X from row @top and column @first on, and with zeros beyond its edges. */
__device__ __forceinline__ void
load_tile (Tile &tile, const Columns &x, size_t top, size_t first)
{
  const uint32_t column = threadIdx.x % TILE;
  const size_t draw = first + column;

#pragma unroll
  for (uint32_t i = 0; i < TILE; i += ITEM_THREADS / TILE)
    {
      const uint32_t row = i + threadIdx.x / TILE;
      const size_t variable = top + row;

      tile[row][column] = variable < x.n_variables && draw < x.n_draws
                              ? plt_weighted_deviation (x.draws[variable * x.n_draws + draw],
                                                        x.means[variable], x.weights, draw)
                              : 0;
    }
}

/* The grid's x and y are the tile's column and row, and its z the share, which takes every
 * gridDim.z-th 32 columns of X. Fills that tile of partial_sums[n_shares x n x n]. */
__global__ void
__launch_bounds__ (ITEM_THREADS) multiply_tiles (Columns x, double *partial_sums)
{
  __shared__ Tile rows, columns;
  const uint32_t row = threadIdx.x / HALF_TILE, column = threadIdx.x % HALF_TILE;
  const size_t n = x.n_variables;
  double sums[2][2] = {};

  if (blockIdx.x > blockIdx.y)
    return;
  for (size_t first = blockIdx.z * TILE; first < x.n_draws; first += gridDim.z * TILE)
    {
      load_tile (rows, x, blockIdx.y * TILE, first);
      load_tile (columns, x, blockIdx.x * TILE, first);
      __syncthreads ();
#pragma unroll
      for (uint32_t k = 0; k < TILE; k++)
        for (uint32_t i = 0; i < 2; i++)
          for (uint32_t j = 0; j < 2; j++)
            sums[i][j] += rows[row + i * HALF_TILE][k] * columns[column + j * HALF_TILE][k];
      __syncthreads ();
    }
  for (uint32_t i = 0; i < 2; i++)
    for (uint32_t j = 0; j < 2; j++)
      {
        const size_t down = blockIdx.y * TILE + row + i * HALF_TILE;
        const size_t across = blockIdx.x * TILE + column + j * HALF_TILE;

        if (down < n && across < n)
          partial_sums[(blockIdx.z * n + down) * n + across] = sums[i][j];
      }
}

/* Adds the other shares to the first. A thread for each of its @size sums. */
__global__ void
add_shares (double *partial_sums, size_t n_shares, size_t size)
{
  const size_t i = item_index ();
  double sum = 0;

  if (i >= size)
    return;
  for (size_t share = 0; share < n_shares; share++)
    sum += partial_sums[share * size + i];
  partial_sums[i] = sum;
}

}

bool
plt_cuda_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums, GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const size_t n = self->n_variables, side = plt_divide_up (n, TILE);
  const size_t n_shares =
      MIN (plt_divide_up (self->n_draws, MIN_SHARE_DRAWS), plt_divide_up (MAX_BLOCKS, side * side));
  cudaStream_t stream = self->device->stream;
  ScratchArena arena (self->device);
  double *partial_sums = plt_cuda_take<double> (&arena, n_shares * n, n);
  const double *card_means = take_copy (&arena, means, n, error);

  if (card_means == nullptr)
    return false;
  multiply_tiles<<<dim3 (side, side, n_shares), ITEM_THREADS, 0, stream>>> (
      { self->draws, card_means, self->weights.values, n, self->n_draws }, partial_sums);
  add_shares<<<plt_divide_up (n * n, ITEM_THREADS), ITEM_THREADS, 0, stream>>> (partial_sums,
                                                                                n_shares, n * n);
  return plt_cuda_copy (self->device, sums, partial_sums, n * n, error);
}
