#include "nmf/params.h"

#include "io/matrix/options.h"
#include "shared/nmf/ops.h"

#include <glib/gi18n.h>

#define SURVEY_RESTARTS 30

bool
plt_nmf_parse_range (const char *text, PltNmfRange *range)
{
  g_auto (GStrv) ends = g_strsplit (text, ":", 2);
  uint64_t first = 0, last = 0;

  if (ends[0] == NULL
      || !g_ascii_string_to_unsigned (g_strstrip (ends[0]), 10, 1, UINT32_MAX, &first, NULL)
      || !g_ascii_string_to_unsigned (ends[1] != NULL ? g_strstrip (ends[1]) : ends[0], 10, first,
                                      UINT32_MAX, &last, NULL))
    return false;
  *range = (PltNmfRange){ first, last };
  return true;
}

static bool
accepts_ranks (const char *text, GError **error)
{
  PltNmfRange ranks;

  if (plt_nmf_parse_range (text, &ranks) && ranks.last <= PLT_NMF_MAX_RANK)
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("Give a whole number from 1 to %d, or a range such as 2:6."), PLT_NMF_MAX_RANK);
  return false;
}

PltNmfRange
plt_nmf_ranks (const PltParams *params)
{
  PltNmfRange ranks = { 0 };

  plt_nmf_parse_range (plt_params_text (params, "rank"), &ranks);
  return ranks;
}

bool
plt_nmf_is_survey (const PltParams *params)
{
  const PltNmfRange ranks = plt_nmf_ranks (params);

  return ranks.first < ranks.last;
}

bool
plt_nmf_is_bayesian (const PltParams *params)
{
  return plt_params_text (params, "solver") != NULL && !plt_params_is (params, "solver", "hals")
         && !plt_params_is (params, "solver", "mu");
}

static bool
is_classical (const PltParams *params)
{
  return !plt_nmf_is_bayesian (params);
}

static bool
is_optimiser (const PltParams *params)
{
  return !plt_params_is (params, "solver", "gibbs");
}

static bool
has_given_w (const PltParams *params)
{
  return plt_params_is_given (params, "init-w");
}

static bool
has_prior_on_w (const PltParams *params)
{
  return plt_nmf_is_bayesian (params) && !plt_params_switch (params, "fix-w");
}

static bool
has_even_alpha (const PltParams *params)
{
  return has_prior_on_w (params) && !plt_params_is_given (params, "prior-alpha-file");
}

static bool
has_even_beta (const PltParams *params)
{
  return plt_nmf_is_bayesian (params) && !plt_params_is_given (params, "prior-beta-file");
}

bool
plt_nmf_has_given_factors (const PltParams *params)
{
  return has_given_w (params) || (is_classical (params) && plt_params_is_given (params, "init-h"));
}

static bool
makes_start (const PltParams *params)
{
  return is_classical (params) && !plt_nmf_has_given_factors (params);
}

static bool
has_fixed_start (const PltParams *params)
{
  return plt_nmf_has_given_factors (params)
         || (makes_start (params) && plt_params_is_given (params, "init")
             && !plt_params_is (params, "init", "random"));
}

double
plt_nmf_beta (const PltParams *params)
{
  const int32_t choice = plt_params_choice (params, "loss");

  return choice >= 0 ? 2 - choice : plt_params_real (params, "loss");
}

bool
plt_nmf_l1_only_rescales (const PltParams *params)
{
  return is_classical (params) && plt_nmf_beta (params) == 1
         && plt_params_real (params, "l1-w") + plt_params_real (params, "l1-h") > 0;
}

/* Whether @key is @text, or would be chosen so as @automatic. */
static bool
will_be (const PltParams *params, const char *key, const char *automatic, const char *text)
{
  return plt_params_is_given (params, key) ? plt_params_is (params, key, text)
                                           : g_str_equal (automatic, text);
}

static const char *
automatic_solver (const PltParams *params)
{
  return plt_nmf_beta (params) == 2 ? "hals" : "mu";
}

static const char *
automatic_criterion (const PltParams *params)
{
  return plt_params_is (params, "solver", "vb") ? "elbo" : "consensus";
}

static bool
is_ranked_by (const PltParams *params, const char *criterion)
{
  return plt_nmf_is_survey (params)
         && will_be (params, "rank-by", automatic_criterion (params), criterion);
}

static bool
holds_out (const PltParams *params)
{
  return is_ranked_by (params, "held-out");
}

