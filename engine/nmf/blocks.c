#include "nmf/blocks.h"

#define MIN_BLOCK_VALUES ((size_t) 1 << 17)
#define VALUES_PER_SUM 4

typedef struct
{
  size_t n_rows, n_blocks;
  PltNmfBlockTask task;
  void *data;
} Loop;

size_t
plt_nmf_count_blocks (const PltNmfMatrix *x, size_t n_sums)
{
  const size_t n_affordable =
      plt_nmf_n_values (x) / MAX (MIN_BLOCK_VALUES, VALUES_PER_SUM * n_sums);

  return CLAMP (MIN (n_affordable, x->n_rows), 1, PLT_NMF_MAX_BLOCKS);
}

static void
run_block (void *data, size_t block, int32_t thread)
{
  const Loop *loop = data;

  loop->task (loop->data, block,
              plt_share_of ((int32_t) block, (int32_t) loop->n_blocks, loop->n_rows));
}

void
plt_nmf_for_blocks (const PltDevice *cpu, size_t n_rows, size_t n_blocks, PltNmfBlockTask task,
                    void *data)
{
  Loop loop = { n_rows, n_blocks, task, data };

  if (cpu != NULL)
    plt_cpu_run (cpu, n_blocks, PLT_CPU_EXACT, run_block, &loop);
  else
    for (size_t block = 0; block < n_blocks; block++)
      run_block (&loop, block, 0);
}

void
plt_nmf_add_blocks (double *sums, size_t n_blocks, size_t n_sums)
{
  for (size_t block = 1; block < n_blocks; block++)
#pragma omp simd
    for (size_t i = 0; i < n_sums; i++)
      sums[i] += sums[block * n_sums + i];
}
