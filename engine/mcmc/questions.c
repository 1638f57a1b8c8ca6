#include "mcmc/questions.h"

#include "base/format.h"
#include "mcmc/pareto.h"

#include <glib/gi18n.h>

/* Draws that the burn-in drops may outweigh those kept by far. */
#define MAX_LOG_WEIGHT 600

/* With fewer draws, a short tail is for lack of them, and not because the weights have a ceiling.
 */
#define MIN_DRAWS_FOR_TAIL 25

typedef struct
{
  size_t n_chains;
  const PltChain **chains;
  size_t *starts; /* Of each chain among all the draws, with the burn-in; and then their end. */
} Layout;

static void
clear_layout (Layout *layout)
{
  g_free (layout->chains);
  g_free (layout->starts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Layout, clear_layout)

static Layout
lay_out (const PltDraws *draws)
{
  const size_t n = draws->chains->len;
  const Layout layout = { n, g_new0 (const PltChain *, n + 1), g_new0 (size_t, n + 1) };

  for (size_t chain = 0; chain < n; chain++)
    {
      layout.chains[chain] = plt_draws_chain (draws, chain);
      layout.starts[chain + 1] = layout.starts[chain] + layout.chains[chain]->n_draws;
    }
  return layout;
}

/* Returns: (transfer none): a new column that has @values from place @first on; or NULL. */
static PltStoredColumn *
store (const PltDraws *draws, const double *values, size_t first, size_t n, GError **error)
{
  PltStoredColumn *column = plt_column_store_add (draws->all->store);

  return plt_column_store_take (draws->all->store, &column, 1, first, n,
                                g_memdup2 (values, n * sizeof *values), error)
             ? column
             : NULL;
}

/* Returns: (transfer full): the logarithm of each draw's weight, old times new; or NULL. */
static double *
find_log_weights (const PltDraws *draws, const Layout *layout, const PltReading *reading,
                  GStrv lines, GError **error)
{
  const size_t n = layout->starts[layout->n_chains];
  g_autofree double *sums = g_new0 (double, n);

  for (size_t i = 0; i < layout->n_chains && layout->chains[i]->weights != NULL; i++)
    {
      if (!plt_stored_column_read (layout->chains[i]->weights, layout->chains[i]->first,
                                   layout->chains[i]->n_draws, sums + layout->starts[i], error))
        return NULL;
      for (size_t draw = layout->starts[i]; draw < layout->starts[i + 1]; draw++)
        sums[draw] = log (sums[draw]);
    }
  for (; *lines != NULL; lines++)
    {
      g_autofree double *terms =
          plt_chains_evaluate (draws->all, layout->chains, reading, "reweight", *lines, error);

      if (terms == NULL)
        return NULL;
      for (size_t i = 0; i < n; i++)
        sums[i] += terms[i];
    }
  return g_steal_pointer (&sums);
}

/* Sets draws->pareto_k and @greatest, from the draws after the burn-in. */
static bool
inspect_weights (PltDraws *draws, const Layout *layout, const double *logs, double *greatest,
                 GError **error)
{
  g_autofree double *kept = g_new (double, layout->starts[layout->n_chains]);
  size_t n = 0;

  *greatest = -INFINITY;
  for (size_t chain = 0; chain < layout->n_chains; chain++)
    for (size_t i = layout->starts[chain] + plt_draws_kept (draws, chain).first;
         i < layout->starts[chain + 1]; i++)
      {
        if (!(logs[i] < INFINITY))
          return plt_refuse_input (
              error,
              _ ("⟦--reweight⟧ is %s for a draw of chain %zu. It is the logarithm of a weight; "
                 "leave such draws out with ⟦--where⟧."),
              isnan (logs[i]) ? "NaN" : "+∞", plt_draws_chain_number (draws, chain));
        *greatest = fmax (*greatest, logs[i]);
        kept[n++] = logs[i];
      }
  if (*greatest == -INFINITY)
    return plt_refuse_input (error, _ ("⟦--reweight⟧ gives every draw after the burn-in a weight "
                                       "of 0. It is the logarithm of a weight; check it."));

  size_t n_heavy = 0;
  for (size_t i = 0; i < n; i++)
    n_heavy += kept[i] == *greatest;
  draws->pareto_k = plt_pareto_smooth (kept, n, 1);
  if (isinf (draws->pareto_k) && n_heavy >= MIN_DRAWS_FOR_TAIL)
    draws->pareto_k = NAN;
  return true;
}

static bool
reweight (PltDraws *draws, const Layout *layout, const PltReading *reading, GStrv lines,
          GError **error)
{
  g_autofree double *weights = find_log_weights (draws, layout, reading, lines, error);
  double greatest = 0;

  if (weights == NULL || !inspect_weights (draws, layout, weights, &greatest, error))
    return false;
  for (size_t i = 0; i < layout->starts[layout->n_chains]; i++)
    weights[i] = fmax (exp (fmin (weights[i] - greatest, MAX_LOG_WEIGHT)), DBL_MIN);
  for (size_t i = 0; i < layout->n_chains; i++)
    {
      PltChain *chain = (PltChain *) layout->chains[i];

      chain->weights =
          store (draws, weights + layout->starts[i], chain->first, chain->n_draws, error);
      if (chain->weights == NULL)
        return false;
    }
  return true;
}

static bool
add_truths (const PltDraws *draws, const Layout *layout, const PltReading *reading,
            const char *condition, GError **error)
{
  g_autofree double *values =
      plt_chains_evaluate (draws->all, layout->chains, reading, "probability", condition, error);
  size_t n = 0;

  if (values == NULL)
    return false;
  for (size_t chain = 0; chain < layout->n_chains; chain++)
    for (size_t i = layout->starts[chain] + plt_draws_kept (draws, chain).first;
         i < layout->starts[chain + 1]; i++)
      values[n++] = isnan (values[i]) ? NAN : values[i] != 0;

  PltStoredColumn *column = store (draws, values, 0, n, error);
  if (column != NULL)
    g_ptr_array_add (draws->truths, column);
  return column != NULL;
}

bool
plt_draws_take_questions (PltDraws *draws, const PltReading *reading, GError **error)
{
  const PltMcmcOptions options = PLT_OPTIONS (PltMcmcOptions, reading->params);
  g_auto (GStrv) log_weights = g_strsplit (options.log_weights ?: "", "\n", -1);
  g_auto (GStrv) conditions = g_strsplit (options.probabilities ?: "", "\n", -1);
  g_auto (Layout) layout = lay_out (draws);

  draws->pareto_k = NAN;
  g_ptr_array_set_size (draws->truths, 0);
  for (char **condition = conditions; *condition != NULL; condition++)
    if (!add_truths (draws, &layout, reading, *condition, error))
      return false;
  return log_weights[0] == NULL || reweight (draws, &layout, reading, log_weights, error);
}

/* Every shard has the @truths, and finds the same. */
static bool
summarise (const PltStudy *study, const double *truths, double *summary, GError **error)
{
  PltDevice *cpu = plt_job_cpu (study->job);
  const PltMcmcOps *ops = cpu->solvers[PLT_FLOAT64]->mcmc;
  g_autofree size_t *lengths = g_new (size_t, study->n_chains);
  g_autofree const double **rows = g_new (const double *, study->n_chains);

  for (size_t chain = 0; chain < study->n_chains; truths += lengths[chain++])
    {
      lengths[chain] = study->kept[chain].length;
      rows[chain] = truths;
    }

  const PltMcmcShape shape = {
    1, study->n_chains, lengths, 0, PLT_MCMC_SORTED | PLT_MCMC_EVERY_DRAW, study->weights
  };
  PltMcmc *mcmc = ops->create (cpu, &shape, error);
  if (mcmc == NULL)
    return false;

  const bool ok = ops->load (mcmc, rows, 1, error) && ops->summarise (mcmc, summary, error);
  ops->free (mcmc);
  return ok;
}

/* The error of a weighted mean of independent draws, whose weights add up to Kish's size. */
static double
find_independent_error (const PltStudy *study, const double *truths, double mean)
{
  double squares = 0;

  for (size_t i = 0; i < study->n_kept; i++)
    squares += pow (study->weights[i] * (truths[i] - mean), 2);
  return sqrt (squares) / study->weighted_size;
}

static void
tell (const PltStudy *study, const char *condition, const double *row)
{
  g_autofree char *quoted = plt_excerpt (condition);
  const double probability = row[0], mcse = row[1];
  const int32_t decimals = mcse > 0 ? (int32_t) fmin (1 - floor (log10 (mcse)), 12) : 3;

  if (isnan (probability))
    plt_job_notice (study->job,
                    _ ("%s is NaN for some draws, so it has no probability. Leave them out with "
                       "⟦--where⟧."),
                    quoted);
  else if (probability == 0 || probability == 1)
    plt_job_notice (study->job,
                    probability == 0 ? _ ("No draw meets %s: its probability is too low for these "
                                          "chains to measure.")
                                     : _ ("Every draw meets %s: its probability is too near 1 for "
                                          "these chains to measure."),
                    quoted);
  else
    plt_job_notice (study->job, _ ("The probability of %s is %s ± %s, or odds of %s to 1."), quoted,
                    plt_format_fixed (probability, decimals).text,
                    plt_format_fixed (mcse, decimals).text, plt_format_rounded (row[2], 3).text);
}

static bool
add_probability (const PltStudy *study, const PltStoredColumn *column, const char *condition,
                 PltMatrix *table, GError **error)
{
  g_autofree double *truths = plt_stored_column_copy (column, 0, study->n_kept, error);
  double summary[PLT_N_SUMMARY_COLUMNS];

  if (truths == NULL || !summarise (study, truths, summary, error))
    return false;

  double *row = plt_matrix_add_row (table, condition);
  row[0] = CLAMP (summary[PLT_SUMMARY_MEAN], 0, 1);
  row[1] = plt_study_is_nested (study) ? find_independent_error (study, truths, row[0])
                                       : summary[PLT_SUMMARY_MCSE];
  row[2] = row[0] / (1 - row[0]);
  tell (study, condition, row);
  return true;
}

static void
judge_weights (PltStudy *study)
{
  const double k = study->draws->pareto_k;

  plt_job_set_metric (study->job, "pareto_k", k);
  if (k > PLT_MAX_PARETO_K)
    plt_study_doubt_answers (
        study, g_strdup_printf (_ ("The reweighting cannot be trusted: a few draws carry the "
                                   "weight (Pareto k %s, over 0.7); sample again under the new "
                                   "prior."),
                                plt_format_fixed (k, 2).text));
}

bool
plt_study_answer_questions (PltStudy *study, GError **error)
{
  g_auto (GStrv) conditions = g_strsplit (study->options.probabilities ?: "", "\n", -1);
  g_autoptr (PltMatrix) table = plt_mcmc_table_new (PLT_MCMC_PROBABILITIES, 0);
  const GPtrArray *truths = study->draws->truths;

  judge_weights (study);
  for (size_t i = 0; i < truths->len; i++)
    if (!add_probability (study, truths->pdata[i], conditions[i], table, error))
      return false;
  plt_job_set_metric (study->job, "probability", table->n_rows > 0 ? table->values[0] : NAN);
  if (table->n_rows > 0)
    plt_study_report (study, PLT_MCMC_PROBABILITIES, table, 0);
  return true;
}
