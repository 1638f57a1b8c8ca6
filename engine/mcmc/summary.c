#include "mcmc/summary.h"

#include "base/format.h"
#include "mcmc/findings.h"
#include "mcmc/limits.h"
#include "mcmc/pass.h"
#include "mcmc/tex-labels.h"
#include "mcmc/traces.h"

#include <glib/gi18n.h>

/* How the rows are thinned to fit the history. */
typedef struct
{
  size_t bucket, n_points; /* Of a trace. */
  size_t lag_step, n_lags;
} Thinning;

static size_t
divide_up (size_t n, size_t size)
{
  return (n + size - 1) / size;
}

static Thinning
plan_thinning (const PltStudy *study)
{
  const size_t room = plt_study_row_room (study), longest = plt_study_count_longest (study);
  const size_t lag_step = divide_up (study->max_lag + 1, room);
  const size_t bucket = plt_study_has_whole_traces (study) ? 1 : divide_up (longest, room / 2);

  return (Thinning){ bucket, bucket == 1 ? longest : 2 * divide_up (longest, bucket), lag_step,
                     study->max_lag / lag_step + 1 };
}

static void
report_plan (const PltStudy *study, Thinning thinning)
{
  PltMatrix *plan = plt_mcmc_table_new (PLT_MCMC_PLAN, 0);
  double *row = plt_matrix_add_row (plan, NULL);

  row[PLT_PLAN_BUCKET] = (double) thinning.bucket;
  row[PLT_PLAN_LAG_STEP] = (double) thinning.lag_step;
  row[PLT_PLAN_MAX_LAG] = (double) study->max_lag;
  row[PLT_PLAN_ENSEMBLE] = study->draws->all->is_ensemble;
  row[PLT_PLAN_REQUIRED_ESS] = plt_required_ess (study);
  row[PLT_PLAN_NESTED] = plt_study_is_nested (study);
  plt_job_add_rows (study->job, PLT_MCMC_PLAN, plan, PLT_ROWS_REPLACE);
}

static void
note_thinning (const PltStudy *study, Thinning thinning)
{
  if (thinning.bucket > 1 && !plt_study_is_nested (study))
    plt_job_notice (study->job,
                    _ ("Traces keep the least and the greatest of every %s draws. The statistics "
                       "use them all."),
                    plt_format_count (thinning.bucket).text);
  if (thinning.lag_step > 1 && study->weights == NULL)
    plt_job_notice (
        study->job,
        study->keeps_every_lag
            ? _ ("The history keeps one lag in %s of the autocorrelations. Only ⟦--out⟧ has them "
                 "all.")
            : _ ("One lag in %s of the autocorrelations is kept. With ⟦--lags⟧, and memory to "
                 "spare, ⟦--out⟧ has them all."),
        plt_format_count (thinning.lag_step).text);
}

static PltMatrix *
take_lags (const PltVariableBlock *block, const double *by_lag, size_t step, size_t n_lags)
{
  PltMatrix *rows = plt_matrix_new (n_lags, NULL, NULL);

  for (size_t row = 0; row < block->n_variables * block->study->n_chains; row++)
    {
      double *taken = plt_matrix_add_row (rows, NULL);

      for (size_t i = 0; i < n_lags; i++)
        taken[i] = by_lag[row * plt_pass_count_lags (block->pass) + i * step];
    }
  return rows;
}

static void
report_autocorrelations (const PltVariableBlock *block, const double *by_lag,
                         const Thinning *thinning)
{
  PltJob *job = block->study->job;

  plt_job_add_rows (
      job, PLT_MCMC_ACF,
      take_lags (block, by_lag, thinning->lag_step / block->pass->lag_step, thinning->n_lags),
      PLT_ROWS_APPEND);
  if (thinning->lag_step > 1 && block->study->keeps_every_lag)
    plt_job_add_rows (job, PLT_MCMC_WHOLE_ACF, take_lags (block, by_lag, 1, block->pass->n_lags),
                      PLT_ROWS_UNSTORED);
}

/* The estimate of a weighted ESS rests on the few heavy draws when Kish's size is small, and can be
 * far too high. Nested samples are independent, and have that size alone. */
static void
apply_kish_size (const PltStudy *study, double *summary)
{
  const double size = study->weighted_size;

  if (!plt_study_is_nested (study) && size >= PLT_MIN_ESS)
    return;
  summary[PLT_SUMMARY_ESS_BULK] = fmin (summary[PLT_SUMMARY_ESS_BULK], size);
  if (summary[PLT_SUMMARY_ESS_TAIL] > size)
    summary[PLT_SUMMARY_ESS_TAIL] = size;
  if (summary[PLT_SUMMARY_MCSE] < summary[PLT_SUMMARY_SD] / sqrt (size))
    summary[PLT_SUMMARY_MCSE] = summary[PLT_SUMMARY_SD] / sqrt (size);
}

