#include "mcmc/lengths.h"

#include "mcmc/inspection.h"
#include "mcmc/pass.h"

#define N_LENGTHS ((size_t) 10)
#define N_FRACTIONS 11 /* 0, 5, ... 50 %. */

#define MAX_VALUES ((size_t) 1 << 21)
#define MIN_VARIABLES ((size_t) 4)

/* The tables that one pass fills. Either may be NULL. */
typedef struct
{
  PltMatrix *growth, *burn_in;
} Scans;

static PltEffectiveSizes
sizes_in_summary (const PltStudy *study, size_t variable)
{
  const double *summary = plt_matrix_row (study->summary, variable);

  return (PltEffectiveSizes){ summary[PLT_SUMMARY_ESS_BULK], summary[PLT_SUMMARY_ESS_TAIL] };
}

static double
want_of_ess (const PltStudy *study, size_t variable, const void *data)
{
  return plt_study_is_judged (study, variable) ? -sizes_in_summary (study, variable).bulk : NAN;
}

/* A transient that the run's own burn-in hides lowers the ESS of the whole chains. */
static double
transient_or_want_of_ess (const PltStudy *study, size_t variable, const void *data)
{
  const double end = study->inspections[variable].transient.end;

  return end > 0 ? end : want_of_ess (study, variable, data);
}

size_t
plt_study_count_scanned (const PltStudy *study)
{
  return MIN (MAX (MAX_VALUES / study->n_kept, MIN_VARIABLES), study->n_variables);
}

static GArray *
pick_variables (const PltStudy *study, PltPriority priority)
{
  return plt_study_pick (study, plt_study_count_scanned (study), priority, NULL);
}

/* Returns: (transfer full): for each of the block's variables, the sizes of a window of each chain;
 * or NULL. The summary has those of the kept draws. */
static PltEffectiveSizes *
measure_windows (const PltVariableBlock *block, const PltDrawRange *windows, PltMcmcNeeds only,
                 GError **error)
{
  const PltStudy *study = block->study;

  if (memcmp (windows, study->kept, study->n_chains * sizeof *windows) == 0)
    {
      PltEffectiveSizes *sizes = g_new (PltEffectiveSizes, block->n_variables);

      for (size_t i = 0; i < block->n_variables; i++)
        sizes[i] = sizes_in_summary (study, block->variables[i]);
      return sizes;
    }

  g_autofree PltRowSpan *stretches = g_new (PltRowSpan, study->n_chains);
  for (size_t chain = 0; chain < study->n_chains; chain++)
    stretches[chain] = (PltRowSpan){ windows[chain].first - block->pass->windows[chain].first,
                                     windows[chain].length };
  return plt_study_check_stop (study, error)
             ? plt_block_measure_stretches (block, stretches, only, error)
             : NULL;
}

/* The block's variables have the last rows of @growth. */
static bool
measure_length (const PltVariableBlock *block, size_t part, PltMatrix *growth, GError **error)
{
  const PltStudy *study = block->study;
  g_autofree PltDrawRange *windows = g_memdup2 (study->kept, study->n_chains * sizeof *windows);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    windows[chain].length = plt_part_end (windows[chain].length, part, N_LENGTHS);

  g_autofree PltEffectiveSizes *sizes = measure_windows (block, windows, PLT_MCMC_ONLY_ESS, error);
  for (size_t i = 0; sizes != NULL && i < block->n_variables; i++)
    {
      const size_t row = growth->n_rows - block->n_variables + i;
      double *point = growth->values + row * growth->n_columns + 1 + 3 * part;

      point[0] = (double) (study->n_chains * plt_part_end (study->shortest, part, N_LENGTHS));
      point[1] = sizes[i].bulk;
      point[2] = sizes[i].tail;
    }
  return sizes != NULL;
}

/* @row has a fraction, and the least ESS that it has left so far. */
static bool
try_fraction (const PltVariableBlock *block, double *row, GError **error)
{
  g_autofree PltDrawRange *windows = plt_study_burn (block->study, row[0]);
  g_autofree PltEffectiveSizes *sizes = measure_windows (block, windows, PLT_MCMC_ONLY_BULK, error);

  for (size_t i = 0; sizes != NULL && i < block->n_variables; i++)
    row[1] = fmin (row[1], sizes[i].bulk);
  return sizes != NULL;
}

static bool
scan_block (const PltVariableBlock *block, void *data, GError **error)
{
  const Scans *scans = data;
  bool ok = true;

  for (size_t i = 0; scans->growth != NULL && i < block->n_variables; i++)
    plt_details_add (scans->growth, block->variables[i]);
  for (size_t part = 0; ok && scans->growth != NULL && part < N_LENGTHS; part++)
    ok = measure_length (block, part, scans->growth, error);
  for (size_t i = 0; ok && scans->burn_in != NULL && i < N_FRACTIONS; i++)
    ok = try_fraction (block, scans->burn_in->values + i * scans->burn_in->n_columns, error);
  return ok;
}

static bool
scan (PltStudy *study, const GArray *variables, Scans scans, GError **error)
{
  g_autofree PltDrawRange *whole = plt_study_burn (study, 0);
  const PltPass pass = { .variables = variables,
                         .windows = scans.burn_in != NULL ? whole : study->kept,
                         .n_windows = study->n_chains,
                         .needs = PLT_MCMC_SORTED | PLT_MCMC_SCANNED,
                         .visit = scan_block,
                         .data = &scans };

  return plt_study_pass (study, &pass, error);
}

static bool
are_same_variables (const GArray *a, const GArray *b)
{
  return a->len == b->len
         && (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof (size_t)) == 0);
}

bool
plt_study_lengths (PltStudy *study, GError **error)
{
  if (study->weights != NULL || study->shortest < PLT_N_BATCHES
      || plt_study_count_all_draws (study) > PLT_MAX_SCANNED_DRAWS)
    return true;

  g_autoptr (GArray) grown = pick_variables (study, want_of_ess);
  g_autoptr (GArray) burned = pick_variables (study, transient_or_want_of_ess);
  g_autoptr (PltMatrix) growth = plt_mcmc_table_new (PLT_MCMC_GROWTH, N_LENGTHS);
  g_autoptr (PltMatrix) burn_in = plt_mcmc_table_new (PLT_MCMC_BURN_IN, 0);
  const bool share_a_sort = are_same_variables (grown, burned);

  for (int32_t i = 0; i < N_FRACTIONS; i++)
    {
      double *row = plt_matrix_add_row (burn_in, NULL);

      row[0] = i / 20.0;
      row[1] = NAN;
    }
  if (!scan (study, grown, (Scans){ growth, share_a_sort ? burn_in : NULL }, error)
      || (!share_a_sort && !scan (study, burned, (Scans){ NULL, burn_in }, error)))
    return false;
  plt_job_add_rows (study->job, PLT_MCMC_GROWTH, g_steal_pointer (&growth), PLT_ROWS_REPLACE);
  plt_job_add_rows (study->job, PLT_MCMC_BURN_IN, g_steal_pointer (&burn_in), PLT_ROWS_REPLACE);
  return true;
}
