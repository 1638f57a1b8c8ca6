#include "mcmc/intervals.h"

#include "mcmc/bin-range.h"
#include "mcmc/bounds.h"
#include "mcmc/density.h"
#include "mcmc/pass.h"
#include "mcmc/ranked.h"
#include "shared/mcmc/order.h"

/* The density at a bound is judged from this many evenly spaced draws at most. */
#define MAX_SMOOTHED_DRAWS ((size_t) 1 << 16)
#define N_PEAK_SAMPLES 256

/* In a run with more, long variables are binned instead of sorted. */
#define MAX_SORTED_VALUES ((size_t) 1 << 20)

typedef struct
{
  PltCredibleInterval by_mass[PLT_MAX_MASSES];
} Intervals;

typedef struct
{
  const PltVariableBlock *block;
  PltMasses masses;
  Intervals *own;
} Work;

static PltRanked *
rank_draws (const PltStudy *study, size_t variable, const double *const *chains)
{
  const double *weights = study->weights;
  PltRanked *ranked = plt_ranked_new (
      plt_histogram_range (plt_matrix_row (study->summary, variable)),
      study->n_kept > PLT_N_RANKED_BINS && study->n_kept * study->n_variables > MAX_SORTED_VALUES);

  for (size_t chain = 0, n = 0; chain < study->n_chains; n += study->kept[chain++].length)
    plt_ranked_add (ranked, chains[chain], weights != NULL ? weights + n : NULL,
                    study->kept[chain].length);
  plt_ranked_sort (ranked);
  return ranked;
}

static PltDensity *
smooth_draws (const PltStudy *study, size_t variable, const double *const *chains, PltBounds bounds)
{
  const size_t step = (study->n_kept / MAX_SMOOTHED_DRAWS) | 1, room = study->n_kept / step + 1;
  g_autofree double *values = g_new (double, room), *weights = g_new (double, room);
  const double ess = plt_matrix_row (study->summary, variable)[PLT_SUMMARY_ESS_BULK];
  size_t n = 0;

  for (size_t chain = 0, start = 0; chain < study->n_chains; start += study->kept[chain++].length)
    for (; n * step < start + study->kept[chain].length; n++)
      {
        values[n] = CLAMP (chains[chain][n * step - start], bounds.lower, bounds.upper);
        weights[n] = study->weights != NULL ? study->weights[n * step] : 1;
      }
  return plt_density_new (&(PltDensitySpec){
      .n_axes = 1,
      .n_draws = n,
      .values = { values },
      .supports = { { bounds.lower, bounds.upper } },
      .weights = study->weights != NULL ? weights : NULL,
      .n_independent = fmin (ess, (double) n),
      .stretch = plt_study_is_nested (study) ? 1 : plt_stretch_of_chains (n, ess) });
}

/* Returns: the density at the lower and at the upper bound, as shares of its peak. */
static PltInterval
measure_ends (const PltStudy *study, size_t variable, const double *const *chains, PltBounds bounds)
{
  const double *summary = plt_matrix_row (study->summary, variable);
  const double gap = fmin (summary[PLT_SUMMARY_LOWEST] - bounds.lower,
                           bounds.upper - summary[PLT_SUMMARY_HIGHEST]);
  g_autoptr (PltDensity) density =
      gap < summary[PLT_SUMMARY_SD] ? smooth_draws (study, variable, chains, bounds) : NULL;
  double peak = 0;

  if (density == NULL)
    return (PltInterval){ 0, 0 };
  for (size_t i = 0; i < density->patches->len; i++)
    for (size_t j = 0; j <= N_PEAK_SAMPLES; j++)
      {
        const PltInterval box = g_array_index (density->patches, PltPatch, i).box[0];
        const double x = box.low + (box.high - box.low) * (double) j / N_PEAK_SAMPLES;

        peak = fmax (peak, plt_density_at (density, x, 0));
      }
  return (PltInterval){ plt_density_at (density, bounds.lower, 0) / peak,
                        plt_density_at (density, bounds.upper, 0) / peak };
}

/* A bound is reached where the density is higher than a normal one at the end of its interval. */
static PltIntervalKind
choose_kind (const PltStudy *study, size_t variable, PltInterval at_bounds, double mass)
{
  const double z = plt_normal_quantile ((1 + mass) / 2), least = exp (-z * z / 2);

  if (at_bounds.low > least && at_bounds.high > least)
    return PLT_INTERVAL_UNCONSTRAINED;
  if (plt_draws_is_angle (study->draws, variable) || fmax (at_bounds.low, at_bounds.high) <= least)
    return study->options.interval_kind;
  return at_bounds.low > least ? PLT_INTERVAL_UPPER_LIMIT : PLT_INTERVAL_LOWER_LIMIT;
}

