/* What an iteration launches. Dense beta 2 needs only plain products, which cuBLAS does. The card
 * counts iterations and halts each start by itself, so the host queues a whole advance, as graphs
 * of one scoring period each. */
#include "cuda/nmf/judge.cuh"

#include <initializer_list>

namespace variant_nmf
{
namespace
{

/* A matrix as cuBLAS sees it, by columns: a factor is rank x length, and X is transposed. */
struct Operand
{
  const real *values;
  size_t stride, start_stride;
  cublasOperation_t operation;
};

Operand
as_operand (const Factor &factor, cublasOperation_t operation = CUBLAS_OP_N)
{
  const size_t width = factor.width;

  return { factor.entries, width, factor.length * width, operation };
}

/* Only the unbatched product splits a long sum over the card. */
bool
multiply (const Solver &solver, const Factor &product, size_t depth, Operand left, Operand right,
          GError **error)
{
#if PLT_REAL_BITS == 32
  constexpr auto gemm = cublasSgemm;
  constexpr auto gemm_batched = cublasSgemmStridedBatched;
#else
  constexpr auto gemm = cublasDgemm;
  constexpr auto gemm_batched = cublasDgemmStridedBatched;
#endif
  const real one = 1, zero = 0;

  return plt_cuda_ok (
      solver.n_starts == 1
          ? gemm (solver.blas, left.operation, right.operation, product.rank, product.length, depth,
                  &one, left.values, left.stride, right.values, right.stride, &zero,
                  product.entries, product.width)
          : gemm_batched (solver.blas, left.operation, right.operation, product.rank,
                          product.length, depth, &one, left.values, left.stride, left.start_stride,
                          right.values, right.stride, right.start_stride, &zero, product.entries,
                          product.width, product.length * product.width, solver.n_starts),
      error);
}

/* B'B; X B, if no kernel sums it; and for multiplicative updates, A B'B. */
bool
queue_products (const Solver &solver, PltNmfSide which, GError **error)
{
  const Pass &pass = solver.sides[which].pass;
  const Factor &own = pass.own, &other = pass.other;
  const Operand x = which == PLT_NMF_W ? Operand{ pass.x, pass.own_stride, 0, CUBLAS_OP_N }
                                       : Operand{ pass.x, pass.other_stride, 0, CUBLAS_OP_T };
  const Factor numerators = { pass.numerators, own.length, own.rank, own.width };
  const Factor denominators = { pass.denominators, own.length, own.rank, own.width };
  const Factor summary = { solver.summary, static_cast<size_t> (own.rank), own.rank, own.width };

  return (pass.kernel != nullptr
          || multiply (solver, numerators, other.length, as_operand (other), x, error))
         && multiply (solver, summary, other.length, as_operand (other),
                      as_operand (other, CUBLAS_OP_T), error)
         && (solver.settings.method == PLT_NMF_HALS
             || multiply (solver, denominators, own.rank, as_operand (summary), as_operand (own),
                          error));
}

void
queue_pass (const Solver &solver, const Pass &pass, const Report *reports)
{
  const dim3 grid (pass.n_row_blocks, pass.n_chunks, pass.n_layers * pass.n_starts);

  pass.kernel<<<grid, PASS_THREADS, 0, solver.device->stream>>> (pass, reports);
}

bool
queue_sums (const Solver &solver, PltNmfSide which, GError **error)
{
  const Pass &pass = solver.sides[which].pass;
  const int32_t n_threads = MIN (plt_divide_up (pass.other.length, 256) * WARP, COMPONENT_THREADS);

  if (pass.kernel != nullptr)
    queue_pass (solver, pass, solver.reports);
  if (solver.blas != nullptr)
    return queue_products (solver, which, error);
  if (pass.sum == Sum::KL_NUMERATORS)
    sum_components<<<dim3 (pass.own.rank, solver.n_starts), n_threads, 0, solver.device->stream>>> (
        pass.other, solver.summary);
  return true;
}

Parts
parts_of (const Parts &parts, const Side &side)
{
  return { parts.values + side.first_part, parts.n };
}

void
queue_update (const Solver &solver, const Side &side)
{
  const cudaStream_t stream = solver.device->stream;
  const Pass &pass = side.pass;
  const size_t width = pass.own.width, size = pass.own.length * width;
  const dim3 summing_grid (side.n_blocks, solver.n_starts);
  const ChunkedSums numerators = { pass.numerators, pass.n_chunks, size, width };
  const ChunkedSums denominators =
      pass.sum == Sum::KL_NUMERATORS
          ? ChunkedSums{ solver.summary, 1, pass.own.rank * width, 0 }
          : ChunkedSums{ pass.denominators, solver.route.sums_denominators ? pass.n_chunks : 1,
                         size, width };

  if (sweeps_masked (solver))
    sweep_masked_rows<<<summing_grid, UPDATE_THREADS, 0, stream>>> (
        pass, side.rule, solver.residuals, parts_of (solver.violations, side), solver.reports);
  else if (solver.settings.method == PLT_NMF_HALS)
    sweep_rows<<<summing_grid, UPDATE_THREADS, 0, stream>>> (
        pass.own, side.rule, numerators, solver.summary, parts_of (solver.violations, side),
        solver.reports);
  else
    multiply_entries<<<dim3 (plt_divide_up (size, UPDATE_THREADS), solver.n_starts), UPDATE_THREADS,
                       0, stream>>> (pass.own, side.rule, numerators, denominators, solver.reports);
}

/* Queues the iterations after @done, up to and including @last. */
bool
queue_iterations (const Solver &solver, int64_t done, int64_t last, GError **error)
{
  for (int64_t iteration = done + 1; iteration <= last; iteration++)
    {
      for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
        {
          if (which == PLT_NMF_W && solver.settings.fixes_w)
            continue;
          if (!queue_sums (solver, which, error))
            return false;
          queue_update (solver, solver.sides[which]);
        }
      note_iteration<<<dim3 (1, solver.n_starts), UPDATE_THREADS, 0, solver.device->stream>>> (
          solver.reports, solver.settings, solver.violations);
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

} // namespace

void
queue_score (const Solver &solver, bool for_curve)
{
  const cudaStream_t stream = solver.device->stream;
  const Pass &pass = solver.scoring;
  const Parts divergences = { pass.divergences, size_t{ pass.n_row_blocks } * pass.n_chunks };

  queue_pass (solver, pass, for_curve ? solver.reports : nullptr);
  if (solver.route.skips_zeros)
    sum_from_zeros<<<dim3 (solver.from_zeros.n, solver.n_starts), UPDATE_THREADS, 0, stream>>> (
        pass.own, pass.other, pass.loss, solver.from_zeros);
  for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
    {
      const Side &side = solver.sides[which];
      const PltNmfPenalty penalty = solver.settings.penalties[which];

      if (penalty.l1 != 0 || penalty.l2 != 0)
        sum_penalties<<<dim3 (side.n_blocks, solver.n_starts), UPDATE_THREADS, 0, stream>>> (
            side.pass.own, penalty, parts_of (solver.penalties, side));
    }
  note_score<<<dim3 (1, solver.n_starts), UPDATE_THREADS, 0, stream>>> (
      solver.reports, solver.settings, divergences, solver.from_zeros, solver.penalties,
      for_curve ? solver.points : nullptr);
}

bool
queue_up_to (Solver *solver, int64_t last, GError **error)
{
  int64_t &done = solver->iteration;
  bool ok = true;

  forget_points<<<1, solver->n_starts, 0, solver->device->stream>>> (solver->reports);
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

} // namespace variant_nmf
