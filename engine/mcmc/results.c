#include "mcmc/results.h"

#define VARIABLE "variable"
#define LOW PLT_COLUMN_LOW
#define HIGH PLT_COLUMN_HIGH

static const char *const plan_columns[PLT_N_PLAN_COLUMNS + 1] = {
  [PLT_PLAN_BUCKET] = "bucket",
  [PLT_PLAN_LAG_STEP] = "lag_step",
  [PLT_PLAN_MAX_LAG] = "max_lag",
  [PLT_PLAN_ENSEMBLE] = "ensemble",
  [PLT_PLAN_REQUIRED_ESS] = "required_ess",
  [PLT_PLAN_NESTED] = "nested",
};

static const char *const chain_columns[PLT_N_CHAIN_COLUMNS + 1] = {
  [PLT_CHAIN_NUMBER] = "number",
  [PLT_CHAIN_DIVERGENT] = "divergent",
  [PLT_CHAIN_DEEPEST_TREE] = "deepest_tree",
  [PLT_CHAIN_EBFMI] = "ebfmi",
  [PLT_CHAIN_AT_MAX_DEPTH] = "at_max_depth",
  [PLT_CHAIN_ACCEPTANCE] = "acceptance",
  [PLT_CHAIN_BURNED] = "burned",
  [PLT_CHAIN_KEPT] = "kept",
};

static const char *const summary_columns[PLT_N_SUMMARY_COLUMNS + 1] = {
  [PLT_SUMMARY_MEAN] = "mean",
  [PLT_SUMMARY_SD] = "sd",
  [PLT_SUMMARY_Q5] = "q5",
  [PLT_SUMMARY_MEDIAN] = "median",
  [PLT_SUMMARY_Q95] = "q95",
  [PLT_SUMMARY_HDI_LOW] = "hdi_low",
  [PLT_SUMMARY_HDI_HIGH] = "hdi_high",
  [PLT_SUMMARY_MCSE] = "mcse",
  [PLT_SUMMARY_ESS_BULK] = "ess_bulk",
  [PLT_SUMMARY_ESS_TAIL] = "ess_tail",
  [PLT_SUMMARY_RHAT] = "rhat",
  [PLT_SUMMARY_LOWEST] = "lowest",
  [PLT_SUMMARY_HIGHEST] = "highest",
  [PLT_SUMMARY_DEFINED_RHAT] = "defined_rhat",
  [PLT_SUMMARY_TAU_WITHIN] = "tau_within",
  [PLT_SUMMARY_ESS_OF_RANKS] = "ess_of_ranks",
  [PLT_SUMMARY_DRIFT] = "drift",
  [PLT_SUMMARY_OUTLIER] = "outlier",
  [PLT_SUMMARY_OUTLIER_SDS] = "outlier_sds",
};

static const char *const finding_columns[PLT_N_FINDING_COLUMNS + 1] = {
  [PLT_FINDING_PROBLEM] = "problem",
  [PLT_FINDING_CONCERN] = "concern",
  [PLT_FINDING_TAU] = "tau",
  [PLT_FINDING_ODD_CHAIN] = "odd_chain",
  [PLT_FINDING_IS_PARAMETER] = "is_parameter",
  [PLT_FINDING_RHAT] = "rhat",
  [PLT_FINDING_RHAT_LIMIT] = "rhat_limit",
  [PLT_FINDING_RHAT_SOURCE] = "rhat_source",
  [PLT_FINDING_ESS] = "ess",
};

static const char *const by_chain_columns[PLT_N_BY_CHAIN_COLUMNS + 1] = {
  [PLT_BY_CHAIN_MEAN] = "mean",         [PLT_BY_CHAIN_SD] = "sd",
  [PLT_BY_CHAIN_GEWEKE_Z] = "geweke_z", [PLT_BY_CHAIN_BATCH_MCSE] = "batch_mcse",
  [PLT_BY_CHAIN_BATCH_C] = "batch_c",   [PLT_BY_CHAIN_ESS_SPECTRAL] = "ess_spectral",
  [PLT_BY_CHAIN_TAU] = "tau",
};

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct
{
  const char *name;
  const char *const *columns; /* These come first. Ends with NULL, or is NULL. */
  const char *const *arrays;  /* Ends with NULL, or is NULL. */
  const char *label_heading;
} Table;

