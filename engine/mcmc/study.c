#include "mcmc/study.h"

#include "cpu/device.h"
#include "io/bytes/reading.h"
#include "mcmc/budget.h"
#include "mcmc/findings.h"

#include <glib/gi18n.h>

/* Unless the user says, autocorrelations go to a tenth of the longest chain, within these. */
#define MIN_DEFAULT_LAG 100
#define MAX_DEFAULT_LAG 25000

/* For a whole run, for each draw of each variable. */
#define CPU_SECONDS_PER_VALUE 450e-9
#define GPU_SECONDS_PER_VALUE 30e-9
#define GPU_SET_UP_SECONDS 0.3

bool
plt_study_go_on (const PltStudy *study, GError **error)
{
  plt_job_progress (study->job, study->progress.unit, study->progress.done, study->progress.total);
  if (!plt_job_all_stop (study->job))
    return true;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The run was stopped."));
  return false;
}

double *
plt_study_take_room (PltStudy *study, size_t n_values, GError **error)
{
  if (n_values > study->fetched_size)
    {
      g_free (study->fetched);
      study->fetched = plt_input_realloc (NULL, n_values, sizeof (double), error);
      study->fetched_size = study->fetched != NULL ? n_values : 0;
    }
  return study->fetched;
}

typedef struct
{
  PltStudyTask task;
  void *data;
  GError *failure; /* The first. */
} Tasks;

static void
try_task (void *data, size_t task, int32_t thread)
{
  Tasks *tasks = data;
  GError *failure = NULL;

  if (!tasks->task (tasks->data, task, thread, &failure)
      && !g_atomic_pointer_compare_and_exchange (&tasks->failure, NULL, failure))
    g_error_free (failure);
}

bool
plt_study_run (const PltStudy *study, size_t n_tasks, PltStudyTask task, void *data, GError **error)
{
  Tasks tasks = { task, data, NULL };

  plt_cpu_run (plt_job_cpu (study->job), n_tasks, PLT_CPU_EXACT, try_task, &tasks);
  if (tasks.failure != NULL)
    g_propagate_error (error, tasks.failure);
  return tasks.failure == NULL;
}

PltDrawRange *
plt_study_burn (const PltStudy *study, double fraction)
{
  PltDrawRange *windows = g_new (PltDrawRange, study->n_chains);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      const size_t n_draws = plt_draws_chain (study->draws, chain)->n_draws;
      const size_t n_burned = MIN ((size_t) (fraction * (double) n_draws), n_draws - 1);

      windows[chain] = (PltDrawRange){ chain, n_burned, n_draws - n_burned };
    }
  return windows;
}

PltDrawRange *
plt_study_batches (const PltStudy *study)
{
  PltDrawRange *windows = g_new (PltDrawRange, study->n_chains * PLT_N_BATCHES);

  for (size_t i = 0; i < study->n_chains * PLT_N_BATCHES; i++)
    {
      const PltDrawRange kept = study->kept[i / PLT_N_BATCHES];
      const size_t length = kept.length / PLT_N_BATCHES;

      windows[i] =
          (PltDrawRange){ kept.chain, kept.first + i % PLT_N_BATCHES * length, MAX (length, 1) };
    }
  return windows;
}

void
plt_study_report (const PltStudy *study, const char *name, const PltMatrix *matrix, size_t first)
{
  PltMatrix *rows = plt_matrix_new_like (matrix);

  for (size_t row = first; row < matrix->n_rows; row++)
    memcpy (plt_matrix_add_row (rows, plt_matrix_label (matrix, row)), plt_matrix_row (matrix, row),
            matrix->n_columns * sizeof (double));
  plt_job_add_rows (study->job, name, rows, first == 0 ? PLT_ROWS_REPLACE : PLT_ROWS_APPEND);
}

PltMatrix *
plt_details_new (size_t n_values)
{
  return plt_matrix_new (1 + n_values, NULL, NULL);
}

