/* Transposes a matrix, dense or sparse, on the CPU's threads. */
#pragma once

#include "cpu/device.h"
#include "shared/nmf/matrix.h"

/* Returns: the transpose of @x, in the caller's arrays. A dense one needs only @values. */
PltNmfMatrix plt_nmf_transpose_on_threads (const PltDevice *cpu, const PltNmfMatrix *x,
                                           void *values, size_t *row_starts, uint32_t *columns);
