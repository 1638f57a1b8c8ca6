/* One time step's product Y[B x N] = X[B x N] W'[N x N] in float32 or TF32, as a sum of partial
 * products. cuBLAS is slow at this when the batch B is small beside N. */
#pragma once

#include "cuda/device.cuh"
#include "shared/mtrnn/network.h"

struct PltSplitK
{
  void *weights; /* NULL if the card has too little shared memory. */
  uint32_t n_slabs, depth;
  uint32_t n_splits; /* Of the depth. The product is the sum of as many partial products. */
  bool is_tf32;
};

struct PltSplitKStep
{
  const float *operands;
  float *products;
  uint32_t n_rows, stride;
  size_t split_size;
};

#define plt_split_k_take PLT_VARIANT (plt_split_k_take)
#define plt_split_k_fill PLT_VARIANT (plt_split_k_fill)
#define plt_split_k_step PLT_VARIANT (plt_split_k_step)

PltSplitK plt_split_k_take (PltCudaArena *arena, const PltNetwork &net, bool is_tf32);

/* Copies W for the backward pass, or its transpose for the forward one. */
void plt_split_k_fill (PltCudaDevice *device, const PltSplitK &split_k, const PltNetwork &net,
                       bool transposes);
bool plt_split_k_step (PltCudaDevice *device, const PltSplitK &split_k, const PltSplitKStep &step,
                       GError **error);
