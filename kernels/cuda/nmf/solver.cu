/* Classical NMF on a GPU. Beta 2 needs only plain products, which cuBLAS does; the other betas go
 * through contract.cu. The card counts iterations and halts by itself, so the host queues a whole
 * advance, as graphs of one scoring period each, and then reads the report. */
#include "cuda/nmf/update.cuh"

#include <initializer_list>

namespace
{

/* Enough blocks to fill a card, and few enough for one block to add up their sums. */
constexpr size_t MAX_SUMMING_BLOCKS = 1024;

struct Side
{
  Factor factor;
  NmfRule rule;
  NmfPass pass;
  uint32_t n_blocks; /* Of the kernels that leave a sum for each block. */
  size_t first_part; /* Where those sums go. */
};

struct Solver
{
  PltCudaDevice *device;
  PltCudaArena arena;
  cublasHandle_t blas; /* For beta 2. */
  PltNmfSettings settings;
  NmfLoss loss;
  real *x;
  size_t x_stride;
  Side sides[PLT_NMF_N_SIDES];
  real *summary; /* Of the other side B: B'B for beta 2, or its column sums for beta 1. */
  NmfPass scoring;
  Parts violations, penalties;
  Report *report;
  PltPoint *points;
  Report last_report; /* The host's copy. */
  cudaGraphExec_t period;
};

/* A matrix as cuBLAS sees it, by columns: a factor is rank x length, and X is transposed. */
struct Operand
{
  const real *values;
  size_t stride;
  cublasOperation_t operation;
};

bool
multiply (const Solver &solver, real *product, size_t n_columns, size_t depth, Operand left,
          Operand right, GError **error)
{
#if PLT_REAL_BITS == 32
  constexpr auto gemm = cublasSgemm;
#else
  constexpr auto gemm = cublasDgemm;
#endif
  const Factor &shape = solver.sides[PLT_NMF_W].factor;
  const real one = 1, zero = 0;

  return plt_cuda_ok (gemm (solver.blas, left.operation, right.operation, shape.rank, n_columns,
                            depth, &one, left.values, left.stride, right.values, right.stride,
                            &zero, product, shape.width),
                      error);
}

Operand
as_operand (const Factor &factor, cublasOperation_t operation = CUBLAS_OP_N)
{
  return { factor.entries, static_cast<size_t> (factor.width), operation };
}

/* X B and B'B; and for multiplicative updates, A B'B. */
bool
queue_frobenius_sums (const Solver &solver, PltNmfSide which, GError **error)
{
  const Side &side = solver.sides[which];
  const Factor &own = side.factor, &other = solver.sides[nmf_other_side (which)].factor;
  const Operand x = { solver.x, solver.x_stride, which == PLT_NMF_W ? CUBLAS_OP_N : CUBLAS_OP_T };
  const Operand products = { solver.summary, static_cast<size_t> (own.width), CUBLAS_OP_N };

  return multiply (solver, side.pass.numerators, own.length, other.length, as_operand (other), x,
                   error)
         && multiply (solver, solver.summary, own.rank, other.length, as_operand (other),
                      as_operand (other, CUBLAS_OP_T), error)
         && (solver.settings.method == PLT_NMF_HALS
             || multiply (solver, side.pass.denominators, own.length, own.rank, products,
                          as_operand (own), error));
}

bool
queue_sums (const Solver &solver, PltNmfSide which, GError **error)
{
  const Factor &other = solver.sides[nmf_other_side (which)].factor;

  if (solver.loss == NMF_FROBENIUS)
    return queue_frobenius_sums (solver, which, error);

  plt_nmf_launch_pass (solver.device, solver.sides[which].pass, &solver.report->progress);
  if (solver.loss == NMF_KULLBACK_LEIBLER)
    sum_components<<<other.rank, COMPONENT_THREADS, 0, solver.device->stream>>> (other,
                                                                                 solver.summary);
  return true;
}

void
queue_update (const Solver &solver, const Side &side)
{
  const cudaStream_t stream = solver.device->stream;
  const NmfProgress *progress = &solver.report->progress;
  const size_t width = side.factor.width;

  if (solver.settings.method == PLT_NMF_HALS)
    {
      sweep_rows<<<side.n_blocks, THREADS, 0, stream>>> (
          side.factor, side.rule, side.pass.numerators, solver.summary,
          solver.violations.values + side.first_part, progress);
      return;
    }

  const ChunkedSums numerators = { side.pass.numerators, side.pass.n_chunks, width };
  const ChunkedSums denominators =
      solver.loss == NMF_KULLBACK_LEIBLER
          ? ChunkedSums{ solver.summary, 1, 0 }
          : ChunkedSums{ side.pass.denominators, side.pass.n_chunks, width };

  multiply_entries<<<plt_divide_up (side.factor.length * width, THREADS), THREADS, 0, stream>>> (
      side.factor, side.rule, numerators, denominators, progress);
}

/* A score that is not @for_curve is taken even after a halt, and has no say in halting. */
void
queue_score (const Solver &solver, bool for_curve)
{
  const cudaStream_t stream = solver.device->stream;
  const NmfPass &pass = solver.scoring;
  const Parts divergences = { pass.divergences, size_t{ pass.n_row_blocks } * pass.n_chunks };

  plt_nmf_launch_pass (solver.device, pass, for_curve ? &solver.report->progress : nullptr);
  for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
    {
      const Side &side = solver.sides[which];

      sum_penalties<<<side.n_blocks, THREADS, 0, stream>>> (
          side.factor, solver.settings.penalties[which], solver.penalties.values + side.first_part);
    }
  note_score<<<1, THREADS, 0, stream>>> (solver.report, solver.settings, divergences,
                                         solver.penalties, for_curve ? solver.points : nullptr);
}

/* Queues the iterations after @done, up to and including @last. */
bool
queue_iterations (const Solver &solver, int64_t done, int64_t last, GError **error)
{
  for (int64_t iteration = done + 1; iteration <= last; iteration++)
    {
      for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
        {
          if (!queue_sums (solver, which, error))
            return false;
          queue_update (solver, solver.sides[which]);
        }
      note_iteration<<<1, THREADS, 0, solver.device->stream>>> (solver.report, solver.settings,
                                                                solver.violations);
      if (nmf_is_scored (iteration))
        queue_score (solver, true);
    }
  return true;
}

/* Every period but the first is the same work. */
bool
capture_period (Solver *solver, GError **error)
{
  const cudaStream_t stream = solver->device->stream;
  cudaGraph_t graph = nullptr;

  if (!plt_cuda_ok (cudaStreamBeginCapture (stream, cudaStreamCaptureModeThreadLocal), error))
    return false;

  const bool queued = queue_iterations (*solver, NMF_SCORE_PERIOD, 2 * NMF_SCORE_PERIOD, error);
  const cudaError_t status = cudaStreamEndCapture (stream, &graph);
  const bool ok = queued && plt_cuda_ok (status, error)
                  && plt_cuda_ok (cudaGraphInstantiateWithFlags (&solver->period, graph, 0), error);

  g_clear_pointer (&graph, cudaGraphDestroy);
  return ok;
}

bool
queue_up_to (Solver *solver, int64_t last, GError **error)
{
  int64_t done = solver->last_report.progress.iteration;
  bool ok = true;

  if (done == 0)
    queue_score (*solver, true);
  while (ok && done < last)
    {
      const int64_t next = MIN (last, (done / NMF_SCORE_PERIOD + 1) * NMF_SCORE_PERIOD);

      if (done == 0 || next - done < NMF_SCORE_PERIOD)
        ok = queue_iterations (*solver, done, next, error);
      else
        ok = (solver->period != nullptr || capture_period (solver, error))
             && plt_cuda_ok (cudaGraphLaunch (solver->period, solver->device->stream), error);
      done = next;
    }
  return ok;
}

/* Waits for the card, and adds the points that it has made since the last report. */
bool
read_report (Solver *solver, PltAdvance *advance, GError **error)
{
  int64_t n_read = solver->last_report.n_points;

  if (!plt_cuda_copy (solver->device, &solver->last_report, solver->report, 1, error))
    return false;
  while (n_read < solver->last_report.n_points)
    {
      const int64_t place = n_read % MAX_POINTS;
      const int64_t n = MIN (solver->last_report.n_points - n_read, MAX_POINTS - place);

      if (!plt_cuda_copy (solver->device, advance->points + advance->n_points,
                          solver->points + place, n, error))
        return false;
      advance->n_points += n;
      n_read += n;
    }
  return true;
}

bool
advance_solver (void *data, PltAdvance *advance, GError **error)
{
  Solver *solver = static_cast<Solver *> (data);
  const NmfProgress &progress = solver->last_report.progress;
  const int64_t last = progress.iteration + advance->max_iterations;

  advance->n_points = 0;
  while (progress.iteration < last && progress.halt == PLT_HALT_NONE)
    if (!queue_up_to (solver, MIN (last, progress.iteration + MAX_POINTS - 1), error)
        || !read_report (solver, advance, error))
      return false;
  advance->iteration = progress.iteration;
  advance->halt = progress.halt;
  return true;
}

bool
score_solver (void *data, PltNmfScore *score, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);