double *
plt_details_add (PltMatrix *details, size_t variable)
{
  double *row = plt_matrix_add_row (details, NULL);

  row[0] = (double) variable;
  for (size_t i = 1; i < details->n_columns; i++)
    row[i] = NAN;
  return row + 1;
}

static int
compare_priorities (const void *a, const void *b, void *data)
{
  const double *priorities = data;
  const double first = priorities[*(const size_t *) a], second = priorities[*(const size_t *) b];

  return (first < second) - (first > second);
}

GArray *
plt_study_rank (const PltStudy *study, size_t limit, PltPriority priority, const void *data)
{
  g_autofree double *priorities = g_new (double, study->n_variables);
  GArray *variables = plt_indices_new ();

  for (size_t variable = 0; variable < study->n_variables; variable++)
    {
      priorities[variable] = priority (study, variable, data);
      if (!isnan (priorities[variable]))
        g_array_append_val (variables, variable);
    }
  g_array_sort_with_data (variables, compare_priorities, priorities); /* Stable. */
  return g_array_set_size (variables, (guint) MIN (variables->len, limit));
}

static int
compare_indices (const void *a, const void *b)
{
  return (*(const size_t *) a > *(const size_t *) b) - (*(const size_t *) a < *(const size_t *) b);
}

GArray *
plt_study_pick (const PltStudy *study, size_t limit, PltPriority priority, const void *data)
{
  GArray *variables = plt_study_rank (study, limit, priority, data);

  g_array_sort (variables, compare_indices);
  return variables;
}

double
plt_concern_if_varying (const PltStudy *study, size_t variable, const void *data)
{
  return plt_study_varies (study, variable)
             ? plt_study_finding (study, variable)[PLT_FINDING_CONCERN]
             : NAN;
}

/* Scales the weights so that they add up to Kish's effective size, (sum w)^2 / sum w^2. Nested
 * samples that come without weights get equal ones. */
static bool
gather_weights (PltStudy *study, GError **error)
{
  double *weights = study->weights = g_new0 (double, study->n_kept);
  double greatest = 0, sum = 0, squares = 0;

  for (size_t chain = 0, n = 0; chain < study->n_chains; n += study->kept[chain++].length)
    {
      const PltStoredColumn *strip = plt_draws_chain (study->draws, chain)->weights;
      const PltDrawRange kept = study->kept[chain];

      for (size_t i = 0; strip == NULL && i < kept.length; i++)
        weights[n + i] = 1;
      if (strip != NULL
          && !plt_stored_column_read (strip, plt_draws_place (study->draws, kept), kept.length,
                                      weights + n, error))
        return false;
    }
  for (size_t i = 0; i < study->n_kept; i++)
    greatest = fmax (greatest, weights[i]);
  for (size_t i = 0; i < study->n_kept; i++)
    {
      weights[i] /= greatest;
      sum += weights[i];
      squares += weights[i] * weights[i];
    }
  for (size_t i = 0; i < study->n_kept; i++)
    weights[i] = fmax (weights[i] * (sum / squares), DBL_MIN);
  study->weighted_size = sum * sum / squares;
  return true;
}

static void
apply_burn_in (PltStudy *study)
{
  plt_job_choose_number (study->job, "burn-in", study->draws->all->usual_burn_in);
  study->burn_in = plt_params_real (plt_job_params (study->job), "burn-in");
  study->kept = plt_study_burn (study, study->burn_in);
  study->shortest = SIZE_MAX;
  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      study->n_kept += study->kept[chain].length;
      study->shortest = MIN (study->shortest, study->kept[chain].length);
      study->longest = MAX (study->longest, study->kept[chain].length);
    }
}

