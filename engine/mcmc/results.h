/* What an MCMC run stores. The names, the columns and the values of PltProblem are in users'
 * histories: add to them, and never reorder. Variables are numbered by their rows in the summary.
 */
#pragma once

#include "run/run.h"
#include "shared/mcmc/ops.h"

/* One row. */
#define PLT_MCMC_PLAN "plan"
enum
{
  PLT_PLAN_BUCKET, /* 1, or the number of draws of which a trace has only the least and greatest. */
  PLT_PLAN_LAG_STEP, /* Between the stored lags. */
  PLT_PLAN_MAX_LAG,
  PLT_PLAN_ENSEMBLE,
  PLT_PLAN_REQUIRED_ESS,
  PLT_PLAN_NESTED, /* The runs of release 0.1.0 lack it. */
  PLT_N_PLAN_COLUMNS
};

/* A row for each chain, labelled with its origin. */
#define PLT_MCMC_CHAINS "chains"
enum
{
  PLT_CHAIN_NUMBER,
  PLT_CHAIN_DIVERGENT,
  PLT_CHAIN_DEEPEST_TREE,
  PLT_CHAIN_EBFMI,
  PLT_CHAIN_AT_MAX_DEPTH,
  PLT_CHAIN_ACCEPTANCE,
  PLT_CHAIN_BURNED,
  PLT_CHAIN_KEPT,
  PLT_N_CHAIN_COLUMNS
};

/* A row for each variable, labelled with its name: PltSummaryColumn. */
#define PLT_MCMC_SUMMARY "summary"

/* A row for each variable, labelled for people. */
#define PLT_MCMC_FINDINGS "findings"
enum
{
  PLT_FINDING_PROBLEM,
  PLT_FINDING_CONCERN,   /* Above 0 for a warning; the higher, the worse. */
  PLT_FINDING_TAU,       /* Sokal's, from the chains' mean autocorrelation. */
  PLT_FINDING_ODD_CHAIN, /* The number of the one chain that is at fault, or 0. */
  PLT_FINDING_IS_PARAMETER,

  /* The figures that it was judged by. The runs of release 0.1.0 lack these. */
  PLT_FINDING_RHAT,
  PLT_FINDING_RHAT_LIMIT,
  PLT_FINDING_RHAT_SOURCE,
  PLT_FINDING_ESS,
  PLT_N_FINDING_COLUMNS
};

typedef enum
{
  PLT_RHAT_OF_SUMMARY,
  PLT_RHAT_OF_EVERY_DRAW, /* Of chains that differ in length. */
  PLT_RHAT_UNWEIGHTED,
  PLT_RHAT_OF_RUNS, /* Of nested sampling. */
} PltRhatSource;

/* The main thing to say of a variable. */
typedef enum
{
  PLT_PROBLEM_NONE,
  PLT_PROBLEM_TIED_TAIL,
  PLT_PROBLEM_CONSTANT,
  PLT_PROBLEM_PROPOSAL,
  PLT_PROBLEM_WEIGHTED, /* Only in the runs of release 0.1.0. */
  PLT_PROBLEM_TOO_FEW_DRAWS,
  PLT_PROBLEM_SHORT_FOR_TAU,
  PLT_PROBLEM_LOW_ESS,
  PLT_PROBLEM_HIGH_RHAT,
  PLT_PROBLEM_INFINITE,
  PLT_PROBLEM_NAN,
  PLT_PROBLEM_SETTLED_APART, /* Each chain mixes well, in a place of its own. */
  PLT_PROBLEM_SEVERE_RHAT,
  PLT_PROBLEM_STUCK,
  PLT_PROBLEM_UNMEASURED, /* It varies, yet has no R-hat or no ESS. */
  PLT_PROBLEM_UNEVEN_WEIGHTS,
  PLT_PROBLEM_OUTLYING_CHAIN, /* One of many. */
  PLT_PROBLEM_TRANSIENT,
  PLT_PROBLEM_COPIED,
  PLT_PROBLEM_STANDSTILL, /* Of the sampler itself, in one chain or in all. */
  PLT_PROBLEM_DRIFT,      /* That all the chains share. */
  PLT_PROBLEM_RESTARTS,
  PLT_PROBLEM_STALL,
  PLT_N_PROBLEMS
} PltProblem;

