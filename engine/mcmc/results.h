/* The tables that an MCMC run stores, and how to read them.
 *
 * Users' histories hold the names of the tables and of their columns (results.c), and the numbers
 * of PltProblem and PltRhatSource; those never change. The enums of columns give only the order in
 * which this version writes them. A run may be of another version, so read its tables with the
 * functions at the end, which go by name.
 *
 * An array, such as a histogram, is all the columns that have one name, evenly spaced along the
 * row; its length is the number stored. A variable is known by its row in the summary. */
#pragma once

#include "run/run.h"
#include "shared/mcmc/ops.h"

/* One row. */
#define PLT_MCMC_PLAN "plan"
typedef enum
{
  PLT_PLAN_BUCKET, /* 1, or the number of draws of which a trace has only the least and greatest. */
  PLT_PLAN_LAG_STEP, /* Between the stored lags. */
  PLT_PLAN_MAX_LAG,
  PLT_PLAN_ENSEMBLE,
  PLT_PLAN_REQUIRED_ESS,
  PLT_PLAN_NESTED, /* The runs of release 0.1.0 lack it. */
  PLT_N_PLAN_COLUMNS
} PltPlanColumn;

/* A row for each chain, labelled with its origin. */
#define PLT_MCMC_CHAINS "chains"
typedef enum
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
} PltChainColumn;

/* A row for each variable, labelled with its name: PltSummaryColumn. */
#define PLT_MCMC_SUMMARY "summary"

/* A row for each variable, labelled for people. */
#define PLT_MCMC_FINDINGS "findings"
typedef enum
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
} PltFindingColumn;

typedef enum
{
  PLT_RHAT_OF_SUMMARY = 0,
  PLT_RHAT_OF_EVERY_DRAW = 1, /* Of chains that differ in length. */
  PLT_RHAT_UNWEIGHTED = 2,
  PLT_RHAT_OF_RUNS = 3, /* Of nested sampling. */
} PltRhatSource;

/* The main thing to say of a variable. */
typedef enum
{
  PLT_PROBLEM_NONE = 0,
  PLT_PROBLEM_TIED_TAIL = 1,
  PLT_PROBLEM_CONSTANT = 2,
  PLT_PROBLEM_PROPOSAL = 3,
  PLT_PROBLEM_WEIGHTED = 4, /* Only in the runs of release 0.1.0. */
  PLT_PROBLEM_TOO_FEW_DRAWS = 5,
  PLT_PROBLEM_SHORT_FOR_TAU = 6,
  PLT_PROBLEM_LOW_ESS = 7,
  PLT_PROBLEM_HIGH_RHAT = 8,
  PLT_PROBLEM_INFINITE = 9,
  PLT_PROBLEM_NAN = 10,
  PLT_PROBLEM_SETTLED_APART = 11, /* Each chain mixes well, in a place of its own. */
  PLT_PROBLEM_SEVERE_RHAT = 12,
  PLT_PROBLEM_STUCK = 13,
  PLT_PROBLEM_UNMEASURED = 14, /* It varies, yet has no R-hat or no ESS. */
  PLT_PROBLEM_UNEVEN_WEIGHTS = 15,
  PLT_PROBLEM_OUTLYING_CHAIN = 16, /* One of many. */
  PLT_PROBLEM_TRANSIENT = 17,
  PLT_PROBLEM_COPIED = 18,
  PLT_PROBLEM_STANDSTILL = 19, /* Of the sampler itself, in one chain or in all. */
  PLT_PROBLEM_DRIFT = 20,      /* That all the chains share. */
  PLT_PROBLEM_RESTARTS = 21,
  PLT_PROBLEM_STALL = 22,
  PLT_N_PROBLEMS
} PltProblem;

static inline bool
plt_problem_is_of_rhat (PltProblem problem)
{
  return problem == PLT_PROBLEM_HIGH_RHAT || problem == PLT_PROBLEM_SETTLED_APART
         || problem == PLT_PROBLEM_SEVERE_RHAT;
}

