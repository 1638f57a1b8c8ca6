#include "cpu/nmf/update.h"

#include "cpu/nmf/band-product.h"

/* Products are added in the solver's precision over this many rows, and then in doubles. */
#define SUMMARY_RUN (16 * LANES)

/* Fills in the rows of B'B from @group * OUTPUTS_AT_ONCE on, as far as the diagonal, and their
 * columns. Beyond the rank, the last component stands in. */
static void
summarise_products (const Solver *solver, const Side *side, size_t group, int32_t thread)
{
  const size_t rank = solver->rank, length = side->n_bands * BAND;
  size_t k[OUTPUTS_AT_ONCE];

  for (size_t o = 0; o < OUTPUTS_AT_ONCE; o++)
    k[o] = MIN (group * OUTPUTS_AT_ONCE + o, rank - 1);
  for (size_t r = 0; r <= k[OUTPUTS_AT_ONCE - 1]; r++)
    {
      double totals[OUTPUTS_AT_ONCE][LANES] = { 0 };

      for (size_t first = 0; first < length; first += SUMMARY_RUN)
        {
          vector sums[OUTPUTS_AT_ONCE] = { 0 };

          for (size_t i = first; i < MIN (first + SUMMARY_RUN, length); i += LANES)
            for (size_t o = 0; o < OUTPUTS_AT_ONCE; o++)
              sums[o] += *(const vector *) (side->factor + k[o] * side->stride + i)
                         * *(const vector *) (side->factor + r * side->stride + i);
          for (size_t o = 0; o < OUTPUTS_AT_ONCE; o++)
            for (size_t lane = 0; lane < LANES; lane++)
              totals[o][lane] += sums[o][lane];
        }
      for (size_t o = 0; o < OUTPUTS_AT_ONCE; o++)
        side->summary[k[o] * rank + r] = side->summary[r * rank + k[o]] =
            plt_sum_in_order (totals[o], LANES);
    }
}

static void
summarise_sum (const Solver *solver, const Side *side, size_t k, int32_t thread)
{
  const real *component = side->factor + k * side->stride;
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < side->n_bands * BAND; i++)
    sum += component[i];
  side->summary[k] = sum;
}

size_t
plt_nmf_summarise (const Solver *solver, const Side *side)
{
  const size_t rank = solver->rank;

  if (solver->route.loss != NMF_FROBENIUS)
    {
      plt_nmf_for_each (solver, side, summarise_sum, rank, side->length);
      return rank;
    }
  plt_nmf_for_each (solver, side, summarise_products, divide_up (rank, OUTPUTS_AT_ONCE),
                    side->length * rank * OUTPUTS_AT_ONCE);
  return rank * rank;
}

/* Returns: the band's sums over all chunks, rank x BAND, left in the first chunk's place. */
static const real *
add_chunks (const Solver *solver, const Side *side, real *sums, size_t band)
{
  const size_t n = solver->rank * BAND;
  real *total = sums + band * n;

  for (size_t chunk = 1; chunk < side->n_chunks; chunk++)
#pragma omp simd
    for (size_t i = 0; i < n; i++)
      total[i] += total[chunk * side->n_bands * n + i];
  return total;
}

void
plt_nmf_read_numerators (const Solver *solver, const Side *side, size_t band, double *rows)
{
  const real *sums = add_chunks (solver, side, side->numerators, band);

  for (size_t row = 0; row < rows_in_band (side, band); row++)
    for (size_t k = 0; k < solver->rank; k++)
      rows[row * solver->rank + k] = sums[k * BAND + row];
}

static bool
is_shared (const Solver *solver, const Side *side)
{
  return solver->team != NULL && side == &solver->sides[PLT_NMF_H];
}

static const real *
find_sums (const Solver *solver, const Side *side, real *sums, size_t band)
{
  return is_shared (solver, side) ? sums + band * solver->rank * BAND
                                  : add_chunks (solver, side, sums, band);
}

/* Copies @side's sums to the solver's totals, or back, a whole component after another: the width
 * of a band may differ between machines. Returns: the end of those totals. */
static real *
trade_sums (const Solver *solver, const Side *side, real *sums, real *totals, bool is_outward)
{
  for (size_t band = 0; sums != NULL && band < side->n_bands; band++)
    {
      if (is_outward)
        add_chunks (solver, side, sums, band);
      for (size_t k = 0; k < solver->rank; k++)
        {
          real *own = sums + (band * solver->rank + k) * BAND;
          real *common = totals + k * side->length + band * BAND;

          memcpy (is_outward ? common : own, is_outward ? own : common,
                  rows_in_band (side, band) * sizeof (real));
        }
    }
  return sums != NULL ? totals + solver->rank * side->length : totals;
}

