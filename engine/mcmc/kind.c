/* Checking MCMC chains, as a kind of job. */
#include "base/format.h"
#include "io/bytes/bounds.h"
#include "io/containers/chosen-array.h"
#include "io/formats/load.h"
#include "io/roles/options.h"
#include "mcmc/angles.h"
#include "mcmc/cut.h"
#include "mcmc/loo.h"
#include "mcmc/masses.h"
#include "mcmc/name-lists.h"
#include "mcmc/questions.h"
#include "mcmc/result-files.h"
#include "mcmc/run.h"
#include "prepare/row-rules.h"

#include <glib/gi18n.h>
#include <math.h>

static const PltChoice draw_axes[] = {
  { "auto", N_ ("Automatic") },
  { "0", N_ ("The first (0)") },
  { "1", N_ ("The second (1)") },
  { "2", N_ ("The third (2)") },
  { NULL },
};

static const PltChoice chain_axes[] = {
  { "auto", N_ ("Automatic") },
  { "none", N_ ("None: one chain") },
  { "0", N_ ("The first (0)") },
  { "1", N_ ("The second (1)") },
  { "2", N_ ("The third (2)") },
  { "3", N_ ("The fourth (3)") },
  { NULL },
};

static const PltChoice interval_kinds[] = {
  { "hdi", N_ ("Highest density") },
  { "equal-tails", N_ ("Equal tails") },
  { NULL },
};

