/* The CPU as a device: its instruction set, its threads and its memory. */
#pragma once

#include "backend.h"

typedef enum
{
  PLT_ISA_BASELINE,
  PLT_ISA_AVX2,
  PLT_ISA_AVX512,
} PltIsa;

/* The widest instruction set that this processor runs. */
PltIsa plt_cpu_best_isa (void);

/* @n_threads of 0 means one for each processor. Makes BLAS single-threaded on the calling thread,
 * since threaded BLAS gives other bits for other thread counts. */
PltDevice *plt_cpu_open (PltIsa isa, int32_t n_threads);

int32_t plt_cpu_n_threads (const PltDevice *device);

/* One of the tasks of plt_cpu_run(). @thread is below plt_cpu_n_threads(), for picking scratch
 * memory; no result may depend on it. */
typedef void (*PltCpuTask) (void *data, size_t task, int32_t thread);

typedef enum
{
  PLT_CPU_EXACT = 0,
  PLT_CPU_FLUSH_DENORMALS = 1 << 0, /* For values that decay to 0, which are slow on the way. */
  PLT_CPU_SERIAL = 1 << 1,          /* For work too small to be worth waking a thread. */
} PltCpuFlags;

/* Runs tasks 0 to @n_tasks - 1 in any order and waits for them. Cut work into tasks by its size,
 * never by the thread count, and add their partial sums in order: then the bits repeat. */
void plt_cpu_run (const PltDevice *device, size_t n_tasks, PltCpuFlags flags, PltCpuTask task,
                  void *data);

static inline double
plt_sum_in_order (const double *values, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += values[i];
  return sum;
}

/* The arrays of one solver, released together. The first failure is remembered, so that a solver
 * takes all that it needs and checks once. Starts zeroed. */
typedef struct
{
  GPtrArray *blocks;
  double n_bytes; /* Asked for so far; a double cannot overflow. */
  bool failed;
} PltCpuArena;

/* Returns: a zeroed @n_rows x @n_columns array aligned to a cache line, or NULL. */
void *plt_cpu_arena_take (PltCpuArena *arena, size_t n_rows, size_t n_columns, size_t item_bytes);
bool plt_cpu_arena_check (const PltCpuArena *arena, GError **error);
void plt_cpu_arena_clear (PltCpuArena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltCpuArena, plt_cpu_arena_clear)