static int64_t
count_restarts (const PltParams *params)
{
  if (plt_params_is_given (params, "restarts"))
    return plt_params_int (params, "restarts");
  return plt_nmf_is_survey (params) && !has_fixed_start (params) ? SURVEY_RESTARTS : 1;
}

static bool
has_restarts (const PltParams *params)
{
  return count_restarts (params) > 1;
}

bool
plt_nmf_takes_singles (const PltParams *params)
{
  return is_optimiser (params) && !plt_params_is (params, "precision", "float64");
}

/* HALS with missing entries goes down whole columns of X, once for each component. */
bool
plt_nmf_can_split (const PltParams *params, bool has_missing)
{
  return !plt_nmf_is_survey (params) && !has_restarts (params) && is_optimiser (params)
         && !(has_missing && will_be (params, "solver", automatic_solver (params), "hals"));
}

/* Random starts may all end in a poorer optimum than NNDSVDa's, which is the start without them. */
bool
plt_nmf_adds_default_start (const PltParams *params, size_t rank, size_t shorter_side)
{
  return makes_start (params) && !plt_params_is_given (params, "init")
         && plt_params_is (params, "init", "random") && rank <= shorter_side;
}

void
plt_nmf_choose_method (PltJob *job, size_t shorter_side)
{
  const PltParams *params = plt_job_params (job);
  const bool can_decompose = plt_nmf_ranks (params).last <= shorter_side;

  plt_job_choose (job, "solver", automatic_solver (params));
  plt_job_choose_number (job, "restarts", (double) count_restarts (params));
  if (makes_start (params))
    plt_job_choose (job, "init", can_decompose && !has_restarts (params) ? "nndsvda" : "random");
  if (plt_nmf_is_survey (params))
    plt_job_choose (job, "rank-by", automatic_criterion (params));
}

typedef struct
{
  bool is_broken;
  const char *blamed_key, *message;
} Rule;

static bool
keeps_rules (const Rule *rules, size_t n_rules, const char **blamed_key, GError **error)
{
  for (const Rule *rule = rules; rule < rules + n_rules; rule++)
    if (rule->is_broken)
      {
        *blamed_key = rule->blamed_key;
        g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE, _ (rule->message));
        return false;
      }
  return true;
}

static bool
is_changed (const PltParams *params, const char *key)
{
  const char *initial = plt_params_find (params, key)->initial;

  return plt_params_is_given (params, key)
         && (initial == NULL || plt_params_real (params, key) != g_ascii_strtod (initial, NULL));
}

/* Returns: the first of @keys, numbers or files, that is not at its default; or NULL. */
static const char *
find_changed (const PltParams *params, const char *const *keys)
{
  while (*keys != NULL && !is_changed (params, *keys))
    keys++;
  return *keys;
}

#define FIND_CHANGED(params, ...) find_changed (params, (const char *const[]){ __VA_ARGS__, NULL })

/* A parameter that changes what is asked for is never ignored. Those that only steer the search,
 * such as the start and the tolerance, get a notice where they do not apply. */
static bool
check_question (const PltParams *params, const char **blamed_key, GError **error)
{
  const bool is_bayesian = plt_nmf_is_bayesian (params),
             fixes_w = plt_params_switch (params, "fix-w");
  const char *penalty = FIND_CHANGED (params, "l1-w", "l2-w", "l1-h", "l2-h");
  const char *prior = FIND_CHANGED (params, "prior-alpha", "prior-beta", "prior-shape",
                                    "prior-rate", "prior-alpha-file", "prior-beta-file");
  const char *on_w = FIND_CHANGED (params, "l1-w", "l2-w", "prior-alpha", "prior-alpha-file");
  const Rule rules[] = {
    { fixes_w && !has_given_w (params), "fix-w",
      N_ ("There is no W to hold fixed. Give its file with --init-w.") },
    { is_bayesian && has_given_w (params) && !fixes_w, "init-w",
      N_ ("The Bayesian solvers can hold a W fixed, but cannot start from one. Add --fix-w, or "
          "choose hals or mu.") },
    { fixes_w && plt_params_is (params, "solver", "bld-mult"), "solver",
      N_ ("bld-mult can diverge with W held fixed. Choose bld-mirror, which has the same "
          "objective.") },
    { is_bayesian && plt_params_is_given (params, "init-h"), "init-h",
      N_ ("The Bayesian solvers cannot start from an H. Leave it out, or choose hals or mu.") },
    { is_bayesian && plt_params_is_given (params, "loss") && plt_nmf_beta (params) != 1, "loss",
      N_ ("The Bayesian solvers model Poisson counts, whose loss is kl. Choose that, or the solver "
          "hals or mu.") },
    { is_bayesian && penalty != NULL, penalty,
      N_ ("The Bayesian solvers take priors, not penalties. Use --prior-alpha or --prior-beta, or "
          "choose hals or mu.") },
    { !is_bayesian && prior != NULL, prior,
      N_ ("Only the Bayesian solvers have priors. Choose one, such as vb, or leave this out.") },
    { fixes_w && on_w != NULL, on_w,
      N_ ("W is held fixed, so no penalty or prior can act on it. Leave this out, or --fix-w.") },
    { plt_params_is_given (params, "prior-alpha-file") && is_changed (params, "prior-alpha"),
      "prior-alpha",
      N_ ("The file of weights is the prior on W already. Give only one of the two.") },
    { plt_params_is_given (params, "prior-beta-file") && is_changed (params, "prior-beta"),
      "prior-beta",
      N_ ("The file of weights is the prior on H already. Give only one of the two.") },
    { plt_nmf_is_survey (params) && !holds_out (params) && is_changed (params, "masks"), "masks",
      N_ ("Entries are held out only with --rank-by held-out. Add that, or leave this out.") },
  };

  return keeps_rules (rules, G_N_ELEMENTS (rules), blamed_key, error);
}