static const PltParam params[] = {
  {
      .key = "burn-in",
      .field = PLT_FIELD (PltMcmcOptions, burn_in),
      .label = N_ ("Burn-in"),
      .help = N_ ("The fraction to drop from the start of each chain; nested samples have none"),
      .type = PLT_PARAM_REAL,
      .is_share = true,
      .group = PLT_GROUP_MODEL,
      .automatic = N_ ("as is usual for the format"),
      .max = 1,
      .below_max = true,
      .adjustable = true,
  },
  {
      .key = "burn-in-draws",
      .field = PLT_FIELD (PltMcmcOptions, burned_draws),
      .label = N_ ("Draws of burn-in"),
      .help = N_ ("How many draws to drop from each chain: one number, or one for each chain"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_ADVANCED,
      .automatic = N_ ("by the fraction"),
      .accepts = plt_accepts_counts,
      .adjustable = true,
  },
  {
      .key = "lags",
      .field = PLT_FIELD (PltMcmcOptions, max_lag),
      .given_field = PLT_FIELD (PltMcmcOptions, gave_max_lag),
      .label = N_ ("Lags"),
      .help = N_ ("The greatest lag of the autocorrelations"),
      .type = PLT_PARAM_INT,
      .group = PLT_GROUP_METHOD,
      .automatic = N_ ("a tenth of a chain, from 100 to 25,000"),
      .min = 1,
      .max = 1e12,
      .adjustable = true,
  },
  {
      .key = "skip-chains",
      .field = PLT_FIELD (PltMcmcOptions, skipped_chains),
      .label = N_ ("Chains to leave out"),
      .help = N_ ("The numbers of chains to leave out, such as 2 or 1,3-5"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_MODEL,
      .automatic = N_ ("none"),
      .accepts = plt_accepts_chain_numbers,
      .adjustable = true,
  },
  {
      .key = "variables",
      .field = PLT_FIELD (PltMcmcOptions, variables),
      .given_field = PLT_FIELD (PltMcmcOptions, gave_variables),
      .label = N_ ("Variables"),
      .help = N_ ("The only variables to check, between commas; * stands for any text"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_MODEL,
      .automatic = N_ ("all"),
      .adjustable = true,
  },
  {
      .key = "skip-variables",
      .field = PLT_FIELD (PltMcmcOptions, skipped_variables),
      .label = N_ ("Variables to leave out"),
      .help = N_ ("Variables to leave out, between commas; * stands for any text"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_MODEL,
      .automatic = N_ ("none"),
      .adjustable = true,
  },
  {
      .key = "intervals",
      .field = PLT_FIELD (PltMcmcOptions, masses),
      .label = N_ ("Intervals"),
      .help = N_ ("The masses of the credible intervals and contours, between commas"),
      .type = PLT_PARAM_TEXT,
      .group = PLT_GROUP_METHOD,
      .initial = PLT_USUAL_MASSES,
      .repeats = true,
      .accepts = plt_accepts_masses,
      .adjustable = true,
  },
  {
      .key = "interval-kind",
      .field = PLT_FIELD (PltMcmcOptions, interval_kind),
      .label = N_ ("Kind of interval"),
      .help = N_ ("The narrowest interval, or the one with equal tails"),
      .type = PLT_PARAM_CHOICE,
      .group = PLT_GROUP_ADVANCED,
      .initial = "hdi",
      .choices = interval_kinds,
      .adjustable = true,
  },
  {
      .key = "bounds",
      .field = PLT_FIELD (PltMcmcOptions, bounds),
      .label = N_ ("Bounds"),
      .help = N_ ("The values that variables can take, such as tau=0:,p=0:1"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_ADVANCED,
      .automatic = N_ ("as the files state"),
      .repeats = true,
      .accepts = plt_accepts_bounds,
      .adjustable = true,
  },
  {
      .key = "circular",
      .field = PLT_FIELD (PltMcmcOptions, angles),
      .label = N_ ("Angles"),
      .help = N_ ("Variables that are angles, in radians unless their bounds give the turn"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_ADVANCED,
      .automatic = N_ ("as the files state"),
      .repeats = true,
      .adjustable = true,
  },
  {
      .key = "probability",
      .field = PLT_FIELD (PltMcmcOptions, probabilities),
      .label = N_ ("Probability of"),
      .help = N_ ("Conditions to find the probability of, between semicolons, such as dm2>0"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_ADVANCED,
      .repeats = true,
      .accepts = plt_accepts_expressions,
      .adjustable = true,
  },
  {
      .key = "reweight",
      .field = PLT_FIELD (PltMcmcOptions, log_weights),
      .label = N_ ("Reweight by"),
      .help = N_ ("The logarithm of a weight for each draw, such as -0.5*(a-1)^2"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_ADVANCED,
      .repeats = true,
      .accepts = plt_accepts_expressions,
      .adjustable = true,
  },
  {
      .key = "log-likelihood",
      .field = PLT_FIELD (PltChainOptions, reads_log_likelihood),
      .label = N_ ("Read log-likelihoods"),
      .help = N_ ("Also read the log_likelihood group of an ArviZ file, for LOO"),
      .type = PLT_PARAM_SWITCH,
      .group = PLT_GROUP_READING,
      .initial = "false",
  },
  {
      .key = "tree",
      .field = PLT_FIELD (PltChainOptions, tree),
      .label = N_ ("Tree"),
      .help = N_ ("Which tree of a ROOT file, or which run of an emcee file"),
      .type = PLT_PARAM_TEXT,
      .group = PLT_GROUP_READING,
      .automatic = N_ ("the only one, or the usual one"),
  },
  PLT_ARRAY_PARAM,
  {
      .key = "draw-axis",
      .field = PLT_FIELD (PltChainOptions, draw_axis),
      .label = N_ ("Axis of the draws"),
      .help = N_ ("Which axis of a NumPy or MATLAB array runs over the draws"),
      .type = PLT_PARAM_CHOICE,
      .group = PLT_GROUP_READING,
      .initial = "auto",
      .choices = draw_axes,
  },
  {
      .key = "chain-axis",
      .field = PLT_FIELD (PltChainOptions, chain_axis),
      .label = N_ ("Axis of the chains"),
      .help = N_ ("Which axis of a NumPy or MATLAB array runs over the chains or the walkers"),
      .type = PLT_PARAM_CHOICE,
      .group = PLT_GROUP_READING,
      .initial = "auto",
      .choices = chain_axes,
  },
  PLT_DRAW_COLUMN_PARAMS,
  {
      .key = "walkers",
      .field = PLT_FIELD (PltChainOptions, n_walkers),
      .label = N_ ("Walkers"),
      .help = N_ ("How many walkers take turns in the rows of a table or a flat array"),
      .type = PLT_PARAM_INT,
      .group = PLT_GROUP_READING,
      .automatic = N_ ("as the file shows"),
      .min = 1,
      .max = PLT_MAX_GROUPS,
  },
  {
      .key = "corner",
      .field = PLT_FIELD (PltMcmcOptions, corner),
      .given_field = PLT_FIELD (PltMcmcOptions, gave_corner),
      .label = N_ ("Corner plot"),
      .help = N_ ("Up to eight variables for the corner plot, between commas"),
      .type = PLT_PARAM_TEXT,
      .takes_names = true,
      .group = PLT_GROUP_ADVANCED,
      .automatic = N_ ("the five of most concern"),
      .adjustable = true,
  },
  { NULL },
};

static const PltMetric metrics[] = {
  { .key = "max_rhat",
    .label = N_ ("Worst R-hat"),
    .headline = true,
    .quantity = PLT_QUANTITY_NEAR_ONE,
    .better = PLT_BETTER_LOWER,
    .precedence = 1,
    .brief_label = N_ ("R-hat") },
  { .key = "min_ess_bulk",
    .label = N_ ("Least bulk ESS"),
    .headline = true,
    .quantity = PLT_QUANTITY_COUNT,
    .better = PLT_BETTER_HIGHER },
  { .key = "min_ess_tail",
    .label = N_ ("Least tail ESS"),
    .headline = true,
    .quantity = PLT_QUANTITY_COUNT,
    .better = PLT_BETTER_HIGHER },
  { .key = "max_tau", .label = N_ ("Longest autocorrelation time"), .better = PLT_BETTER_LOWER },
  { .key = "flagged",
    .label = N_ ("Variables with warnings"),
    .quantity = PLT_QUANTITY_COUNT,
    .better = PLT_BETTER_LOWER },
  { .key = "more_draws",
    .label = N_ ("More draws needed in each chain"),
    .quantity = PLT_QUANTITY_COUNT,
    .better = PLT_BETTER_LOWER },
  { .key = "suggested_burn_in",
    .label = N_ ("Suggested burn-in"),
    .headline = true,
    .quantity = PLT_QUANTITY_SHARE },
  { .key = "divergent",
    .label = N_ ("Divergences"),
    .headline = true,
    .quantity = PLT_QUANTITY_COUNT,
    .better = PLT_BETTER_LOWER },
  { .key = "at_max_treedepth",
    .label = N_ ("Draws at the tree depth limit"),
    .quantity = PLT_QUANTITY_COUNT,
    .better = PLT_BETTER_LOWER },
  { .key = "min_ebfmi", .label = N_ ("Least E-BFMI"), .better = PLT_BETTER_HIGHER },
  { .key = "acceptance",
    .label = N_ ("Acceptance"),
    .headline = true,
    .quantity = PLT_QUANTITY_SHARE },
  { .key = "probability", .label = N_ ("Probability"), .headline = true },
  { .key = "pareto_k", .label = N_ ("Pareto k"), .headline = true },
  { .key = "elpd_loo", .label = N_ ("ELPD (LOO)"), .headline = true, .better = PLT_BETTER_HIGHER },
  { .key = "elpd_loo_se", .label = N_ ("Standard error of the ELPD") },
  { .key = "p_loo", .label = N_ ("Effective parameters (LOO)") },
  { .key = "variables", .label = N_ ("Variables"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "chains", .label = N_ ("Chains"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "draws", .label = N_ ("Draws kept"), .quantity = PLT_QUANTITY_COUNT },
  { NULL },
};

static const PltExample examples[] = {
  {
      .key = "mcmc",
      .name = N_ ("Four chains, one astray"),
      .description = N_ ("Synthetic chains fitting a peak on a background; one has not mixed"),
      .file = "chains.csv",
      .settings = (const char *const[]){ "burn-in", "0.2", NULL },
  },
  { NULL },
};

static const char *const clues[] = {
  "chain", "draw", "walker", "posterior", "likelihood", "lp__", "stan_version_major", NULL
};

static bool
recognises (const char *path)
{
  return plt_file_suggests (path, PLT_YIELDS_CHAINS);
}

static void *
read_draws (const PltReading *reading, GError **error)
{
  return plt_draws_open (reading, error);
}

static bool
prepare (void *data, const PltReading *reading, GError **error)
{
  PltDraws *draws = data;

  g_clear_pointer (&draws->cut, g_array_unref);
  if (!plt_chains_apply_rules (draws->all, reading, &draws->cut, error)
      || !plt_draws_select (draws, reading->params, error))
    return false;
  plt_draws_report_selection (draws, reading);
  return plt_draws_settle_cut (draws, reading, error)
         && plt_draws_take_questions (draws, reading, error)
         && plt_draws_unwrap_angles (draws, reading, error);
}

static void
free_data (void *data)
{
  plt_draws_free (data);
}

static bool
refresh (void *data, const PltReading *reading, bool *changed, GError **error)
{
  return plt_chains_refresh (((PltDraws *) data)->all, reading, changed, error)
         && (!*changed || prepare (data, reading, error));
}

/* Of the first chain. */
static PltMatrix *
preview (const void *data)
{
  const PltDraws *draws = data;
  const size_t n_columns = MIN (draws->variables->len, PLT_PREVIEW_COLUMNS);
  const char *names[PLT_PREVIEW_COLUMNS];

  for (size_t i = 0; i < n_columns; i++)
    names[i] = plt_draws_variable (draws, i)->label;

  PltMatrix *corner = plt_matrix_new (n_columns, names, NULL);
  for (size_t draw = 0; draw < MIN (plt_draws_chain (draws, 0)->n_draws, PLT_PREVIEW_ROWS); draw++)
    {
      double *row = plt_matrix_add_row (corner, NULL);

      for (size_t i = 0; i < n_columns; i++)
        if (!plt_draws_read (draws, i, (PltDrawRange){ 0, draw, 1 }, &row[i], NULL))
          row[i] = NAN;
    }
  return corner;
}

static char *
describe (const void *data)
{
  const PltDraws *draws = data;
  const size_t n_chains = draws->chains->len, n_variables = draws->variables->len;
  GString *text = g_string_new (_ (draws->all->format));
  size_t shortest = SIZE_MAX, longest = 0;

  for (size_t chain = 0; chain < n_chains; chain++)
    {
      shortest = MIN (shortest, plt_draws_chain (draws, chain)->n_draws);
      longest = MAX (longest, plt_draws_chain (draws, chain)->n_draws);
    }
  g_string_append_printf (text,
                          draws->all->is_nested
                              ? ngettext (": %s nested run of ", ": %s nested runs of ", n_chains)
                              : ngettext (": %s chain of ", ": %s chains of ", n_chains),
                          plt_format_count (n_chains).text);
  if (shortest < longest)
    g_string_append_printf (text, _ ("%s to "), plt_format_count (shortest).text);
  g_string_append_printf (text, ngettext ("%s draw", "%s draws", longest),
                          plt_format_count (longest).text);
  g_string_append_printf (text, ngettext (", %s variable", ", %s variables", n_variables),
                          plt_format_count (n_variables).text);
  return g_string_free (text, false);
}

static const char *const result_files[] = {
  "summary.csv",  "acf.csv",           "findings.csv",    "sampler.csv",
  "by_chain.csv", "batches.csv",       "correlation.csv", "regions.csv",
  "bounds.csv",   "intervals.csv",     "densities.csv",   "contours.csv",
  "summary.tex",  "probabilities.csv", "loo.csv",         NULL
};

const PltKind plt_mcmc_kind = {
  .key = "mcmc",
  .label = N_ ("MCMC"),
  .action = N_ ("Check MCMC chains"),
  .takes_many_files = true,
  .always_float64 = true,
  .shares_work = true,
  .param_tables = (const PltParam *const[]){ params, plt_row_rule_params, NULL },
  .group_titles = { [PLT_GROUP_MODEL] = N_ ("Draws to Check"),
                    [PLT_GROUP_METHOD] = N_ ("Checking") },
  .metrics = metrics,
  .examples = examples,
  .clues = clues,
  .recognises = recognises,
  .find_siblings = plt_chains_find_siblings,
  .read = read_draws,
  .prepare = prepare,
  .free_data = free_data,
  .refresh = refresh,
  .preview = preview,
  .describe = describe,
  .run = plt_mcmc_run,
  .write_results = plt_mcmc_write_results,
  .result_files = result_files,
  .compare = plt_loo_compare,
  .compared_table = PLT_MCMC_LOO,
};
