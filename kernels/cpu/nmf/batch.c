/* A solver for each start, around one copy of X. */
#include "cpu/nmf/solver.h"

/* A side is cut into about this many pieces, if that leaves its chunks long enough. */
#define WANTED_PIECES 64
#define MIN_CHUNK_LENGTH 512

typedef struct
{
  PltCpuArena arena;
  size_t iteration_work; /* Of one start, roughly. */
  PltAdvance *advances;  /* While it is advanced. */
  size_t n_starts;
  Solver solvers[];
} Batch;

static Side
shape_side (const Solver *model, PltNmfSide which, size_t length, size_t other_length)
{
  const size_t n_panels = divide_up (length, PANEL);
  const size_t most_chunks = model->route.skips_zeros ? 1 : divide_up (WANTED_PIECES, n_panels);
  const size_t n_chunks = CLAMP (other_length / MIN_CHUNK_LENGTH, 1, most_chunks);

  return (Side){ .rule = nmf_rule (&model->settings, which),
                 .length = length,
                 .n_panels = n_panels,
                 .stride = (n_panels | 1) * PANEL, /* Odd, or components could share a cache set. */
                 .n_chunks = n_chunks,
                 .chunk_length = divide_up (other_length, n_chunks) };
}

typedef struct
{
  const Side *side;
  const double *x;
  size_t other_length, own_stride, other_stride;
} Packing;

static void
pack_panel (void *data, size_t panel, int32_t thread)
{
  const Packing *packing = data;
  const double *from = packing->x + panel * PANEL * packing->own_stride;
  const size_t n_rows = rows_in_panel (packing->side, panel);
  real *to = packing->side->x + panel * packing->other_length * PANEL;

  for (size_t q = 0; q < packing->other_length; q++)
    for (size_t row = 0; row < n_rows; row++)
      to[q * PANEL + row] = (real) from[row * packing->own_stride + q * packing->other_stride];
}

static void
copy_dense (PltCpuArena *arena, Solver *model, const PltNmfMatrix *x)
{
  Side *w = &model->sides[PLT_NMF_W], *h = &model->sides[PLT_NMF_H];
  const PltCpuFlags flags = w->length * h->length < TASK_WORK ? PLT_CPU_SERIAL : PLT_CPU_EXACT;

  w->x = plt_cpu_arena_take (arena, w->n_panels * PANEL, h->length, sizeof (real));
  h->x = plt_cpu_arena_take (arena, h->n_panels * PANEL, w->length, sizeof (real));
  if (arena->failed)
    return;
  plt_cpu_run (model->device, w->n_panels, flags, pack_panel,
               &(Packing){ w, x->values, h->length, h->length, 1 });
  plt_cpu_run (model->device, h->n_panels, flags, pack_panel,
               &(Packing){ h, x->values, w->length, 1, h->length });
}

/* H's lines are the columns of X. */
static NmfLines
copy_lines (PltCpuArena *arena, const PltNmfMatrix *x, PltNmfSide which)
{
  const size_t n_values = plt_nmf_n_values (x);
  const size_t n_lines = which == PLT_NMF_W ? x->n_rows : x->n_columns;
  size_t *starts = plt_cpu_arena_take (arena, n_lines + 1, 1, sizeof *starts);
  uint32_t *places = plt_cpu_arena_take (arena, n_values + LANES, 1, sizeof *places);
  real *values = plt_cpu_arena_take (arena, n_values + LANES, 1, sizeof *values);

  if (arena->failed)
    return (NmfLines){ 0 };

  g_autofree double *transposed = which == PLT_NMF_H ? g_new (double, n_values) : NULL;
  const double *from = which == PLT_NMF_H ? transposed : x->values;

  if (which == PLT_NMF_H)
    plt_nmf_transpose_sparse (x, transposed, starts, places);
  else
    {
      memcpy (starts, x->row_starts, (n_lines + 1) * sizeof *starts);
      memcpy (places, x->columns, n_values * sizeof *places);
    }
  for (size_t i = 0; i < n_values; i++)
    values[i] = (real) from[i];
  return (NmfLines){ starts, places, values, (real) x->unlisted };
}

/* Returns: a solver with all that the starts share. */
static Solver
make_model (PltCpuArena *arena, const PltDevice *device, const PltNmfProblem *problem)
{
  const PltNmfMatrix *x = &problem->x;
  Solver model = { .device = device,
                   .thread = ALL_THREADS,
                   .settings = problem->settings,
                   .route = nmf_route (problem),
                   .rank = problem->rank };

  model.sides[PLT_NMF_W] = shape_side (&model, PLT_NMF_W, x->n_rows, x->n_columns);
  model.sides[PLT_NMF_H] = shape_side (&model, PLT_NMF_H, x->n_columns, x->n_rows);
  if (x->row_starts == NULL)
    copy_dense (arena, &model, x);
  else
    for (PltNmfSide which = 0; which < PLT_NMF_N_SIDES; which++)
      model.sides[which].lines = copy_lines (arena, x, which);
  if (model.route.is_masked && model.settings.method == PLT_NMF_HALS)
    model.residuals = plt_cpu_arena_take (arena, plt_cpu_n_threads (device) * PANEL,
                                          MAX (x->n_rows, x->n_columns), sizeof (real));
  return model;
}

static void
take_own_arrays (PltCpuArena *arena, Solver *solver)
{
  const size_t rank = solver->rank;

  solver->summary = plt_cpu_arena_take (arena, rank, rank, sizeof (real));
  for (PltNmfSide which = 0; which < PLT_NMF_N_SIDES; which++)
    {
      Side *side = &solver->sides[which];
      const size_t n_pieces = side->n_chunks * side->n_panels;

      side->other = &solver->sides[nmf_other_side (which)];
      side->factor = plt_cpu_arena_take (arena, rank, side->stride, sizeof (real));
      side->summary = plt_cpu_arena_take (arena, rank, rank, sizeof (double));
      side->sums = plt_cpu_arena_take (arena, n_pieces, 1, sizeof (double));
      side->numerators = plt_cpu_arena_take (arena, n_pieces, rank * PANEL, sizeof (real));
      if (solver->route.sums_denominators)
        side->denominators = plt_cpu_arena_take (arena, n_pieces, rank * PANEL, sizeof (real));
      if (solver->route.skips_zeros)
        side->rows = plt_cpu_arena_take (arena, side->length, padded (rank), sizeof (real));
    }
}

static void
copy_start (const Solver *solver, PltNmfStart start)
{
  const Side *w = &solver->sides[PLT_NMF_W], *h = &solver->sides[PLT_NMF_H];

  for (size_t k = 0; k < solver->rank; k++)
    {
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
  g_free (batch);
}

static void *
create (PltDevice *device, const PltNmfProblem *problem, GError **error)
{
  g_return_val_if_fail (problem->rank <= PLT_NMF_MAX_RANK, NULL);

  Batch *batch = g_malloc0 (sizeof (Batch) + problem->n_starts * sizeof (Solver));
  const Solver model = make_model (&batch->arena, device, problem);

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
  return true;
}

static bool
score_start (void *data, size_t start, PltNmfScore *score, GError **error)
{
  *score = plt_nmf_score (&((const Batch *) data)->solvers[start]);
  return true;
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
};
