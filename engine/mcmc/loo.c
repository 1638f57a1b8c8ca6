#include "mcmc/loo.h"

#include "base/format.h"
#include "mcmc/pareto.h"
#include "mcmc/pass.h"

#include <glib/gi18n.h>

typedef struct
{
  double elpd, pareto_k;
  double lpd; /* With the observation left in. */
} Pointwise;

typedef struct
{
  double efficiency;
  Pointwise *all;
  const PltVariableBlock *block;
  Pointwise *own;
} Work;

static GArray *
find_observations (const PltChains *all)
{
  GArray *observations = plt_indices_new ();

  for (size_t i = 0; i < all->n_variables; i++)
    if (g_str_has_prefix (all->variables[i].label, "log_lik[")
        || g_str_has_prefix (all->variables[i].label, "log_lik."))
      g_array_append_val (observations, i);
  return observations;
}

/* The parameters' mean ESS over the number of draws; 1 for one chain, as in ArviZ. */
static double
find_efficiency (const PltStudy *study, const GArray *observations)
{
  g_autofree bool *is_observation = g_new0 (bool, study->draws->all->n_variables);
  double sum = 0, n = 0;

  for (size_t i = 0; i < observations->len; i++)
    is_observation[plt_index_at (observations, i)] = true;
  for (size_t variable = 0; study->n_chains > 1 && variable < study->n_variables; variable++)
    {
      const double *summary = plt_matrix_row (study->summary, variable);
      const double ess = pow (summary[PLT_SUMMARY_SD] / summary[PLT_SUMMARY_MCSE], 2);

      if (isnormal (ess) && !is_observation[plt_index_at (study->draws->variables, variable)]
          && plt_draws_variable (study->draws, variable)->role == PLT_ROLE_PARAMETER)
        {
          sum += ess;
          n++;
        }
    }
  return n > 0 ? sum / n / (double) (study->shortest * study->n_chains) : 1;
}

static double
log_sum_exp (const double *values, size_t n)
{
  double greatest = -INFINITY, sum = 0;

  for (size_t i = 0; i < n; i++)
    greatest = MAX (greatest, values[i]);
  for (size_t i = 0; i < n; i++)
    sum += exp (values[i] - greatest);
  return greatest + log (sum);
}

static bool
leave_out (void *data, size_t own, int32_t thread, GError **error)
{
  const Work *work = data;
  const PltStudy *study = work->block->study;
  const size_t n = study->n_kept;
  g_autofree double *likelihoods = g_new0 (double, n), *weights = g_new0 (double, n);
  bool are_finite = true, varies = false;

  for (size_t chain = 0, start = 0; chain < study->n_chains; start += study->kept[chain++].length)
    memcpy (likelihoods + start, work->block->rows[own * study->n_chains + chain],
            study->kept[chain].length * sizeof (double));
  for (size_t i = 0; i < n; i++)
    {
      weights[i] = -likelihoods[i];
      are_finite &= isfinite (likelihoods[i]) != 0;
      varies |= likelihoods[i] != likelihoods[0];
    }
  if (!are_finite || !varies)
    {
      const double exact = are_finite ? likelihoods[0] : NAN;

      work->own[own] = (Pointwise){ exact, NAN, exact };
      return true;
    }

  const double k = plt_pareto_smooth (weights, n, work->efficiency);
  const double total = log_sum_exp (weights, n);
  for (size_t i = 0; i < n; i++)
    weights[i] += likelihoods[i];
  work->own[own] = (Pointwise){ log_sum_exp (weights, n) - total, k,
                                log_sum_exp (likelihoods, n) - log ((double) n) };
  return true;
}

static bool
visit_block (const PltVariableBlock *block, void *data, GError **error)
{
  const Work *shared = data;
  g_autofree Pointwise *found = g_new0 (Pointwise, MAX (block->n_own, 1));

  if (!plt_study_run (block->study, block->n_own, leave_out,
                      &(Work){ shared->efficiency, NULL, block, found }, error))
    return false;
  found = plt_block_share (block, found, sizeof *found, error);
  if (found != NULL)
    memcpy (shared->all + block->variables[0], found, block->n_variables * sizeof *found);
  return found != NULL;
}

typedef struct
{
  double sum, error;
} Total;

/* Of @values less @others, which may be empty. */
static Total
add_up (PltStoredArray values, PltStoredArray others)
{
  double sum = 0, squares = 0;

  for (size_t pass = 0; pass < 2; pass++)
    for (size_t i = 0; i < values.length; i++)
      {
        const double term =
            plt_stored_at (values, i) - (others.length > 0 ? plt_stored_at (others, i) : 0);

        if (pass == 0)
          sum += term;
        else
          squares += pow (term - sum / (double) values.length, 2);
      }
  return (Total){ sum, sqrt (squares * (double) values.length / ((double) values.length - 1)) };
}

