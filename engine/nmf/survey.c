/* The fits that are still to do are in one list, rank by rank. In each round every shard takes a
 * batch from it, and shard 0 records them all. A team that splits X acts as one shard. */
#include "nmf/survey.h"

#include "base/format.h"
#include "io/bytes/reading.h"
#include "nmf/bayes.h"
#include "nmf/best-fits.h"
#include "nmf/classical.h"
#include "nmf/cross-validation.h"
#include "nmf/gather-fits.h"
#include "nmf/held-out.h"
#include "nmf/refit.h"
#include "nmf/verdict.h"

#include <glib/gi18n.h>

typedef struct
{
  size_t rank;
  int64_t number;
  bool holds_out;
} Task;

typedef struct
{
  PltJob *job;
  const PltNmfOptions *options;
  const PltNmfData *data;
  PltNmfBestFits *best_fits;
  PltNmfFit model;
  PltTeam *fit_team; /* The shards that each get whole fits, or NULL. */
  GArray *tasks;
  size_t n_taken;
  size_t open_rank;
  bool is_stopped;
} Survey;

/* Restart r is the run that seed + r - 1 gives alone. A held-out fit's number picks its mask, which
 * is therefore the same at every rank. */
static PltNmfFit
describe_fit (const Survey *survey, Task task)
{
  PltNmfFit fit = survey->model;

  fit.rank = task.rank;
  fit.seed = survey->options->common.seed + task.number - 1;
  fit.restart = task.number;
  fit.holds_out = task.holds_out;
  fit.is_fold = task.holds_out && survey->options->criterion == PLT_NMF_BY_CROSS_VALIDATION;
  fit.n_done = fit.n_fits - survey->tasks->len + survey->n_taken;
  return fit;
}

static bool
make_room (PltNmfFit *fit, GError **error)
{
  fit->w = plt_input_realloc (NULL, fit->split.n_rows * fit->rank, sizeof (double), error);
  if (fit->w != NULL)
    fit->h = plt_input_realloc (NULL, fit->rank * fit->x.n_columns, sizeof (double), error);
  return fit->h != NULL;
}

static bool
check_finite (const PltNmfFit *fit, GError **error)
{
  if (fit->halt != PLT_HALT_NOT_FINITE)
    return true;
  g_set_error (
      error, PLT_ERROR, PLT_ERROR_DIVERGED,
      plt_job_precision (fit->job) == PLT_FLOAT32
          ? _ ("The numbers stopped being finite at iteration %jd of rank %zu. Use "
               "⟦--precision float64⟧.")
          : _ ("The numbers stopped being finite at iteration %jd of rank %zu. Try another "
               "solver or loss."),
      (intmax_t) fit->n_iterations, fit->rank);
  return false;
}

static bool
solve (const Survey *survey, PltNmfFit *fits, size_t n_fits, GError **error)
{
  for (size_t i = 0; i < n_fits; i++)
    if (!make_room (&fits[i], error))
      return false;
  if (survey->options->selects)
    return plt_nmf_refit_sparsely (fits, survey->data, error);
  if (plt_nmf_is_bayesian (survey->options)
          ? !plt_nmf_fit_bayes (fits, survey->data, error)
          : !plt_nmf_fit_classical (fits, n_fits, &survey->data->given, error))
    return false;
  for (size_t i = 0; i < n_fits; i++)
    if (!check_finite (&fits[i], error))
      return false;
  return true;
}

/* A fold of a tiny X may have nothing to predict, or nothing to predict it from. */
static bool
solve_fold (const Survey *survey, PltNmfFit *fit, const PltNmfMask *mask, GError **error)
{
  const PltNmfOptions options =
      plt_nmf_fold_options (survey->options, fit->rank, MIN (fit->x.n_rows, fit->x.n_columns));

  if (mask->hidden->len == 0 || fit->census.n_positive == 0)
    {
      fit->fold_errors = g_new0 (double, plt_nmf_count_pools (&fit->x));
      fit->is_finished = true;
      return true;
    }
  fit->options = &options;

  const bool ok = solve (survey, fit, 1, error);
  fit->options = survey->options;
  if (ok)
    fit->fold_errors = plt_nmf_fold_errors (mask, fit->means, fit->w, fit->h, fit->rank,
                                            options.beta, fit->scale, fit->census.mean);
  return ok;
}

