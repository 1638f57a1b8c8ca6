/* Two ways of taking a batch through the network. Both queue their work on the device's stream.
 * Going forwards fills the potentials, inputs and outputs; going backwards fills the errors, the
 * bias gradients and the gradients of the initial states. */
#pragma once

#include "cuda/mtrnn/products.cuh"

/* The network's stride is a multiple of this, so that even FP16 rows are 16-byte aligned. */
constexpr size_t ROW_ALIGNMENT = 8;

#define plt_resident_pass PLT_VARIANT (plt_resident_pass)
#define plt_stepwise_pass PLT_VARIANT (plt_stepwise_pass)

/* A thread has 255 registers, and holds as many weights as there are units. */
constexpr size_t MAX_RESIDENT_UNITS = 192 * sizeof (float) / sizeof (real);

/* One kernel, for networks of up to MAX_RESIDENT_UNITS. It has no use for the tensor cores. */
void plt_resident_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                        PltDirection direction);

/* A product and a kernel for each step, for any network. @scratch has this many rows of units for
 * each member. */
constexpr size_t STEPWISE_SCRATCH_ROWS = 2;
bool plt_stepwise_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                        PltDirection direction, const PltMultiplier &multiplier, real *scratch,
                        GError **error);