static bool
check_method (const PltParams *params, const char **blamed_key, GError **error)
{
  const bool by_consensus = is_ranked_by (params, "consensus");
  const Rule rules[] = {
    { plt_params_is (params, "solver", "hals") && plt_nmf_beta (params) != 2, "solver",
      N_ ("HALS works only with the Frobenius loss. Choose the solver mu for any other.") },
    { makes_start (params) && plt_params_is (params, "init", "nndsvd")
          && will_be (params, "solver", automatic_solver (params), "mu"),
      "init",
      N_ ("Multiplicative updates are very slow to move a zero, and NNDSVD starts with many. "
          "Choose "
          "nndsvda.") },
    { plt_params_is (params, "solver", "bld-mult") && has_even_beta (params)
          && plt_params_real (params, "prior-beta") < 1,
      "prior-beta",
      N_ ("bld-mult diverges with a prior on H below 1. Raise it, or choose bld-mirror.") },
    { plt_nmf_is_survey (params) && plt_nmf_has_given_factors (params), "rank",
      N_ ("Given factors have one rank, so they cannot start a survey of several.") },
    { by_consensus && has_fixed_start (params), "init",
      N_ ("Consensus compares random starts, and this start is always the same. Choose random, or "
          "rank by held-out error.") },
    { by_consensus && !has_restarts (params), "restarts",
      N_ ("Consensus compares restarts, so it needs at least 2; 30 or more are usual.") },
    { has_restarts (params) && has_fixed_start (params), "restarts",
      N_ ("Every restart would be the same, as this start is not random. Use 1, or a random "
          "start.") },
    { holds_out (params) && plt_nmf_is_bayesian (params), "rank-by",
      N_ ("The Bayesian solvers take no missing entries, so none can be held out. Rank by "
          "consensus, or by elbo with the solver vb.") },
    { plt_nmf_is_bayesian (params) && !has_even_beta (params) && plt_nmf_is_survey (params), "rank",
      N_ ("A file of weights for the components has one rank. Give that rank, or use "
          "--prior-beta.") },
    { !is_optimiser (params) && g_str_has_prefix (plt_params_text (params, "device"), "cuda"),
      "device", N_ ("Gibbs sampling runs on the CPU only. Choose cpu, or the solver vb.") },
    { plt_params_is (params, "precision", "fp16"), "precision",
      N_ ("NMF has no fp16 products, whose range is too short for it. Choose tf32 or float32.") },
    { plt_params_is (params, "precision", "tf32") && plt_nmf_is_bayesian (params), "precision",
      N_ ("The Bayesian solvers multiply no matrices, so tf32 does not apply. Choose float32.") },
    { is_ranked_by (params, "elbo") && !plt_params_is (params, "solver", "vb"), "rank-by",
      N_ ("Only the solver vb has an ELBO. Choose it, or rank in another way.") },
  };

  return keeps_rules (rules, G_N_ELEMENTS (rules), blamed_key, error);
}

bool
plt_nmf_check_params (const PltParams *params, const char **blamed_key, GError **error)
{
  return check_question (params, blamed_key, error) && check_method (params, blamed_key, error);
}