static PltInterval
find_ends (const PltRanked *ranked, PltIntervalKind kind, double mass, PltBounds bounds)
{
  switch (kind)
    {
    case PLT_INTERVAL_HDI:
      return plt_ranked_narrowest (ranked, mass);
    case PLT_INTERVAL_EQUAL_TAILS:
      return (PltInterval){ plt_ranked_quantile (ranked, (1 - mass) / 2),
                            plt_ranked_quantile (ranked, (1 + mass) / 2) };
    case PLT_INTERVAL_UPPER_LIMIT:
      return (PltInterval){ bounds.lower, plt_ranked_quantile (ranked, mass) };
    case PLT_INTERVAL_LOWER_LIMIT:
      return (PltInterval){ plt_ranked_quantile (ranked, 1 - mass), bounds.upper };
    default:
      return (PltInterval){ bounds.lower, bounds.upper };
    }
}

static bool
find_intervals (void *data, size_t own, int32_t thread, GError **error)
{
  const Work *work = data;
  const PltStudy *study = work->block->study;
  const size_t variable = work->block->own[own];
  const double *const *chains = work->block->rows + own * study->n_chains;
  const double *summary = plt_matrix_row (study->summary, variable);
  const double span = summary[PLT_SUMMARY_HIGHEST] - summary[PLT_SUMMARY_LOWEST];
  const double constant = span == 0 ? summary[PLT_SUMMARY_MEDIAN] : NAN;
  PltCredibleInterval *intervals = work->own[own].by_mass;

  for (size_t i = 0; i < work->masses.n; i++)
    intervals[i] = (PltCredibleInterval){ work->masses.values[i],
                                          study->options.interval_kind,
                                          { constant, constant } };
  if (!isnormal (span))
    return true;

  const PltBounds bounds = plt_study_bounds (study, variable);
  const PltInterval at_bounds = measure_ends (study, variable, chains, bounds);
  g_autoptr (PltRanked) ranked = rank_draws (study, variable, chains);
  for (PltCredibleInterval *interval = intervals; interval < intervals + work->masses.n; interval++)
    {
      interval->kind = choose_kind (study, variable, at_bounds, interval->mass);
      interval->ends = find_ends (ranked, interval->kind, interval->mass, bounds);
    }
  return true;
}

static bool
visit_block (const PltVariableBlock *block, void *table, GError **error)
{
  g_autofree Intervals *found = g_new0 (Intervals, MAX (block->n_own, 1));
  Work work = { block, plt_masses_parse (block->study->options.masses), found };

  if (!plt_study_run (block->study, block->n_own, find_intervals, &work, error))
    return false;
  found = plt_block_share (block, found, sizeof *found, error);
  for (size_t i = 0; found != NULL && i < block->n_variables; i++)
    for (size_t j = 0; j < work.masses.n; j++)
      {
        const PltCredibleInterval one = found[i].by_mass[j];
        const double row[] = { one.mass, one.kind, one.ends.low, one.ends.high };

        memcpy (plt_details_add (table, block->variables[i]), row, sizeof row);
      }
  return found != NULL;
}

bool
plt_study_intervals (PltStudy *study, GError **error)
{
  g_autoptr (PltMatrix) table = plt_mcmc_table_new (PLT_MCMC_INTERVALS, 0);
  const PltPass pass = { .variables = study->every_variable,
                         .windows = study->kept,
                         .n_windows = study->n_chains,
                         .is_on_cpu = true,
                         .reads_rows = true,
                         .visit = visit_block,
                         .data = table };

  if (!plt_study_pass (study, &pass, error))
    return false;
  plt_job_add_rows (study->job, PLT_MCMC_INTERVALS, g_steal_pointer (&table), PLT_ROWS_REPLACE);
  return true;
}

PltMasses
plt_mcmc_masses (const PltRun *run)
{
  return plt_masses_parse (PLT_OPTIONS (PltMcmcOptions, run->record->params).masses);
}

PltCredibleInterval
plt_mcmc_interval (const PltRun *run, size_t variable, size_t index)
{
  const PltMatrix *table = plt_run_matrix (run, PLT_MCMC_INTERVALS);
  const ptrdiff_t first = plt_detail_find (table, variable);
  const size_t row = (size_t) first + index;

  if (first < 0 || row >= table->n_rows || plt_detail_variable (table, row) != variable)
    return (PltCredibleInterval){ NAN, PLT_INTERVAL_HDI, { NAN, NAN } };
  return (PltCredibleInterval){
    plt_stored_cell (table, row, PLT_COLUMN_MASS),
    (PltIntervalKind) plt_stored_cell (table, row, PLT_COLUMN_KIND),
    { plt_stored_cell (table, row, PLT_COLUMN_LOW), plt_stored_cell (table, row, PLT_COLUMN_HIGH) },
  };
}

const char *
plt_interval_kind_key (PltIntervalKind kind)
{
  static const char *const keys[] = {
    [PLT_INTERVAL_HDI] = "hdi",
    [PLT_INTERVAL_EQUAL_TAILS] = "equal-tails",
    [PLT_INTERVAL_UPPER_LIMIT] = "upper-limit",
    [PLT_INTERVAL_LOWER_LIMIT] = "lower-limit",
    [PLT_INTERVAL_UNCONSTRAINED] = "unconstrained",
  };

  return kind < G_N_ELEMENTS (keys) ? keys[kind] : "";
}
