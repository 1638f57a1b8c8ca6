#include "mcmc/sweep.h"

#include "io/input.h"

/* A card would take more variables at once than the host has room to receive results for. */
#define MAX_RESULTS_PER_BLOCK ((size_t) 1 << 23)
#define RESULTS_PER_WINDOW 8

static PltMcmc *
create_analysis (const PltStudy *study, const PltSweep *sweep, const PltMcmcOps *ops,
                 GError **error)
{
  const size_t n_fitting =
      MAX_RESULTS_PER_BLOCK / (sweep->n_windows * (sweep->n_lags + RESULTS_PER_WINDOW));
  g_autofree size_t *lengths = g_new (size_t, sweep->n_windows);
  PltMcmcShape shape = { sweep->variables->len, sweep->n_windows, lengths,
                         sweep->n_lags,         sweep->needs,     study->weights };

  if (!(sweep->needs & PLT_MCMC_JOINT))
    shape.n_variables = CLAMP (n_fitting, 1, shape.n_variables);
  for (size_t i = 0; i < sweep->n_windows; i++)
    lengths[i] = sweep->windows[i].length;
  return ops->create (study->device, &shape, error);
}

static bool
visit_block (const PltBlock *block, GError **error)
{
  const PltSweep *sweep = block->sweep;
  g_autofree const double **rows = g_new (const double *, block->n_variables * sweep->n_windows);

  for (size_t i = 0; i < block->n_variables; i++)
    for (size_t j = 0; j < sweep->n_windows; j++)
      rows[i * sweep->n_windows + j] =
          plt_draws_column (block->study->draws, block->variables[i], sweep->windows[j].chain)
          + sweep->windows[j].first;
  return block->ops->load (block->mcmc, rows, block->n_variables, error)
         && sweep->visit (block, sweep->data, error);
}

bool
plt_study_sweep (PltStudy *study, const PltSweep *sweep, GError **error)
{
  const size_t n_variables = sweep->variables->len;
  PltBlock block = { .study = study,
                     .sweep = sweep,
                     .ops = study->device->solvers[PLT_FLOAT64]->mcmc };
  bool ok = true;

  if (n_variables == 0)
    return true;
  block.mcmc = create_analysis (study, sweep, block.ops, error);
  if (block.mcmc == NULL)
    return false;
  for (size_t first = 0; ok && first < n_variables; first += block.n_variables)
    {
      block.variables = &g_array_index (sweep->variables, size_t, first);
      block.n_variables = MIN (block.mcmc->block_size, n_variables - first);
      ok = plt_study_go_on (study, error) && visit_block (&block, error);
    }
  block.ops->free (block.mcmc);
  return ok;
}

PltMoments *
plt_block_measure (const PltBlock *block, GError **error)
{
  g_autofree PltMoments *moments = g_new (PltMoments, block->n_variables * block->sweep->n_windows);

  return block->ops->measure (block->mcmc, moments, error) ? g_steal_pointer (&moments) : NULL;
}

double *
plt_block_summarise (const PltBlock *block, GError **error)
{
  g_autofree double *summaries = g_new (double, block->n_variables *PLT_N_SUMMARY_COLUMNS);

  return block->ops->summarise (block->mcmc, summaries, error) ? g_steal_pointer (&summaries)
                                                               : NULL;
}

double *
plt_block_autocorrelate (const PltBlock *block, GError **error)
{
  g_autofree double *by_lag = plt_input_realloc (NULL, block->n_variables * block->sweep->n_windows,
                                                 block->sweep->n_lags * sizeof (double), error);
  const bool ok = by_lag != NULL && block->ops->autocorrelate (block->mcmc, error)
                  && block->ops->read_autocorrelations (block->mcmc, by_lag, error);

  return ok ? g_steal_pointer (&by_lag) : NULL;
}
