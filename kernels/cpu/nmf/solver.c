#include "cpu/nmf/solver.h"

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

static double
sum_penalties (const Solver *solver, PltNmfSide which)
{
  const Side *side = &solver->sides[which];
  const PltNmfPenalty penalty = solver->settings.penalties[which];
  double sum = 0;

  if (penalty.l1 == 0 && penalty.l2 == 0)
    return 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < solver->rank * side->stride; i++)
    sum += nmf_penalty (penalty, side->factor[i]);
  return sum;
}

/* Every shard has the whole of H, so only the first counts what comes of H alone. */
static double
counted_once (const Solver *solver, double value)
{
  return plt_team_member (solver->team) == 0 ? value : 0;
}

PltNmfScore
plt_nmf_score (const Solver *solver)
{
  double sums[] = {
    solver->route.skips_zeros ? plt_nmf_divergence_of_listed (solver)
                              : plt_nmf_divergence_of_tiles (solver),
    sum_penalties (solver, PLT_NMF_W) + counted_once (solver, sum_penalties (solver, PLT_NMF_H)),
  };

  plt_team_sum (solver->team, sums, G_N_ELEMENTS (sums), PLT_FLOAT64, NULL);
  return nmf_score (sums[0], sums[1]);
}

/* Returns: the violation. */
static double
step_side (const Solver *solver, const Side *side)
{
  if (solver->route.is_masked && solver->settings.method == PLT_NMF_HALS)
    return plt_nmf_sweep_masked (solver, side);

  if (solver->route.skips_zeros)
    plt_nmf_contract_listed (solver, side);
  else
    plt_nmf_contract_tiles (solver, side);
  return plt_nmf_update (solver, side);
}

static void
iterate (Solver *solver)
{
  double violation = solver->settings.fixes_w ? 0 : step_side (solver, &solver->sides[PLT_NMF_W]);

  violation += counted_once (solver, step_side (solver, &solver->sides[PLT_NMF_H]));
  if (solver->settings.method == PLT_NMF_HALS)
    plt_team_sum (solver->team, &violation, 1, PLT_FLOAT64, NULL);
  nmf_note_iteration (&solver->progress, &solver->settings, violation);
}

static void
add_point_if_due (Solver *solver, PltAdvance *advance)
{
  NmfProgress *progress = &solver->progress;

  if (progress->halt == PLT_HALT_NONE && nmf_is_scored (progress->iteration))
    advance->points[advance->n_points++] =
        nmf_note_score (progress, &solver->settings, plt_nmf_score (solver));
}

void
plt_nmf_advance (Solver *solver, PltAdvance *advance)
{
  advance->n_points = 0;
  if (solver->progress.iteration == 0)
    add_point_if_due (solver, advance);
  for (int64_t i = 0; i < advance->max_iterations && solver->progress.halt == PLT_HALT_NONE; i++)
    {
      iterate (solver);
      add_point_if_due (solver, advance);
    }
  advance->iteration = solver->progress.iteration;
  advance->halt = solver->progress.halt;
}