static void
set_up (PltStudy *study, PltJob *job, const PltDraws *draws)
{
  *study = (PltStudy){
    .job = job,
    .team = plt_job_team (job),
    .draws = draws,
    .n_variables = draws->variables->len,
    .n_chains = draws->chains->len,
    .every_variable = plt_indices_new (),
    .chains = plt_matrix_new (PLT_N_CHAIN_COLUMNS, NULL, "origin"),
    .summary = plt_matrix_new (PLT_N_SUMMARY_COLUMNS, NULL, "variable"),
    .findings = plt_matrix_new (PLT_N_FINDING_COLUMNS, NULL, "label"),
    .n_judged = draws->variables->len,
    .suggested_burn_in = NAN,
  };
  for (size_t variable = 0; variable < study->n_variables; variable++)
    g_array_append_val (study->every_variable, variable);

  apply_burn_in (study);
  plt_job_choose_number (job, "lags",
                         (double) CLAMP (study->longest / 10, MIN_DEFAULT_LAG, MAX_DEFAULT_LAG));
  study->max_lag = MIN ((size_t) plt_params_int (plt_job_params (job), "lags"), study->longest - 1);
}

static void
clear_study (PltStudy *study)
{
  g_array_unref (study->every_variable);
  g_free (study->kept);
  g_free (study->weights);
  g_free (study->fetched);
  g_free (study->every_row);
  g_free (study->inspections);
  g_clear_pointer (&study->by_chain, plt_matrix_free);
  plt_matrix_free (study->chains);
  plt_matrix_free (study->summary);
  plt_matrix_free (study->findings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltStudy, clear_study)

static PltCost
estimate_cost (const PltStudy *study)
{
  const double n_values =
      (double) study->n_variables * (double) study->n_kept / plt_team_size (study->team);

  return (PltCost){ .one_core_seconds = n_values * CPU_SECONDS_PER_VALUE,
                    .max_threads = (int64_t) study->n_variables,
                    .gpu_seconds = GPU_SET_UP_SECONDS + n_values * GPU_SECONDS_PER_VALUE };
}

static bool
judge (PltStudy *study, GError **error)
{
  if (!plt_study_every_row (study, error) || !plt_study_inspect (study, error)
      || (!plt_study_is_nested (study) && !plt_study_single_chains (study, error)))
    return false;
  for (size_t variable = 0; variable < study->n_variables; variable++)
    plt_study_judge (study, variable);
  plt_study_report (study, PLT_MCMC_FINDINGS, study->findings, 0);
  plt_study_conclude (study);
  return true;
}

/* The table and the verdict come first, so that they are there to read while the rest is made. */
static bool
take_steps (PltStudy *study, GError **error)
{
  static bool (*const later_steps[]) (PltStudy * study, GError * *error) = {
    judge, plt_study_details, plt_study_jointly, plt_study_growth, plt_study_burn_in,
  };

  const bool is_weighted =
      plt_draws_chain (study->draws, 0)->weights != NULL || plt_study_is_nested (study);

  if ((is_weighted && !gather_weights (study, error)) || !plt_study_sampler (study, error)
      || !plt_study_summary (study, error))
    return false;
  study->progress =
      (PltProgress){ .unit = N_ ("further check"), .total = G_N_ELEMENTS (later_steps) };
  for (; study->progress.done < study->progress.total; study->progress.done++)
    if (!later_steps[study->progress.done](study, error))
      return false;
  return true;
}

bool
plt_mcmc_run (PltJob *job, const void *data, GError **error)
{
  g_auto (PltStudy) study;
  g_autoptr (GError) failure = NULL;

  set_up (&study, job, data);
  if (plt_study_is_nested (&study) && study.burn_in > 0)
    return plt_refuse_input (
        error, _ ("These are nested samples, in order of likelihood, so a burn-in would cut off "
                  "the tails of the posterior. Leave out --burn-in, or set it to 0."));
  if (!plt_study_budget (&study, error))
    return false;
  study.device = plt_job_open_device (job, estimate_cost (&study), error);
  if (study.device == NULL)
    return false;
  if (take_steps (&study, &failure) || g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return true;
  g_propagate_error (error, g_steal_pointer (&failure));
  return false;
}
