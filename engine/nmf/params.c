#include "nmf/params.h"

#include "io/containers/chosen-array.h"
#include "io/matrix/options.h"
#include "io/roles/options.h"
#include "nmf/options.h"
#include "run/kind.h"
#include "shared/nmf/ops.h"

#include <glib/gi18n.h>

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

static bool
is_survey (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return plt_nmf_is_survey (&options);
}

static bool
is_bayesian (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return plt_nmf_is_bayesian (&options);
}

static bool
is_classical (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return !plt_nmf_is_bayesian (&options) && !options.selects;
}

static bool
holds_w (const PltParams *params)
{
  return plt_nmf_options (params).fixes_w;
}

static bool
selects (const PltParams *params)
{
  return plt_nmf_options (params).selects;
}

static bool
iterates (const PltParams *params)
{
  return !selects (params);
}

static bool
has_loss (const PltParams *params)
{
  return is_classical (params) || selects (params);
}

static bool
is_optimiser (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return options.solver != PLT_NMF_SOLVER_GIBBS && !options.selects;
}

static bool
has_given_w (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return options.w_path != NULL;
}

static bool
has_prior_on_w (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return plt_nmf_is_bayesian (&options) && !options.fixes_w;
}

static bool
has_even_alpha (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return has_prior_on_w (params) && options.prior_alpha_path == NULL;
}

static bool
has_even_beta (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return plt_nmf_is_bayesian (&options) && options.prior_beta_path == NULL;
}

static bool
makes_start (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return plt_nmf_makes_start (&options);
}

static bool
holds_out (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return plt_nmf_is_ranked_by (&options, PLT_NMF_BY_HELD_OUT);
}

