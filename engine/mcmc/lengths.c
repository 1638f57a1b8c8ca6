#include "mcmc/lengths.h"

#include "mcmc/inspection.h"
#include "mcmc/pass.h"

#define N_LENGTHS ((size_t) 10)
#define N_FRACTIONS 11 /* 0, 5, ... 50 %. */

#define MAX_VALUES ((size_t) 1 << 21)
#define MIN_VARIABLES ((size_t) 4)

static double
bulk_ess (const double *summaries, size_t variable)
{
  return summaries[variable * PLT_N_SUMMARY_COLUMNS + PLT_SUMMARY_ESS_BULK];
}

static double
want_of_ess (const PltStudy *study, size_t variable, const void *data)
{
  return plt_study_is_judged (study, variable) ? -bulk_ess (study->summary->values, variable) : NAN;
}

/* A transient that the run's own burn-in hides lowers the ESS of the whole chains. */
static double
transient_or_want_of_ess (const PltStudy *study, size_t variable, const void *data)
{
  const double end = study->inspections[variable].transient.end;

  return end > 0 ? end : want_of_ess (study, variable, data);
}

static GArray *
pick_variables (const PltStudy *study, PltPriority priority)
{
  return plt_study_pick (study, MAX (MAX_VALUES / study->n_kept, MIN_VARIABLES), priority, NULL);
}

static bool
has_draws_to_spare (const PltStudy *study)
{
  return study->weights == NULL && study->shortest >= PLT_N_BATCHES;
}

static bool
measure_length (PltStudy *study, const GArray *variables, size_t part, PltMatrix *growth,
                GError **error)
{
  g_autofree PltDrawRange *windows = g_memdup2 (study->kept, study->n_chains * sizeof *windows);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    windows[chain].length = plt_part_end (windows[chain].length, part, N_LENGTHS);

  g_autofree double *summaries =
      plt_study_summarise (study, variables, windows, PLT_MCMC_ONLY_ESS, error);
  for (size_t i = 0; summaries != NULL && i < variables->len; i++)
    {
      const double *summary = summaries + plt_index_at (variables, i) * PLT_N_SUMMARY_COLUMNS;
      double *point = growth->values + i * growth->n_columns + 1 + 3 * part;

      point[0] = (double) (study->n_chains * plt_part_end (study->shortest, part, N_LENGTHS));
      point[1] = summary[PLT_SUMMARY_ESS_BULK];
      point[2] = summary[PLT_SUMMARY_ESS_TAIL];
    }
  return summaries != NULL;
}

bool
plt_study_growth (PltStudy *study, GError **error)
{
  if (!has_draws_to_spare (study))
    return true;

  g_autoptr (GArray) variables = pick_variables (study, want_of_ess);
  g_autoptr (PltMatrix) growth = plt_mcmc_table_new (PLT_MCMC_GROWTH, N_LENGTHS);
  for (size_t i = 0; i < variables->len; i++)
    plt_details_add (growth, plt_index_at (variables, i));
  for (size_t part = 0; part < N_LENGTHS; part++)
    if (!measure_length (study, variables, part, growth, error))
      return false;
  plt_job_add_rows (study->job, PLT_MCMC_GROWTH, g_steal_pointer (&growth), PLT_ROWS_REPLACE);
  return true;
}

static bool
try_fraction (PltStudy *study, const GArray *variables, double fraction, PltMatrix *tried,
              GError **error)
{
  g_autofree PltDrawRange *windows = plt_study_burn (study, fraction);
  g_autofree double *summaries =
      plt_study_summarise (study, variables, windows, PLT_MCMC_ONLY_BULK, error);
  double *row = plt_matrix_add_row (tried, NULL);

  row[0] = fraction;
  row[1] = NAN;
  for (size_t i = 0; summaries != NULL && i < variables->len; i++)
    row[1] = fmin (row[1], bulk_ess (summaries, plt_index_at (variables, i)));
  return summaries != NULL;
}

bool
plt_study_burn_in (PltStudy *study, GError **error)
{
  if (!has_draws_to_spare (study))
    return true;

  g_autoptr (GArray) variables = pick_variables (study, transient_or_want_of_ess);
  g_autoptr (PltMatrix) tried = plt_mcmc_table_new (PLT_MCMC_BURN_IN, 0);
  for (int32_t i = 0; i < N_FRACTIONS; i++)
    if (!try_fraction (study, variables, i / 20.0, tried, error))
      return false;
  plt_job_add_rows (study->job, PLT_MCMC_BURN_IN, g_steal_pointer (&tried), PLT_ROWS_REPLACE);
  return true;
}
