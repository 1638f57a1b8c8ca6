/* A GPU's bad days, brought about through its driver from within this process. */
#include "mtrnn/train/results.h"
#include "queue/queue.h"
#include "support/brief-runs.h"

#include <gmodule.h>

#define N_RUNS 200
#define SMALLEST_HOARD_BYTES 512

/* Of the driver's API, which is looked up so that this builds without CUDA. Each returns 0 if well.
 */
static struct
{
  int (*measure) (size_t *free_bytes, size_t *total_bytes);
  int (*allocate) (void **memory, size_t n_bytes);
  int (*release) (void *memory);
  int (*load) (void **module, const void *ptx);
  int (*find) (void **kernel, void *module, const char *name);
  int (*launch) (void *kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                 unsigned shared_bytes, void *stream, void **arguments, void **extra);
} driver;

static void
open_driver (void)
{
  GModule *module = g_module_open ("libcuda.so.1", G_MODULE_BIND_LOCAL);

  ck_assert (module != NULL
             && g_module_symbol (module, "cuMemGetInfo_v2", (void **) &driver.measure)
             && g_module_symbol (module, "cuMemAlloc_v2", (void **) &driver.allocate)
             && g_module_symbol (module, "cuMemFree_v2", (void **) &driver.release)
             && g_module_symbol (module, "cuModuleLoadData", (void **) &driver.load)
             && g_module_symbol (module, "cuModuleGetFunction", (void **) &driver.find)
             && g_module_symbol (module, "cuLaunchKernel", (void **) &driver.launch));
}

static size_t
free_bytes (void)
{
  size_t n_free = 0, n_total = 0;

  ck_assert_int_eq (driver.measure (&n_free, &n_total), 0);
  return n_free;
}

static void
finish_runs (size_t n_runs)
{
  for (size_t i = 0; i < n_runs; i++)
    {
      g_autoptr (PltRun) run = brief_run (i % N_BRIEF_RUNS);

      ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
    }
}

START_TEST (runs_give_back_the_memory_that_they_take)
{
  open_driver ();
  finish_runs (N_BRIEF_RUNS); /* Kernels are loaded on first use, and stay. */

  const size_t before = free_bytes ();
  finish_runs (N_RUNS);
  ck_assert_uint_ge (free_bytes (), before);
}
END_TEST

static void
release (void *memory)
{
  driver.release (memory);
}

static GPtrArray *
hoard_memory (void)
{
  GPtrArray *hoard = g_ptr_array_new_with_free_func (release);
  void *memory = NULL;

  for (size_t n_bytes = free_bytes (); n_bytes >= SMALLEST_HOARD_BYTES; n_bytes /= 2)
    while (driver.allocate (&memory, n_bytes) == 0)
      g_ptr_array_add (hoard, memory);
  return hoard;
}

START_TEST (a_full_card_fails_its_runs_and_no_later_ones)
{
  open_driver ();

  GPtrArray *hoard = hoard_memory ();
  for (size_t i = 0; i < N_BRIEF_RUNS; i++)
    {
      g_autoptr (PltRun) run = brief_run (i);

      ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
      plt_assert_contains (run->record->verdict, "out of memory");
    }
  g_ptr_array_unref (hoard);
  finish_runs (N_BRIEF_RUNS);
}
END_TEST

/* An aborted kernel spoils CUDA for the rest of its process, so this test comes last. */
static void
abort_a_kernel (void)
{
  void *module = NULL, *kernel = NULL;

  ck_assert_int_eq (driver.load (&module, ".version 6.3\n.target sm_75\n.address_size 64\n"
                                          ".visible .entry fail () { trap; }\n"),
                    0);
  ck_assert_int_eq (driver.find (&kernel, module, "fail"), 0);
  ck_assert_int_eq (driver.launch (kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL), 0);
}

static void
take_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

START_TEST (an_error_in_mid_run_keeps_the_curve)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mtrnn"));
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, take_update, &run);

  open_driver ();
  ck_assert (plt_params_set (params, "device", "cuda", NULL));
  ck_assert (plt_params_set (params, "iterations", "10000000", NULL));
  run = plt_queue_add (queue, params,
                       PLT_LIST (plt_test_path ("../resources/examples/strokes.csv")), NULL);
  while (plt_run_matrix (run, PLT_MTRNN_LOSS) == NULL && !plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);
  abort_a_kernel ();
  while (!plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);

  g_autoptr (PltRun) stored = plt_history_load (history, run->record->id, NULL);
  ck_assert_int_eq (stored->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (stored->record->verdict, "The GPU failed");
  ck_assert_uint_gt (plt_run_matrix (stored, PLT_MTRNN_LOSS)->n_rows, 0);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_gpu (runs_give_back_the_memory_that_they_take, 1);
  plt_test_add_on_gpu (a_full_card_fails_its_runs_and_no_later_ones, 1);
  plt_test_add_on_gpu (an_error_in_mid_run_keeps_the_curve, 1);
}