static void
add_variable (PltStudy *study, size_t variable, const double *summary)
{
  const PltVariable *names = plt_draws_variable (study->draws, variable);
  double *row = plt_matrix_add_row (study->summary, names->name);
  double *finding = plt_matrix_add_row (study->findings, names->label);

  memcpy (row, summary, PLT_N_SUMMARY_COLUMNS * sizeof *row);
  if (study->weights != NULL && plt_study_varies (study, variable))
    apply_kish_size (study, row);
  finding[PLT_FINDING_IS_PARAMETER] = names->role == PLT_ROLE_PARAMETER;
  finding[PLT_FINDING_TAU] = NAN;

  plt_study_judge (study, variable);
}

static bool
keep_rank_edges (const PltVariableBlock *block, GError **error)
{
  g_autofree PltRankEdges *edges = plt_block_read_rank_edges (block, error);

  for (size_t i = 0; edges != NULL && i < block->n_variables; i++)
    block->study->rank_edges[block->variables[i]] = edges[i];
  return edges != NULL;
}

static bool
summarise_block (const PltVariableBlock *block, void *data, GError **error)
{
  const Thinning *thinning = data;
  PltStudy *study = block->study;
  g_autofree double *summaries = plt_block_summarise (block, error);
  g_autoptr (PltMatrix) traces =
      summaries != NULL ? plt_block_trace (block, thinning->bucket, thinning->n_points, error)
                        : NULL;

  if (traces == NULL)
    return false;
  if (study->weights == NULL)
    {
      g_autofree double *by_lag = plt_block_autocorrelate (block, error);

      if (by_lag == NULL || !keep_rank_edges (block, error))
        return false;
      report_autocorrelations (block, by_lag, thinning);
    }

  for (size_t i = 0; i < block->n_variables; i++)
    add_variable (study, block->variables[i], summaries + i * PLT_N_SUMMARY_COLUMNS);
  plt_study_report (study, PLT_MCMC_SUMMARY, study->summary, block->variables[0]);
  plt_study_report (study, PLT_MCMC_FINDINGS, study->findings, block->variables[0]);
  plt_job_add_rows (study->job, PLT_MCMC_TRACES, g_steal_pointer (&traces), PLT_ROWS_APPEND);
  study->progress.done = (int64_t) study->summary->n_rows;
  return true;
}

bool
plt_study_summary (PltStudy *study, GError **error)
{
  const bool are_weighted_chains = study->weights != NULL && !plt_study_is_nested (study);
  Thinning thinning = plan_thinning (study);
  const PltPass pass = {
    .variables = study->every_variable,
    .windows = study->kept,
    .n_windows = study->n_chains,
    .n_lags = study->weights == NULL ? study->max_lag + 1 : 0,
    .lag_step = study->keeps_every_lag ? 1 : thinning.lag_step,
    .needs = PLT_MCMC_SORTED | (are_weighted_chains ? PLT_MCMC_EVERY_DRAW : 0),
    .is_on_cpu = are_weighted_chains,
    .visit = summarise_block,
    .data = &thinning,
  };

  report_plan (study, thinning);
  plt_study_report_tex (study);
  note_thinning (study, thinning);
  study->rank_edges = g_new (PltRankEdges, study->n_variables);
  if (!plt_study_pass (study, &pass, error))
    return false;

  size_t n_judged = 0;
  for (size_t variable = 0; variable < study->n_variables; variable++)
    n_judged += plt_study_is_judged (study, variable);
  study->n_judged = MAX (n_judged, 1);
  report_plan (study, thinning); /* The ESS required depends on that. */
  return true;
}

static bool
collect_summaries (const PltVariableBlock *block, void *data, GError **error)
{
  g_autofree double *found = plt_block_summarise (block, error);
  double *summaries = data;

  for (size_t i = 0; found != NULL && i < block->n_variables; i++)
    memcpy (summaries + block->variables[i] * PLT_N_SUMMARY_COLUMNS,
            found + i * PLT_N_SUMMARY_COLUMNS, PLT_N_SUMMARY_COLUMNS * sizeof *found);
  return found != NULL;
}

double *
plt_study_summarise_every_draw (PltStudy *study, GError **error)
{
  g_autofree double *summaries = g_new0 (double, study->n_variables *PLT_N_SUMMARY_COLUMNS);
  const PltPass pass = { .variables = study->every_variable,
                         .windows = study->kept,
                         .n_windows = study->n_chains,
                         .needs = PLT_MCMC_SORTED | PLT_MCMC_EVERY_DRAW | PLT_MCMC_ONLY_RHAT,
                         .ignores_weights = true,
                         .visit = collect_summaries,
                         .data = summaries };

  return plt_study_pass (study, &pass, error) ? g_steal_pointer (&summaries) : NULL;
}

/* The summary's R-hat misses what lies before the shortest chain's length, and what narrow weights
 * hide. */
bool
plt_study_every_row (PltStudy *study, GError **error)
{
  if (plt_study_is_nested (study) || (study->weights == NULL && study->shortest == study->longest))
    return true;
  study->every_row = plt_study_summarise_every_draw (study, error);
  return study->every_row != NULL;
}