static const Table tables[] = {
  { PLT_MCMC_PLAN, .columns = plan_columns },
  { PLT_MCMC_CHAINS, .columns = chain_columns, .label_heading = "origin" },
  { PLT_MCMC_SUMMARY, .columns = summary_columns, .label_heading = "variable" },
  { PLT_MCMC_FINDINGS, .columns = finding_columns, .label_heading = "label" },
  { PLT_MCMC_BY_CHAIN, .columns = by_chain_columns },
  { PLT_MCMC_DENSITIES, NAMES (VARIABLE, LOW, HIGH), .arrays = NAMES (PLT_COLUMN_SHARE) },
  { PLT_MCMC_POOLED, NAMES (VARIABLE, LOW, HIGH), .arrays = NAMES (PLT_COLUMN_SHARE) },
  { PLT_MCMC_CORNER, NAMES (VARIABLE, LOW, HIGH), .arrays = NAMES (PLT_COLUMN_SHARE) },
  { PLT_MCMC_RANKS, NAMES (VARIABLE), .arrays = NAMES (PLT_COLUMN_SHARE) },
  { PLT_MCMC_RUNNING_MEANS, NAMES (VARIABLE), .arrays = NAMES (PLT_COLUMN_MEAN) },
  { PLT_MCMC_BATCHES, NAMES (VARIABLE), .arrays = NAMES (PLT_COLUMN_MEAN) },
  { PLT_MCMC_SPECTRA, NAMES (VARIABLE), .arrays = NAMES (PLT_COLUMN_FREQUENCY, PLT_COLUMN_POWER) },
  { PLT_MCMC_GROWTH, NAMES (VARIABLE),
    .arrays = NAMES (PLT_COLUMN_DRAWS, PLT_COLUMN_ESS_BULK, PLT_COLUMN_ESS_TAIL) },
  { PLT_MCMC_CORRELATION, NAMES (VARIABLE), .arrays = NAMES (PLT_COLUMN_R) },
  { PLT_MCMC_BOUNDS, .columns = NAMES (VARIABLE, PLT_COLUMN_LOWER, PLT_COLUMN_UPPER,
                                       PLT_COLUMN_PERIODIC, PLT_COLUMN_DERIVED, LOW, HIGH) },
  { PLT_MCMC_INTERVALS, .columns = NAMES (VARIABLE, PLT_COLUMN_MASS, PLT_COLUMN_KIND, LOW, HIGH) },
  { PLT_MCMC_PROBABILITIES, NAMES ("probability", "mcse", "odds"), .label_heading = "condition" },
  { PLT_MCMC_LOO, NAMES (PLT_COLUMN_ELPD, "pareto_k"), .label_heading = "observation" },
  { PLT_MCMC_CORNER_ORDER, .columns = NAMES (VARIABLE) },
  { PLT_MCMC_PAIRS, .arrays = NAMES (PLT_COLUMN_SHARE) },
  { PLT_MCMC_DIVERGENCES, .arrays = NAMES (PLT_COLUMN_VALUE) },
  { PLT_MCMC_WEIGHTS, .columns = NAMES (PLT_COLUMN_WEIGHT) },
  { PLT_MCMC_SAMPLED, .columns = NAMES (PLT_COLUMN_CHAIN, PLT_COLUMN_DRAW, PLT_COLUMN_DIVERGENT) },
  { PLT_MCMC_BURN_IN, .columns = NAMES (PLT_COLUMN_FRACTION, PLT_COLUMN_ESS_BULK) },
};

static void
add_names (GPtrArray *all, const char *const *names)
{
  for (; names != NULL && *names != NULL; names++)
    g_ptr_array_add (all, (void *) *names);
}

PltMatrix *
plt_mcmc_table_new (const char *name, size_t array_length)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (const Table *table = tables; table < tables + G_N_ELEMENTS (tables); table++)
    if (g_str_equal (table->name, name))
      {
        add_names (names, table->columns);
        for (size_t i = 0; i < array_length; i++)
          add_names (names, table->arrays);
        return plt_matrix_new (names->len, (const char *const *) names->pdata,
                               table->label_heading);
      }
  g_return_val_if_reached (NULL);
}

