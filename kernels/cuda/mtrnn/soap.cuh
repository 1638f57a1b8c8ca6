/* The stages of shared/mtrnn/soap.h on a GPU. */
#pragma once

#include "cuda/descent.cuh"
#include "shared/mtrnn/formulas.h"

#define plt_soap_start PLT_VARIANT (plt_soap_start)
#define plt_queue_soap PLT_VARIANT (plt_queue_soap)

/* Sets both bases, which are zeros, to the identity. */
bool plt_soap_start (PltCudaDevice *device, const PltNetwork &net, GError **error);

/* Queues the update of the weights and biases, after plt_cuda_descent_decide(). */
void plt_queue_soap (const PltCudaDescent &descent, const PltNetwork &net);
