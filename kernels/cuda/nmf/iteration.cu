/* Launches the kernels of an iteration. The card counts iterations and halts each start by
 * itself, so the host queues a whole advance, as CUDA graphs of one scoring period each.
 *
 * A row of W needs only its own row of X. So one visit to a band steps its part of W, and then
 * adds its share to the sums for H. */
#include "cuda/nmf/extrapolate.cuh"
#include "cuda/nmf/judge.cuh"
#include "cuda/nmf/measure.cuh"
#include "cuda/nmf/summary.cuh"
#include "cuda/nmf/update.cuh"
#include "cuda/team.cuh"

#include <initializer_list>

namespace variant_nmf
{
namespace
{

template <typename... Parameters, typename... Arguments>
void
launch (const Solver &solver, void (*kernel) (Parameters...), size_t n_blocks,
        Arguments... arguments)
{
  kernel<<<dim3 (n_blocks, solver.n_starts), UPDATE_THREADS, 0, solver.device->stream>>> (
      arguments...);
}

void
queue_pass (const Solver &solver, const Pass &pass, const Report *reports)
{
  pass.kernel<<<pass.grid, pass.n_threads, pass.shared_bytes, solver.device->stream>>> (pass,
                                                                                        reports);
}

template <typename Part, typename Total>
void
queue_adding (const Solver &solver, cudaStream_t stream, const Part *parts, uint32_t n_chunks,
              size_t n_items, bool keeps_totals, Total *totals)
{
  const dim3 grid (plt_divide_up (n_items, WARP), solver.n_starts);
  const uint32_t n_warps = MIN (plt_divide_up (n_chunks, 4), MAX_ADDING_WARPS);

  add_chunks<<<grid, n_warps * WARP, 0, stream>>> (parts, n_chunks, n_items, keeps_totals, totals);
}

size_t
count_summary_items (const Side &side)
{
  return static_cast<size_t> (side.summary.n_lines) * side.factor.width;
}

void
queue_summary_parts (const Solver &solver, cudaStream_t stream, const Side &side, bool in_doubles,
                     const Report *reports)
{
  const size_t n_packs = side.summary.n_lines * plt_divide_up (side.factor.rank, PACK);
  const dim3 grid (plt_divide_up (n_packs, UPDATE_THREADS), side.summary.n_chunks, solver.n_starts);

  summarise_chunks<<<grid, UPDATE_THREADS, 0, stream>>> (
      side.factor, side.summary, solver.route.loss == NMF_FROBENIUS, in_doubles, reports);
}

/* Queues @pass, and beside it the summary of @side unless that is NULL. Any failure shows when the
 * stream is next waited for. */
void
queue_sums (const Solver &solver, const Pass &pass, const Side *side)
{
  const bool summarises = side != nullptr && side->summary.n_lines > 0 && !pass.sums_other;

  if (summarises)
    {
      cudaEventRecord (solver.fork, solver.device->stream);
      cudaStreamWaitEvent (solver.aside, solver.fork);
      queue_summary_parts (solver, solver.aside, *side, false, solver.reports);
      queue_adding (solver, solver.aside, side->summary.parts, side->summary.n_chunks,
                    count_summary_items (*side), false, side->summary.totals);
      cudaEventRecord (solver.join, solver.aside);
    }
  if (!is_masked_hals (solver))
    queue_pass (solver, pass, solver.reports);
  if (summarises)
    cudaStreamWaitEvent (solver.device->stream, solver.join);
}

size_t
count_blocks_of_packs (const Factor &factor)
{
  return plt_divide_up (factor.length * factor.width, UPDATE_THREADS * PACK);
}

/* Steps the own side of @pass by the sums that it names. */
void
queue_update (const Solver &solver, PltNmfSide which, const Pass &pass)
{
  const Side &side = solver.sides[which];
  const real *summary = solver.sides[nmf_other_side (which)].summary.totals;
  const size_t width = pass.own.width, size = pass.own.length * width;
  const ChunkedSums numerators = { pass.numerators, pass.n_chunks, size, width };
  ChunkedSums denominators = { summary, 1, width, 0 };

  if (solver.route.sums_denominators)
    denominators = { pass.denominators, pass.n_chunks, size, width };
  else if (pass.sums_other)
    denominators = { pass.denominators, pass.n_chunks, width, 0 };

  if (pass.takes_step)
    return;
  if (is_masked_hals (solver))
    launch (solver, hals_step_masked_rows, side.n_blocks, pass, side.rules, solver.residuals,
            solver.reports);
  else if (solver.settings.method == PLT_NMF_HALS)
    launch (solver, hals_step_rows, side.n_blocks, pass.own, side.rules, numerators, summary,
            solver.reports);
  else
    launch (solver, multiply_entries, count_blocks_of_packs (pass.own), pass.own, side.rules,
            numerators, denominators, pass.sum == Sum::PRODUCTS ? summary : nullptr,
            solver.reports);
}

void
queue_extrapolation (const Solver &solver, const Side &side)
{
  if (solver.settings.extrapolates)
    launch (solver, extrapolate_entries, count_blocks_of_packs (side.factor), side.factor,
            side.stepped, solver.settings.method, side.rules.common.least, solver.reports);
}

/* Returns: H's pass, as if it had been over all bands of all shards and in one chunk. */
Pass
whole_pass (const Solver &solver)
{
  Pass pass = solver.bands->passes[PLT_NMF_H];

  if (solver.totals != nullptr)
    {
      pass.n_chunks = 1;
      pass.numerators = solver.totals;
      pass.denominators = solver.totals + solver.n_starts * pass.own.start_stride;
    }
  return pass;
}

/* The copy waits for the work that was queued before the previous band was brought, which is the
 * last to use its room. But of an odd number of bands, the last and the first share a room. */
bool
bring_band (const Solver &solver, size_t index, GError **error)
{
  const cudaStream_t stream = solver.device->stream;

  if (solver.n_bands == 1)
    return true;
  if (index == 0 && solver.n_bands % 2 == 1)
    cudaEventRecord (solver.vacated, stream);
  cudaStreamWaitEvent (solver.bus, solver.vacated);
  cudaEventRecord (solver.vacated, stream);
  return queue_band (solver.bands[index], solver.bus, error)
         && plt_cuda_ok (cudaEventRecord (solver.arrived, solver.bus), error)
         && plt_cuda_ok (cudaStreamWaitEvent (stream, solver.arrived), error);
}

void
visit_band (const Solver &solver, size_t index)
{
  const Pass &w = solver.bands[index].passes[PLT_NMF_W], &h = solver.bands[index].passes[PLT_NMF_H];
  const Pass whole = whole_pass (solver);

  if (!solver.settings.fixes_w)
    {
      queue_sums (solver, w, index == 0 ? &solver.sides[PLT_NMF_H] : nullptr);
      queue_update (solver, PLT_NMF_W, w);
    }
  queue_sums (solver, h, index + 1 == solver.n_bands ? &solver.sides[PLT_NMF_W] : nullptr);
  if (solver.totals == nullptr)
    return;
  queue_adding (solver, solver.device->stream, h.numerators, h.n_chunks, h.own.start_stride,
                index > 0, whole.numerators);
  if (solver.route.sums_denominators)
    queue_adding (solver, solver.device->stream, h.denominators, h.n_chunks, h.own.start_stride,
                  index > 0, whole.denominators);
}

/* Fills in the solver's measures. @with_changes also takes each side's change from its earlier
 * copy. */
bool
queue_measures (const Solver &solver, bool with_changes, const Report *reports, GError **error)
{
  const cudaStream_t stream = solver.device->stream;
  const size_t n_sums = solver.width * NMF_MEASURE_SUMS;
  const auto sums_of = [&solver] (PltNmfSide which) {
    return reinterpret_cast<double *> (&solver.measures.at (which, 0, 0));
  };

  for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
    {
      const Side &side = solver.sides[which];

      launch (solver, measure_chunks, side.n_measured_chunks, side.factor,
              with_changes ? side.earlier : nullptr, side.measured_chunks, reports);
      queue_adding (solver, stream, reinterpret_cast<const double *> (side.measured_chunks),
                    side.n_measured_chunks, n_sums, false, sums_of (which));
    }
  if (solver.team == nullptr)
    return true;

  /* Every shard has the whole of H. The first one's sums serve all, so that they halt together. */
  const size_t n_of_side = solver.n_starts * n_sums;
  if (plt_team_shard (solver.team) > 0)
    cudaMemsetAsync (sums_of (PLT_NMF_H), 0, n_of_side * sizeof (double), stream);
  return plt_cuda_sum (solver.device, solver.team, sums_of (PLT_NMF_W), PLT_NMF_N_SIDES * n_of_side,
                       error);
}

/* Renews the rules of a side whose components each have their own. */
bool
queue_rules (const Solver &solver, PltNmfSide which, GError **error)
{
  NmfRule *rules = solver.sides[which].rules.each;

  if (rules == nullptr)
    return true;
  if (!queue_measures (solver, false, solver.reports, error))
    return false;
  launch (solver, find_unit_length_rules, plt_divide_up (solver.width, UPDATE_THREADS),
          solver.measures, solver.settings, which, rules);
  return true;
}

bool
queue_iteration (const Solver &solver, GError **error)
{
  if (!solver.settings.fixes_w)
    queue_extrapolation (solver, solver.sides[PLT_NMF_W]);
  queue_extrapolation (solver, solver.sides[PLT_NMF_H]);
  if (!queue_rules (solver, PLT_NMF_W, error))
    return false;
  for (size_t index = 0; index < solver.n_bands; index++)
    {
      if (!bring_band (solver, index, error))
        return false;
      visit_band (solver, index);
    }
  if (solver.team != nullptr
      && !plt_cuda_sum (solver.device, solver.team, solver.totals, solver.n_totals, error))
    return false;
  if (!queue_rules (solver, PLT_NMF_H, error))
    return false;
  queue_update (solver, PLT_NMF_H, whole_pass (solver));
  count_iteration<<<1, solver.n_starts, 0, solver.device->stream>>> (solver.reports);
  return true;
}

/* Replaces @parts by their totals over the shards. */
bool
sum_over_shards (const Solver &solver, Parts *parts, GError **error)
{
  if (solver.team == nullptr)
    return true;
  launch (solver, add_parts, 1, *parts, solver.score_totals);
  *parts = { solver.score_totals, 1, 1 };
  return plt_cuda_sum (solver.device, solver.team, solver.score_totals, solver.n_starts, error);
}

/* A score that is not @for_curve is taken even after a halt. One that @is_judged also measures how
 * the components have changed. */
bool
queue_score (const Solver &solver, bool for_curve, bool is_judged, GError **error)
{
  const Side &w = solver.sides[PLT_NMF_W], &h = solver.sides[PLT_NMF_H];
  const Report *reports = for_curve ? solver.reports : nullptr;
  Parts divergences = solver.divergences;

  for (size_t index = 0; index < solver.n_bands; index++)
    {
      if (!bring_band (solver, index, error))
        return false;
      queue_pass (solver, solver.bands[index].scoring, reports);
    }
  if (solver.route.skips_zeros)
    {
      queue_summary_parts (solver, solver.device->stream, w, true, reports);
      queue_summary_parts (solver, solver.device->stream, h, true, reports);
      launch (solver, sum_from_zeros, solver.n_zero_blocks, w.summary, h.summary,
              count_summary_items (w), solver.settings.beta, divergences);
    }
  if (!sum_over_shards (solver, &divergences, error))
    return false;
  if ((is_judged || nmf_has_penalties (&solver.settings))
      && !queue_measures (solver, is_judged, reports, error))
    return false;
  launch (solver, note_score, 1, solver.reports, solver.settings, divergences, solver.measures,
          for_curve ? solver.points : nullptr);
  return true;
}

bool
queue_point (const Solver &solver, int64_t iteration, GError **error)
{
  if (nmf_is_scored (iteration)
      && !queue_score (solver, true, nmf_is_judged (&solver.settings, iteration), error))
    return false;
  if (nmf_keeps_factors (&solver.settings) && nmf_ends_period (iteration))
    for (const Side &side : solver.sides)
      launch (solver, close_period, count_blocks_of_packs (side.factor), side.factor, side.earlier,
              side.stepped, solver.reports);
  return true;
}

/* Queues the iterations after @done, up to and including @last. */
bool
queue_iterations (const Solver &solver, int64_t done, int64_t last, GError **error)
{
  for (int64_t iteration = done + 1; iteration <= last; iteration++)
    if (!queue_iteration (solver, error) || !queue_point (solver, iteration, error))
      return false;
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
  const bool ok =
      queued && plt_cuda_ok (status, error)
      && plt_cuda_ok (cudaGraphInstantiateWithFlags (&solver->period, graph,
                                                     cudaGraphInstantiateFlagUseNodePriority),
                      error);

  g_clear_pointer (&graph, cudaGraphDestroy);
  return ok;
}

} // namespace

bool
queue_final_score (const Solver &solver, GError **error)
{
  return queue_score (solver, false, false, error);
}

bool
queue_up_to (Solver *solver, int64_t last, GError **error)
{
  const bool needs_host = solver->totals != nullptr;
  int64_t &done = solver->iteration;

  forget_points<<<1, solver->n_starts, 0, solver->device->stream>>> (solver->reports);

  bool ok = done > 0 || queue_point (*solver, 0, error);
  while (ok && done < last)
    {
      const int64_t next = MIN (last, (done / NMF_SCORE_PERIOD + 1) * NMF_SCORE_PERIOD);

      if (needs_host || done == 0 || next - done < NMF_SCORE_PERIOD)
        ok = queue_iterations (*solver, done, next, error);
      else
        ok = (solver->period != nullptr || capture_period (solver, error))
             && plt_cuda_ok (cudaGraphLaunch (solver->period, solver->device->stream), error);
      done = next;
    }
  return ok;
}

} // namespace variant_nmf
