/* The values of NMF's parameters, and what follows from them. params.c declares the parameters.
 * Each enum is in the order of its parameter's choices. */
#pragma once

#include "base/common-options.h"
#include "job/job.h"
#include "nmf/census.h"
#include "nmf/preparation-params.h"

typedef enum
{
  PLT_NMF_SOLVER_HALS,
  PLT_NMF_SOLVER_MU,
  PLT_NMF_SOLVER_BLD_MIRROR,
  PLT_NMF_SOLVER_BLD_MULT,
  PLT_NMF_SOLVER_VB,
  PLT_NMF_SOLVER_GIBBS,
} PltNmfSolverChoice;

typedef enum
{
  PLT_NMF_EXTRAPOLATES,
  PLT_NMF_PLAIN_STEPS,
} PltNmfExtrapolation;

typedef enum
{
  PLT_NMF_LOSS_FROBENIUS,
  PLT_NMF_LOSS_KL,
  PLT_NMF_LOSS_IS,
  PLT_NMF_LOSS_NUMBER, /* The user typed a beta. */
} PltNmfLossChoice;

typedef enum
{
  PLT_NMF_INIT_RANDOM,
  PLT_NMF_INIT_NNDSVD,
  PLT_NMF_INIT_NNDSVDA,
} PltNmfInit;

typedef enum
{
  PLT_NMF_BY_CROSS_VALIDATION,
  PLT_NMF_BY_CONSENSUS,
  PLT_NMF_BY_HELD_OUT,
  PLT_NMF_BY_ELBO,
} PltNmfCriterion;

typedef enum
{
  PLT_NMF_MISSING_BLANK,
  PLT_NMF_MISSING_ZERO,
  PLT_NMF_MISSING_NEGATIVE,
  PLT_NMF_MISSING_NONE,
  PLT_NMF_MISSING_NUMBER, /* The user typed the number that marks them. */
} PltNmfMissing;

/* Inclusive. */
typedef struct
{
  size_t first, last;
} PltNmfRange;

/* Texts are borrowed from the PltParams, and a path is NULL unless the user gave one. */
typedef struct
{
  PltCommonOptions common;
  PltNmfPreparation preparation;

  const char *rank_text; /* "4" or "2:6" */
  PltNmfRange ranks;
  PltNmfCriterion criterion;
  PltNmfSolverChoice solver;
  PltNmfExtrapolation extrapolation;
  PltNmfLossChoice loss;
  double beta; /* Of the classical solvers' loss. */
  PltNmfInit init;
  int64_t n_restarts, n_masks;
  size_t n_consensus_columns;
  const char *criterion_text, *loss_text; /* NULL while the job has yet to choose. */
  bool gave_rank, gave_solver, gave_loss, gave_init, gave_restarts;

  double l1_w, l2_w, l1_h, l2_h;

  double prior_alpha, prior_beta, prior_shape, prior_rate;
  const char *prior_alpha_path, *prior_beta_path;
  bool gave_prior_alpha, gave_prior_beta, gave_prior_rate;

  const char *w_path, *h_path;
  bool fixes_w;
  bool selects; /* Each sample gets only the components that it needs. */
  size_t n_resamples;
  const char *reference_path, *samples_path;

  int64_t max_iterations;
  double tolerance; /* NaN for Gibbs sampling, unless the user gave one. */
  bool gave_max_iterations;

  const char *transpose_text; /* NULL for the file to decide, as orientation.h says. */
  bool transposes;
  PltNmfMissing missing;
  double missing_number; /* NaN unless one was typed. */
  size_t image_width;    /* 0 if the rows are not known to be pixels. */
  bool gave_image_width;
} PltNmfOptions;

/* Use this rather than PLT_OPTIONS(). It also fills in the common options, the ranks and beta, and
 * the solver, criterion and restarts that a job would choose. The start, the extrapolation, the
 * stopping rule and the prior's rate have their values only after plt_nmf_choose_options(). */
PltNmfOptions plt_nmf_options (const PltParams *params);

/* Whether the loss depends on X: KL if it holds whole numbers. Until then it is Frobenius. */
bool plt_nmf_loss_is_open (const PltNmfOptions *options);

/* Gives @options, whose loss is open, the loss and the solver for counts. */
void plt_nmf_assume_counts (PltNmfOptions *options);

/* Records with @job every automatic parameter's value but the loss, for an X of @n_rows x
 * @n_columns that has @census. Returns: the options that the run then has. */
PltNmfOptions plt_nmf_choose_options (PltJob *job, size_t n_rows, size_t n_columns,
                                      const PltNmfCensus *census);

/* Reads "4" or "2:6": whole numbers from 1, the first no greater than the last. */
bool plt_nmf_parse_range (const char *text, PltNmfRange *range);

/* Whether the run compares several ranks. */
bool plt_nmf_is_survey (const PltNmfOptions *options);

/* Whether the run compares several ranks, by @criterion. */
bool plt_nmf_is_ranked_by (const PltNmfOptions *options, PltNmfCriterion criterion);

bool plt_nmf_is_bayesian (const PltNmfOptions *options);
bool plt_nmf_has_given_factors (const PltNmfOptions *options);

/* Whether the start is computed, as options->init says. */
bool plt_nmf_makes_start (const PltNmfOptions *options);

/* Whether the user asked for a start that no seed changes. */
bool plt_nmf_has_fixed_start (const PltNmfOptions *options);

/* Whether the solver wants X as floats. */
bool plt_nmf_takes_singles (const PltNmfOptions *options);

/* A matrix of @n_entries, none of them missing, is quicker to fit from a list of its non-zeros if
 * it has fewer than this. */
size_t plt_nmf_listing_limit (const PltNmfOptions *options, double n_entries);

/* Whether the run is one fit, of a kind that can work on a share of X's rows. */
bool plt_nmf_can_split (const PltNmfOptions *options, bool has_missing);

/* Whether there is an L1 penalty under the KL loss, which is linear in the sum of W H already. */
bool plt_nmf_l1_only_rescales (const PltNmfOptions *options);

/* Whether the fits at @rank include PLT_NMF_DEFAULT_START. @options are the chosen ones. */
bool plt_nmf_adds_default_start (const PltNmfOptions *options, size_t rank, size_t shorter_side);