static bool
has_restarts (const PltParams *params)
{
  const PltNmfOptions options = plt_nmf_options (params);

  return options.n_restarts > 1;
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

typedef struct
{
  const char *key;
  bool is_changed; /* From its default. */
} Change;

/* Returns: the key of the first of @changes that is one, or NULL. A NULL key ends the list. */
static const char *
find_changed (const Change *changes)
{
  while (changes->key != NULL && !changes->is_changed)
    changes++;
  return changes->key;
}

#define FIND_CHANGED(...) find_changed ((const Change[]){ __VA_ARGS__, { NULL } })

/* A parameter that changes what is asked for is never ignored. Those that only steer the search,
 * such as the start and the tolerance, get a notice where they do not apply. */
static bool
check_question (const PltNmfOptions *options, const PltNmfOptions *defaults,
                const char **blamed_key, GError **error)
{
  const bool is_bayesian = plt_nmf_is_bayesian (options), fixes_w = options->fixes_w;
  const Change l1_w = { "l1-w", options->l1_w != defaults->l1_w };
  const Change l2_w = { "l2-w", options->l2_w != defaults->l2_w };
  const Change l1_h = { "l1-h", options->l1_h != defaults->l1_h };
  const Change l2_h = { "l2-h", options->l2_h != defaults->l2_h };
  const Change alpha = { "prior-alpha", options->prior_alpha != defaults->prior_alpha };
  const Change beta = { "prior-beta", options->prior_beta != defaults->prior_beta };
  const Change shape = { "prior-shape", options->prior_shape != defaults->prior_shape };
  const Change rate = { "prior-rate", options->gave_prior_rate };
  const Change alpha_file = { "prior-alpha-file", options->prior_alpha_path != NULL };
  const Change beta_file = { "prior-beta-file", options->prior_beta_path != NULL };
  const char *penalty = FIND_CHANGED (l1_w, l2_w, l1_h, l2_h);
  const char *prior = FIND_CHANGED (alpha, beta, shape, rate, alpha_file, beta_file);
  const char *on_w = FIND_CHANGED (l1_w, l2_w, alpha, alpha_file);
  const Rule rules[] = {
    { fixes_w && options->w_path == NULL, "fix-w",
      N_ ("There is no W to hold fixed. Give its file with ⟦--init-w⟧.") },
    { is_bayesian && options->w_path != NULL && !fixes_w, "init-w",
      N_ ("The Bayesian solvers can hold a W fixed, but cannot start from one. Add ⟦--fix-w⟧, or "
          "choose hals or mu.") },
    { fixes_w && options->solver == PLT_NMF_SOLVER_BLD_MULT, "solver",
      N_ ("bld-mult can diverge with W held fixed. Choose bld-mirror, which has the same "
          "objective.") },
    { is_bayesian && options->h_path != NULL, "init-h",
      N_ ("The Bayesian solvers cannot start from an H. Leave it out, or choose hals or mu.") },
    { is_bayesian && options->gave_loss && options->beta != 1, "loss",
      N_ ("The Bayesian solvers model Poisson counts, whose loss is kl. Choose that, or the solver "
          "hals or mu.") },
    { is_bayesian && penalty != NULL, penalty,
      N_ ("The Bayesian solvers take priors, not penalties. Use ⟦--prior-alpha⟧ or ⟦--prior-beta⟧, "
          "or "
          "choose hals or mu.") },
    { !is_bayesian && prior != NULL, prior,
      N_ ("Only the Bayesian solvers have priors. Choose one, such as vb, or leave this out.") },
    { fixes_w && on_w != NULL, on_w,
      N_ ("W is held fixed, so no penalty or prior can act on it. Leave this out, or ⟦--fix-w⟧.") },
    { alpha_file.is_changed && alpha.is_changed, "prior-alpha",
      N_ ("The file of weights is the prior on W already. Give only one of the two.") },
    { beta_file.is_changed && beta.is_changed, "prior-beta",
      N_ ("The file of weights is the prior on H already. Give only one of the two.") },
    { plt_nmf_is_survey (options) && !plt_nmf_is_ranked_by (options, PLT_NMF_BY_HELD_OUT)
          && options->n_masks != defaults->n_masks,
      "masks",
      N_ ("Only ⟦--rank-by held-out⟧ takes a number of masks. Add that, or leave this out.") },
  };

  return keeps_rules (rules, G_N_ELEMENTS (rules), blamed_key, error);
}

static bool
check_selection (const PltNmfOptions *options, const char **blamed_key, GError **error)
{
  const char *foreign = FIND_CHANGED (
      { "solver", options->gave_solver }, { "loss", options->beta != 1 },
      { "init-h", options->h_path != NULL }, { "l1-h", options->l1_h > 0 },
      { "l2-h", options->l2_h > 0 }, { "precision", options->common.precision == PLT_ASKS_TF32 });
  const Rule rules[] = {
    { !options->fixes_w, "select",
      N_ ("Components are selected from a catalogue. Give it with ⟦--init-w⟧ and ⟦--fix-w⟧.") },
    { foreign != NULL, foreign,
      N_ ("⟦--select⟧ fits counts by its own method, under the loss kl. Leave this out.") },
    { plt_nmf_transforms (&options->preparation), "select",
      N_ ("⟦--select⟧ weighs the evidence in counts, and the preparation leaves fractions. Only "
          "filter the features.") },
    { g_str_has_prefix (options->common.device, "cuda"), "device",
      N_ ("⟦--select⟧ runs on the CPU only. Choose cpu or auto.") },
  };

  return !options->selects || keeps_rules (rules, G_N_ELEMENTS (rules), blamed_key, error);
}

static bool
check_method (const PltNmfOptions *options, const char **blamed_key, GError **error)
{
  const bool by_consensus = plt_nmf_is_ranked_by (options, PLT_NMF_BY_CONSENSUS);
  const Rule rules[] = {
    { options->solver == PLT_NMF_SOLVER_HALS && options->beta != 2, "solver",
      N_ ("HALS works only with the Frobenius loss. Choose the solver mu for any other.") },
    { plt_nmf_makes_start (options) && options->init == PLT_NMF_INIT_NNDSVD
          && options->solver == PLT_NMF_SOLVER_MU,
      "init",
      N_ ("Multiplicative updates are very slow to move a zero, and NNDSVD starts with many. "
          "Choose nndsvda.") },
    { options->solver == PLT_NMF_SOLVER_BLD_MULT && options->prior_beta_path == NULL
          && options->prior_beta < 1,
      "prior-beta",
      N_ ("bld-mult diverges with a prior on H below 1. Raise it, or choose bld-mirror.") },
    { plt_nmf_is_survey (options) && plt_nmf_has_given_factors (options), "rank",
      N_ ("Given factors have one rank, so they cannot start a survey of several.") },
    { by_consensus && plt_nmf_has_fixed_start (options), "init",
      N_ ("Consensus compares random starts, and this start is always the same. Choose random, or "
          "rank by held-out error.") },
    { by_consensus && options->n_restarts == 1, "restarts",
      N_ ("Consensus compares restarts, so it needs at least 2; 30 or more are usual.") },
    { options->n_restarts > 1 && plt_nmf_has_fixed_start (options), "restarts",
      N_ ("Every restart would be the same, as this start is not random. Use 1, or a random "
          "start.") },
    { plt_nmf_is_bayesian (options)
          && (plt_nmf_is_ranked_by (options, PLT_NMF_BY_HELD_OUT)
              || plt_nmf_is_ranked_by (options, PLT_NMF_BY_CROSS_VALIDATION)),
      "rank-by",
      N_ ("The Bayesian solvers take no missing entries, so none can be held out. Rank by "
          "consensus, or by elbo with the solver vb.") },
    { plt_nmf_is_bayesian (options) && options->prior_beta_path != NULL
          && plt_nmf_is_survey (options),
      "rank",
      N_ ("A file of weights for the components has one rank. Give that rank, or use "
          "⟦--prior-beta⟧.") },
    { options->solver == PLT_NMF_SOLVER_GIBBS && g_str_has_prefix (options->common.device, "cuda"),
      "device", N_ ("Gibbs sampling runs on the CPU only. Choose cpu, or the solver vb.") },
    { options->solver == PLT_NMF_SOLVER_GIBBS && plt_nmf_transforms (&options->preparation),
      "solver",
      N_ ("Gibbs sampling takes whole numbers, and the preparation leaves fractions. Only filter "
          "the features, or choose another solver.") },
    { options->gave_image_width && plt_nmf_filters (&options->preparation), "image-width",
      N_ ("An image needs all its pixels. Leave this out, or filter no features.") },
    { options->common.precision == PLT_ASKS_FP16, "precision",
      N_ ("NMF has no fp16 products, whose range is too short for it. Choose tf32 or float32.") },
    { options->common.precision == PLT_ASKS_TF32 && plt_nmf_is_bayesian (options), "precision",
      N_ ("The Bayesian solvers multiply no matrices, so tf32 does not apply. Choose float32.") },
    { plt_nmf_is_ranked_by (options, PLT_NMF_BY_ELBO) && options->solver != PLT_NMF_SOLVER_VB,
      "rank-by", N_ ("Only the solver vb has an ELBO. Choose it, or rank in another way.") },
  };

  return keeps_rules (rules, G_N_ELEMENTS (rules), blamed_key, error);
}

bool
plt_nmf_check_params (const PltParams *params, const char **blamed_key, GError **error)
{
  g_autoptr (PltParams) untouched = plt_params_new (plt_params_kind (params));
  const PltNmfOptions options = plt_nmf_options (params), defaults = plt_nmf_options (untouched);

  return check_selection (&options, blamed_key, error)
         && check_question (&options, &defaults, blamed_key, error)
         && check_method (&options, blamed_key, error);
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

static const PltChoice extrapolations[] = {
  { "yes", N_ ("Yes") },
  { "no", N_ ("No") },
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
  { "cross-validation", N_ ("Cross-validation") },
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

#define FIELD(field) PLT_FIELD (PltNmfOptions, field)

#define PENALTY(key_, field_, label_, help_)                                                       \
  {                                                                                                \
    .key = (key_), .label = (label_), .help = (help_), .type = PLT_PARAM_REAL,                     \
    .group = PLT_GROUP_ADVANCED, .initial = "0", .max = G_MAXFLOAT, .applies = is_classical,       \
    .alters_objective = true, .field = FIELD (field_)                                              \
  }

/* The rest of the row follows @help_. */
#define PRIOR(key_, field_, label_, help_, ...)                                                    \
  {                                                                                                \
    .key = (key_), .label = (label_), .help = (help_), .type = PLT_PARAM_REAL, .above_min = true,  \
    .max = G_MAXFLOAT, .alters_objective = true, .field = FIELD (field_), __VA_ARGS__              \
  }

const PltParam plt_nmf_params[] = {
  { .key = "rank",
    .label = N_ ("Rank"),
    .help = N_ ("How many components to find; a range such as 2:6 compares ranks"),
    .type = PLT_PARAM_TEXT,
    .initial = "5",
    .accepts = accepts_ranks,
    .field = FIELD (rank_text),
    .given_field = FIELD (gave_rank) },
  { .key = "rank-by",
    .label = N_ ("Choose the rank by"),
    .help = N_ ("How the ranks of a range are compared"),
    .type = PLT_PARAM_CHOICE,
    .automatic = N_ ("cross-validation; ELBO for vb, and consensus for other Bayesian solvers"),
    .choices = criteria,
    .applies = is_survey,
    .field = FIELD (criterion),
    .second_field = FIELD (criterion_text) },
  { .key = "solver",
    .label = N_ ("Solver"),
    .help = N_ ("The algorithm; the Bayesian ones model counts"),
    .type = PLT_PARAM_CHOICE,
    .automatic = N_ ("HALS for the Frobenius loss, else multiplicative updates"),
    .choices = solvers,
    .applies = iterates,
    .field = FIELD (solver),
    .given_field = FIELD (gave_solver) },
  { .key = "loss",
    .label = N_ ("Loss"),
    .help = N_ ("How misfit is measured; Kullback–Leibler suits counts"),
    .type = PLT_PARAM_CHOICE,
    .automatic = N_ ("Kullback–Leibler for whole numbers, else Frobenius"),
    .min = -4,
    .max = 4,
    .choices = losses,
    .alters_objective = true,
    .applies = has_loss,
    .field = FIELD (loss),
    .second_field = FIELD (beta),
    .given_field = FIELD (gave_loss) },
  { .key = "init",
    .label = N_ ("Start"),
    .help = N_ ("Where the factors begin"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_METHOD,
    .automatic = N_ ("nndsvda, or random with restarts"),
    .choices = starts,
    .applies = makes_start,
    .field = FIELD (init),
    .given_field = FIELD (gave_init) },
  { .key = "restarts",
    .label = N_ ("Restarts"),
    .help = N_ ("How many random starts to fit besides the default one; the best is kept"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_METHOD,
    .automatic = N_ ("1, or 5 for a range of ranks; 30 unless it is cross-validated"),
    .min = 1,
    .max = 10000,
    .field = FIELD (n_restarts),
    .given_field = FIELD (gave_restarts) },
  PRIOR ("prior-alpha", prior_alpha, N_ ("Prior on W"),
         N_ ("The Dirichlet weight of each row; below 1 favours sparse components"), .initial = "1",
         .applies = has_even_alpha, .given_field = FIELD (gave_prior_alpha)),
  PRIOR ("prior-beta", prior_beta, N_ ("Prior on H"),
         N_ ("The Dirichlet weight of each component; below 1 favours few in a column"),
         .initial = "1", .applies = has_even_beta, .given_field = FIELD (gave_prior_beta)),
  PRIOR ("prior-shape", prior_shape, N_ ("Prior shape"),
         N_ ("The shape of the gamma prior on a column’s total"), .initial = "1",
         .applies = is_bayesian),
  PRIOR ("prior-rate", prior_rate, N_ ("Prior rate"),
         N_ ("The rate of the gamma prior on a column’s total"),
         .automatic = N_ ("1 over the mean of the columns’ totals"), .applies = is_bayesian,
         .given_field = FIELD (gave_prior_rate)),
  { .key = "prior-alpha-file",
    .label = N_ ("Prior on W, by row"),
    .help = N_ ("A file with one column: a Dirichlet weight for each row"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED,
    .applies = has_prior_on_w,
    .alters_objective = true,
    .field = FIELD (prior_alpha_path) },
  { .key = "prior-beta-file",
    .label = N_ ("Prior on H, by component"),
    .help = N_ ("A file with one column: a Dirichlet weight for each component"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED,
    .applies = is_bayesian,
    .alters_objective = true,
    .field = FIELD (prior_beta_path) },
  { .key = "max-iterations",
    .label = N_ ("Most iterations"),
    .help = N_ ("Where a fit ends if it has not converged"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_STOPPING,
    .automatic = N_ ("50,000 for HALS, 64,000 for Gibbs sampling, else 5,000"),
    .min = 1,
    .max = 1e9,
    .applies = iterates,
    .field = FIELD (max_iterations),
    .given_field = FIELD (gave_max_iterations) },
  { .key = "tolerance",
    .label = N_ ("Tolerance"),
    .help = N_ ("The share of the objective that ten iterations may still gain in a converged fit; "
                "0 never stops early"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_STOPPING,
    .automatic = N_ ("1e-4 for HALS and multiplicative updates, else 1e-7"),
    .max = 1,
    .below_max = true,
    .applies = is_optimiser,
    .field = FIELD (tolerance) },
  { .key = "layer",
    .field = PLT_FIELD (PltArrayOptions, layer),
    .label = N_ ("Layer"),
    .help = N_ ("Which matrix to read, from an .h5ad or .h5 file that has several"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("X, or the only one") },
  PLT_ARRAY_PARAM,
  { .key = "feature-types",
    .field = PLT_FIELD (PltArrayOptions, feature_types),
    .label = N_ ("Feature types"),
    .help = N_ ("Which features of 10x or AnnData to read: all, or types such as Antibody Capture"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("Gene Expression") },
  { .key = "transpose",
    .label = N_ ("Transpose"),
    .help = N_ ("The file has a sample in each row, so swap rows and columns"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("on for AnnData, or if the columns are mutation classes"),
    .field = FIELD (transposes),
    .second_field = FIELD (transpose_text) },
  PLT_FEATURE_COLUMN_PARAMS,
  { .key = "missing",
    .label = N_ ("Missing entries"),
    .help = N_ ("What marks an entry that the fit is to ignore"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_READING,
    .initial = "blank",
    .min = -1e30,
    .max = 1e30,
    .choices = missing_marks,
    .alters_objective = true,
    .field = FIELD (missing),
    .second_field = FIELD (missing_number) },
  { .key = "image-width",
    .label = N_ ("Image width"),
    .help = N_ ("If the rows are pixels, how many make a line; shows the components as images"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_READING,
    .automatic = N_ ("a cube’s own; square, if the rows are named pixel…"),
    .min = 1,
    .max = 100000,
    .field = FIELD (image_width),
    .second_field = PLT_FIELD (PltArrayOptions, image_width),
    .given_field = FIELD (gave_image_width) },
  { .key = "samples",
    .label = N_ ("Sample sheet"),
    .help = N_ ("A table with a row for each sample, whose columns put the samples into groups"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_METHOD,
    .field = FIELD (samples_path) },
  { .key = "reference",
    .label = N_ ("Reference"),
    .help = N_ ("A file of known components, one in each column, to match those found against"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_METHOD,
    .field = FIELD (reference_path) },
  { .key = "init-w",
    .label = N_ ("Starting W"),
    .help = N_ ("A file of components to start from or hold fixed, one in each column"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED,
    .field = FIELD (w_path) },
  { .key = "fix-w",
    .label = N_ ("Hold W fixed"),
    .help = N_ ("Fit only H, to express new samples in known components"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_ADVANCED,
    .initial = "false",
    .applies = has_given_w,
    .field = FIELD (fixes_w) },
  { .key = "select",
    .label = N_ ("Select components"),
    .help = N_ ("Give each sample of counts only the components that it needs, with intervals"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_ADVANCED,
    .initial = "false",
    .applies = holds_w,
    .alters_objective = true,
    .field = FIELD (selects) },
  { .key = "resamples",
    .label = N_ ("Resamples"),
    .help = N_ ("How many Poisson resamples of each sample make its intervals; 0 for none"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "200",
    .max = 10000,
    .applies = selects,
    .field = FIELD (n_resamples) },
  { .key = "init-h",
    .label = N_ ("Starting H"),
    .help = N_ ("A file of weights to start from, a row for each component"),
    .type = PLT_PARAM_FILE,
    .group = PLT_GROUP_ADVANCED,
    .applies = is_classical,
    .field = FIELD (h_path) },
  PENALTY ("l1-w", l1_w, N_ ("L1 penalty on W"),
           N_ ("Times the sum of W; favours zeros, except under the KL loss")),
  PENALTY ("l2-w", l2_w, N_ ("L2 penalty on W"), N_ ("Times half the sum of W’s squares")),
  PENALTY ("l1-h", l1_h, N_ ("L1 penalty on H"),
           N_ ("Times the sum of H; favours zeros, except under the KL loss")),
  PENALTY ("l2-h", l2_h, N_ ("L2 penalty on H"), N_ ("Times half the sum of H’s squares")),
  { .key = "extrapolate",
    .label = N_ ("Extrapolate"),
    .help = N_ ("Whether each step goes on beyond the textbook’s, which saves most iterations"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("yes, unless a solver is chosen"),
    .choices = extrapolations,
    .applies = is_classical,
    .field = FIELD (extrapolation) },
  { .key = "masks",
    .label = N_ ("Held-out masks"),
    .help = N_ ("How many times to hide entries and fit the rest, at each rank"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "5",
    .min = 3,
    .max = 100,
    .applies = holds_out,
    .field = FIELD (n_masks) },
  { .key = "consensus-columns",
    .label = N_ ("Columns for consensus"),
    .help = N_ ("Beyond this many columns, consensus works on a random subsample"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "500",
    .min = 3,
    .max = 5000,
    .applies = has_restarts,
    .field = FIELD (n_consensus_columns) },
  { NULL },
};
