/* How the effective sample size answers to the chains' length and to their burn-in. Each takes many
 * sorts of a variable, so a large run does it only for the variables with the least ESS. */
#include "mcmc/findings.h"
#include "mcmc/sweep.h"

#define N_LENGTHS ((size_t) 10)
#define N_FRACTIONS 11 /* 0, 5, ... 50 %. */
#define NEAR_THE_BEST 0.9

#define MAX_VALUES ((size_t) 1 << 21)
#define MIN_VARIABLES ((size_t) 4)

static bool
visit_block (const PltBlock *block, void *data, GError **error)
{
  g_autofree double *found = plt_block_summarise (block, error);
  double *summaries = data;

  for (size_t i = 0; found != NULL && i < block->n_variables; i++)
    memcpy (summaries + block->variables[i] * PLT_N_SUMMARY_COLUMNS,
            found + i * PLT_N_SUMMARY_COLUMNS, PLT_N_SUMMARY_COLUMNS * sizeof *found);
  return found != NULL;
}

/* Returns: (transfer full): a row for every variable, filled for @variables alone; or NULL. */
static double *
summarise (PltStudy *study, const GArray *variables, const PltWindow *windows, PltMcmcNeeds only,
           GError **error)
{
  g_autofree double *summaries = g_new0 (double, study->n_variables *PLT_N_SUMMARY_COLUMNS);
  const PltSweep sweep = { .variables = variables,
                           .windows = windows,
                           .n_windows = study->n_chains,
                           .needs = PLT_MCMC_SORTED | only,
                           .visit = visit_block,
                           .data = summaries };

  return plt_study_sweep (study, &sweep, error) ? g_steal_pointer (&summaries) : NULL;
}

static double
bulk_ess (const double *summaries, size_t variable)
{
  return summaries[variable * PLT_N_SUMMARY_COLUMNS + PLT_SUMMARY_ESS_BULK];
}

/* By the run's own summary, or by @other if that is worse. */
static double
want_of_ess (const PltStudy *study, size_t variable, const void *other)
{
  if (plt_study_finding (study, variable)[PLT_FINDING_CONCERN] < 0)
    return NAN;
  return -fmin (bulk_ess (study->summary->values, variable), bulk_ess (other, variable));
}

static size_t
variable_limit (const PltStudy *study)
{
  return MAX (MAX_VALUES / study->n_kept, MIN_VARIABLES);
}

static GArray *
pick_variables (const PltStudy *study, const double *other_summaries)
{
  return plt_study_pick (study, variable_limit (study), want_of_ess, other_summaries);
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
  g_autofree PltWindow *windows = g_memdup2 (study->kept, study->n_chains * sizeof *windows);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    windows[chain].length = plt_part_end (windows[chain].length, part, N_LENGTHS);

  g_autofree double *summaries = summarise (study, variables, windows, PLT_MCMC_ONLY_ESS, error);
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

  g_autoptr (GArray) variables = pick_variables (study, study->summary->values);
  g_autoptr (PltMatrix) growth = plt_details_new (3 * N_LENGTHS);
  for (size_t i = 0; i < variables->len; i++)
    plt_details_add (growth, plt_index_at (variables, i));
  for (size_t part = 0; part < N_LENGTHS; part++)
    if (!measure_length (study, variables, part, growth, error))
      return false;
  plt_job_add_rows (study->job, PLT_MCMC_GROWTH, g_steal_pointer (&growth), PLT_ROWS_REPLACE);
  return true;
}

/* A transient that the run's own burn-in hides shows in the whole chains. */
static GArray *
pick_for_burn_in (PltStudy *study, GError **error)
{
  if (study->burn_in == 0 || study->n_variables <= variable_limit (study))
    return pick_variables (study, study->summary->values);

  g_autofree PltWindow *whole = plt_study_burn (study, 0);
  g_autofree double *summaries =
      summarise (study, study->every_variable, whole, PLT_MCMC_ONLY_BULK, error);
  return summaries != NULL ? pick_variables (study, summaries) : NULL;
}

static bool
try_fraction (PltStudy *study, const GArray *variables, double fraction, PltMatrix *tried,
              GError **error)
{
  g_autofree PltWindow *windows = plt_study_burn (study, fraction);
  g_autofree double *summaries = summarise (study, variables, windows, PLT_MCMC_ONLY_BULK, error);
  double *row = plt_matrix_add_row (tried, NULL);

  row[0] = fraction;
  row[1] = NAN;
  for (size_t i = 0; summaries != NULL && i < variables->len; i++)
    row[1] = fmin (row[1], bulk_ess (summaries, plt_index_at (variables, i)));
  return summaries != NULL;
}

static double
least_good_fraction (const PltMatrix *tried)
{
  double best = NAN;

  for (size_t i = 0; i < tried->n_rows; i++)
    best = fmax (best, plt_matrix_row (tried, i)[1]);
  for (size_t i = 0; i < tried->n_rows; i++)
    if (plt_matrix_row (tried, i)[1] >= NEAR_THE_BEST * best)
      return plt_matrix_row (tried, i)[0];
  return NAN;
}

bool
plt_study_burn_in (PltStudy *study, GError **error)
{
  if (!has_draws_to_spare (study))
    return true;

  g_autoptr (GArray) variables = pick_for_burn_in (study, error);
  g_autoptr (PltMatrix) tried = plt_matrix_new (2, NULL, NULL);
  if (variables == NULL)
    return false;
  for (int32_t i = 0; i < N_FRACTIONS; i++)
    if (!try_fraction (study, variables, i / 20.0, tried, error))
      return false;

  study->suggested_burn_in = least_good_fraction (tried);
  plt_job_set_metric (study->job, "suggested_burn_in", study->suggested_burn_in);
  plt_job_add_rows (study->job, PLT_MCMC_BURN_IN, g_steal_pointer (&tried), PLT_ROWS_REPLACE);
  return true;
}