static bool
solve_masked (const Survey *survey, PltNmfFit *fit, const PltNmfMask *mask, GError **error)
{
  if (mask->hidden->len == 0 || fit->census.n_positive == 0)
    return plt_refuse_input (error,
                             _ ("The matrix has too few entries to hold some out. Choose the "
                                "rank by consensus."));
  if (!solve (survey, fit, 1, error))
    return false;
  fit->held_out_error =
      plt_nmf_held_out_error (plt_job_cpu (survey->job), mask, fit->w, fit->h, fit->rank,
                              survey->options->beta, fit->scale, fit->census.mean);
  return true;
}

static bool
solve_held_out (const Survey *survey, PltNmfFit *fit, GError **error)
{
  const PltDevice *cpu = plt_job_cpu (survey->job);
  g_auto (PltNmfMask) mask =
      fit->is_fold
          ? plt_nmf_mask_fold (cpu, &fit->x, survey->options->common.seed, fit->restart - 1)
          : plt_nmf_mask (cpu, &fit->x, fit->seed);
  g_auto (PltNmfResident) resident = { 0 };
  g_auto (PltNmfMeans) means = { 0 };

  /* The device may have room for only one X. */
  plt_nmf_resident_clear (survey->model.resident);
  *survey->model.resident = resident;

  fit->x = mask.x;
  fit->resident = &resident;
  fit->means = &means;
  plt_nmf_find_means (cpu, &mask.x, fit->split, &means, NULL);
  plt_nmf_take_census (cpu, &mask.x, NULL, &fit->census, NULL);
  fit->census.sum /= fit->scale;
  fit->census.mean /= fit->scale;

  const bool ok = fit->is_fold ? solve_fold (survey, fit, &mask, error)
                               : solve_masked (survey, fit, &mask, error);
  g_clear_pointer (&fit->w, g_free);
  g_clear_pointer (&fit->h, g_free);
  return ok;
}

static const Task *
next_task (const Survey *survey)
{
  return survey->n_taken < survey->tasks->len
             ? &g_array_index (survey->tasks, Task, survey->n_taken)
             : NULL;
}

/* Gives how many fits like @fit go together. A collective, since the shards' devices may differ. */
static bool
agree_on_batch (const Survey *survey, const PltNmfFit *fit, double *size, GError **error)
{
  const int64_t n_starts = survey->options->n_restarts
                           + plt_nmf_adds_default_start (survey->options, fit->rank,
                                                         plt_nmf_shorter_side (survey->data));
  const double n_each = ceil ((double) n_starts / plt_team_size (survey->fit_team));

  *size = 1;
  if (fit->holds_out || plt_nmf_is_bayesian (survey->options) || survey->options->selects)
    return true;
  *size = fmin ((double) plt_nmf_plan_classical (fit, error), n_each);
  return *size > 0 && plt_team_least (survey->fit_team, size, error);
}

/* Takes a round of batches off the list, and puts this shard's in @batch. */
static bool
dispatch (Survey *survey, GArray *batch, GError **error)
{
  for (int32_t shard = 0; shard < plt_team_size (survey->fit_team) && next_task (survey); shard++)
    {
      const PltNmfFit first = describe_fit (survey, *next_task (survey));
      double size = 0;

      if (!agree_on_batch (survey, &first, &size, error))
        return false;
      for (size_t i = 0; i < (size_t) size; i++, survey->n_taken++)
        {
          const Task *task = next_task (survey);

          if (task == NULL || task->rank != first.rank || task->holds_out != first.holds_out)
            break;
          if (shard == plt_team_shard (survey->fit_team))
            g_array_append_vals (batch, (PltNmfFit[]){ describe_fit (survey, *task) }, 1);
        }
    }
  return true;
}