static inline bool
plt_problem_is_of_rhat (PltProblem problem)
{
  return problem == PLT_PROBLEM_HIGH_RHAT || problem == PLT_PROBLEM_SETTLED_APART
         || problem == PLT_PROBLEM_SEVERE_RHAT;
}

/* Returns: (transfer full): the problem in a few words, with the reason for any undefined figure.
 */
char *plt_finding_describe (const PltMatrix *findings, size_t variable);

/* A row for each chain of each variable. Rows are padded with NaN. */
#define PLT_MCMC_TRACES "traces" /* With the burn-in. */
#define PLT_MCMC_ACF "acf"
#define PLT_MCMC_WHOLE_ACF "whole-acf" /* In a live run whose stored lags are thinned. */
#define PLT_MCMC_BY_CHAIN "by-chain"
enum
{
  PLT_BY_CHAIN_MEAN,
  PLT_BY_CHAIN_SD,
  PLT_BY_CHAIN_GEWEKE_Z,
  PLT_BY_CHAIN_BATCH_MCSE,
  PLT_BY_CHAIN_BATCH_C,
  PLT_BY_CHAIN_ESS_SPECTRAL,
  PLT_BY_CHAIN_TAU,
  PLT_N_BY_CHAIN_COLUMNS
};

/* Details, which a run of very many variables has only for those of most concern. Each row starts
 * with its variable, and they are in order of that. These have a row for each chain: */
#define PLT_MCMC_DENSITIES "densities"         /* A PltMarginal. */
#define PLT_MCMC_RANKS "ranks"                 /* The share of the draws in each bin. */
#define PLT_MCMC_RUNNING_MEANS "running-means" /* At the ends of equal parts of the chain. */
#define PLT_MCMC_BATCHES "batches"             /* Their means. */
#define PLT_MCMC_SPECTRA "spectra"             /* Pairs of a frequency and a power. */

/* And these do not: */
#define PLT_MCMC_POOLED "pooled"           /* A PltMarginal of all the chains. */
#define PLT_MCMC_GROWTH "ess-growth"       /* Draws in all, bulk ESS and tail ESS, several times. */
#define PLT_MCMC_CORRELATION "correlation" /* With the variable of each row. */
#define PLT_MCMC_CORNER "corner"           /* A PltMarginal of all the chains. */

/* For each plt_nth_pair() of the corner's variables, the share of the draws in each cell. */
#define PLT_MCMC_PAIRS "pairs"

/* For each divergent draw, or the first so many, the value of each of the corner's variables. */
#define PLT_MCMC_DIVERGENCES "divergences"

/* Rows of a fraction of burn-in and the least bulk ESS that it leaves. */
#define PLT_MCMC_BURN_IN "burn-in"

#define PLT_N_BATCHES ((size_t) 20)

typedef struct
{
  PltInterval range;
  double shares[PLT_N_BINS]; /* Of the draws; some may be outside the range. */
} PltMarginal;

#define PLT_MARGINAL_COLUMNS (sizeof (PltMarginal) / sizeof (double))

static inline size_t
plt_detail_variable (const PltMatrix *details, size_t row)
{
  return (size_t) plt_matrix_row (details, row)[0];
}

static inline const double *
plt_detail_values (const PltMatrix *details, size_t row)
{
  return plt_matrix_row (details, row) + 1;
}

static inline const PltMarginal *
plt_detail_marginal (const PltMatrix *details, size_t row)
{
  return (const PltMarginal *) plt_detail_values (details, row);
}

/* Returns: the variable's first row, or -1. @details may be NULL. */
ptrdiff_t plt_detail_find (const PltMatrix *details, size_t variable);

/* The last of the draws that part @part of @n_parts has, counting from 1. */
static inline size_t
plt_part_end (size_t n_draws, size_t part, size_t n_parts)
{
  return n_draws * (part + 1) / n_parts;
}

bool plt_mcmc_write_results (const PltRun *run, const char *folder, GError **error);
