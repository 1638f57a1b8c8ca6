/* Puts a problem on the card, and reads back what becomes of it. */
#include "cuda/nmf/solver.cuh"
#include "cuda/reduce.cuh"

#include <initializer_list>

namespace variant_nmf
{
namespace
{

/* Over all starts: enough blocks to fill a card, and few enough for one to add up their sums. */
constexpr size_t MAX_SUMMING_BLOCKS = 1024;

bool
is_moving (const Solver &solver)
{
  for (uint32_t start = 0; start < solver.n_starts; start++)
    if (solver.last_reports[start].progress.halt == PLT_HALT_NONE)
      return true;
  return false;
}

bool
read_reports (Solver *solver, GError **error)
{
  return plt_cuda_copy (solver->device, solver->last_reports, solver->reports, solver->n_starts,
                        error);
}

bool
read_points (const Solver &solver, PltAdvance *advances, GError **error)
{
  int64_t most = 0;

  for (uint32_t start = 0; start < solver.n_starts; start++)
    most = MAX (most, solver.last_reports[start].n_points);

  g_autofree PltPoint *points = g_new (PltPoint, most * solver.n_starts);
  if (most > 0
      && !plt_cuda_copy (solver.device, points, solver.points, most * solver.n_starts, error))
    return false;
  for (uint32_t start = 0; start < solver.n_starts; start++)
    for (int64_t i = 0; i < solver.last_reports[start].n_points; i++)
      advances[start].points[advances[start].n_points++] = points[i * solver.n_starts + start];
  return true;
}

bool
advance_solver (void *data, PltAdvance *advances, GError **error)
{
  Solver *solver = static_cast<Solver *> (data);
  const int64_t last = solver->iteration + advances->max_iterations;

  solver->has_final_scores = false;
  for (uint32_t start = 0; start < solver->n_starts; start++)
    advances[start].n_points = 0;
  while (solver->iteration < last && is_moving (*solver))
    if (!queue_up_to (solver, MIN (last, solver->iteration + MAX_POINTS - 1), error)
        || !read_reports (solver, error) || !read_points (*solver, advances, error))
      return false;
  for (uint32_t start = 0; start < solver->n_starts; start++)
    {
      advances[start].iteration = solver->last_reports[start].progress.iteration;
      advances[start].halt = solver->last_reports[start].progress.halt;
    }
  return true;
}

/* One pass scores every start. */
bool
score_start (void *data, size_t start, PltNmfScore *score, GError **error)
{
  Solver *solver = static_cast<Solver *> (data);

  if (!solver->has_final_scores)
    {
      queue_score (*solver, false);
      solver->has_final_scores = read_reports (solver, error);
    }
  *score = solver->last_reports[start].score;
  return solver->has_final_scores;
}

bool
read_factors (void *data, size_t start, double *w_out, double *h_out, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);
  const Factor &w = solver->sides[PLT_NMF_W].pass.own, &h = solver->sides[PLT_NMF_H].pass.own;
  g_autofree double *transposed = g_new (double, h.length *h.rank);

