#include "mcmc/run.h"

#include "io/bytes/reading.h"
#include "mcmc/bounds.h"
#include "mcmc/budget.h"
#include "mcmc/conclusion.h"
#include "mcmc/cut.h"
#include "mcmc/details.h"
#include "mcmc/findings.h"
#include "mcmc/inspection.h"
#include "mcmc/intervals.h"
#include "mcmc/joint.h"
#include "mcmc/lengths.h"
#include "mcmc/loo.h"
#include "mcmc/questions.h"
#include "mcmc/residence.h"
#include "mcmc/sample.h"
#include "mcmc/sampler.h"
#include "mcmc/single-chains.h"
#include "mcmc/summary.h"

#include <glib/gi18n.h>

/* By default, autocorrelations go to a tenth of the longest chain, within these. */
#define MIN_DEFAULT_LAG 100
#define MAX_DEFAULT_LAG 25000

/* For each draw of each variable, and again for each of those that are scanned. */
#define CPU_SECONDS_PER_VALUE 110e-9
#define GPU_SECONDS_PER_VALUE 3e-9
#define GPU_KERNEL_SECONDS_PER_VALUE 0.5e-9
#define GPU_BYTES_PER_DRAW 96 /* Of one variable: its sorted copies and its transforms. */
#define GPU_SET_UP_SECONDS 0.2

/* Scales the weights so that they add up to Kish's effective size, (sum w)^2 / sum w^2. Nested
 * samples that come without weights get equal ones. */