  queue_score (*solver, false);
  return plt_cuda_copy (solver->device, score, &solver->report->score, 1, error);
}

void
transpose (double *to, const double *from, size_t n_rows, size_t n_columns)
{
  for (size_t i = 0; i < n_rows; i++)
    for (size_t j = 0; j < n_columns; j++)
      to[j * n_rows + i] = from[i * n_columns + j];
}

bool
read_factors (void *data, double *w_out, double *h_out, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);
  const Factor &w = solver->sides[PLT_NMF_W].factor, &h = solver->sides[PLT_NMF_H].factor;
  g_autofree double *transposed = g_new (double, h.length *h.rank);

  if (!plt_cuda_download (solver->device, w_out, w.entries, w.width, w.length, w.rank, error)
      || !plt_cuda_download (solver->device, transposed, h.entries, h.width, h.length, h.rank,
                             error))
    return false;
  transpose (h_out, transposed, h.length, h.rank);
  return true;
}

bool
upload_problem (const Solver &solver, const PltNmfProblem *problem, GError **error)
{
  const Factor &w = solver.sides[PLT_NMF_W].factor, &h = solver.sides[PLT_NMF_H].factor;
  g_autofree double *transposed = g_new (double, h.length *h.rank);

  transpose (transposed, problem->h, h.rank, h.length);
  return plt_cuda_upload (solver.device, solver.x, solver.x_stride, problem->x, w.length, h.length,
                          error)
         && plt_cuda_upload (solver.device, w.entries, w.width, problem->w, w.length, w.rank, error)
         && plt_cuda_upload (solver.device, h.entries, h.width, transposed, h.length, h.rank,
                             error);
}

