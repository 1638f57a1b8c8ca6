/* The CPU's table of NMF operations. A batch has a solver for each start, and all of them read
 * one X. */
#include "cpu/nmf/solver.h"
#include "cpu/nmf/tiles.h"

/* A side is cut into about this many pieces, if that leaves its chunks long enough. */
#define WANTED_PIECES 64
#define MIN_CHUNK_LENGTH 512

/* Up to this, a dense X is worth two copies laid out for the passes. */
#define MAX_PACKED_BYTES ((size_t) 1 << 26)

typedef struct
{
  PltCpuArena arena;
  size_t iteration_work; /* Of one start, roughly. */
  PltAdvance *advances;  /* While it is advanced. */
  size_t n_starts;
  Solver solvers[];
} Batch;

static Side
shape_side (const Solver *model, size_t length, size_t other_length)
{
  const size_t n_bands = divide_up (length, BAND);
  const size_t most_chunks = model->route.skips_zeros ? 1 : divide_up (WANTED_PIECES, n_bands);
  const size_t n_wanted = CLAMP (other_length / MIN_CHUNK_LENGTH, 1, most_chunks);
  const size_t chunk_length = divide_up (other_length, n_wanted * TILE) * TILE;

  return (Side){ .length = length,
                 .n_bands = n_bands,
                 .stride = (n_bands | 1) * BAND, /* Odd, or components could share a cache set. */
                 .n_chunks = divide_up (other_length, chunk_length),
                 .chunk_length = chunk_length };
}

static void
share_dense (PltCpuArena *arena, Solver *model, const PltNmfMatrix *x)
{
  Side *w = &model->sides[PLT_NMF_W], *h = &model->sides[PLT_NMF_H];
  const size_t x_bytes = plt_nmf_n_values (x) * sizeof (real);

  w->x = h->x = x->values;
  w->own_stride = h->other_stride = x->n_columns;
  w->other_stride = h->own_stride = 1;
  if (x_bytes > MIN (MAX_PACKED_BYTES, model->device->memory_bytes / 8))
    return;
  w->packed = plt_cpu_arena_take (arena, w->n_bands * BAND, h->length, sizeof (real));
  h->packed = plt_cpu_arena_take (arena, h->n_bands * BAND, w->length, sizeof (real));
}

/* The rows of @x are the side's lines. */
static void
share_lines (Side *side, const PltNmfMatrix *x, Tail *tail)
{
  const size_t n_values = plt_nmf_n_values (x);

  side->lines = (NmfLines){ x->row_starts, x->columns, x->values, (real) x->unlisted };
  side->tail = tail;
  tail->first = n_values - MIN (n_values, LANES);
  for (size_t i = tail->first; i < n_values; i++)
    {
      tail->values[i - tail->first] = side->lines.values[i];
      tail->places[i - tail->first] = side->lines.places[i];
    }
}

static void
share_sparse (PltCpuArena *arena, Solver *model, const PltNmfMatrix *x)
{
  size_t *starts = plt_cpu_arena_take (arena, x->n_columns + 1, 1, sizeof *starts);
  uint32_t *places = plt_cpu_arena_take (arena, plt_nmf_n_values (x), 1, sizeof *places);
  real *values = plt_cpu_arena_take (arena, plt_nmf_n_values (x), 1, sizeof *values);
  Tail *tails = plt_cpu_arena_take (arena, PLT_NMF_N_SIDES, 1, sizeof *tails);

  if (arena->failed)
    return;

  const PltNmfMatrix transposed = plt_nmf_transpose_sparse (x, values, starts, places);
  share_lines (&model->sides[PLT_NMF_W], x, &tails[PLT_NMF_W]);
  share_lines (&model->sides[PLT_NMF_H], &transposed, &tails[PLT_NMF_H]);
}

/* Returns: a solver with all that the starts share. */
static Solver
make_model (PltCpuArena *arena, const PltDevice *device, const PltNmfProblem *problem)
{
  const PltNmfMatrix *x = &problem->x;
  Solver model = { .device = device,
                   .team = problem->team,
                   .thread = ALL_THREADS,
                   .settings = problem->settings,
                   .route = nmf_route (problem),
                   .rank = problem->rank };

  model.sides[PLT_NMF_W] = shape_side (&model, x->n_rows, x->n_columns);
  model.sides[PLT_NMF_H] = shape_side (&model, x->n_columns, x->n_rows);
  (x->row_starts == NULL ? share_dense : share_sparse) (arena, &model, x);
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
      if (solver->settings.tolerance > 0)
        side->earlier = plt_cpu_arena_take (arena, rank, side->stride, sizeof (real));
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
  g_free (batch);
}

static void *
create (PltDevice *device, const PltNmfProblem *problem, GError **error)
{
  g_return_val_if_fail (nmf_is_sound (problem), NULL);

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
  for (PltNmfSide which = 0; which < PLT_NMF_N_SIDES; which++)
    if (model.sides[which].packed != NULL)
      plt_nmf_pack_tiles (batch->solvers, &batch->solvers->sides[which]);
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
};