static bool
gather_weights (PltStudy *study, GError **error)
{
  if (!plt_study_is_weighted (study))
    return true;

  double *weights = study->weights = g_new0 (double, study->n_kept);
  double greatest = 0, sum = 0, squares = 0;

  for (size_t chain = 0, n = 0; chain < study->n_chains; n += study->kept[chain++].length)
    {
      const PltStoredColumn *column = plt_draws_chain (study->draws, chain)->weights;
      const PltDrawRange kept = study->kept[chain];

      for (size_t i = 0; column == NULL && i < kept.length; i++)
        weights[n + i] = 1;
      if (column != NULL
          && !plt_stored_column_read (column, plt_draws_place (study->draws, kept), kept.length,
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
  study->kept = plt_study_list_kept (study);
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
  const PltMcmcOptions given = PLT_OPTIONS (PltMcmcOptions, plt_job_params (job));

  plt_job_choose_number (job, "burn-in", plt_draws_usual_burn_in (draws, &given));
  *study = (PltStudy){
    .options = PLT_OPTIONS (PltMcmcOptions, plt_job_params (job)),
    .job = job,
    .team = plt_job_team (job),
    .draws = draws,
    .n_variables = draws->variables->len,
    .n_chains = draws->chains->len,
    .every_variable = plt_indices_new (),
    .chains = plt_mcmc_table_new (PLT_MCMC_CHAINS, 0),
    .summary = plt_mcmc_table_new (PLT_MCMC_SUMMARY, 0),
    .findings = plt_mcmc_table_new (PLT_MCMC_FINDINGS, 0),
    .n_judged = draws->variables->len,
    .suggested_burn_in = NAN,
  };
  for (size_t variable = 0; variable < study->n_variables; variable++)
    g_array_append_val (study->every_variable, variable);

  apply_burn_in (study);

  const size_t usual_lag = CLAMP (study->longest / 10, MIN_DEFAULT_LAG, MAX_DEFAULT_LAG);
  const size_t wanted_lag = study->options.gave_max_lag ? study->options.max_lag : usual_lag;
  plt_job_choose_number (job, "lags", (double) usual_lag);
  study->max_lag = MIN (wanted_lag, study->longest - 1);
}

static void
clear_study (PltStudy *study)
{
  g_array_unref (study->every_variable);
  g_free (study->kept);
  g_free (study->weights);
  g_free (study->fetched);
  g_clear_pointer (&study->residence, plt_residence_free);
  g_free (study->rank_edges);
  g_free (study->every_row);
  g_free (study->inspections);
  g_free (study->doubt_of_cut);
  g_free (study->doubt_of_answers);
  g_clear_pointer (&study->by_chain, plt_matrix_free);
  plt_matrix_free (study->chains);
  plt_matrix_free (study->summary);
  plt_matrix_free (study->findings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltStudy, clear_study)

static PltCost
estimate_cost (const PltStudy *study)
{
  const size_t n_passed = study->n_variables + plt_study_count_scanned (study);
  const double n_values = (double) n_passed * (double) study->n_kept / plt_team_size (study->team);

  return (PltCost){ .one_core_seconds = n_values * CPU_SECONDS_PER_VALUE,
                    .max_threads = (int64_t) study->n_variables,
                    .gpu_seconds = GPU_SET_UP_SECONDS + n_values * GPU_SECONDS_PER_VALUE,
                    .gpu_kernel_seconds = n_values * GPU_KERNEL_SECONDS_PER_VALUE,
                    .gpu_bytes = GPU_BYTES_PER_DRAW * (double) plt_study_count_all_draws (study) };
}

static bool
judge (PltStudy *study, GError **error)
{
  for (size_t variable = 0; variable < study->n_variables; variable++)
    plt_study_judge (study, variable);
  plt_study_report (study, PLT_MCMC_FINDINGS, study->findings, 0);
  plt_study_report_bounds (study);
  plt_study_conclude (study);
  return true;
}

typedef struct
{
  const char *name;
  bool (*take) (PltStudy *study, GError **error);
} Step;

/* G_MESSAGES_DEBUG=all shows where a run's time goes. */
static bool
take_step (PltStudy *study, Step step, GError **error)
{
  const int64_t start = g_get_monotonic_time ();
  const bool ok = step.take (study, error);

  g_debug ("MCMC's %s took %.3f s", step.name,
           (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC);
  return ok;
}

/* The table and the verdict come first, so that they are there to read while the rest is made. */
static bool
take_steps (PltStudy *study, GError **error)
{
  static const Step first_steps[] = {
    { "weights", gather_weights },
    { "sampler", plt_study_sampler },
    { "upload", plt_study_upload },
    { "summary", plt_study_summary },
  };
  static const Step later_steps[] = {
    { "second summary", plt_study_every_row },
    { "cut", plt_study_judge_cut },
    { "single chains", plt_study_single_chains },
    { "inspection", plt_study_inspect },
    { "questions", plt_study_answer_questions },
    { "LOO", plt_study_loo },
    { "verdict", judge },
    { "intervals", plt_study_intervals },
    { "details", plt_study_details },
    { "sample", plt_study_sample },
    { "joint plots", plt_study_jointly },
    { "scans", plt_study_lengths },
  };

  study->progress = (PltProgress){ .unit = N_ ("variable"), .total = (int64_t) study->n_variables };
  for (size_t i = 0; i < G_N_ELEMENTS (first_steps); i++)
    if (!take_step (study, first_steps[i], error))
      return false;
  study->progress =
      (PltProgress){ .unit = N_ ("further check"), .total = G_N_ELEMENTS (later_steps) };
  for (; study->progress.done < study->progress.total; study->progress.done++)
    if (!take_step (study, later_steps[study->progress.done], error))
      return false;
  return true;
}

bool
plt_mcmc_run (PltJob *job, const void *data, GError **error)
{
  g_auto (PltStudy) study;
  g_autoptr (GError) failure = NULL;

  set_up (&study, job, data);
  if (plt_study_is_nested (&study) && study.options.burn_in > 0)
    return plt_refuse_input (
        error, _ ("These are nested samples, in order of likelihood, so a burn-in would cut off "
                  "the tails of the posterior. Leave out ⟦--burn-in⟧, or set it to 0."));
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