static bool
records_fits (const Survey *survey)
{
  return plt_team_shard (survey->fit_team) == 0;
}

/* Closes the ranks before @rank, which may be beyond the last. After a stop they lack some fits. */
static void
turn_to_rank (Survey *survey, size_t rank)
{
  while (records_fits (survey) && survey->open_rank < rank)
    {
      if (survey->is_stopped)
        plt_nmf_best_fits_pause (survey->best_fits);
      else
        plt_nmf_best_fits_close_rank (survey->best_fits);
      plt_nmf_set_metrics (survey->job, survey->options,
                           plt_nmf_best_fits_ranks (survey->best_fits));
      if (++survey->open_rank <= survey->options->ranks.last)
        plt_nmf_best_fits_open_rank (survey->best_fits, survey->open_rank);
    }
}

static void
enter_batch (Survey *survey, const GArray *batch)
{
  PltNmfFit *fits = (PltNmfFit *) batch->data;

  turn_to_rank (survey, fits->rank);
  for (size_t i = 0; i < batch->len; i++)
    survey->is_stopped |= !fits[i].is_finished;
  plt_nmf_fit_report_curve (fits);
  if (fits->holds_out)
    plt_nmf_best_fits_add_held_out (survey->best_fits, fits);
  else
    plt_nmf_best_fits_add_restarts (survey->best_fits, fits, batch->len);
}

static bool
run_round (Survey *survey, GError **error)
{
  g_autoptr (GPtrArray) batches = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  GArray *batch = plt_nmf_batch_new ();

  g_ptr_array_add (batches, batch);
  if (!dispatch (survey, batch, error))
    return false;

  PltNmfFit *fits = (PltNmfFit *) batch->data;
  if (batch->len > 0
      && !(fits->holds_out ? solve_held_out (survey, fits, error)
                           : solve (survey, fits, batch->len, error)))
    return false;
  if (!plt_nmf_gather_batches (survey->fit_team, batch, &survey->model, batches, error))
    return false;
  for (size_t i = 0; records_fits (survey) && i < batches->len; i++)
    enter_batch (survey, batches->pdata[i]);
  return true;
}

/* The first round is always begun, so that there is a result. */
static bool
run_rounds (Survey *survey, GError **error)
{
  plt_nmf_best_fits_open_rank (survey->best_fits, survey->open_rank);
  while (next_task (survey) != NULL)
    {
      if (!survey->is_stopped)
        turn_to_rank (survey, next_task (survey)->rank);
      if (survey->n_taken > 0 && plt_job_all_stop (survey->job))
        {
          survey->is_stopped = true;
          break;
        }
      if (!run_round (survey, error))
        return false;
    }
  if (!survey->is_stopped)
    turn_to_rank (survey, survey->options->ranks.last + 1);
  return true;
}

static int64_t
plan_folds (PltJob *job, const PltNmfData *data)
{
  const size_t n_columns = plt_nmf_count_fold_columns (&data->x);

  if (n_columns < data->x.n_columns)
    plt_job_notice (job,
                    _ ("The ranks are cross-validated on a random %s of the %s columns, so a "
                       "component that very few of them have may be missed."),
                    plt_format_count (n_columns).text, plt_format_count (data->x.n_columns).text);
  return plt_nmf_count_folds (data);
}

static int64_t
plan_masks (PltJob *job, const PltNmfOptions *options, const PltNmfData *data)
{
  if (plt_nmf_is_ranked_by (options, PLT_NMF_BY_CROSS_VALIDATION))
    return plan_folds (job, data);
  if (!plt_nmf_is_ranked_by (options, PLT_NMF_BY_HELD_OUT))
    return 0;
  plt_job_notice (job, _ ("Each of the %jd held-out masks hides %s %% of the entries."),
                  (intmax_t) options->n_masks,
                  plt_format_rounded (100 * plt_nmf_hidden_share (&data->x), 2).text);
  return options->n_masks;
}

