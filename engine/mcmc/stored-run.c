#include "mcmc/stored-run.h"

#include "device/threads.h"

#include <omp.h>

size_t
plt_mcmc_n_variables (const PltRun *run)
{
  const PltMatrix *findings = plt_run_matrix (run, PLT_MCMC_FINDINGS);

  return findings != NULL ? findings->n_rows : 0;
}

size_t
plt_mcmc_n_chains (const PltRun *run)
{
  return plt_run_matrix (run, PLT_MCMC_CHAINS)->n_rows;
}

const char *
plt_mcmc_label (const PltRun *run, size_t variable)
{
  return plt_matrix_label (plt_run_matrix (run, PLT_MCMC_FINDINGS), variable);
}

const char *
plt_mcmc_name (const PltRun *run, size_t variable)
{
  return plt_matrix_label (plt_run_matrix (run, PLT_MCMC_SUMMARY), variable);
}

double
plt_mcmc_count_kept (const PltRun *run)
{
  double n_kept = 0;

  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    n_kept += plt_mcmc_chain (run, chain, PLT_CHAIN_KEPT);
  return n_kept;
}

bool
plt_mcmc_is_nested (const PltRun *run)
{
  return plt_mcmc_plan (run, PLT_PLAN_NESTED) == 1;
}

/* All other draws get their autocorrelations along with their summary. */
bool
plt_mcmc_is_weighted (const PltRun *run)
{
  return plt_run_matrix (run, PLT_MCMC_ACF) == NULL;
}

double
plt_mcmc_count_independent (const PltRun *run, size_t variable)
{
  const double n_kept = plt_mcmc_count_kept (run);
  const double tau = plt_mcmc_summary (run, variable, PLT_SUMMARY_TAU_WITHIN);

  return fmin (fmax (plt_mcmc_summary (run, variable, PLT_SUMMARY_ESS_BULK),
                     plt_mcmc_is_weighted (run) ? NAN : n_kept / tau),
               n_kept);
}

PltMarginal
plt_mcmc_stored_marginal (const PltRun *run, size_t variable)
{
  const PltMatrix *const tables[] = { plt_run_matrix (run, PLT_MCMC_CORNER),
                                      plt_run_matrix (run, PLT_MCMC_POOLED) };

  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      const ptrdiff_t row = plt_detail_find (tables[i], variable);

      if (row >= 0)
        return plt_detail_marginal (tables[i], (size_t) row);
    }
  return (PltMarginal){ .range = { NAN, NAN } };
}

PltInterval
plt_mcmc_support (const PltRun *run, size_t variable)
{
  const PltMatrix *bounds = plt_run_matrix (run, PLT_MCMC_BOUNDS);
  const ptrdiff_t row = plt_detail_find (bounds, variable);

  if (row < 0)
    return (PltInterval){ -INFINITY, INFINITY };
  return (PltInterval){ fmax (plt_stored_cell (bounds, (size_t) row, PLT_COLUMN_LOW), -INFINITY),
                        fmin (plt_stored_cell (bounds, (size_t) row, PLT_COLUMN_HIGH), INFINITY) };
}

size_t
plt_mcmc_list_corner (const PltRun *run, size_t *variables)
{
  const PltMatrix *corner =
      plt_run_matrix (run, PLT_MCMC_CORNER_ORDER) ?: plt_run_matrix (run, PLT_MCMC_CORNER);
  const size_t n = corner != NULL ? MIN (corner->n_rows, PLT_MAX_CORNER_VARIABLES) : 0;

  for (size_t row = 0; row < n; row++)
    variables[row] = plt_detail_variable (corner, row);
  return n;
}

/* Clang 14 crashes on a task that captures a pointer to a function, unless that is in a struct. */
typedef struct
{
  size_t n;
  void (*run) (const void *data, size_t index);
  const void *data;
} Tasks;

static void
run_tasks (const Tasks *tasks)
{
#pragma omp taskloop grainsize(1)
  for (size_t i = 0; i < tasks->n; i++)
    tasks->run (tasks->data, i);
}

static int32_t
count_threads (const PltRun *run, size_t n_tasks)
{
  const int32_t n_allowed = MIN (plt_params_threads (run->record->params), plt_default_threads ());

  return (int32_t) CLAMP (n_tasks, 1, (size_t) n_allowed);
}

/* While a folder of results is written there is a team already, whose idle threads take tasks. */
void
plt_mcmc_share_out (const PltRun *run, size_t n_tasks,
                    void (*task) (const void *data, size_t index), const void *data)
{
  const Tasks tasks = { n_tasks, task, data };

  if (omp_in_parallel ())
    run_tasks (&tasks);
  else
#pragma omp parallel num_threads(count_threads(run, n_tasks))
#pragma omp single
    run_tasks (&tasks);
}