  if (!plt_cuda_download (solver->device, w_out, w.of (start), w.width, w.length, w.rank, error)
      || !plt_cuda_download (solver->device, transposed, h.of (start), h.width, h.length, h.rank,
                             error))
    return false;
  plt_nmf_transpose_dense (h_out, transposed, h.length, h.rank);
  return true;
}

bool
upload_starts (const Solver &solver, const PltNmfStart *starts, GError **error)
{
  const Factor &w = solver.sides[PLT_NMF_W].pass.own, &h = solver.sides[PLT_NMF_H].pass.own;
  g_autofree double *transposed = g_new (double, h.length *h.rank);

  for (uint32_t start = 0; start < solver.n_starts; start++)
    {
      plt_nmf_transpose_dense (transposed, starts[start].h, h.rank, h.length);
      if (!plt_cuda_upload (solver.device, w.of (start), w.width, starts[start].w, w.length, w.rank,
                            error)
          || !plt_cuda_upload (solver.device, h.of (start), h.width, transposed, h.length, h.rank,
                               error))
        return false;
    }
  return true;
}

bool
upload_dense (Solver *solver, const PltNmfMatrix &x, GError **error)
{
  constexpr size_t ROW_ALIGNMENT = 32 / sizeof (real); /* A sector of memory. */
  const size_t stride = plt_divide_up (x.n_columns, ROW_ALIGNMENT) * ROW_ALIGNMENT;
  real *values = plt_cuda_take<real> (&solver->arena, x.n_rows, stride);
  Pass &w = solver->sides[PLT_NMF_W].pass, &h = solver->sides[PLT_NMF_H].pass;

  w.x = h.x = values;
  w.own_stride = h.other_stride = stride;
  w.other_stride = h.own_stride = 1;
  return plt_cuda_arena_check (&solver->arena, error)
         && plt_cuda_upload (solver->device, values, stride, x.values, x.n_rows, x.n_columns,
                             error);
}

bool
upload_lines (Solver *solver, PltNmfSide which, const PltNmfMatrix &x, GError **error)
{
  constexpr size_t RUN = 4096; /* The values are converted as rows of this many. */
  const size_t n_values = plt_nmf_n_values (&x), n_whole = n_values / RUN * RUN;
  size_t *starts = plt_cuda_take<size_t> (&solver->arena, x.n_rows + 1);
  uint32_t *places = plt_cuda_take<uint32_t> (&solver->arena, n_values);
  real *values = plt_cuda_take<real> (&solver->arena, n_values);

  solver->sides[which].pass.lines = { starts, places, values, static_cast<real> (x.unlisted) };
  return plt_cuda_arena_check (&solver->arena, error)
         && plt_cuda_copy (solver->device, starts, x.row_starts, x.n_rows + 1, error)
         && plt_cuda_copy (solver->device, places, x.columns, n_values, error)
         && plt_cuda_upload (solver->device, values, RUN, x.values, n_values / RUN, RUN, error)
         && plt_cuda_upload (solver->device, values + n_whole, RUN, x.values + n_whole, 1,
                             n_values - n_whole, error);
}

bool
upload_sparse (Solver *solver, const PltNmfMatrix &x, GError **error)
{
  g_autofree double *values = g_new (double, plt_nmf_n_values (&x));
  g_autofree size_t *starts = g_new (size_t, x.n_columns + 1);
  g_autofree uint32_t *places = g_new (uint32_t, plt_nmf_n_values (&x));

  return upload_lines (solver, PLT_NMF_W, x, error)
         && upload_lines (solver, PLT_NMF_H, plt_nmf_transpose_sparse (&x, values, starts, places),
                          error);
}

Sum
choose_sum (const NmfRoute &route)
{
  if (route.sums_denominators)
    return Sum::NUMERATORS_AND_DENOMINATORS;
  return route.loss == NMF_FROBENIUS ? Sum::PRODUCTS : Sum::KL_NUMERATORS;
}

void
lay_out_sides (Solver *solver, const PltNmfProblem *problem)
{
  const int32_t rank = problem->rank, width = width_for (problem->rank);
  const size_t rows_per_block = sweeps_masked (*solver) ? 1 : UPDATE_THREADS / WARP;
  size_t n_parts = 0;

  for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
    {
      Side &side = solver->sides[which];
      const size_t length = which == PLT_NMF_W ? problem->x.n_rows : problem->x.n_columns;

      side.pass.sum = choose_sum (solver->route);
      side.pass.loss = solver->route.loss;
      side.pass.beta = static_cast<real> (solver->settings.beta);
      side.pass.n_starts = solver->n_starts;
      side.pass.n_chunks = 1;
      side.pass.own = solver->sides[nmf_other_side (which)].pass.other = {
        plt_cuda_take<real> (&solver->arena, solver->n_starts * length, width), length, rank, width
      };
      side.rule = nmf_rule (&solver->settings, which);
      side.n_blocks =
          MIN (plt_divide_up (length, rows_per_block), MAX_SUMMING_BLOCKS / solver->n_starts);
      side.first_part = n_parts;
      n_parts += side.n_blocks;
    }
  solver->penalties.n = n_parts;
  solver->violations.n = solver->settings.method == PLT_NMF_HALS ? n_parts : 0;
  if (solver->route.skips_zeros)
    solver->from_zeros.n = solver->route.loss == NMF_FROBENIUS ? rank * rank : rank;
}

bool
plan_pass (const Solver &solver, Pass *pass, const PltNmfMatrix &x, GError **error)
{
  if (solver.route.skips_zeros)
    plan_listed (solver.device, pass, plt_nmf_n_values (&x));
  return solver.route.skips_zeros || pass->sum == Sum::PRODUCTS
         || plan_tiles (solver.device, pass, error);
}

bool
plan_passes (Solver *solver, const PltNmfMatrix &x, GError **error)
{
  solver->scoring = solver->sides[x.n_rows >= x.n_columns ? PLT_NMF_W : PLT_NMF_H].pass;
  solver->scoring.sum = Sum::DIVERGENCE;
  return plan_pass (*solver, &solver->scoring, x, error)
         && plan_pass (*solver, &solver->sides[PLT_NMF_W].pass, x, error)
         && plan_pass (*solver, &solver->sides[PLT_NMF_H].pass, x, error);
}

bool
take_scratch (Solver *solver, GError **error)
{
  PltCudaArena *arena = &solver->arena;
  const size_t n_starts = solver->n_starts;
  Pass &scoring = solver->scoring;
  size_t n_residuals = 0;

  for (Side &side : solver->sides)
    {
      Pass &pass = side.pass;
      const size_t n_rows = n_starts * pass.n_chunks * pass.own.length;

      if (sweeps_masked (*solver))
        n_residuals = MAX (n_residuals, side.n_blocks * pass.other.length);
      else
        pass.numerators = plt_cuda_take<real> (arena, n_rows, pass.own.width);
      if (solver->settings.method == PLT_NMF_MU && pass.sum != Sum::KL_NUMERATORS)
        pass.denominators = plt_cuda_take<real> (arena, n_rows, pass.own.width);
    }
  for (Parts *parts : { &solver->violations, &solver->penalties, &solver->from_zeros })
    parts->values = plt_cuda_take<double> (arena, n_starts, parts->n);
  solver->residuals = plt_cuda_take<real> (arena, n_starts, n_residuals);
  solver->summary = plt_cuda_take<real> (arena, n_starts * scoring.own.rank, scoring.own.width);
  scoring.divergences =
      plt_cuda_take<double> (arena, n_starts * scoring.n_chunks, scoring.n_row_blocks);
  solver->reports = plt_cuda_take<Report> (arena, n_starts);
  solver->points = plt_cuda_take<PltPoint> (arena, MAX_POINTS, n_starts);
  return plt_cuda_arena_check (arena, error);
}

bool
set_up (Solver *solver, const PltNmfProblem *problem, GError **error)
{
  const PltNmfMatrix &x = problem->x;

  if (solver->route.loss == NMF_FROBENIUS && !solver->route.is_masked)
    {
      solver->blas = plt_cuda_blas (solver->device, error);
      if (solver->blas == nullptr)
        return false;
    }
  lay_out_sides (solver, problem);
  return (x.row_starts != nullptr ? upload_sparse : upload_dense) (solver, x, error)
         && plan_passes (solver, x, error) && take_scratch (solver, error)
         && upload_starts (*solver, problem->starts, error);
}

void
free_solver (void *data)
{
  Solver *solver = static_cast<Solver *> (data);

  g_clear_pointer (&solver->period, cudaGraphExecDestroy);
  plt_cuda_arena_clear (&solver->arena);
  g_free (solver);
}

void *
create (PltDevice *device, const PltNmfProblem *problem, GError **error)
{
  g_return_val_if_fail (problem->rank <= PLT_NMF_MAX_RANK, nullptr);
  g_return_val_if_fail (problem->n_starts <= PLT_NMF_MAX_STARTS, nullptr);

  Solver *solver = g_new0 (Solver, 1);

  solver->device = solver->arena.device = plt_cuda_device (device);
  solver->settings = problem->settings;
  solver->route = nmf_route (problem);
  solver->n_starts = problem->n_starts;
  if (set_up (solver, problem, error))
    return solver;
  free_solver (solver);
  return nullptr;
}

} // namespace
} // namespace variant_nmf

extern "C" const PltNmfOps PLT_VARIANT (plt_nmf_ops) = {
  variant_nmf::create, variant_nmf::advance_solver, variant_nmf::score_start,
  variant_nmf::read_factors, variant_nmf::free_solver
};