double *
plt_details_add (PltMatrix *details, size_t variable)
{
  double *row = plt_matrix_add_row (details, NULL);

  row[0] = (double) variable;
  for (size_t i = 1; i < details->n_columns; i++)
    row[i] = NAN;
  return row + 1;
}

/* In a run of this version the name is at @column itself, which saves the search. */
static double
read_cell (const PltRun *run, const char *table_name, size_t row, const char *const *names,
           size_t column)
{
  const PltMatrix *table = plt_run_matrix (run, table_name);

  if (table->column_names != NULL && column < table->n_columns
      && g_str_equal (table->column_names[column], names[column]))
    return plt_matrix_row (table, row)[column];
  return plt_stored_at (plt_stored_down (table, names[column]), row);
}

double
plt_mcmc_plan (const PltRun *run, PltPlanColumn column)
{
  return read_cell (run, PLT_MCMC_PLAN, 0, plan_columns, column);
}

double
plt_mcmc_chain (const PltRun *run, size_t chain, PltChainColumn column)
{
  return read_cell (run, PLT_MCMC_CHAINS, chain, chain_columns, column);
}

double
plt_mcmc_summary (const PltRun *run, size_t variable, PltSummaryColumn column)
{
  return read_cell (run, PLT_MCMC_SUMMARY, variable, summary_columns, column);
}

double
plt_mcmc_finding (const PltRun *run, size_t variable, PltFindingColumn column)
{
  return read_cell (run, PLT_MCMC_FINDINGS, variable, finding_columns, column);
}

double
plt_mcmc_by_chain (const PltRun *run, size_t row, PltByChainColumn column)
{
  return read_cell (run, PLT_MCMC_BY_CHAIN, row, by_chain_columns, column);
}

bool
plt_mcmc_findings_have (const PltRun *run, PltFindingColumn column)
{
  return plt_matrix_find_column (plt_run_matrix (run, PLT_MCMC_FINDINGS), finding_columns[column])
         >= 0;
}

PltStoredArray
plt_stored_along (const PltMatrix *table, size_t row, const char *name)
{
  const ptrdiff_t first = plt_matrix_find_column (table, name);

  if (first < 0)
    return (PltStoredArray){ 0 };

  PltStoredArray array = { plt_matrix_row (table, row) + first, 1, 1 };
  for (size_t offset = 1; (size_t) first + offset < table->n_columns; offset++)
    if (g_str_equal (table->column_names[(size_t) first + offset], name) && array.length++ == 1)
      array.stride = offset;
  return array;
}

PltStoredArray
plt_stored_down (const PltMatrix *table, const char *name)
{
  const ptrdiff_t column = plt_matrix_find_column (table, name);

  if (column < 0 || table->n_rows == 0)
    return (PltStoredArray){ 0 };
  return (PltStoredArray){ table->values + column, table->n_rows, table->n_columns };
}

PltMarginal
plt_detail_marginal (const PltMatrix *details, size_t row)
{
  return (PltMarginal){
    .range = { plt_stored_at (plt_stored_down (details, LOW), row),
               plt_stored_at (plt_stored_down (details, HIGH), row) },
    .shares = plt_stored_along (details, row, PLT_COLUMN_SHARE),
  };
}

size_t
plt_detail_variable (const PltMatrix *details, size_t row)
{
  return (size_t) plt_stored_at (plt_stored_down (details, VARIABLE), row);
}

ptrdiff_t
plt_detail_find (const PltMatrix *details, size_t variable)
{
  if (details == NULL)
    return -1;

  const PltStoredArray variables = plt_stored_down (details, VARIABLE);
  size_t low = 0, high = variables.length;
  while (low < high)
    {
      const size_t middle = low + (high - low) / 2;

      if (plt_stored_at (variables, middle) < (double) variable)
        low = middle + 1;
      else
        high = middle;
    }
  return plt_stored_at (variables, low) == (double) variable ? (ptrdiff_t) low : -1;
}