static const PltChoice solvers[] = {
  { "hals", N_ ("HALS") },
  { "mu", N_ ("Multiplicative updates") },
  { "bld-mirror", N_ ("Bayesian, mirror steps") },
  { "bld-mult", N_ ("Bayesian, multiplicative") },
  { "vb", N_ ("Bayesian, variational") },
  { "gibbs", N_ ("Bayesian, Gibbs sampling") },
  { NULL },
};

/* Beta 2, 1 and 0. */
static const PltChoice losses[] = {
  { "frobenius", N_ ("Frobenius") },
  { "kl", N_ ("Kullback–Leibler") },
  { "is", N_ ("Itakura–Saito") },
  { NULL },
};

static const PltChoice starts[] = {
  { "random", N_ ("Random") },
  { "nndsvd", N_ ("NNDSVD") },
  { "nndsvda", N_ ("NNDSVD, zeros filled") },
  { NULL },
};

static const PltChoice criteria[] = {
  { "consensus", N_ ("Consensus") },
  { "held-out", N_ ("Held-out error") },
  { "elbo", N_ ("ELBO") },
  { NULL },
};

static const PltChoice missing_marks[] = {
  { "blank", N_ ("Blanks and NA") },
  { "zero", N_ ("Zeros as well") },
  { "negative", N_ ("Negative numbers as well") },
  { "none", N_ ("Nothing; blanks are zeros") },
  { NULL },
};

#define PENALTY(key_, label_, help_)                                                               \
  {                                                                                                \
    .key = (key_), .label = (label_), .help = (help_), .type = PLT_PARAM_REAL,                     \
    .group = PLT_GROUP_ADVANCED, .initial = "0", .max = G_MAXFLOAT, .applies = is_classical,       \
    .alters_objective = true                                                                       \
  }

#define PRIOR(key_, label_, help_, initial_, automatic_, applies_)                                 \
  {                                                                                                \
    .key = (key_), .label = (label_), .help = (help_), .type = PLT_PARAM_REAL,                     \
    .initial = (initial_), .automatic = (automatic_), .above_min = true, .max = G_MAXFLOAT,        \
    .applies = (applies_), .alters_objective = true                                                \
  }