static void
add_task (Survey *survey, Task task)
{
  survey->model.n_fits++;
  if (!plt_nmf_best_fits_has (survey->best_fits, task.rank, task.number, task.holds_out))
    g_array_append_val (survey->tasks, task);
}

static void
list_tasks (Survey *survey)
{
  const PltNmfRange ranks = survey->options->ranks;
  const int64_t n_masks = plan_masks (survey->job, survey->options, survey->data);

  /* Cross-validation measures every rank against rank 1. */
  const bool needs_rank_1 =
      ranks.first > 1 && plt_nmf_is_ranked_by (survey->options, PLT_NMF_BY_CROSS_VALIDATION);

  survey->open_rank = ranks.first;
  for (size_t rank = ranks.first; rank <= ranks.last; rank++)
    {
      if (plt_nmf_adds_default_start (survey->options, rank, plt_nmf_shorter_side (survey->data)))
        add_task (survey, (Task){ rank, PLT_NMF_DEFAULT_START, false });
      for (int64_t i = 1; i <= survey->options->n_restarts; i++)
        add_task (survey, (Task){ rank, i, false });
      for (int64_t i = 1; needs_rank_1 && rank == ranks.first && i <= n_masks; i++)
        add_task (survey, (Task){ 1, i, true });
      for (int64_t i = 1; i <= n_masks; i++)
        add_task (survey, (Task){ rank, i, true });
    }
}

/* Returns: (transfer full): what the model's X has of its own, which may be NULL. */
static size_t *
share_work (Survey *survey)
{
  const PltArray *array = survey->data->array;
  PltTeam *team = plt_job_team (survey->job);
  PltNmfFit *model = &survey->model;

  model->split = (PltNmfSplit){ plt_array_n_all_rows (array), array->n_rows_before, team };
  if (!plt_nmf_splits (survey->data, survey->options, plt_team_size (team)))
    {
      survey->fit_team = g_steal_pointer (&model->split.team);
      if (plt_team_size (team) > 1 && model->n_fits == 1)
        plt_job_notice (
            survey->job,
            _ ("One shard did all the work. Gibbs sampling, a sparse refit, HALS with missing "
               "entries and matrices of few rows cannot be split."));
      return NULL;
    }
  if (array->n_rows < model->split.n_rows)
    return NULL;

  const PltShare share = plt_team_share (team, array->n_rows);
  size_t *row_starts = g_new (size_t, share.end - share.first + 1);

  model->split.first_row = share.first;
  model->x = plt_nmf_some_rows (&survey->data->x, share.first, share.end - share.first, row_starts);
  return row_starts;
}

bool
plt_nmf_survey (PltJob *job, const PltNmfOptions *options, const PltNmfData *data, GError **error)
{
  g_autoptr (PltNmfBestFits) best_fits = plt_nmf_best_fits_new (job, options, data);
  g_autoptr (GArray) tasks = g_array_new (false, false, sizeof (Task));
  g_auto (PltNmfResident) resident = { 0 };
  g_auto (PltNmfMeans) means = { 0 };
  Survey survey = {
    .job = job,
    .options = options,
    .data = data,
    .best_fits = best_fits,
    .model = { .job = job,
               .options = options,
               .x = data->x,
               .resident = &resident,
               .means = &means,
               .scale = data->scale,
               .census = data->census },
    .tasks = tasks,
  };

  list_tasks (&survey);

  g_autofree size_t *row_starts = share_work (&survey);

  /* Before the device is opened, since a GPU may still be starting. */
  if (!plt_nmf_is_bayesian (options)
      && !plt_nmf_find_means (plt_job_cpu (job), &survey.model.x, survey.model.split, &means,
                              error))
    return false;
  if (!run_rounds (&survey, error))
    return false;
  if (records_fits (&survey) && survey.is_stopped)
    plt_nmf_best_fits_pause (best_fits);
  if (records_fits (&survey))
    plt_nmf_conclude (job, options, data, plt_nmf_best_fits_ranks (best_fits), !survey.is_stopped);
  return true;
}
