/* The CPU's table of NMF operations. A batch has a solver for each start, and all of them read
 * one X. */
#include "cpu/nmf/resident.h"
#include "cpu/nmf/solver.h"

typedef struct
{
  PltCpuArena arena;
  void *own_x;           /* A resident X, unless the problem has one. */
  size_t iteration_work; /* Of one start, roughly. */
  PltAdvance *advances;  /* While it is advanced. */
  size_t n_starts;
  Solver solvers[];
} Batch;

/* Returns: a solver with all that the starts share. */
static Solver
make_model (PltCpuArena *arena, const PltDevice *device, const PltNmfProblem *problem,
            const void *resident)
{
  const PltNmfMatrix *x = &problem->x;
  Solver model = { .device = device,
                   .team = problem->team,
                   .thread = ALL_THREADS,
                   .settings = problem->settings,
                   .route = nmf_route (problem),
                   .rank = problem->rank };

  for (PltNmfSide which = 0; which < PLT_NMF_N_SIDES; which++)
    model.sides[which] = plt_nmf_shape_side (resident, which, model.route.skips_zeros);
  if (model.team != NULL)
    model.totals =
        plt_cpu_arena_take (arena, 2 * x->n_columns + model.rank, model.rank, sizeof (real));
  if (model.route.is_masked && model.settings.method == PLT_NMF_HALS)
    model.residuals = plt_cpu_arena_take (arena, plt_cpu_n_threads (device) * BAND,
                                          MAX (x->n_rows, x->n_columns), sizeof (real));
  return model;
}

static void
take_own_arrays (PltCpuArena *arena, Solver *solver)
{
  const size_t rank = solver->rank;

  solver->summary = plt_cpu_arena_take (arena, rank, rank, sizeof (real));
  solver->measures = plt_cpu_arena_take (arena, PLT_NMF_N_SIDES, rank, sizeof (NmfMeasure));
  for (PltNmfSide which = 0; which < PLT_NMF_N_SIDES; which++)
    {
      Side *side = &solver->sides[which];
      const size_t n_pieces = side->n_chunks * side->n_bands;

      side->other = &solver->sides[nmf_other_side (which)];
      side->rules = plt_cpu_arena_take (arena, rank, 1, sizeof (NmfRule));
      side->factor = plt_cpu_arena_take (arena, rank, side->stride, sizeof (real));
      side->summary = plt_cpu_arena_take (arena, rank, rank, sizeof (double));
      side->sums = plt_cpu_arena_take (arena, n_pieces, 1, sizeof (double));
      side->numerators = plt_cpu_arena_take (arena, n_pieces, rank * BAND, sizeof (real));
      if (nmf_keeps_factors (&solver->settings))
        side->earlier = plt_cpu_arena_take (arena, rank, side->stride, sizeof (real));
      if (solver->settings.extrapolates)
        side->stepped = plt_cpu_arena_take (arena, rank, side->stride, sizeof (real));
      if (solver->route.sums_denominators)
        side->denominators = plt_cpu_arena_take (arena, n_pieces, rank * BAND, sizeof (real));
      if (solver->route.skips_zeros)
        side->rows = plt_cpu_arena_take (arena, side->stride, padded (rank), sizeof (real));
    }
}

static void
copy_start (const Solver *solver, PltNmfStart start)
{
  const Side *w = &solver->sides[PLT_NMF_W], *h = &solver->sides[PLT_NMF_H];

  for (size_t k = 0; k < solver->rank; k++)
    {
      w->rules[k] = nmf_rule (&solver->settings, PLT_NMF_W);
      h->rules[k] = nmf_rule (&solver->settings, PLT_NMF_H);
      for (size_t i = 0; i < w->length; i++)
        w->factor[k * w->stride + i] = (real) start.w[i * solver->rank + k];
      for (size_t j = 0; j < h->length; j++)
        h->factor[k * h->stride + j] = (real) start.h[k * h->length + j];
    }
}

static void
free_batch (void *data)
{
  Batch *batch = data;

  plt_cpu_arena_clear (&batch->arena);
  g_clear_pointer (&batch->own_x, plt_nmf_free_resident);
  g_free (batch);
}

static void *
create (PltDevice *device, const PltNmfProblem *problem, GError **error)
{
  g_return_val_if_fail (nmf_is_sound (problem), NULL);

  void *own_x = NULL;
  if (problem->resident == NULL && (own_x = plt_nmf_place (device, &problem->x, error)) == NULL)
    return NULL;

  Batch *batch = g_malloc0 (sizeof (Batch) + problem->n_starts * sizeof (Solver));
  const Solver model = make_model (&batch->arena, device, problem, own_x ?: problem->resident);

  batch->own_x = own_x;
  batch->iteration_work = plt_nmf_n_values (&problem->x) * problem->rank;
  batch->n_starts = problem->n_starts;
  for (size_t start = 0; start < batch->n_starts; start++)
    {
      batch->solvers[start] = model;
      take_own_arrays (&batch->arena, &batch->solvers[start]);
    }
  if (!plt_cpu_arena_check (&batch->arena, error))
    {
      free_batch (batch);
      return NULL;
    }
  for (size_t start = 0; start < batch->n_starts; start++)
    copy_start (&batch->solvers[start], problem->starts[start]);
  return batch;
}

static void
advance_on_thread (void *data, size_t start, int32_t thread)
{
  Batch *batch = data;
  Solver *solver = &batch->solvers[start];

  solver->thread = thread;
  plt_nmf_advance (solver, &batch->advances[start]);
  solver->thread = ALL_THREADS;
}

/* Threads that take whole starts never wait for each other; but a few large starts would leave some
 * idle. Either way gives the same bits. */
static bool
advance_batch (void *data, PltAdvance *advances, GError **error)
{
  Batch *batch = data;
  const PltDevice *device = batch->solvers[0].device;
  int32_t n_moving = 0;

  for (size_t start = 0; start < batch->n_starts; start++)
    n_moving += batch->solvers[start].progress.halt == PLT_HALT_NONE;

  batch->advances = advances;
  if (n_moving > 1
      && (n_moving >= plt_cpu_n_threads (device) || batch->iteration_work < THREADED_WORK))
    plt_cpu_run (device, batch->n_starts, PLT_CPU_EXACT, advance_on_thread, batch);
  else
    for (size_t start = 0; start < batch->n_starts; start++)
      plt_nmf_advance (&batch->solvers[start], &advances[start]);
  return plt_team_wait (batch->solvers->team, advances->iteration, error);
}

static bool
score_start (void *data, size_t start, PltNmfScore *score, GError **error)
{
  const Solver *solver = &((const Batch *) data)->solvers[start];

  *score = plt_nmf_score (solver);
  return plt_team_wait (solver->team, solver->progress.iteration, error);
}

static bool
read_factors (void *data, size_t start, double *w_out, double *h_out, GError **error)
{
  const Solver *solver = &((const Batch *) data)->solvers[start];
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
  .advance = advance_batch,
  .score = score_start,
  .read_factors = read_factors,
  .free = free_batch,
  .place = plt_nmf_place,
  .multiply = plt_nmf_multiply_resident,
  .free_resident = plt_nmf_free_resident,
};
