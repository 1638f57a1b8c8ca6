/* Two ways of taking all sequences through the network. Both queue their work on the device's
 * stream. Going forwards fills the inputs and outputs; going backwards fills the errors, the bias
 * gradients and the gradients of the initial states. */
#pragma once

#include "cuda/device.cuh"
#include "math/mtrnn.h"

/* The network's stride is a multiple of this, so that rows can be read 16 bytes at a time. */
constexpr int32_t QUAD = 4;

#if PLT_REAL_BITS == 32
#define real_gemm cublasSgemm
#else
#define real_gemm cublasDgemm
#endif

enum class PltDirection
{
  forward,
  backward,
};

#define plt_resident_pass PLT_VARIANT (plt_resident_pass)
#define plt_stepwise_pass PLT_VARIANT (plt_stepwise_pass)

/* A thread has 255 registers, and holds as many weights as there are units. */
constexpr size_t MAX_RESIDENT_UNITS = 192 * sizeof (float) / sizeof (real);

/* One kernel, for networks of up to MAX_RESIDENT_UNITS. */
void plt_resident_pass (PltCudaDevice *device, const PltNetwork &net, PltDirection direction,
                        real feedback);

/* A product and a kernel for each step, for any network. @scratch has this many rows of units for
 * each sequence. */
constexpr size_t STEPWISE_SCRATCH_ROWS = 3;
bool plt_stepwise_pass (PltCudaDevice *device, const PltNetwork &net, PltDirection direction,
                        real feedback, real *scratch, GError **error);
