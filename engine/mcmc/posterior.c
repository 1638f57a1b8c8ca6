#include "mcmc/posterior.h"

#include "mcmc/intervals.h"
#include "mcmc/regions.h"
#include "mcmc/sample.h"
#include "mcmc/stored-run.h"

#define POINTS_PER_PATCH 256
#define MAX_SPAN_OF_BARS 1000
#define MIN_THINNED_DRAWS 12000

/* A thinner sample shows less than the histogram of all the draws does. */
#define MIN_USEFUL_SAMPLE 5000

/* A sample of nested draws repeats the heavy ones, and copies must not lie in both halves. */
#define NESTED_SAMPLE_STRETCH 32

/* A variable's draws, or the centres of its bins. */
typedef struct
{
  double *values;
  PltInterval support;
  bool is_whole;
} Column;

static void
clear_column (Column *column)
{
  g_free (column->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Column, clear_column)

/* What is never negative is taken to be positive by nature. */
static PltInterval
find_support (const PltRun *run, size_t variable)
{
  PltInterval support = plt_mcmc_support (run, variable);

  if (support.low == -INFINITY && plt_mcmc_summary (run, variable, PLT_SUMMARY_LOWEST) >= 0)
    support.low = 0;
  return support;
}

/* @slack is how far storing may have moved a value. */
static bool
are_few_whole_values (const double *values, size_t n, PltInterval extent, double slack)
{
  bool is_taken[MAX_SPAN_OF_BARS + 1] = { false };
  size_t n_taken = 0;

  if (extent.low != round (extent.low) || !(extent.high - extent.low <= MAX_SPAN_OF_BARS))
    return false;
  for (size_t i = 0; i < n; i++)
    if (isfinite (values[i]))
      {
        const double whole = round (values[i]);

        if (fabs (values[i] - whole) > slack || whole < extent.low || whole > extent.high)
          return false;
        n_taken += !is_taken[(size_t) (whole - extent.low)];
        is_taken[(size_t) (whole - extent.low)] = true;
      }
  return n_taken <= PLT_MAX_BARS;
}

static PltInterval
extent_of (const PltRun *run, size_t variable)
{
  return (PltInterval){ plt_mcmc_summary (run, variable, PLT_SUMMARY_LOWEST),
                        plt_mcmc_summary (run, variable, PLT_SUMMARY_HIGHEST) };
}

static Column
read_column (const PltKeptDraws *draws, size_t variable)
{
  Column column = { plt_kept_draws_read (draws, variable, NULL),
                    find_support (draws->run, variable), false };

  column.is_whole =
      are_few_whole_values (column.values, draws->n_draws, extent_of (draws->run, variable),
                            draws->is_sample ? plt_sample_step (draws->run, variable) : 0);
  for (size_t i = 0; i < draws->n_draws; i++) /* Rounding may have put a draw beyond its bound. */
    if (isfinite (column.values[i]))
      column.values[i] = column.is_whole
                             ? round (column.values[i])
                             : CLAMP (column.values[i], column.support.low, column.support.high);
  return column;
}

/* Returns: (transfer full): NULL if they count alike. */
static double *
read_weights (const PltKeptDraws *draws)
{
  double *weights = g_new (double, draws->weights.length);

  for (size_t i = 0; i < draws->weights.length; i++)
    weights[i] = plt_stored_at (draws->weights, i);
  return weights;
}

static size_t
choose_stretch (const PltKeptDraws *draws, double n_independent)
{
  if (!plt_mcmc_is_nested (draws->run))
    return plt_stretch_of_chains (draws->n_draws, n_independent);
  return draws->is_sample ? NESTED_SAMPLE_STRETCH : 1;
}

static bool
prefers_histograms (const PltRun *run, const PltKeptDraws *draws)
{
  return draws == NULL
         || (draws->n_draws < MIN_USEFUL_SAMPLE
             && (double) draws->n_draws < plt_mcmc_count_kept (run));
}

static double
bin_centre (PltInterval range, size_t bin, size_t n_bins)
{
  return range.low + (range.high - range.low) * (((double) bin + 0.5) / (double) n_bins);
}

/* Smooths stored @shares of @variables, whose bins lie over @ranges and go by rows of the second.
 */
static PltDensity *
smooth_shares (const PltRun *run, PltDensitySpec spec, PltStoredArray shares,
               const PltInterval *ranges, bool is_transposed)
{
  const size_t n_bins = spec.n_axes == 1 ? shares.length : (size_t) sqrt ((double) shares.length);
  g_autofree double *x = g_new (double, shares.length + 1), *y = g_new (double, shares.length + 1);
  g_autofree double *weights = g_new (double, shares.length + 1);
  double outside = 1;

  for (size_t i = 0; i < shares.length; i++)
    if (plt_stored_at (shares, i) > 0)
      {
        x[spec.n_draws] = bin_centre (ranges[0], is_transposed ? i / n_bins : i % n_bins, n_bins);
        y[spec.n_draws] =
            bin_centre (ranges[spec.n_axes - 1], is_transposed ? i % n_bins : i / n_bins, n_bins);
        outside -= weights[spec.n_draws++] = plt_stored_at (shares, i);
      }
  x[spec.n_draws] = y[spec.n_draws] = INFINITY;
  weights[spec.n_draws++] = fmax (outside, 0);
  spec.values[0] = x;
  spec.values[1] = y;
  spec.weights = weights;
  spec.masses = plt_mcmc_masses (run);
  spec.bin_widths[0] = (ranges[0].high - ranges[0].low) / (double) n_bins;
  spec.bin_widths[1] =
      (ranges[spec.n_axes - 1].high - ranges[spec.n_axes - 1].low) / (double) n_bins;
  return plt_density_new (&spec);
}

/* Keeps every @step-th of @n values. Returns: how many those are. */
static size_t
thin (double *values, size_t n, size_t step)
{
  size_t n_kept = 0;

  for (size_t i = 0; i < n; i += step)
    values[n_kept++] = values[i];
  return n_kept;
}

/* Thins @columns where draws that count alike far outnumber the independent ones among them. */
static PltDensity *
smooth_columns (const PltKeptDraws *draws, const Column *columns, size_t n_axes,
                double n_independent)
{
  g_autofree double *weights = read_weights (draws);
  const double n_enough = fmax (n_independent, MIN_THINNED_DRAWS);
  const size_t step = weights != NULL ? 1 : (size_t) fmax ((double) draws->n_draws / n_enough, 1);
  size_t n_draws = draws->n_draws;

  for (size_t i = 0; i < n_axes && step > 1; i++)
    n_draws = thin (columns[i].values, draws->n_draws, step);
  return plt_density_new (
      &(PltDensitySpec){ .n_axes = n_axes,
                         .n_draws = n_draws,
                         .values = { columns[0].values, columns[n_axes - 1].values },
                         .supports = { columns[0].support, columns[n_axes - 1].support },
                         .weights = weights,
                         .n_independent = fmin (n_independent, (double) n_draws),
                         .stretch = (choose_stretch (draws, n_independent) + step - 1) / step,
                         .bin_widths = { columns[0].is_whole, columns[n_axes - 1].is_whole },
                         .masses = plt_mcmc_masses (draws->run) });
}

static PltCurve *
new_curve (size_t room, PltInterval support)
{
  PltCurve *curve = g_new (PltCurve, 1);

  *curve =
      (PltCurve){ .x = g_new (double, room), .density = g_new0 (double, room), .support = support };
  return curve;
}

static PltCurve *
count_bars (const PltKeptDraws *draws, const Column *column, PltInterval extent)
{
  const PltInterval range = { extent.low - 0.5, extent.high + 0.5 };
  const PltMasses masses = plt_mcmc_masses (draws->run);
  const size_t n_values = (size_t) (extent.high - extent.low) + 1;
  PltCurve *curve = new_curve (n_values, range);

  curve->is_bars = true;
  curve->outside = 1;
  plt_kept_draws_count (draws, column->values, 0, draws->n_chains, range, n_values, curve->density);
  for (size_t i = 0; i < n_values; i++)
    if (curve->density[i] > 0)
      {
        curve->x[curve->n_points] = extent.low + (double) i;
        curve->outside -= curve->density[curve->n_points++] = curve->density[i];
      }
  for (size_t i = 0; i < masses.n; i++)
    curve->levels[i] = plt_region_level (curve->density, curve->n_points, masses.values[i]);
  return curve;
}

static PltCurve *
trace_curve (const PltDensity *density, PltInterval support)
{
  PltCurve *curve = new_curve ((size_t) density->patches->len * POINTS_PER_PATCH, support);

  curve->outside = density->outside;
  memcpy (curve->levels, density->levels, sizeof curve->levels);
  for (size_t i = 0; i < density->patches->len; i++)
    for (size_t j = 0; j < POINTS_PER_PATCH; j++)
      {
        const PltInterval box = g_array_index (density->patches, PltPatch, i).box[0];
        const double part = (double) j / (POINTS_PER_PATCH - 1);
        const double x = fmin (box.low + (box.high - box.low) * part, box.high);
        const bool is_at_gap = (part == 0 && i > 0) || (part == 1 && i + 1 < density->patches->len);

        if (curve->n_points > 0 && x <= curve->x[curve->n_points - 1])
          continue;
        curve->x[curve->n_points] = x;
        curve->density[curve->n_points++] = is_at_gap ? 0 : plt_density_at (density, x, 0);
      }
  return curve;
}

PltCurve *
plt_posterior_curve (const PltRun *run, const PltKeptDraws *draws, size_t variable)
{
  const PltMarginal stored = plt_mcmc_stored_marginal (run, variable);
  const double n_independent = plt_mcmc_count_independent (run, variable);
  const PltInterval support = find_support (run, variable), extent = extent_of (run, variable);
  g_auto (Column) column = draws != NULL ? read_column (draws, variable) : (Column){ 0 };
  g_autoptr (PltDensity) density = NULL;

  if (extent.low == extent.high)
    return NULL;
  if (column.is_whole)
    return count_bars (draws, &column, extent);
  if (prefers_histograms (run, draws) && stored.shares.length > 0)
    density = smooth_shares (
        run, (PltDensitySpec){ 1, .supports = { support }, .n_independent = n_independent },
        stored.shares, &stored.range, false);
  else if (draws != NULL)
    density = smooth_columns (draws, &column, 1, n_independent);
  return density != NULL ? trace_curve (density, support) : NULL;
}

void
plt_curve_free (PltCurve *curve)
{
  g_free (curve->x);
  g_free (curve->density);
  g_free (curve);
}

/* Returns: where the curve meets @level between point @inside and its neighbour @outside. */
static double
find_crossing (const PltCurve *curve, size_t inside, size_t outside, double level)
{
  if (curve->is_bars || outside >= curve->n_points)
    return curve->x[inside];

  const double part =
      (curve->density[inside] - level) / (curve->density[inside] - curve->density[outside]);
  return curve->x[inside] + part * (curve->x[outside] - curve->x[inside]);
}

GArray *
plt_curve_pieces (const PltCurve *curve, size_t index)
{
  const double level = curve->levels[index];
  GArray *pieces = g_array_new (false, false, sizeof (PltInterval));

  for (size_t first = 0, last = 0; first < curve->n_points; first = ++last)
    if (curve->density[first] >= level)
      {
        while (last + 1 < curve->n_points && curve->density[last + 1] >= level
               && (!curve->is_bars || curve->x[last + 1] == curve->x[last] + 1))
          last++;
        g_array_append_vals (pieces,
                             &(PltInterval){ find_crossing (curve, first, first - 1, level),
                                             find_crossing (curve, last, last + 1, level) },
                             1);
      }
  return pieces;
}

PltInterval
plt_curve_range (const PltCurve *curve, double share)
{
  size_t first = 0, last = curve->n_points - 1;

  if (curve->is_bars)
    return curve->support;
  for (double sum = 0; first + 1 < last; first++)
    if ((sum += curve->density[first] * (curve->x[first + 1] - curve->x[first])) > share)
      break;
  for (double sum = 0; last > first + 1; last--)
    if ((sum += curve->density[last] * (curve->x[last] - curve->x[last - 1])) > share)
      break;
  return (PltInterval){ curve->x[first], curve->x[last] };
}

bool
plt_posterior_pair_is_binned (const PltRun *run, const PltKeptDraws *draws, size_t x, size_t y)
{
  const PltMatrix *corner = plt_run_matrix (run, PLT_MCMC_CORNER);

  return prefers_histograms (run, draws) && plt_detail_find (corner, x) >= 0
         && plt_detail_find (corner, y) >= 0;
}

static PltDensity *
smooth_stored_pair (const PltRun *run, size_t x, size_t y, double n_independent)
{
  const PltMatrix *corner = plt_run_matrix (run, PLT_MCMC_CORNER);
  const size_t i = (size_t) plt_detail_find (corner, x), j = (size_t) plt_detail_find (corner, y);
  const PltInterval ranges[] = { plt_detail_marginal (corner, i).range,
                                 plt_detail_marginal (corner, j).range };

  return smooth_shares (
      run,
      (PltDensitySpec){ 2, .supports = { find_support (run, x), find_support (run, y) },
                        .n_independent = n_independent },
      plt_stored_along (plt_run_matrix (run, PLT_MCMC_PAIRS), plt_n_pairs (MAX (i, j)) + MIN (i, j),
                        PLT_COLUMN_SHARE),
      ranges, i > j);
}

/* Spreads each whole value evenly over its unit, by multiples of an irrational @step. */
static void
spread_out (Column *column, size_t n_draws, PltInterval extent, double step)
{
  column->support = (PltInterval){ extent.low - 0.5, extent.high + 0.5 };
  for (size_t i = 0; i < n_draws; i++)
    column->values[i] += fmod ((double) i * step, 1) - 0.5;
}

PltDensity *
plt_posterior_pair (const PltRun *run, const PltKeptDraws *draws, size_t x, size_t y)
{
  /* A pair explores as fast as either of its variables moves, so the geometric mean lies between
   * too little smoothing for the slower and too much for the faster. */
  const double n_independent =
      sqrt (plt_mcmc_count_independent (run, x) * plt_mcmc_count_independent (run, y));

  if (extent_of (run, x).low == extent_of (run, x).high
      || extent_of (run, y).low == extent_of (run, y).high)
    return NULL;
  if (plt_posterior_pair_is_binned (run, draws, x, y))
    return smooth_stored_pair (run, x, y, n_independent);
  if (draws == NULL)
    return NULL;

  g_auto (Column) first = read_column (draws, x), second = read_column (draws, y);
  if (first.is_whole)
    spread_out (&first, draws->n_draws, extent_of (run, x), G_SQRT2);
  if (second.is_whole)
    spread_out (&second, draws->n_draws, extent_of (run, y), sqrt (3));
  return smooth_columns (draws, (const Column[]){ first, second }, 2, n_independent);
}

static void
free_density (void *density)
{
  if (density != NULL)
    plt_density_free (density);
}

typedef struct
{
  const PltRun *run;
  const PltKeptDraws *draws;
  const size_t *variables;
  GPtrArray *pairs;
} PairWork;

static void
smooth_pair (const void *data, size_t index)
{
  const PairWork *work = data;

  work->pairs->pdata[index] =
      plt_posterior_pair (work->run, work->draws, work->variables[plt_nth_pair (index).x],
                          work->variables[plt_nth_pair (index).y]);
}

GPtrArray *
plt_posterior_pairs (const PltRun *run, const PltKeptDraws *draws, const size_t *variables,
                     size_t n_variables)
{
  const size_t n_pairs = plt_n_pairs (n_variables);
  GPtrArray *pairs = g_ptr_array_new_with_free_func (free_density);

  g_ptr_array_set_size (pairs, (int) n_pairs);
  plt_mcmc_share_out (run, n_pairs, smooth_pair, &(PairWork){ run, draws, variables, pairs });
  return pairs;
}