const PltParam plt_nmf_params[] = {
  { .key = "rank",
    .label = N_ ("Rank"),
    .help = N_ ("How many components to find; a range such as 2:6 compares ranks"),
    .type = PLT_PARAM_TEXT,
    .initial = "5",
    .accepts = accepts_ranks },
  { .key = "rank-by",
    .label = N_ ("Choose the rank by"),
    .help = N_ ("How the ranks of a range are compared"),
    .type = PLT_PARAM_CHOICE,
    .automatic = N_ ("ELBO for vb, else consensus"),
    .choices = criteria,
    .applies = plt_nmf_is_survey },
  { .key = "solver",
    .label = N_ ("Solver"),
    .help = N_ ("The algorithm; the Bayesian ones model counts"),
    .type = PLT_PARAM_CHOICE,
    .automatic = N_ ("HALS for the Frobenius loss, else multiplicative updates"),
    .choices = solvers },
  { .key = "loss",
    .label = N_ ("Loss"),
    .help = N_ ("How misfit is measured; Kullback–Leibler suits counts"),
    .type = PLT_PARAM_CHOICE,
    .initial = "frobenius",
    .min = -4,
    .max = 4,
    .choices = losses,
    .alters_objective = true,
    .applies = is_classical },
  { .key = "init",
    .label = N_ ("Start"),
    .help = N_ ("Where the factors begin"),
    .type = PLT_PARAM_CHOICE,
    .automatic = N_ ("nndsvda, or random with restarts"),
    .choices = starts,
    .applies = makes_start },
  { .key = "restarts",
    .label = N_ ("Restarts"),
    .help = N_ ("How many random starts to fit besides the default one; the best is kept"),
    .type = PLT_PARAM_INT,
    .automatic = N_ ("1, or 30 for a range of ranks"),
    .min = 1,
    .max = 10000 },
  PRIOR ("prior-alpha", N_ ("Prior on W"),
         N_ ("The Dirichlet weight of each row; below 1 favours sparse components"), "1", NULL,
         has_even_alpha),
  PRIOR ("prior-beta", N_ ("Prior on H"),
         N_ ("The Dirichlet weight of each component; below 1 favours few in a column"), "1", NULL,
         has_even_beta),
  PRIOR ("prior-shape", N_ ("Prior shape"), N_ ("The shape of the gamma prior on a column’s total"),
         "1", NULL, plt_nmf_is_bayesian),
  PRIOR ("prior-rate", N_ ("Prior rate"), N_ ("The rate of the gamma prior on a column’s total"),
         NULL, N_ ("1 over the mean of the columns’ totals"), plt_nmf_is_bayesian),
  { .key = "prior-alpha-file",
    .label = N_ ("Prior on W, by row"),
    .help = N_ ("A file with one column: a Dirichlet weight for each row"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED,
    .applies = has_prior_on_w,
    .alters_objective = true },
  { .key = "prior-beta-file",
    .label = N_ ("Prior on H, by component"),
    .help = N_ ("A file with one column: a Dirichlet weight for each component"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED,
    .applies = plt_nmf_is_bayesian,
    .alters_objective = true },
  { .key = "max-iterations",
    .label = N_ ("Most iterations"),
    .help = N_ ("Where a fit ends if it has not converged"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_STOPPING,
    .automatic = N_ ("50,000 for HALS, 64,000 for Gibbs sampling, else 5,000"),
    .min = 1,
    .max = 1e9 },
  { .key = "tolerance",
    .label = N_ ("Tolerance"),
    .help = N_ ("The share of the objective that ten iterations may still gain in a converged fit; "
                "0 never stops early"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_STOPPING,
    .automatic = N_ ("1e-4 for HALS and multiplicative updates, else 1e-7"),
    .max = 1,
    .below_max = true,
    .applies = is_optimiser },
  { .key = "layer",
    .field = PLT_FIELD (PltArrayOptions, layer),
    .label = N_ ("Layer"),
    .help = N_ ("Which matrix to read, from an .h5ad, .h5 or .npz file that has several"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("X, or the only one") },
  { .key = "transpose",
    .label = N_ ("Transpose"),
    .help = N_ ("Swap rows and columns, so that the samples are the columns"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_READING,
    .initial = "false" },
  { .key = "leave-out",
    .label = N_ ("Leave out"),
    .help = N_ ("Columns of the file to skip, by name or number: class, 3, 10:12"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("columns of words") },
  { .key = "label-columns",
    .label = N_ ("Label columns"),
    .help = N_ ("How many columns at the left of a table name the rows"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("those that hold words"),
    .max = 100 },
  { .key = "missing",
    .label = N_ ("Missing entries"),
    .help = N_ ("What marks an entry that the fit is to ignore"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_READING,
    .initial = "blank",
    .min = -1e30,
    .max = 1e30,
    .choices = missing_marks,
    .alters_objective = true },
  { .key = "image-width",
    .label = N_ ("Image width"),
    .help = N_ ("If the rows are pixels, how many make a line; shows the components as images"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("square, if the rows are named pixel…"),
    .min = 1,
    .max = 100000 },
  { .key = "init-w",
    .label = N_ ("Starting W"),
    .help = N_ ("A file of components to start from or hold fixed, one in each column"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED },
  { .key = "fix-w",
    .label = N_ ("Hold W fixed"),
    .help = N_ ("Fit only H, to express new samples in known components"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_ADVANCED,
    .initial = "false",
    .applies = has_given_w },
  { .key = "init-h",
    .label = N_ ("Starting H"),
    .help = N_ ("A file of weights to start from, a row for each component"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED,
    .applies = is_classical },
  PENALTY ("l1-w", N_ ("L1 penalty on W"),
           N_ ("Times the sum of W; favours zeros, except under the KL loss")),
  PENALTY ("l2-w", N_ ("L2 penalty on W"), N_ ("Times half the sum of W’s squares")),
  PENALTY ("l1-h", N_ ("L1 penalty on H"),
           N_ ("Times the sum of H; favours zeros, except under the KL loss")),
  PENALTY ("l2-h", N_ ("L2 penalty on H"), N_ ("Times half the sum of H’s squares")),
  { .key = "masks",
    .label = N_ ("Held-out masks"),
    .help = N_ ("How many times to hide entries and fit the rest, at each rank"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "5",
    .min = 3,
    .max = 100,
    .applies = holds_out },
  { .key = "consensus-columns",
    .label = N_ ("Columns for consensus"),
    .help = N_ ("Beyond this many columns, consensus works on a random subsample"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "500",
    .min = 3,
    .max = 5000,
    .applies = has_restarts },
  { NULL },
};
