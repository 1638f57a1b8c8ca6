/* Gradient descent that stays on the card: the count of iterations, their losses and the decision
 * to halt. A solver records its iteration once as a graph, and the host only launches it. */
#pragma once

#include "cuda/device.cuh"
#include "cuda/reduce.cuh"
#include "shared/learning/optimizer.h"

constexpr uint32_t DESCENT_BLOCK = 256;

/* For kernels whose threads stride over @n values. */
static inline uint32_t
blocks_for (size_t n)
{
  return MIN (plt_divide_up (n, DESCENT_BLOCK), 1024);
}

__device__ __forceinline__ size_t
first_index ()
{
  return (size_t) blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ size_t
index_step ()
{
  return (size_t) gridDim.x * blockDim.x;
}

/* The part of a sum that each block of a kernel found. */
struct PltPartials
{
  double *values;
  uint32_t n;
};

static inline PltPartials
take_partials (PltCudaArena *arena, uint32_t n_blocks)
{
  return { plt_cuda_take<double> (arena, n_blocks), n_blocks };
}

/* The whole block must call each of these. */
__device__ __forceinline__ void
leave_partial (double value, PltPartials partials)
{
  value = block_sum (value);
  if (threadIdx.x == 0)
    partials.values[blockIdx.x] = value;
}

__device__ __forceinline__ double
total (PltPartials partials)
{
  double sum = 0;

  for (uint32_t i = threadIdx.x; i < partials.n; i += blockDim.x)
    sum += partials.values[i];
  return block_sum (sum);
}

#define PltCudaDescent PLT_VARIANT (PltCudaDescent)

/* Starts zeroed. The solver fills in the first group, and any loss gain in `known`. */
struct PltCudaDescent
{
  PltTraining training;
  PltPartials losses, squares; /* Of the loss, and of the gradient's squared norm. */
  size_t n_phases;             /* Iteration k is of phase k modulo this, which is at least 1. */
  bool records;                /* Each phase as a graph; or else every iteration is queued anew. */
  bool (*queue_iteration) (void *solver, size_t phase, GError **error);
  bool (*finish_iteration) (void *solver, GError **error); /* What cannot be recorded, or NULL. */

  void *solver;
  PltCudaDevice *device;
  PltDescent *state;       /* On the card. */
  PltDescent known;        /* The host's copy. */
  double *kept_losses;     /* A ring, by iteration. */
  cudaGraphExec_t *graphs; /* For each phase; NULL until it first runs. */
};

/* Takes its arrays from @arena and checks the arena, so it follows the solver's own takings. */
bool plt_cuda_descent_start (PltCudaDescent *descent, void *solver, PltCudaArena *arena,
                             int64_t iteration, GError **error);

/* Queues plt_descent_step(). The update comes after it, and only if the state says so. */
void plt_cuda_descent_decide (const PltCudaDescent *descent);

bool plt_cuda_descent_advance (PltCudaDescent *descent, PltAdvance *advance, GError **error);
void plt_cuda_descent_clear (PltCudaDescent *descent);
