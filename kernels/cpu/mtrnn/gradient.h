/* The gradient of the weights on the CPU: dW[N x N] = Q'[N x R] X[R x N], for the errors Q and
 * the inputs X of all R steps of a batch. */
#pragma once

#include "cpu/mtrnn/packed-weights.h"

/* Rows whose sums are formed together, each in SLAB_VECTORS registers: half of all there are. */
#define GRADIENT_TILE_ROWS ((size_t) (VECTOR_BYTES == 64 ? 8 : 4))

#define plt_sum_weight_gradient PLT_VARIANT (plt_sum_weight_gradient)

/* Fills @rows, which start at a multiple of GRADIENT_TILE_ROWS, from the first @n_steps. Where
 * units are not connected, the sums mean nothing. */
void plt_sum_weight_gradient (const PltNetwork *net, PltUnitRange rows, size_t n_steps);
