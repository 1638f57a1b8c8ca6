#include "cpu/nmf/solver.h"

/* A side is cut into about this many pieces, if that leaves its chunks long enough. */
#define WANTED_PIECES 64
#define MIN_CHUNK_LENGTH 512

static size_t
divide_up (size_t n, size_t size)
{
  return (n + size - 1) / size;
}

typedef struct
{
  const Solver *solver;
  const Side *side;
  SideStep step;
  size_t n_items, items_per_task;
} Batch;

static void
run_items (void *data, size_t task, int32_t thread)
{
  const Batch *batch = data;
  const size_t end = MIN ((task + 1) * batch->items_per_task, batch->n_items);

  for (size_t item = task * batch->items_per_task; item < end; item++)
    batch->step (batch->solver, batch->side, item);
}

void
plt_nmf_for_each (const Solver *solver, const Side *side, SideStep step, size_t n_items,
                  size_t item_work)
{
  const bool is_threaded = n_items * item_work >= THREADED_WORK;
  Batch batch = { solver, side, step, n_items,
                  is_threaded ? divide_up (TASK_WORK, item_work) : n_items };

  plt_cpu_run (solver->device, divide_up (n_items, batch.items_per_task), PLT_CPU_FLUSH_DENORMALS,
               run_items, &batch);
}

static void
lay_out_side (Solver *solver, PltNmfSide which, size_t length, size_t other_length)
{
  Side *side = &solver->sides[which];
  PltCpuArena *arena = &solver->arena;

  side->other = &solver->sides[nmf_other_side (which)];
  side->rule = nmf_rule (&solver->settings, which);
  side->length = length;
  side->n_panels = divide_up (length, PANEL);
  side->stride = (side->n_panels | 1) * PANEL; /* Odd, or components could share a cache set. */
  side->n_chunks =
      CLAMP (other_length / MIN_CHUNK_LENGTH, 1, divide_up (WANTED_PIECES, side->n_panels));
  side->chunk_length = divide_up (other_length, side->n_chunks);

  const size_t n_pieces = side->n_chunks * side->n_panels;
  side->factor = plt_cpu_arena_take (arena, solver->rank, side->stride, sizeof (real));
  side->x = plt_cpu_arena_take (arena, side->n_panels * PANEL, other_length, sizeof (real));
  side->sums = plt_cpu_arena_take (arena, n_pieces, 1, sizeof (double));
  side->numerators = plt_cpu_arena_take (arena, n_pieces, solver->rank * PANEL, sizeof (real));
  if (nmf_sums_denominators (solver->loss))
    side->denominators = plt_cpu_arena_take (arena, n_pieces, solver->rank * PANEL, sizeof (real));
}

typedef struct
{
  const Side *side;
  const double *x;
  size_t own_stride, other_stride;
} Packing;

static void
pack_panel (void *data, size_t panel, int32_t thread)
{
  const Packing *packing = data;
  const Side *side = packing->side;
  const double *from = packing->x + panel * PANEL * packing->own_stride;
  const size_t n_rows = MIN (PANEL, side->length - panel * PANEL);
  real *to = side->x + panel * side->other->length * PANEL;

  for (size_t q = 0; q < side->other->length; q++)
    for (size_t row = 0; row < n_rows; row++)
      to[q * PANEL + row] = (real) from[row * packing->own_stride + q * packing->other_stride];
}

static void
copy_problem (Solver *solver, const PltNmfProblem *problem)
{
  const Side *w = &solver->sides[PLT_NMF_W], *h = &solver->sides[PLT_NMF_H];
  const PltCpuFlags flags = w->length * h->length < TASK_WORK ? PLT_CPU_SERIAL : PLT_CPU_EXACT;

  plt_cpu_run (solver->device, w->n_panels, flags, pack_panel,
               &(Packing){ w, problem->x, h->length, 1 });
  plt_cpu_run (solver->device, h->n_panels, flags, pack_panel,
               &(Packing){ h, problem->x, 1, h->length });

  for (size_t k = 0; k < solver->rank; k++)
    {
      for (size_t i = 0; i < w->length; i++)
        w->factor[k * w->stride + i] = (real) problem->w[i * solver->rank + k];
      for (size_t j = 0; j < h->length; j++)
        h->factor[k * h->stride + j] = (real) problem->h[k * h->length + j];
    }
}

static void
free_solver (void *data)
{
  Solver *solver = data;

  plt_cpu_arena_clear (&solver->arena);
  g_free (solver);
}

static void *
create (PltDevice *device, const PltNmfProblem *problem, GError **error)
{
  g_return_val_if_fail (problem->rank <= PLT_NMF_MAX_RANK, NULL);

  Solver *solver = g_new0 (Solver, 1);

  solver->device = device;
  solver->settings = problem->settings;
  solver->loss = nmf_loss (problem->settings.beta);
  solver->rank = problem->rank;
  solver->summary = plt_cpu_arena_take (&solver->arena, solver->rank, solver->rank, sizeof (real));
  lay_out_side (solver, PLT_NMF_W, problem->n_rows, problem->n_columns);
  lay_out_side (solver, PLT_NMF_H, problem->n_columns, problem->n_rows);
  if (!plt_cpu_arena_check (&solver->arena, error))
    {
      free_solver (solver);
      return NULL;
    }
  copy_problem (solver, problem);
  return solver;
}

static double
sum_penalties (const Solver *solver, PltNmfSide which)
{
  const Side *side = &solver->sides[which];
  const PltNmfPenalty penalty = solver->settings.penalties[which];
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < solver->rank * side->stride; i++)
    sum += nmf_penalty (penalty, side->factor[i]);
  return sum;
}

static PltNmfScore
find_score (const Solver *solver)
{
  const double divergence = plt_nmf_divergence (solver);

  return (PltNmfScore){ divergence, divergence + sum_penalties (solver, PLT_NMF_W)
                                        + sum_penalties (solver, PLT_NMF_H) };
}

static void
iterate (Solver *solver)
{
  double violation = 0;

  for (const Side *side = solver->sides; side < solver->sides + PLT_NMF_N_SIDES; side++)
    {
      plt_nmf_contract (solver, side);
      violation += plt_nmf_update (solver, side);
    }
  nmf_note_iteration (&solver->progress, &solver->settings, violation);
}

static void
add_point_if_due (Solver *solver, PltAdvance *advance)
{
  NmfProgress *progress = &solver->progress;

  if (progress->halt == PLT_HALT_NONE && nmf_is_scored (progress->iteration))
    advance->points[advance->n_points++] =
        nmf_note_score (progress, &solver->settings, find_score (solver));
}

static bool
advance_solver (void *data, PltAdvance *advance, GError **error)
{
  Solver *solver = data;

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
  return true;
}

static bool
score_solver (void *solver, PltNmfScore *score, GError **error)
{
  *score = find_score (solver);
  return true;
}

static bool
read_factors (void *data, double *w_out, double *h_out, GError **error)
{
  const Solver *solver = data;
  const Side *w = &solver->sides[PLT_NMF_W], *h = &solver->sides[PLT_NMF_H];

  for (size_t k = 0; k < solver->rank; k++)
    {
      for (size_t i = 0; i < w->length; i++)
        w_out[i * solver->rank + k] = w->factor[k * w->stride + i];
      for (size_t j = 0; j < h->length; j++)
        h_out[k * h->length + j] = h->factor[k * h->stride + j];
    }
  return true;
}

const PltNmfOps PLT_VARIANT (plt_nmf_ops) = {
  .create = create,
  .advance = advance_solver,
  .score = score_solver,
  .read_factors = read_factors,
  .free = free_solver,
};
