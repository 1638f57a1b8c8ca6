/* The state of the autoencoder's operators on a GPU. Each is queued on the device's stream, and
 * may be recorded in a CUDA graph. */
#pragma once

#include "cuda/descent.cuh"
#include "shared/autoencoder/operators.h"

struct PltOperators
{
  PltCudaArena arena;
  cublasStatus_t status; /* Of the first product that failed. */
};
