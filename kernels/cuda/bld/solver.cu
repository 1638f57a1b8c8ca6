/* The Bayesian solvers on a GPU. An iteration is three launches: a pass over S, the margins from
 * its sums, and the next pass's tables. Once a run halts, the kernels still queued do nothing. */
#include "cuda/bld/margins.cuh"
#include "cuda/bld/pass-kernel.cuh"
#include "cuda/team.cuh"

namespace
{

constexpr int32_t SETUP_THREADS = 256;
constexpr size_t UPLOAD_ITEMS = 1 << 22;

struct Solver
{
  PltCudaDevice *device;
  PltTeam *team;
  PltCudaArena arena;
  Allocation allocation;
  Margins margins;
  PltBldMethod method;
  PltBldConstants constants;
  PltBldStopping stopping;
  int64_t iteration;
  bool has_begun;

  size_t *row_starts;
  Record *record;  /* Of the run. */
  Record *reading; /* Of read_posterior(), which must work after a halt and leave no trace. */
};

Solver *
unwrap (PltBldSolver *solver)
{
  return reinterpret_cast<Solver *> (solver);
}

/* Launches enough blocks of @n_threads to have @n_items threads in all. */
template <typename... Parameters, typename... Arguments>
void
launch (PltCudaDevice *device, void (*kernel) (Parameters...), size_t n_items, int32_t n_threads,
        Arguments... arguments)
{
  const uint32_t n_blocks = (uint32_t) plt_divide_up (n_items, n_threads);

  kernel<<<n_blocks, n_threads, 0, device->stream>>> (arguments...);
}

size_t
count_score_blocks (const Allocation &allocation)
{
  return allocation.rank + plt_divide_up (allocation.n_columns, COMPONENT_THREADS);
}

template <typename Pass>
bool
find_margins (const Solver *solver, Pass pass, const Record *record, GError **error)
{
  const Allocation &allocation = solver->allocation;
  const size_t n_row_blocks = plt_divide_up (allocation.n_rows * allocation.stride, WARP);
  const size_t n_column_blocks = plt_divide_up (allocation.n_columns * allocation.stride, WARP);

  launch (solver->device, choose_pass_kernel<Pass> (allocation.stride),
          allocation.tiling.n_tiles () * WARP, PASS_THREADS, allocation, pass,
          &record->progress.halt);
  launch (solver->device, sum_margins<typename Pass::Sum>,
          (n_row_blocks + n_column_blocks) * MARGIN_THREADS, MARGIN_THREADS, allocation,
          solver->margins, (uint32_t) n_row_blocks, &record->progress.halt);
  if (solver->team == nullptr)
    return true;
  launch (solver->device, sum_components, allocation.rank * COMPONENT_THREADS, COMPONENT_THREADS,
          allocation, solver->margins);
  return plt_cuda_sum (solver->device, solver->team, solver->margins.b,
                       (allocation.n_columns + 1) * allocation.stride, error);
}

void
tabulate (const Solver *solver)
{
  const Allocation &allocation = solver->allocation;

  launch (solver->device, build_tables,
          (COMPONENT_THREADS + allocation.n_columns) * allocation.stride, COMPONENT_THREADS,
          allocation, solver->margins, &solver->record->progress.halt);
}

bool
step (const Solver *solver, GError **error)
{
  if (solver->method == PLT_BLD_MULT)
    return find_margins (solver, MultStep{}, solver->record, error);
  if (solver->method == PLT_BLD_MIRROR)
    return find_margins (solver, MirrorStep{}, solver->record, error);
  return find_margins (solver, VbStep{}, solver->record, error);
}

/* Adds the objective to @record, and leaves the margins exact. */
bool
measure (const Solver *solver, bool rescales, Record *record, GError **error)
{
  const Allocation &allocation = solver->allocation;
  const size_t n_blocks = count_score_blocks (allocation);
  size_t n_terms = allocation.tiling.n_tiles () + n_blocks;

  if (!find_margins (solver, Measurement{ solver->method, rescales }, record, error))
    return false;
  launch (solver->device, score_margins, n_blocks * COMPONENT_THREADS, COMPONENT_THREADS,
          allocation, solver->margins, solver->constants, plt_team_shard (solver->team) == 0,
          &record->progress.halt);
  if (solver->team != nullptr)
    {
      launch (solver->device, gather_terms, MARGIN_THREADS, MARGIN_THREADS, allocation.tile_terms,
              n_terms);
      n_terms = 1;
      if (!plt_cuda_sum (solver->device, solver->team, allocation.tile_terms, n_terms, error))
        return false;
    }
  launch (solver->device, judge, MARGIN_THREADS, MARGIN_THREADS, allocation.tile_terms, n_terms,
          solver->constants.offset, solver->stopping, solver->iteration, record);
  return true;
}

template <typename Item>
bool
clear (PltCudaDevice *device, Item *item, GError **error)
{
  return plt_cuda_ok (cudaMemsetAsync (item, 0, sizeof *item, device->stream), error);
}

/* Queues up to @max_iterations, or as many as the record has room for. */
bool
queue_iterations (Solver *solver, int64_t max_iterations, GError **error)
{
  size_t n_points = 0;

  if (!solver->has_begun)
    {
      if (!measure (solver, false, solver->record, error))
        return false;
      tabulate (solver);
      n_points++;
      solver->has_begun = true;
    }
  for (int64_t i = 0; i < max_iterations && n_points < MAX_POINTS; i++)
    {
      if (!step (solver, error))
        return false;
      tabulate (solver);
      if (plt_bld_is_due (&solver->stopping, ++solver->iteration))
        {
          if (!measure (solver, false, solver->record, error))
            return false;
          n_points++;
        }
    }
  return true;
}

bool
advance_solver (PltBldSolver *opaque, PltAdvance *advance, GError **error)
{
  Solver *solver = unwrap (opaque);
  Record record;

  if (!clear (solver->device, &solver->record->n_points, error)
      || !queue_iterations (solver, advance->max_iterations, error)
      || !plt_cuda_copy (solver->device, &record, solver->record, 1, error))
    return false;

  if (record.progress.halt != PLT_HALT_NONE)
    solver->iteration = record.progress.latest.iteration;
  memcpy (advance->points, record.points, record.n_points * sizeof (PltPoint));
  advance->n_points = record.n_points;
  advance->iteration = solver->iteration;
  advance->halt = record.progress.halt;
  return true;
}

bool
read_posterior (PltBldSolver *opaque, PltBldPosterior *posterior, GError **error)
{
  const Solver *solver = unwrap (opaque);
  const Allocation &allocation = solver->allocation;

  return clear (solver->device, solver->reading, error)
         && measure (solver, true, solver->reading, error)
         && plt_cuda_copy (solver->device, &posterior->objective,
                           &solver->reading->progress.latest.objective, 1, error)
         && plt_cuda_download (solver->device, posterior->a, solver->margins.a, allocation.stride,
                               allocation.n_rows, allocation.rank, error)
         && plt_cuda_download (solver->device, posterior->b, solver->margins.b, allocation.stride,
                               allocation.n_columns, allocation.rank, error);
}

bool
read_allocation (PltBldSolver *opaque, double *s, GError **error)
{
  const Solver *solver = unwrap (opaque);
  const Allocation &allocation = solver->allocation;

  return plt_cuda_download (solver->device, s, allocation.s, allocation.stride, allocation.n_fibres,
                            allocation.rank, error);
}

void
free_solver (PltBldSolver *opaque)
{
  plt_cuda_arena_clear (&unwrap (opaque)->arena);
  g_free (opaque);
}

/* Cuts S into as many tiles as the card has warps at work, so that a pass is one full wave. */
bool
lay_out (Solver *solver, const PltBldProblem *problem, GError **error)
{
  Allocation &allocation = solver->allocation;
  const size_t stride = plt_divide_up (problem->rank, PACK) * PACK;
  int n_blocks = 0;

  if (!plt_cuda_ok (cudaOccupancyMaxActiveBlocksPerMultiprocessor (
                        &n_blocks, choose_pass_kernel<MultStep> (stride), PASS_THREADS, 0),
                    error))
    return false;

  const size_t n_warps =
      (size_t) solver->device->n_multiprocessors * MIN (n_blocks, PASS_BLOCKS) * PASS_WARPS;
  const size_t grain = WARP / group_width (stride);

  allocation.n_rows = problem->x.n_rows;
  allocation.n_columns = problem->x.n_columns;
  allocation.n_fibres = plt_bld_n_fibres (&problem->x);
  allocation.rank = problem->rank;
  allocation.stride = stride;
  allocation.tiling =
      choose_tiling (problem->x, n_warps, grain, SHARED_SUMS / stride / grain * grain);
  return true;
}

bool
take_memory (Solver *solver, bool fixes_w, GError **error)
{
  PltCudaArena *arena = &solver->arena;
  Allocation &allocation = solver->allocation;
  const Tiling &tiling = allocation.tiling;
  const size_t n_rows = allocation.n_rows, n_columns = allocation.n_columns;
  const size_t stride = allocation.stride, n_tiles = tiling.n_tiles ();

  allocation.s = plt_cuda_take<real> (arena, allocation.n_fibres, stride);
  allocation.columns = plt_cuda_take<uint32_t> (arena, allocation.n_fibres);
  allocation.counts = plt_cuda_take<real> (arena, allocation.n_fibres);
  allocation.segment_starts = plt_cuda_take<size_t> (arena, n_rows * tiling.n_column_bands + 1);
  allocation.minus = plt_cuda_take<real> (arena, n_rows, stride);
  allocation.psi_b = plt_cuda_take<real> (arena, n_columns, stride);
  allocation.row_sums = plt_cuda_take<double> (arena, tiling.n_column_bands * n_rows, stride);
  allocation.column_sums = plt_cuda_take<double> (arena, tiling.n_row_bands * n_columns, stride);
  allocation.tile_terms = plt_cuda_take<double> (arena, n_tiles + count_score_blocks (allocation));
  solver->margins.alpha = plt_cuda_take<double> (arena, n_rows);
  if (fixes_w)
    solver->margins.fixed_w = plt_cuda_take<double> (arena, n_rows, allocation.rank);
  solver->margins.beta = plt_cuda_take<double> (arena, allocation.rank);
  solver->margins.a = plt_cuda_take<double> (arena, n_rows, stride);
  solver->margins.b = plt_cuda_take<double> (arena, n_columns + 1, stride);
  solver->row_starts = plt_cuda_take<size_t> (arena, n_rows + 1);
  solver->record = plt_cuda_take<Record> (arena, 1);
  solver->reading = plt_cuda_take<Record> (arena, 1);
  if (!plt_cuda_arena_check (arena, error))
    return false;

  /* The margins' terms follow the tiles', so that judge() has one array to add up. */
  solver->margins.terms = allocation.tile_terms + n_tiles;
  if (solver->team != nullptr)
    solver->margins.a_sums = solver->margins.b + n_columns * stride;
  return true;
}

bool
upload_counts (const Solver *solver, const PltBldCounts &x, GError **error)
{
  PltCudaDevice *device = solver->device;
  const Allocation &allocation = solver->allocation;

#if PLT_REAL_BITS == 32
  if (x.singles != nullptr
      && !plt_cuda_copy (device, allocation.counts, x.singles, allocation.n_fibres, error))
    return false;
#endif
  for (size_t done = 0; x.singles == nullptr && done < allocation.n_fibres; done += UPLOAD_ITEMS)
    {
      const size_t n = MIN (allocation.n_fibres - done, UPLOAD_ITEMS);

      if (!plt_cuda_upload (device, allocation.counts + done, n, x.values + done, 1, n, error))
        return false;
    }
  return plt_cuda_copy (device, allocation.columns, x.columns, allocation.n_fibres, error)
         && plt_cuda_copy (device, solver->row_starts, x.row_starts, x.n_rows + 1, error);
}

bool
fill (const Solver *solver, const PltBldProblem *problem, GError **error)
{
  PltCudaDevice *device = solver->device;
  const Allocation &allocation = solver->allocation;
  const size_t n_segments = allocation.n_rows * allocation.tiling.n_column_bands;

  if (!upload_counts (solver, problem->x, error)
      || !plt_cuda_copy (device, solver->margins.alpha, problem->prior.alpha, allocation.n_rows,
                         error)
      || (problem->fixed_w != nullptr
          && !plt_cuda_copy (device, solver->margins.fixed_w, problem->fixed_w,
                             allocation.n_rows * allocation.rank, error))
      || (plt_team_shard (solver->team) == 0
          && !plt_cuda_copy (device, solver->margins.beta, problem->prior.beta, allocation.rank,
                             error)))
    return false;

  launch (device, find_segments, n_segments + 1, SETUP_THREADS, allocation, solver->row_starts);
  if (problem->start != nullptr)
    return plt_cuda_upload (device, allocation.s, allocation.stride, problem->start,
                            allocation.n_fibres, allocation.rank, error);

  launch (device, draw_start, n_segments * WARP, SETUP_THREADS, allocation, problem->seed,
          problem->first_row);
  return plt_cuda_finish (device, error);
}

PltBldSolver *
create_solver (PltDevice *device, const PltBldProblem *problem, GError **error)
{
  g_return_val_if_fail (problem->rank <= PLT_NMF_MAX_RANK, nullptr);

  Solver *solver = g_new0 (Solver, 1);
  PltBldSolver *opaque = reinterpret_cast<PltBldSolver *> (solver);

  solver->device = solver->arena.device = plt_cuda_device (device);
  solver->team = problem->team;
  if (!plt_bld_check_problem (problem, error) || !lay_out (solver, problem, error)
      || !take_memory (solver, problem->fixed_w != nullptr, error)
      || !fill (solver, problem, error))
    {
      free_solver (opaque);
      return nullptr;
    }

  solver->method = problem->method;
  solver->constants = plt_bld_constants (problem);
  solver->stopping = problem->stopping;
  return opaque;
}

/* @values is 3 x @n: the arguments, their digammas and their log-gammas. */
__global__ void
apply_gamma (double *values, size_t n)
{
  const size_t i = thread_index ();

  if (i >= n)
    return;
  values[n + i] = plt_real_digamma_1p ((real) values[i]) - 1 / values[i];
  values[2 * n + i] = plt_log_gamma (values[i]);
}

bool
evaluate_gamma (PltDevice *opaque, const double *x, size_t n, double *digamma, double *log_gamma,
                GError **error)
{
  PltCudaDevice *device = plt_cuda_device (opaque);
  PltCudaArena arena = { device, nullptr, 0, cudaSuccess };
  double *values = plt_cuda_take<double> (&arena, 3, n);
  bool ok = plt_cuda_arena_check (&arena, error) && plt_cuda_copy (device, values, x, n, error);

  if (ok)
    {
      launch (device, apply_gamma, n, SETUP_THREADS, values, n);
      ok = plt_cuda_copy (device, digamma, values + n, n, error)
           && plt_cuda_copy (device, log_gamma, values + 2 * n, n, error);
    }
  plt_cuda_arena_clear (&arena);
  return ok;
}

} /* namespace */

extern "C" const PltBldOps PLT_VARIANT (plt_bld_ops) = {
  .create = create_solver,
  .advance = advance_solver,
  .read_posterior = read_posterior,
  .read_allocation = read_allocation,
  .free = free_solver,
  .evaluate_gamma = evaluate_gamma,
};