/* A row for each chain of each variable. In the traces and the autocorrelations, a row is one
 * array, by draw or by lag and padded with NaN, so the columns are only numbered. */
#define PLT_MCMC_TRACES "traces" /* With the burn-in. */
#define PLT_MCMC_ACF "acf"
#define PLT_MCMC_WHOLE_ACF "whole-acf" /* In a live run whose stored lags are thinned. */
#define PLT_MCMC_BY_CHAIN "by-chain"
typedef enum
{
  PLT_BY_CHAIN_MEAN,
  PLT_BY_CHAIN_SD,
  PLT_BY_CHAIN_GEWEKE_Z,
  PLT_BY_CHAIN_BATCH_MCSE,
  PLT_BY_CHAIN_BATCH_C,
  PLT_BY_CHAIN_ESS_SPECTRAL,
  PLT_BY_CHAIN_TAU,
  PLT_N_BY_CHAIN_COLUMNS
} PltByChainColumn;

/* Details, which a run of very many variables has only for those of most concern. Each row names
 * its variable, and the rows are in order of that. A row for each chain of a variable: */
#define PLT_MCMC_DENSITIES "densities"         /* A marginal: the range and SHARE by bin. */
#define PLT_MCMC_RANKS "ranks"                 /* SHARE by bin. */
#define PLT_MCMC_RUNNING_MEANS "running-means" /* MEAN up to the end of each equal part. */
#define PLT_MCMC_BATCHES "batches"             /* MEAN by batch. */
#define PLT_MCMC_SPECTRA "spectra"             /* FREQUENCY and POWER. */

/* Details with one row for a variable: */
#define PLT_MCMC_POOLED "pooled"           /* The marginal of all the chains. */
#define PLT_MCMC_GROWTH "ess-growth"       /* DRAWS in all, ESS_BULK and ESS_TAIL, by length. */
#define PLT_MCMC_CORRELATION "correlation" /* R with the variable of each row. */
#define PLT_MCMC_CORNER "corner"           /* The marginal of all the chains. */

/* A row for each variable that has bounds, is an angle, or that the files call derived: its LOWER
 * and UPPER bounds, which may be infinite, and whether it is PERIODIC and DERIVED. Its draws lie
 * from LOW to HIGH, which are the bounds but for an angle. Absent if there is none. */
#define PLT_MCMC_BOUNDS "bounds"

/* For each variable a row for each MASS, in rising order: the PltIntervalKind as KIND, LOW and
 * HIGH. The runs of release 0.1.0 lack it. */
#define PLT_MCMC_INTERVALS "intervals"

/* A row for each --probability, labelled with it, as probabilities.csv has them. */
#define PLT_MCMC_PROBABILITIES "probabilities"

/* A row for each observation, labelled with its variable's name: its ELPD and its Pareto k. */
#define PLT_MCMC_LOO "loo"

/* If --corner was given: the corner's variables in the order named, and no other column. */
#define PLT_MCMC_CORNER_ORDER "corner-order"

/* A row for each plt_nth_pair() of the corner's variables: SHARE in each cell of a square grid. */
#define PLT_MCMC_PAIRS "pairs"

/* A row for each of the first divergent draws: VALUE of each of the corner's variables. */
#define PLT_MCMC_DIVERGENCES "divergences"

/* The next three let any variable be plotted, or any pair.
 *
 * If the draws have weights and the traces are whole: a row with the WEIGHT of each kept draw. */
#define PLT_MCMC_WEIGHTS "weights"

/* A row for each of some kept draws: its CHAIN, its DRAW in that chain's trace, both from 0, and
 * whether it is listed as DIVERGENT. First come those of the sample, if there is one. Then come the
 * first divergent draws. */
#define PLT_MCMC_SAMPLED "sampled"

/* A file, if the traces are not whole: the values at those draws, as sample.h describes. */
#define PLT_MCMC_SAMPLE "sample"

/* A row for each FRACTION of burn-in that was tried, with the least ESS_BULK that it leaves. */
#define PLT_MCMC_BURN_IN "burn-in"

