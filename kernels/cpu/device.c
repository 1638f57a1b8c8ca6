#include "cpu/device.h"

#include "cpu/pool.h"

#include <cblas.h>
#include <glib/gi18n-lib.h>
#include <omp.h>
#include <unistd.h>

#define CACHE_LINE_BYTES 64

typedef struct
{
  PltDevice base;
  int32_t n_threads;
  PltPool *pool;
} CpuDevice;

typedef struct
{
  PltCpuFlags flags;
  PltCpuTask task;
  void *data;
} Loop;

extern const PltSolvers plt_solvers_f32_baseline, plt_solvers_f64_baseline;

#ifdef __x86_64__
#include <xmmintrin.h>

#define FLUSH_TO_ZERO_BITS 0x8040 /* MXCSR's FTZ and DAZ. */

extern const PltSolvers plt_solvers_f32_avx2, plt_solvers_f64_avx2;
extern const PltSolvers plt_solvers_f32_avx512, plt_solvers_f64_avx512;

PltIsa
plt_cpu_best_isa (void)
{
  if (__builtin_cpu_supports ("avx512vl") && __builtin_cpu_supports ("avx512dq")
      && __builtin_cpu_supports ("avx512bw"))
    return PLT_ISA_AVX512;
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma")
      && __builtin_cpu_supports ("bmi2"))
    return PLT_ISA_AVX2;
  return PLT_ISA_BASELINE;
}

static void
run_task (PltCpuFlags flags, PltCpuTask task, void *data, size_t index, int32_t thread)
{
  const uint32_t mode = _mm_getcsr ();

  if (flags & PLT_CPU_FLUSH_DENORMALS)
    _mm_setcsr (mode | FLUSH_TO_ZERO_BITS);
  task (data, index, thread);
  _mm_setcsr (mode);
}
#else
PltIsa
plt_cpu_best_isa (void)
{
  return PLT_ISA_BASELINE;
}

/* Other processors handle denormals at full speed. */
static void
run_task (PltCpuFlags flags, PltCpuTask task, void *data, size_t index, int32_t thread)
{
  task (data, index, thread);
}
#endif

static const struct
{
  const char *name;
  const PltSolvers *float32, *float64;
} variants[] = {
  [PLT_ISA_BASELINE] = { "baseline", &plt_solvers_f32_baseline, &plt_solvers_f64_baseline },
#ifdef __x86_64__
  [PLT_ISA_AVX2] = { "AVX2", &plt_solvers_f32_avx2, &plt_solvers_f64_avx2 },
  [PLT_ISA_AVX512] = { "AVX-512", &plt_solvers_f32_avx512, &plt_solvers_f64_avx512 },
#endif
};

static uint64_t
memory_bytes (void)
{
  return (uint64_t) sysconf (_SC_PHYS_PAGES) * (uint64_t) sysconf (_SC_PAGESIZE);
}

static void
close_cpu (PltDevice *device)
{
  plt_pool_free (((CpuDevice *) device)->pool);
  g_free (device);
}

PltDevice *
plt_cpu_open (PltIsa isa, int32_t n_threads)
{
  g_return_val_if_fail (isa <= plt_cpu_best_isa (), NULL);

  CpuDevice *cpu = g_new0 (CpuDevice, 1);

  cpu->n_threads = n_threads > 0 ? n_threads : omp_get_num_procs ();
  cpu->pool = plt_pool_new (cpu->n_threads);
  cpu->base = (PltDevice){
    .id = "cpu",
    .memory_bytes = memory_bytes (),
    .solvers = { [PLT_FLOAT32] = variants[isa].float32, [PLT_FLOAT64] = variants[isa].float64 },
    .close = close_cpu,
  };
  g_snprintf (cpu->base.model, sizeof cpu->base.model,
              g_dngettext (GETTEXT_PACKAGE, "%d thread, %s", "%d threads, %s", cpu->n_threads),
              cpu->n_threads, variants[isa].name);

  /* Each of OpenBLAS's two builds listens to one of these. */
  omp_set_num_threads (1);
  openblas_set_num_threads (1);
  return &cpu->base;
}

int32_t
plt_cpu_n_threads (const PltDevice *device)
{
  return ((const CpuDevice *) device)->n_threads;
}

static void
run_pooled_task (void *data, size_t index, int32_t thread)
{
  const Loop *loop = data;

  run_task (loop->flags, loop->task, loop->data, index, thread);
}

void
plt_cpu_run (const PltDevice *device, size_t n_tasks, PltCpuFlags flags, PltCpuTask task,
             void *data)
{
  if (flags & PLT_CPU_SERIAL)
    for (size_t i = 0; i < n_tasks; i++)
      run_task (flags, task, data, i, 0);
  else
    plt_pool_run (((const CpuDevice *) device)->pool, n_tasks, run_pooled_task,
                  &(Loop){ flags, task, data });
}

void *
plt_cpu_arena_take (PltCpuArena *arena, size_t n_rows, size_t n_columns, size_t item_bytes)
{
  /* Linux promises memory that it does not have, so calloc's answer alone is not enough. */
  arena->n_bytes += (double) n_rows * (double) n_columns * (double) item_bytes;
  arena->failed = arena->failed || arena->n_bytes > (double) memory_bytes ();
  if (arena->failed)
    return NULL;

  char *block = g_try_malloc0 (n_rows * n_columns * item_bytes + CACHE_LINE_BYTES);
  if (block == NULL)
    {
      arena->failed = true;
      return NULL;
    }
  if (arena->blocks == NULL)
    arena->blocks = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (arena->blocks, block);
  return block + CACHE_LINE_BYTES - (uintptr_t) block % CACHE_LINE_BYTES;
}

bool
plt_cpu_arena_check (const PltCpuArena *arena, GError **error)
{
  if (arena->failed)
    g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
                 _ ("This run needs %.1f GB of memory, more than the machine can give. "
                    "Use less data or a smaller model."),
                 arena->n_bytes / 1e9);
  return !arena->failed;
}

void
plt_cpu_arena_clear (PltCpuArena *arena)
{
  g_clear_pointer (&arena->blocks, g_ptr_array_unref);
  *arena = (PltCpuArena){ 0 };
}
