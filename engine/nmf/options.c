#include "nmf/options.h"

#define SURVEY_RESTARTS 30
#define CROSS_VALIDATED_RESTARTS 5

#define BAYES_ITERATIONS 5000
#define BAYES_TOLERANCE 1e-7
#define GIBBS_ITERATIONS 64000

/* With no more than this share of non-zeros, a dense X is quicker to fit as a sparse one. A small
 * one has too little to gain. */
#define MAX_SPARSE_SHARE_FROBENIUS 0.15
#define MAX_SPARSE_SHARE_KL 0.25
#define MIN_ENTRIES_TO_LIST 20000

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

bool
plt_nmf_is_survey (const PltNmfOptions *options)
{
  return options->ranks.first < options->ranks.last;
}

bool
plt_nmf_is_ranked_by (const PltNmfOptions *options, PltNmfCriterion criterion)
{
  return plt_nmf_is_survey (options) && options->criterion == criterion;
}

bool
plt_nmf_is_bayesian (const PltNmfOptions *options)
{
  return options->solver != PLT_NMF_SOLVER_HALS && options->solver != PLT_NMF_SOLVER_MU;
}

bool
plt_nmf_has_given_factors (const PltNmfOptions *options)
{
  return options->w_path != NULL || (!plt_nmf_is_bayesian (options) && options->h_path != NULL);
}

bool
plt_nmf_makes_start (const PltNmfOptions *options)
{
  return !plt_nmf_is_bayesian (options) && !plt_nmf_has_given_factors (options);
}

bool
plt_nmf_has_fixed_start (const PltNmfOptions *options)
{
  return plt_nmf_has_given_factors (options)
         || (plt_nmf_makes_start (options) && options->gave_init
             && options->init != PLT_NMF_INIT_RANDOM);
}

bool
plt_nmf_takes_singles (const PltNmfOptions *options)
{
  return options->solver != PLT_NMF_SOLVER_GIBBS && !options->selects
         && options->common.precision != PLT_ASKS_FLOAT64;
}

/* The classical solvers skip zeros only for two losses, with no entry held out, and not on the
 * tensor cores. A floor leaves none. */
size_t
plt_nmf_listing_limit (const PltNmfOptions *options, double n_entries)
{
  const double max_share = options->beta == 2 ? MAX_SPARSE_SHARE_FROBENIUS : MAX_SPARSE_SHARE_KL;
  const bool skips_zeros =
      !plt_nmf_is_bayesian (options) && (options->beta == 1 || options->beta == 2)
      && !plt_nmf_is_ranked_by (options, PLT_NMF_BY_HELD_OUT)
      && options->common.precision != PLT_ASKS_TF32 && !(options->preparation.floor > 0);

  return skips_zeros && n_entries >= MIN_ENTRIES_TO_LIST ? (size_t) (max_share * n_entries) + 1 : 0;
}

/* HALS with missing entries goes down whole columns of X, once for each component. */
bool
plt_nmf_can_split (const PltNmfOptions *options, bool has_missing)
{
  return !plt_nmf_is_survey (options) && options->n_restarts == 1 && !options->selects
         && options->solver != PLT_NMF_SOLVER_GIBBS
         && !(has_missing && options->solver == PLT_NMF_SOLVER_HALS);
}

bool
plt_nmf_l1_only_rescales (const PltNmfOptions *options)
{
  return !plt_nmf_is_bayesian (options) && options->beta == 1 && options->l1_w + options->l1_h > 0;
}

/* Random starts may all end in a poorer optimum than NNDSVDa's, which is the start without them. */
bool
plt_nmf_adds_default_start (const PltNmfOptions *options, size_t rank, size_t shorter_side)
{
  return plt_nmf_makes_start (options) && !options->gave_init
         && options->init == PLT_NMF_INIT_RANDOM && rank <= shorter_side;
}

static int64_t
count_default_restarts (const PltNmfOptions *options)
{
  if (!plt_nmf_is_survey (options) || plt_nmf_has_fixed_start (options))
    return 1;
  return options->criterion == PLT_NMF_BY_CROSS_VALIDATION ? CROSS_VALIDATED_RESTARTS
                                                           : SURVEY_RESTARTS;
}

