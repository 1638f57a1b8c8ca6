#include "nmf/survey.h"

#include "core/format.h"
#include "io/input.h"
#include "nmf/bayes.h"
#include "nmf/classical.h"
#include "nmf/held-out.h"
#include "nmf/ledger.h"
#include "nmf/params.h"
#include "nmf/verdict.h"

#include <glib/gi18n.h>

typedef struct
{
  PltJob *job;
  const PltParams *params;
  const PltNmfData *data;
  PltNmfLedger *ledger;
  int64_t n_restarts, n_trials; /* At each rank. */
  size_t n_fits;
  bool has_begun, is_stopped;
} Survey;

static void
clear_fit (PltNmfFit *fit)
{
  g_free (fit->w);
  g_free (fit->h);
  for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS; bound++)
    {
      g_free (fit->w_bounds[bound]);
      g_free (fit->h_bounds[bound]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfFit, clear_fit)

/* Restart r is the run that seed + r - 1 gives alone. */
static PltNmfFit
describe_fit (const Survey *survey, size_t rank, int64_t number)
{
  return (PltNmfFit){ .job = survey->job,
                      .x = survey->data->x,
                      .x_sum = survey->data->census.sum,
                      .rank = rank,
                      .seed = plt_params_int (survey->params, "seed") + number - 1,
                      .restart = number,
                      .n_done = plt_nmf_ledger_n_finished (survey->ledger),
                      .n_fits = survey->n_fits };
}

static bool
make_room (PltNmfFit *fit, GError **error)
{
  fit->w = plt_input_realloc (NULL, fit->x.n_rows * fit->rank, sizeof (double), error);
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
               "--precision float64.")
          : _ ("The numbers stopped being finite at iteration %jd of rank %zu. Try another "
               "solver or loss."),
      (intmax_t) fit->n_iterations, fit->rank);
  return false;
}

static bool
solve (Survey *survey, PltNmfFit *fits, size_t n_fits, GError **error)
{
  for (size_t i = 0; i < n_fits; i++)
    if (!make_room (&fits[i], error))
      return false;
  if (plt_nmf_is_bayesian (survey->params)
          ? !plt_nmf_fit_bayes (fits, &survey->data->given, error)
          : !plt_nmf_fit_classical (fits, n_fits, &survey->data->given, error))
    return false;
  for (size_t i = 0; i < n_fits; i++)
    {
      if (!check_finite (&fits[i], error))
        return false;
      survey->is_stopped |= !fits[i].is_finished;
    }
  return true;
}

/* Asked when there is a fit to do. The first is always begun, so that there is a result. */
static bool
may_go_on (Survey *survey)
{
  survey->is_stopped |= survey->has_begun && plt_job_should_stop (survey->job);
  survey->has_begun = true;
  return !survey->is_stopped;
}

static bool
fit_restarts (Survey *survey, size_t rank, GError **error)
{
  const PltNmfFit model = describe_fit (survey, rank, 1);
  const size_t batch_size =
      plt_nmf_is_bayesian (survey->params) ? 1 : plt_nmf_plan_classical (&model, error);

  for (int64_t next = 1; batch_size > 0;)
    {
      g_autoptr (GArray) batch = g_array_new (false, false, sizeof (PltNmfFit));

      g_array_set_clear_func (batch, (GDestroyNotify) clear_fit);
      for (; next <= survey->n_restarts && batch->len < batch_size; next++)
        if (!plt_nmf_ledger_has (survey->ledger, next, false))
          g_array_append_vals (batch, (PltNmfFit[]){ describe_fit (survey, rank, next) }, 1);
      if (batch->len == 0 || !may_go_on (survey))
        return true;
      if (!solve (survey, (PltNmfFit *) batch->data, batch->len, error))
        return false;
      plt_nmf_ledger_add_restarts (survey->ledger, (PltNmfFit *) batch->data, batch->len);
    }
  return false;
}

/* A trial's number picks its mask, which is therefore the same at every rank. */
static bool
fit_trial (Survey *survey, size_t rank, int64_t number, GError **error)
{
  g_auto (PltNmfFit) fit = describe_fit (survey, rank, number);
  g_auto (PltNmfMask) mask = plt_nmf_mask (&fit.x, fit.seed);

  fit.x = mask.x;
  fit.x_sum = plt_nmf_census (&mask.x).sum;
  fit.is_trial = true;
  if (mask.hidden->len == 0 || fit.x_sum == 0)
    return plt_refuse_input (error,
                             _ ("The matrix has too few entries to hold some out. Choose the "
                                "rank by consensus."));
  if (!solve (survey, &fit, 1, error))
    return false;
  if (fit.is_finished)
    plt_nmf_ledger_add_trial (
        survey->ledger, &fit,
        plt_nmf_held_out_error (&mask, fit.w, fit.h, rank, plt_nmf_beta (survey->params)));
  return true;
}

static bool
fit_rank (Survey *survey, size_t rank, GError **error)
{
  plt_nmf_ledger_open_rank (survey->ledger, rank);
  if (!fit_restarts (survey, rank, error))
    return false;
  for (int64_t number = 1; number <= survey->n_trials; number++)
    if (!plt_nmf_ledger_has (survey->ledger, number, true) && may_go_on (survey)
        && !fit_trial (survey, rank, number, error))
      return false;

  if (!survey->is_stopped)
    plt_nmf_ledger_close_rank (survey->ledger);
  plt_nmf_set_metrics (survey->job, plt_nmf_ledger_ranks (survey->ledger));
  return true;
}

static int64_t
plan_trials (PltJob *job, const PltNmfData *data)
{
  const PltParams *params = plt_job_params (job);

  if (!plt_nmf_is_survey (params) || !plt_params_is (params, "rank-by", "held-out"))
    return 0;
  plt_job_notice (job, _ ("Each of the %s held-out masks hides %s %% of the entries."),
                  plt_params_text (params, "masks"),
                  plt_format_rounded (100 * plt_nmf_hidden_share (&data->x), 2).text);
  return plt_params_int (params, "masks");
}

bool
plt_nmf_survey (PltJob *job, const PltNmfData *data, GError **error)
{
  const PltParams *params = plt_job_params (job);
  const PltNmfRange ranks = plt_nmf_ranks (params);
  g_autoptr (PltNmfLedger) ledger = plt_nmf_ledger_new (job, data);
  Survey survey = { .job = job,
                    .params = params,
                    .data = data,
                    .ledger = ledger,
                    .n_restarts = plt_params_int (params, "restarts"),
                    .n_trials = plan_trials (job, data) };

  survey.n_fits = (ranks.last - ranks.first + 1) * (survey.n_restarts + survey.n_trials);
  for (size_t rank = ranks.first; rank <= ranks.last && !survey.is_stopped; rank++)
    if (!fit_rank (&survey, rank, error))
      return false;
  plt_nmf_conclude (job, plt_nmf_ledger_ranks (ledger), !survey.is_stopped);
  return true;
}