NmfPass
describe_pass (const Solver &solver, PltNmfSide which, NmfSum sum)
{
  const Factor &own = solver.sides[which].factor;
  const Factor &other = solver.sides[nmf_other_side (which)].factor;
  NmfPass pass = {};

  pass.sum = sum;
  pass.loss = solver.loss;
  pass.beta = static_cast<real> (solver.settings.beta);
  pass.width = own.width;
  pass.own = own.entries;
  pass.own_length = own.length;
  pass.other = other.entries;
  pass.other_length = other.length;
  pass.x = solver.x;
  pass.own_stride = which == PLT_NMF_W ? solver.x_stride : 1;
  pass.other_stride = which == PLT_NMF_W ? 1 : solver.x_stride;
  pass.n_chunks = 1;
  return pass;
}

bool
plan_sums (Solver *solver, PltNmfSide which, GError **error)
{
  const bool is_kl = solver->loss == NMF_KULLBACK_LEIBLER;
  NmfPass *pass = &solver->sides[which].pass;

  *pass = describe_pass (*solver, which,
                         is_kl ? NmfSum::KL_NUMERATORS : NmfSum::NUMERATORS_AND_DENOMINATORS);
  if (solver->loss != NMF_FROBENIUS && !plt_nmf_plan_pass (solver->device, pass, error))
    return false;

  const size_t n_rows = pass->n_chunks * pass->own_length;
  pass->numerators = plt_cuda_take<real> (&solver->arena, n_rows, pass->width);
  if (solver->settings.method == PLT_NMF_MU && !is_kl)
    pass->denominators = plt_cuda_take<real> (&solver->arena, n_rows, pass->width);
  return true;
}

