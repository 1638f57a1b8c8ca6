#include "cpu/nmf/side.h"

typedef struct
{
  const Solver *solver;
  const Side *side;
  SideStep step;
  size_t n_items, items_per_task;
} Loop;

static void
run_items (void *data, size_t task, int32_t thread)
{
  const Loop *loop = data;
  const size_t end = MIN ((task + 1) * loop->items_per_task, loop->n_items);

  for (size_t item = task * loop->items_per_task; item < end; item++)
    loop->step (loop->solver, loop->side, item, MAX (loop->solver->thread, thread));
}

void
plt_nmf_for_each (const Solver *solver, const Side *side, SideStep step, size_t n_items,
                  size_t item_work)
{
  const bool is_threaded = solver->thread == ALL_THREADS && n_items * item_work >= THREADED_WORK;
  Loop loop = { solver, side, step, n_items,
                is_threaded ? divide_up (TASK_WORK, item_work) : n_items };

  plt_cpu_run (solver->device, divide_up (n_items, loop.items_per_task), PLT_CPU_FLUSH_DENORMALS,
               run_items, &loop);
}