/* Adds up the chunks and the shards, and the @n_summarised numbers of the summary too. */
static void
sum_over_shards (const Solver *solver, const Side *side, size_t n_summarised)
{
  real *denominators = trade_sums (solver, side, side->numerators, solver->totals, true);
  real *summary = trade_sums (solver, side, side->denominators, denominators, true);

  memcpy (summary, solver->summary, n_summarised * sizeof (real));
  plt_team_sum (solver->team, solver->totals, (size_t) (summary - solver->totals) + n_summarised,
                PLT_REAL_BITS == 32 ? PLT_FLOAT32 : PLT_FLOAT64, NULL);
  trade_sums (solver, side, side->numerators, solver->totals, false);
  trade_sums (solver, side, side->denominators, denominators, false);
  memcpy (solver->summary, summary, n_summarised * sizeof (real));
}

/* A band of A B'B, from component @k on. */
static BandProduct
fitted_from (const Solver *solver, const Side *side, size_t band, size_t k)
{
  return (BandProduct){ .depth = solver->rank,
                        .rows = side->factor + band * BAND,
                        .row_stride = side->stride,
                        .scalars = solver->summary + k * solver->rank,
                        .output_stride = solver->rank,
                        .depth_stride = 1 };
}

static void
sweep_band (const Solver *solver, const Side *side, size_t band, const real *wanted)
{
  _Alignas(VECTOR_BYTES) real fitted[BAND];

  for (size_t k = 0; k < solver->rank; k++)
    {
      real *entries = side->factor + k * side->stride + band * BAND;
      const NmfRule rule = side->rules[k];
      const real curvature = solver->summary[k * solver->rank + k];

      multiply_band (fitted, 1, BAND_SET, fitted_from (solver, side, band, k));
#pragma omp simd
      for (size_t row = 0; row < BAND; row++)
        {
          const real slope = nmf_slope (rule, entries[row], wanted[k * BAND + row], fitted[row]);

          entries[row] = nmf_hals_step (rule, entries[row], slope, curvature);
        }
    }
}

static void
hals_step_band (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  const real *wanted = find_sums (solver, side, side->numerators, band);

  for (int32_t sweep = 0; sweep < nmf_count_sweeps (&solver->progress.extrapolation); sweep++)
    sweep_band (solver, side, band, wanted);
}

/* Returns: the band's denominators, which are put in @room if the pass over X left none. */
static const real *
find_denominators (const Solver *solver, const Side *side, size_t band, real *room)
{
  if (side->denominators != NULL)
    return find_sums (solver, side, side->denominators, band);

  if (solver->route.loss == NMF_FROBENIUS)
    multiply_band (room, solver->rank, BAND_SET, fitted_from (solver, side, band, 0));
  else
    for (size_t k = 0; k < solver->rank; k++)
      for (size_t row = 0; row < BAND; row++)
        room[k * BAND + row] = solver->summary[k];
  return room;
}

PLT_FORMULA void
multiply_entries (NmfRule rule, bool is_full_step, size_t n, real *entries, const real *numerators,
                  const real *denominators)
{
#pragma omp simd
  for (size_t i = 0; i < n; i++)
    entries[i] =
        nmf_multiplicative_step (rule, is_full_step, entries[i], numerators[i], denominators[i]);
}

static void
multiply_factor_band (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  _Alignas(VECTOR_BYTES) real room[PLT_NMF_MAX_RANK * BAND];
  const real *numerators = find_sums (solver, side, side->numerators, band);
  const real *denominators = find_denominators (solver, side, band, room);
  const size_t n = rows_in_band (side, band);

  for (size_t k = 0; k < solver->rank; k++, numerators += BAND, denominators += BAND)
    {
      real *entries = side->factor + k * side->stride + band * BAND;

      if (side->rules[k].exponent == 1)
        multiply_entries (side->rules[k], true, n, entries, numerators, denominators);
      else
        multiply_entries (side->rules[k], false, n, entries, numerators, denominators);
    }
}

void
plt_nmf_update (const Solver *solver, const Side *side)
{
  const size_t rank = solver->rank;
  const size_t band_work = BAND * rank * (rank + side->n_chunks + 16);
  const size_t n_summarised =
      side->denominators == NULL ? plt_nmf_summarise (solver, side->other) : 0;

  for (size_t i = 0; i < n_summarised; i++)
    solver->summary[i] = (real) side->other->summary[i];
  if (is_shared (solver, side))
    sum_over_shards (solver, side, n_summarised);

  plt_nmf_for_each (solver, side,
                    solver->settings.method == PLT_NMF_MU ? multiply_factor_band : hals_step_band,
                    side->n_bands, band_work);
}