/* The columns that are named in capitals above. */
#define PLT_COLUMN_SHARE "share"
#define PLT_COLUMN_MEAN "mean"
#define PLT_COLUMN_FREQUENCY "frequency"
#define PLT_COLUMN_POWER "power"
#define PLT_COLUMN_DRAWS "draws"
#define PLT_COLUMN_ESS_BULK "ess_bulk"
#define PLT_COLUMN_ESS_TAIL "ess_tail"
#define PLT_COLUMN_R "r"
#define PLT_COLUMN_VALUE "value"
#define PLT_COLUMN_FRACTION "fraction"
#define PLT_COLUMN_ELPD "elpd"
#define PLT_COLUMN_MASS "mass"
#define PLT_COLUMN_KIND "kind"
#define PLT_COLUMN_LOW "low"
#define PLT_COLUMN_HIGH "high"
#define PLT_COLUMN_LOWER "lower"
#define PLT_COLUMN_UPPER "upper"
#define PLT_COLUMN_PERIODIC "periodic"
#define PLT_COLUMN_DERIVED "derived"
#define PLT_COLUMN_WEIGHT "weight"
#define PLT_COLUMN_CHAIN "chain"
#define PLT_COLUMN_DRAW "draw"
#define PLT_COLUMN_DIVERGENT "divergent"

#define PLT_N_BATCHES ((size_t) 20)

/* The last of the draws that part @part of @n_parts has, counting from 1. */
static inline size_t
plt_part_end (size_t n_draws, size_t part, size_t n_parts)
{
  return n_draws * (part + 1) / n_parts;
}

/* Returns: (transfer full): the table @name with named columns and no rows. Each of its arrays, if
 * it has any, gets @array_length columns; several arrays take turns, column by column. */
PltMatrix *plt_mcmc_table_new (const char *name, size_t array_length);

/* Adds a row for @variable to details made by plt_mcmc_table_new().
 * Returns: the row's other values, all NaN. */
double *plt_details_add (PltMatrix *details, size_t variable);

/* Each of the next five reads one number from a table that the run must have. It is NaN if the
 * column is missing. */
double plt_mcmc_plan (const PltRun *run, PltPlanColumn column);
double plt_mcmc_chain (const PltRun *run, size_t chain, PltChainColumn column);
double plt_mcmc_summary (const PltRun *run, size_t variable, PltSummaryColumn column);
double plt_mcmc_finding (const PltRun *run, size_t variable, PltFindingColumn column);
double plt_mcmc_by_chain (const PltRun *run, size_t row, PltByChainColumn column);

/* Whether the run's findings have @column, which tells a missing column from a stored NaN. */
bool plt_mcmc_findings_have (const PltRun *run, PltFindingColumn column);

/* Numbers borrowed from a stored table. */
typedef struct
{
  const double *values;
  size_t length, stride; /* The length is 0 if the table lacks them. */
} PltStoredArray;

/* Returns: NaN beyond the array's end. */
static inline double
plt_stored_at (PltStoredArray array, size_t i)
{
  return i < array.length ? array.values[i * array.stride] : NAN;
}

/* Returns: the columns called @name, along @row. */
PltStoredArray plt_stored_along (const PltMatrix *table, size_t row, const char *name);

/* Returns: the column called @name, down the rows. */
PltStoredArray plt_stored_down (const PltMatrix *table, const char *name);

static inline double
plt_stored_cell (const PltMatrix *table, size_t row, const char *name)
{
  return plt_stored_at (plt_stored_down (table, name), row);
}

/* A histogram of one variable, in equal bins. */
typedef struct
{
  PltInterval range;
  PltStoredArray shares; /* Of the draws; some may be outside the range. */
} PltMarginal;

PltMarginal plt_detail_marginal (const PltMatrix *details, size_t row);
size_t plt_detail_variable (const PltMatrix *details, size_t row);

/* Returns: the variable's first row, or -1. @details may be NULL. */
ptrdiff_t plt_detail_find (const PltMatrix *details, size_t variable);
