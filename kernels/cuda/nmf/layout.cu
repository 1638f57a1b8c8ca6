/* Allocates a solver's arrays on the card, cuts X into bands, and plans each pass's grid and
 * chunks. */
#include "cuda/nmf/solver.cuh"

#include <algorithm>

namespace variant_nmf
{
namespace
{

/* Over all starts: enough blocks to fill a card, and few enough for one to add up their sums. */
constexpr size_t MAX_SUMMING_BLOCKS = 1024;
constexpr size_t MAX_SUMMARY_CHUNKS = 256;

/* A band of fewer rows would take less room than the sums for H. */
constexpr size_t MIN_BAND_ROWS = 16;

template <typename Item>
Item *
take_on_host (Solver *solver, size_t n)
{
  Item *items = g_new (Item, n);

  g_ptr_array_add (solver->host_arrays, items);
  return items;
}

Summary
shape_summary (const Solver &solver, const Factor &factor)
{
  constexpr size_t PACKS_PER_BLOCK = 16 * UPDATE_THREADS;
  const int32_t n_lines = solver.route.loss == NMF_FROBENIUS ? factor.rank : 1;
  const size_t n_packs = n_lines * plt_divide_up (factor.rank, PACK);
  const size_t to_fill_card = plt_divide_up (
      2 * MAX_SUMMING_BLOCKS, plt_divide_up (n_packs, UPDATE_THREADS) * solver.n_starts);
  const size_t n_chunks =
      plt_divide_up (factor.length * MIN (n_packs, UPDATE_THREADS), PACKS_PER_BLOCK);

  if (solver.route.sums_denominators || is_masked_hals (solver))
    return {};
  return { n_lines, static_cast<uint32_t> (MIN (n_chunks, MIN (to_fill_card, MAX_SUMMARY_CHUNKS))),
           nullptr, nullptr };
}

void
take_side (Solver *solver, PltNmfSide which, size_t length, size_t rank)
{
  PltCudaArena *arena = &solver->arena;
  const int32_t width = solver->width;
  const size_t rows_per_block = is_masked_hals (*solver) ? 1 : UPDATE_THREADS / WARP;
  Side &side = solver->sides[which];

  side.factor = { plt_cuda_take<real> (arena, solver->n_starts * length, width), length,
                  length * width, static_cast<int32_t> (rank), width };
  if (nmf_keeps_factors (&solver->settings))
    side.earlier = plt_cuda_take<real> (arena, solver->n_starts * length, width);
  if (solver->settings.extrapolates)
    side.stepped = plt_cuda_take<real> (arena, solver->n_starts * length, width);
  side.rules = { nmf_rule (&solver->settings, which), nullptr };
  side.n_blocks =
      MIN (plt_divide_up (length, rows_per_block), MAX_SUMMING_BLOCKS / solver->n_starts);
  side.summary = shape_summary (*solver, side.factor);

  const size_t n_lines = size_t{ solver->n_starts } * side.summary.n_lines;
  side.summary.parts = plt_cuda_take<double> (arena, n_lines * side.summary.n_chunks, width);
  side.summary.totals = plt_cuda_take<real> (arena, n_lines, width);
}

/* W's summary moves here, so that one sum across shards carries all that H needs. */
void
take_totals (Solver *solver)
{
  const Factor &h = solver->sides[PLT_NMF_H].factor;
  Summary &summary = solver->sides[PLT_NMF_W].summary;
  const size_t n_sums = solver->n_starts * h.start_stride * (1 + solver->route.sums_denominators);

  solver->n_totals = n_sums + size_t{ solver->n_starts } * summary.n_lines * h.width;
  solver->totals = plt_cuda_take<real> (&solver->arena, solver->n_totals);
  solver->score_totals = plt_cuda_take<double> (&solver->arena, solver->n_starts);
  summary.totals = solver->totals + n_sums;
}

/* Gives @passes room for any one band of X, or the resident X. */
void
take_room_for_x (Solver *solver, const PltNmfMatrix &x, Pass *passes)
{
  const size_t n_rows = solver->bands->by_side[PLT_NMF_W].n_rows;
  Pass &w = passes[PLT_NMF_W], &h = passes[PLT_NMF_H];
  size_t n_values = 0;

  for (size_t index = 0; index < solver->n_bands; index++)
    n_values = MAX (n_values, plt_nmf_n_values (&solver->bands[index].by_side[PLT_NMF_W]));
  if (solver->resident != nullptr)
    std::copy_n (solver->resident->passes, PLT_NMF_N_SIDES, passes);
  else
    take_x (&solver->arena, x, n_rows, n_values, passes);
  if (solver->encodes_x)
    {
      w.codes = h.codes = plt_cuda_take<uint16_t> (&solver->arena, n_rows, w.own_stride);
      solver->largest_ordinal = plt_cuda_take<uint32_t> (&solver->arena, 1);
      solver->loses_bits = plt_cuda_take<uint32_t> (&solver->arena, 1);
    }
}

bool
plan_pass (const Solver &solver, const PltNmfMatrix &x, PltNmfSide which, Pass *pass,
           GError **error)
{
  if (!solver.route.skips_zeros)
    return solver.plan_tiles (solver.device, pass, error);
  plan_listed (solver.device, pass, plt_nmf_n_values (&x),
               solver.resident != nullptr ? solver.resident->longest_lines[which]
                                          : find_longest_line (x, which));
  return true;
}

Sum
choose_sum (const NmfRoute &route)
{
  if (route.sums_denominators)
    return Sum::NUMERATORS_AND_DENOMINATORS;
  return route.loss == NMF_FROBENIUS ? Sum::PRODUCTS : Sum::KL_NUMERATORS;
}

bool
plan_band (const Solver &solver, Band *band, const Pass *models, size_t first_row, GError **error)
{
  const PltNmfMatrix &x = band->by_side[PLT_NMF_W];
  const PltNmfSide longer = x.n_rows >= x.n_columns ? PLT_NMF_W : PLT_NMF_H;
  Factor factors[] = { solver.sides[PLT_NMF_W].factor, solver.sides[PLT_NMF_H].factor };

  factors[PLT_NMF_W].entries += first_row * factors[PLT_NMF_W].width;
  factors[PLT_NMF_W].length = x.n_rows;
  for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
    {
      Pass &pass = band->passes[which] = models[which];

      pass.sum = choose_sum (solver.route);
      pass.loss = solver.route.loss;
      pass.beta = static_cast<real> (solver.settings.beta);
      pass.n_starts = solver.n_starts;
      pass.suits_codes = solver.suits_codes;
      pass.rule = solver.sides[which].rules.common;
      pass.may_take_step = solver.totals == nullptr && !solver.settings.penalises_at_unit_length;
      pass.own = factors[which];
      pass.other = factors[nmf_other_side (which)];
      if (!is_masked_hals (solver) && !plan_pass (solver, x, which, &pass, error))
        return false;
    }
  band->scoring = band->passes[longer];
  band->scoring.sum = Sum::DIVERGENCE;
  return plan_pass (solver, x, longer, &band->scoring, error);
}

bool
cut_bands (Solver *solver, const PltNmfMatrix &x, size_t band_rows, GError **error)
{
  Pass models[2][PLT_NMF_N_SIDES] = {};

  solver->bands = take_on_host<Band> (solver, solver->n_bands);
  for (size_t index = 0, first = 0; index < solver->n_bands; index++, first += band_rows)
    {
      const size_t n_rows = MIN (band_rows, x.n_rows - first);

      solver->bands[index].by_side[PLT_NMF_W] =
          plt_nmf_some_rows (&x, first, n_rows, take_on_host<size_t> (solver, n_rows + 1));
    }
  for (size_t room = 0; room < MIN (solver->n_bands, 2); room++)
    take_room_for_x (solver, x, models[room]);
  for (size_t index = 0; index < solver->n_bands; index++)
    if (!plan_band (*solver, &solver->bands[index], models[index % 2], index * band_rows, error))
      return false;
  return true;
}

/* W's sums are used up before H's are made, so all passes share them. */
void
take_sums (Solver *solver)
{
  const size_t width = solver->sides[PLT_NMF_W].factor.width;
  Band *const end = solver->bands + solver->n_bands;
  size_t n_rows = 0, n_other_sums = 0;

  for (const Band *band = solver->bands; band < end; band++)
    for (const Pass &pass : band->passes)
      {
        n_rows = MAX (n_rows, pass.own.length * pass.n_chunks * pass.n_starts);
        n_other_sums = MAX (n_other_sums, pass.sums_other ? pass.n_chunks * pass.n_starts : 0);
      }

  real *sums = plt_cuda_take<real> (
      &solver->arena, n_rows + (solver->route.sums_denominators ? n_rows : n_other_sums), width);
  for (Band *band = solver->bands; band < end; band++)
    for (Pass &pass : band->passes)
      {
        pass.numerators = sums;
        pass.denominators = sums + n_rows * width;
      }
}

Parts
take_parts (Solver *solver, size_t n)
{
  return { plt_cuda_take<double> (&solver->arena, solver->n_starts, n), n, n };
}

void
take_scores (Solver *solver)
{
  const Side &w = solver->sides[PLT_NMF_W];
  Band *const end = solver->bands + solver->n_bands;

  solver->n_zero_blocks =
      solver->route.skips_zeros
          ? plt_divide_up (static_cast<size_t> (w.summary.n_lines) * w.factor.width, UPDATE_THREADS)
          : 0;

  size_t n_scores = solver->n_zero_blocks;
  for (Band *band = solver->bands; band < end; band++)
    {
      band->first_score = n_scores;
      n_scores += size_t{ band->scoring.n_chunks } * band->scoring.n_row_blocks;
    }
  solver->divergences = take_parts (solver, n_scores);
  for (Band *band = solver->bands; band < end; band++)
    band->scoring.divergences = solver->divergences.from (band->first_score);

  solver->reports = plt_cuda_take<Report> (&solver->arena, solver->n_starts);
  solver->points = plt_cuda_take<PltPoint> (&solver->arena, MAX_POINTS, solver->n_starts);
}

void
take_measures (Solver *solver)
{
  constexpr size_t ENTRIES_PER_BLOCK = 16 * UPDATE_THREADS;
  const size_t n_starts = solver->n_starts, width = solver->width;
  PltCudaArena *arena = &solver->arena;

  solver->measures = { nullptr, solver->n_starts, solver->width };
  if (solver->settings.tolerance == 0 && !nmf_has_penalties (&solver->settings))
    return;

  solver->measures.totals = plt_cuda_take<NmfMeasure> (arena, PLT_NMF_N_SIDES * n_starts, width);
  for (Side &side : solver->sides)
    {
      side.n_measured_chunks =
          std::min ({ plt_divide_up (side.factor.start_stride, ENTRIES_PER_BLOCK),
                      MAX_SUMMING_BLOCKS / n_starts, MAX_SUMMARY_CHUNKS });
      side.measured_chunks =
          plt_cuda_take<NmfMeasure> (arena, n_starts * side.n_measured_chunks, width);
      if (solver->settings.penalises_at_unit_length)
        side.rules.each = plt_cuda_take<NmfRule> (arena, n_starts, width);
    }
}

bool
try_layout (Solver *solver, const PltNmfProblem *problem, size_t band_rows, GError **error)
{
  const PltNmfMatrix &x = problem->x;
  const Side &w = solver->sides[PLT_NMF_W], &h = solver->sides[PLT_NMF_H];

  clear_layout (solver);
  if (solver->resident != nullptr)
    solver->arena.n_bytes = solver->resident->arena.n_bytes;
  solver->host_arrays = g_ptr_array_new_with_free_func (g_free);
  solver->n_bands = plt_divide_up (x.n_rows, band_rows);
  take_side (solver, PLT_NMF_W, x.n_rows, problem->rank);
  take_side (solver, PLT_NMF_H, x.n_columns, problem->rank);
  if (solver->n_bands > 1 || solver->team != nullptr)
    take_totals (solver);
  if (!cut_bands (solver, x, band_rows, error))
    return false;
  if (is_masked_hals (*solver))
    solver->residuals = plt_cuda_take<real> (&solver->arena, solver->n_starts,
                                             MAX (w.n_blocks * x.n_columns, h.n_blocks * x.n_rows));
  else
    take_sums (solver);
  take_scores (solver);
  take_measures (solver);
  return plt_cuda_arena_check (&solver->arena, error);
}

template <typename Item>
bool
queue_copy (cudaStream_t stream, const Item *to, const void *from, size_t n, GError **error)
{
  return plt_cuda_ok (cudaMemcpyAsync (const_cast<Item *> (to), from, n * sizeof (Item),
                                       cudaMemcpyHostToDevice, stream),
                      error);
}

/* Queues the copy of the host's @x into the room of @pass, whose own side is the rows of @x. */
bool
queue_rows (const PltNmfMatrix &x, const Pass &pass, cudaStream_t stream, GError **error)
{
  const size_t row_bytes = x.n_columns * sizeof (real), n_values = plt_nmf_n_values (&x);

  if (x.row_starts == nullptr)
    return plt_cuda_ok (cudaMemcpy2DAsync (const_cast<real *> (pass.x),
                                           pass.own_stride * sizeof (real), x.values, row_bytes,
                                           row_bytes, x.n_rows, cudaMemcpyHostToDevice, stream),
                        error);
  return queue_copy (stream, pass.lines.starts, x.row_starts, x.n_rows + 1, error)
         && queue_copy (stream, pass.lines.places, x.columns, n_values, error)
         && queue_copy (stream, pass.lines.values, x.values, n_values, error);
}

bool
send_x (Solver *solver, const PltNmfMatrix &x, GError **error)
{
  const size_t first_transposed = solver->host_arrays->len;

  if (solver->resident != nullptr)
    return !solver->encodes_x || encode_x (solver, error);
  for (size_t index = 0; x.row_starts != nullptr && index < solver->n_bands; index++)
    {
      PltNmfMatrix *by_side = solver->bands[index].by_side;
      const size_t n_values = plt_nmf_n_values (&by_side[PLT_NMF_W]);

      by_side[PLT_NMF_H] =
          plt_nmf_transpose_sparse (&by_side[PLT_NMF_W], take_on_host<real> (solver, n_values),
                                    take_on_host<size_t> (solver, x.n_columns + 1),
                                    take_on_host<uint32_t> (solver, n_values));
    }
  if (solver->n_bands == 1)
    {
      const bool ok = queue_band (*solver->bands, solver->device->stream, error)
                      && plt_cuda_finish (solver->device, error);

      g_ptr_array_set_size (solver->host_arrays, first_transposed);
      return ok && (!solver->encodes_x || encode_x (solver, error));
    }

  /* Pinning only makes the copies faster, and the system may refuse it. */
  if (plt_cuda_ok (cudaHostRegister (const_cast<void *> (x.values),
                                     plt_nmf_n_values (&x) * sizeof (real),
                                     cudaHostRegisterDefault),
                   nullptr))
    solver->pinned = x.values;
  return true;
}

} // namespace

bool
queue_band (const Band &band, cudaStream_t stream, GError **error)
{
  const PltNmfMatrix &x = band.by_side[PLT_NMF_W];

  return queue_rows (x, band.passes[PLT_NMF_W], stream, error)
         && (x.row_starts == nullptr
             || queue_rows (band.by_side[PLT_NMF_H], band.passes[PLT_NMF_H], stream, error));
}

bool
lay_out (Solver *solver, const PltNmfProblem *problem, GError **error)
{
  choose_arithmetic (solver, problem);

  /* The codes take half as much room again as X, and are not worth a second band. */
  solver->encodes_x = solver->suits_codes;
  if (solver->encodes_x && try_layout (solver, problem, problem->x.n_rows, nullptr))
    return send_x (solver, problem->x, error);
  solver->encodes_x = false;

  for (size_t band_rows = problem->x.n_rows;; band_rows = plt_divide_up (band_rows, 2))
    {
      GError *failure = nullptr;

      if (try_layout (solver, problem, band_rows, &failure))
        return send_x (solver, problem->x, error);

      /* Masked HALS goes down whole columns of X. */
      if (!g_error_matches (failure, PLT_ERROR, PLT_ERROR_MEMORY) || is_masked_hals (*solver)
          || solver->resident != nullptr || band_rows < 2 * MIN_BAND_ROWS)
        {
          g_propagate_error (error, failure);
          return false;
        }
      g_error_free (failure);
    }
}

void
clear_layout (Solver *solver)
{
  plt_cuda_arena_clear (&solver->arena);
  if (solver->pinned != nullptr)
    cudaHostUnregister (const_cast<void *> (g_steal_pointer (&solver->pinned)));
  g_clear_pointer (&solver->host_arrays, g_ptr_array_unref);
}

} // namespace variant_nmf
