/* Runs a pass over X on the CPU's threads. The rows are cut into blocks by the size of X alone, so
 * sums that are added block by block have the same bits on any number of threads. */
#pragma once

#include "cpu/device.h"
#include "shared/nmf/matrix.h"
#include "team.h"

#define PLT_NMF_MAX_BLOCKS 64

/* Returns: from 1 to PLT_NMF_MAX_BLOCKS, and few enough that each block can afford @n_sums doubles
 * of its own. */
size_t plt_nmf_count_blocks (const PltNmfMatrix *x, size_t n_sums);

typedef void (*PltNmfBlockTask) (void *data, size_t block, PltShare rows);

/* Calls @task for each of @n_blocks even shares of @n_rows. With no @cpu it uses this thread. */
void plt_nmf_for_blocks (const PltDevice *cpu, size_t n_rows, size_t n_blocks, PltNmfBlockTask task,
                         void *data);

/* Adds the other rows of @sums, @n_blocks x @n_sums, to its first. */
void plt_nmf_add_blocks (double *sums, size_t n_blocks, size_t n_sums);
