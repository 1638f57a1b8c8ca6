/* The MTRNN's matrix products on a GPU: Y[B x N] = X[B x N] W'[N x N] for one step of B
 * sequences, and dW[N x N] = Q'[N x R] X[R x N] over all R steps. They are exact in the solver's
 * precision, or use the tensor cores. */
#pragma once

#include "cuda/mtrnn/split-k.cuh"
#include "cuda/tensor-cores.cuh"
#include "shared/mtrnn/formulas.h"

#include <cuda_fp16.h>

/* FP16 products take rounded copies of their factors. Errors are too small for that format, so
 * their copies are multiplied by the loss gain, a power of two that readers divide out again. */
struct PltMultiplier
{
  PltProducts products;
  __half *weights, *inputs, *errors; /* NULL without FP16. */
  const double *loss_gain;
  PltSplitK split_k; /* Without weights if cuBLAS takes the steps. */

  __device__ real gain () const { return products == PLT_PRODUCTS_FP16 ? *loss_gain : 1; }

  /* Stores an element of the right-hand factor of plt_multiply_step(). */
  __device__ void store (void *operands, size_t i, real value) const
  {
    if (products == PLT_PRODUCTS_FP16)
      static_cast<__half *> (operands)[i] = __float2half (value);
    else
      static_cast<real *> (operands)[i] = split_k.is_tf32 ? round_to_tf32 (value) : value;
  }
};

enum class PltDirection
{
  forward,
  backward,
};

#define plt_prepare_weights PLT_VARIANT (plt_prepare_weights)
#define plt_multiply_step PLT_VARIANT (plt_multiply_step)
#define plt_multiply_gradient PLT_VARIANT (plt_multiply_gradient)

/* Brings any copy of the weights up to date for a pass. */
void plt_prepare_weights (PltCudaDevice *device, const PltNetwork &net,
                          const PltMultiplier &multiplier, PltDirection direction);

/* W, or backwards its transpose, times each of @n_rows. The @products come as the
 * split_k.n_splits partial products, each with a row for every slot of the network. */
bool plt_multiply_step (PltCudaDevice *device, const PltNetwork &net,
                        const PltMultiplier &multiplier, PltDirection direction,
                        const void *operands, size_t n_rows, real *products, GError **error);

/* Fills the weights' rows of the gradient, times the gain, from the first @n_rows steps. */
bool plt_multiply_gradient (PltCudaDevice *device, const PltNetwork &net,
                            const PltMultiplier &multiplier, size_t n_rows, GError **error);