static void
report (PltStudy *study, const GArray *observations, const Pointwise *all)
{
  g_autoptr (PltMatrix) table = plt_mcmc_table_new (PLT_MCMC_LOO, 0);
  size_t n_doubtful = 0, worst = 0;
  double lpd = 0;

  for (size_t i = 0; i < observations->len; i++)
    {
      const char *name = study->draws->all->variables[plt_index_at (observations, i)].name;

      memcpy (plt_matrix_add_row (table, name), (double[]){ all[i].elpd, all[i].pareto_k },
              table->n_columns * sizeof (double));
      lpd += all[i].lpd;
      if (all[i].pareto_k > PLT_MAX_PARETO_K
          && (n_doubtful++ == 0 || all[i].pareto_k > all[worst].pareto_k))
        worst = i;
    }

  const Total elpd = add_up (plt_stored_down (table, PLT_COLUMN_ELPD), (PltStoredArray){ 0 });
  g_autofree char *name =
      plt_excerpt (study->draws->all->variables[plt_index_at (observations, worst)].label);
  plt_study_report (study, PLT_MCMC_LOO, table, 0);
  plt_job_set_metric (study->job, "elpd_loo", elpd.sum);
  plt_job_set_metric (study->job, "elpd_loo_se", elpd.error);
  plt_job_set_metric (study->job, "p_loo", lpd - elpd.sum);
  if (isnan (elpd.sum))
    plt_job_notice (study->job, _ ("A log-likelihood is not finite, so there is no elpd_loo. "
                                   "loo.csv shows for which observations."));
  if (n_doubtful > 0)
    plt_study_doubt_answers (
        study, g_strdup_printf (_ ("LOO cannot be trusted: Pareto k is over 0.7 for %s of %s "
                                   "observations, and %s for %s; refit without each of those."),
                                plt_format_count (n_doubtful).text,
                                plt_format_count (observations->len).text,
                                plt_format_fixed (all[worst].pareto_k, 2).text, name));
}

bool
plt_study_loo (PltStudy *study, GError **error)
{
  g_autoptr (GArray) observations = find_observations (study->draws->all);

  if (observations->len > 0 && study->weights != NULL)
    plt_job_notice (study->job, _ ("There is no LOO, as that needs draws without weights."));
  if (observations->len == 0 || study->weights != NULL)
    return true;

  g_autofree Pointwise *all = g_new0 (Pointwise, observations->len);
  g_autoptr (GArray) each = plt_indices_new ();
  for (size_t i = 0; i < observations->len; i++)
    g_array_append_val (each, i);

  PltDraws draws = *study->draws;
  PltStudy view = *study;
  draws.variables = observations;
  view.draws = &draws;

  const bool ok = plt_study_pass (
      &view,
      &(PltPass){ .variables = each,
                  .windows = study->kept,
                  .n_windows = study->n_chains,
                  .is_on_cpu = true,
                  .reads_rows = true,
                  .visit = visit_block,
                  .data = &(Work){ .efficiency = find_efficiency (study, observations), all } },
      error);
  study->fetched = view.fetched;
  study->fetched_size = view.fetched_size;
  if (ok)
    report (study, observations, all);
  return ok;
}

static PltStoredArray
read_elpds (const PltRun *run)
{
  const PltMatrix *table = plt_run_matrix (run, PLT_MCMC_LOO);

  return table != NULL ? plt_stored_down (table, PLT_COLUMN_ELPD) : (PltStoredArray){ 0 };
}

PltMatrix *
plt_loo_compare (const PltRun *const *runs, size_t n_runs)
{
  PltStoredArray best = { 0 };
  size_t n_alike = 0;

  for (size_t i = 0; i < n_runs; i++)
    {
      const PltStoredArray own = read_elpds (runs[i]);

      if (own.length == 0 || (n_alike > 0 && own.length != best.length)
          || isnan (add_up (own, own).sum))
        continue;
      if (n_alike++ == 0 || add_up (own, best).sum > 0)
        best = own;
    }
  if (n_alike < 2)
    return NULL;

  PltMatrix *table = plt_matrix_new (
      2, (const char *const[]){ PLT_COLUMN_ELPD_DIFF, PLT_COLUMN_SE_DIFF, NULL }, NULL);
  for (size_t i = 0; i < n_runs; i++)
    {
      const PltStoredArray own = read_elpds (runs[i]);
      const Total below = own.length == best.length ? add_up (best, own) : (Total){ NAN, NAN };

      memcpy (plt_matrix_add_row (table, NULL), (double[]){ below.sum, below.error },
              2 * sizeof (double));
    }
  return table;
}
