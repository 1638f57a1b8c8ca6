/* On the GPU an operation is queued on the device's stream, and may be recorded in a graph. */
#pragma once

#include "cuda/descent.cuh"
#include "shared/autoencoder/operators.h"

struct PltOperators
{
  PltCudaArena arena;
  cublasStatus_t status; /* Of the first product that failed. */
};