PltNmfOptions
plt_nmf_options (const PltParams *params)
{
  static const double betas[] = {
    [PLT_NMF_LOSS_FROBENIUS] = 2, [PLT_NMF_LOSS_KL] = 1, [PLT_NMF_LOSS_IS] = 0
  };
  PltNmfOptions options = PLT_OPTIONS (PltNmfOptions, params);

  options.common = PLT_OPTIONS (PltCommonOptions, params);
  options.preparation = PLT_OPTIONS (PltNmfPreparation, params);
  options.loss_text = plt_params_text (params, "loss");
  plt_nmf_parse_range (options.rank_text, &options.ranks);
  if (options.selects && !options.gave_loss)
    options.loss = PLT_NMF_LOSS_KL;
  if (options.loss != PLT_NMF_LOSS_NUMBER)
    options.beta = betas[options.loss];
  if (!options.gave_solver)
    options.solver = options.beta == 2 ? PLT_NMF_SOLVER_HALS : PLT_NMF_SOLVER_MU;
  if (options.criterion_text == NULL && plt_nmf_is_bayesian (&options))
    options.criterion =
        options.solver == PLT_NMF_SOLVER_VB ? PLT_NMF_BY_ELBO : PLT_NMF_BY_CONSENSUS;
  if (!options.gave_restarts)
    options.n_restarts = count_default_restarts (&options);
  return options;
}

/* HALS and NNDSVD's zeros need least squares, and a penalty's size is set against them. */
bool
plt_nmf_loss_is_open (const PltNmfOptions *options)
{
  return options->loss_text == NULL && !options->selects
         && !plt_nmf_transforms (&options->preparation)
         && (!options->gave_solver || options->solver == PLT_NMF_SOLVER_MU)
         && !(options->gave_init && options->init == PLT_NMF_INIT_NNDSVD)
         && options->l1_w + options->l2_w + options->l1_h + options->l2_h == 0;
}

void
plt_nmf_assume_counts (PltNmfOptions *options)
{
  options->loss = PLT_NMF_LOSS_KL;
  options->beta = 1;
  options->solver = PLT_NMF_SOLVER_MU;
}

static void
choose_stopping (PltJob *job, const PltNmfOptions *options)
{
  if (options->solver == PLT_NMF_SOLVER_GIBBS)
    plt_job_choose_number (job, "max-iterations", GIBBS_ITERATIONS);
  else if (plt_nmf_is_bayesian (options))
    {
      plt_job_choose_number (job, "max-iterations", BAYES_ITERATIONS);
      plt_job_choose_number (job, "tolerance", BAYES_TOLERANCE);
    }
  else
    {
      plt_job_choose (job, "max-iterations",
                      options->solver == PLT_NMF_SOLVER_HALS ? "50000" : "5000");
      plt_job_choose (job, "tolerance", "1e-4");
    }
}

PltNmfOptions
plt_nmf_choose_options (PltJob *job, size_t n_rows, size_t n_columns, const PltNmfCensus *census)
{
  const PltNmfOptions asked = plt_nmf_options (plt_job_params (job));
  const bool can_decompose = asked.ranks.last <= MIN (n_rows, n_columns);

  if (asked.selects)
    {
      plt_job_choose (job, "loss", "kl");
      plt_job_choose (job, "precision", "float64");
      return plt_nmf_options (plt_job_params (job));
    }
  plt_job_choose (job, "solver", asked.solver == PLT_NMF_SOLVER_HALS ? "hals" : "mu");

  /* A resumed run goes on with the steps that it began with. */
  if (!plt_nmf_is_bayesian (&asked)
      && plt_params_text (plt_job_params (job), "extrapolate") == NULL)
    plt_job_choose (job, "extrapolate", asked.gave_solver ? "no" : "yes");
  plt_job_choose_number (job, "restarts", (double) asked.n_restarts);
  if (plt_nmf_makes_start (&asked))
    plt_job_choose (job, "init", can_decompose && asked.n_restarts == 1 ? "nndsvda" : "random");
  if (plt_nmf_is_survey (&asked))
    plt_job_choose (
        job, "rank-by",
        plt_params_find (plt_job_params (job), "rank-by")->choices[asked.criterion].key);
  choose_stopping (job, &asked);
  if (asked.solver == PLT_NMF_SOLVER_GIBBS)
    plt_job_choose (job, "precision", "float64");
  if (plt_nmf_is_bayesian (&asked))
    plt_job_choose_number (job, "prior-rate",
                           (double) (n_columns - census->n_unobserved_columns) / census->sum);
  return plt_nmf_options (plt_job_params (job));
}