bool
plan_scoring (Solver *solver, PltNmfSide longer, GError **error)
{
  NmfPass *pass = &solver->scoring;

  *pass = describe_pass (*solver, longer, NmfSum::DIVERGENCE);
  if (!plt_nmf_plan_pass (solver->device, pass, error))
    return false;
  pass->divergences = plt_cuda_take<double> (&solver->arena, pass->n_chunks, pass->n_row_blocks);
  return true;
}

void
take_arrays (Solver *solver, const PltNmfProblem *problem)
{
  constexpr size_t ROW_ALIGNMENT = 32 / sizeof (real); /* A sector of memory. */
  PltCudaArena *arena = &solver->arena;
  const int32_t rank = problem->rank, width = nmf_width (problem->rank);
  size_t n_parts = 0;

  solver->x_stride = plt_divide_up (problem->n_columns, ROW_ALIGNMENT) * ROW_ALIGNMENT;
  solver->x = plt_cuda_take<real> (arena, problem->n_rows, solver->x_stride);
  for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
    {
      Side &side = solver->sides[which];
      const size_t length = which == PLT_NMF_W ? problem->n_rows : problem->n_columns;

      side.factor = { plt_cuda_take<real> (arena, length, width), length, rank, width };
      side.rule = nmf_rule (&solver->settings, which);
      side.n_blocks = MIN (plt_divide_up (length, THREADS / WARP), MAX_SUMMING_BLOCKS);
      side.first_part = n_parts;
      n_parts += side.n_blocks;
    }
  solver->summary = plt_cuda_take<real> (arena, width, width);
  solver->penalties = { plt_cuda_take<double> (arena, n_parts), n_parts };
  if (solver->settings.method == PLT_NMF_HALS)
    solver->violations = { plt_cuda_take<double> (arena, n_parts), n_parts };
  solver->report = plt_cuda_take<Report> (arena, 1);
  solver->points = plt_cuda_take<PltPoint> (arena, MAX_POINTS);
}

bool
set_up (Solver *solver, const PltNmfProblem *problem, GError **error)
{
  if (solver->loss == NMF_FROBENIUS)
    {
      solver->blas = plt_cuda_blas (solver->device, error);
      if (solver->blas == nullptr)
        return false;
    }
  take_arrays (solver, problem);
  return plt_cuda_arena_check (&solver->arena, error) && plan_sums (solver, PLT_NMF_W, error)
         && plan_sums (solver, PLT_NMF_H, error)
         && plan_scoring (solver, problem->n_rows >= problem->n_columns ? PLT_NMF_W : PLT_NMF_H,
                          error)
         && plt_cuda_arena_check (&solver->arena, error)
         && upload_problem (*solver, problem, error);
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

  Solver *solver = g_new0 (Solver, 1);

  solver->device = solver->arena.device = plt_cuda_device (device);
  solver->settings = problem->settings;
  solver->loss = nmf_loss (problem->settings.beta);
  if (set_up (solver, problem, error))
    return solver;
  free_solver (solver);
  return nullptr;
}

} // namespace

extern "C" const PltNmfOps PLT_VARIANT (plt_nmf_ops) = { create, advance_solver, score_solver,
                                                         read_factors, free_solver };
