#include "mcmc/block.h"

#include "io/bytes/reading.h"
#include "mcmc/bin-range.h"
#include "mcmc/pass.h"

static bool
is_joint (const PltVariableBlock *block)
{
  return block->pass->needs & PLT_MCMC_JOINT;
}

static int32_t
owner_of (const PltVariableBlock *block, size_t variable)
{
  const PltStudy *study = block->study;

  return is_joint (block) ? plt_team_shard (study->team)
                          : plt_draws_owner (study->draws, variable, plt_team_size (study->team));
}

bool
plt_block_advance (PltVariableBlock *block, const GArray *variables, size_t n_each)
{
  const size_t *start = (const void *) variables->data;
  const size_t first = block->variables != NULL ? block->variables - start + block->n_variables : 0;
  g_autofree size_t *n_taken = g_new0 (size_t, plt_team_size (block->study->team));

  block->n_variables = block->n_own = 0;
  if (first == variables->len)
    return false;
  for (block->variables = start + first; first + block->n_variables < variables->len;
       block->n_variables++)
    {
      const size_t variable = block->variables[block->n_variables];
      const int32_t owner = owner_of (block, variable);

      if (n_taken[owner]++ == n_each)
        break;
      if (owner == plt_team_shard (block->study->team))
        block->own[block->n_own++] = variable;
    }
  return true;
}

void *
plt_block_share (const PltVariableBlock *block, void *own, size_t n_bytes_each, GError **error)
{
  PltTeam *team = block->study->team;

  if (own == NULL || team == NULL || is_joint (block))
    return own;

  g_autoptr (GBytes) gathered =
      plt_team_gather (team, PLT_TEAM_ALL, own, block->n_own * n_bytes_each, error);
  g_free (own);
  if (gathered == NULL)
    return NULL;

  const char *next = g_bytes_get_data (gathered, NULL);
  char *all = g_malloc_n (block->n_variables, n_bytes_each);
  for (int32_t shard = 0; shard < team->n_shards; shard++)
    for (size_t i = 0; i < block->n_variables; i++)
      if (owner_of (block, block->variables[i]) == shard)
        {
          memcpy (all + i * n_bytes_each, next, n_bytes_each);
          next += n_bytes_each;
        }
  return all;
}

typedef bool (*Operation) (const PltVariableBlock *block, void *results, GError **error);

static void *
operate (const PltVariableBlock *block, Operation operation, size_t n_bytes_each, GError **error)
{
  g_autofree void *own = plt_input_realloc (NULL, MAX (block->n_own, 1), n_bytes_each, error);

  if (own == NULL || (block->n_own > 0 && !operation (block, own, error)))
    return NULL;
  return plt_block_share (block, g_steal_pointer (&own), n_bytes_each, error);
}

static bool
measure (const PltVariableBlock *block, void *moments, GError **error)
{
  return block->ops->measure (block->mcmc, moments, error);
}

PltMoments *
plt_block_measure (const PltVariableBlock *block, GError **error)
{
  return operate (block, measure, block->pass->n_windows * sizeof (PltMoments), error);
}

static bool
summarise (const PltVariableBlock *block, void *summaries, GError **error)
{
  return block->ops->summarise (block->mcmc, summaries, error);
}

double *
plt_block_summarise (const PltVariableBlock *block, GError **error)
{
  return operate (block, summarise, PLT_N_SUMMARY_COLUMNS * sizeof (double), error);
}

static bool
autocorrelate (const PltVariableBlock *block, void *by_lag, GError **error)
{
  return block->ops->autocorrelate (block->mcmc, error)
         && block->ops->read_autocorrelations (block->mcmc, MAX (block->pass->lag_step, 1), by_lag,
                                               error);
}

double *
plt_block_autocorrelate (const PltVariableBlock *block, GError **error)
{
  const PltPass *pass = block->pass;

  return operate (block, autocorrelate,
                  pass->n_windows * plt_pass_count_lags (pass) * sizeof (double), error);
}

static bool
sum_powers (const PltVariableBlock *block, void *powers, GError **error)
{
  return block->ops->sum_powers (block->mcmc, powers, error);
}

double *
plt_block_sum_powers (const PltVariableBlock *block, GError **error)
{
  return operate (block, sum_powers, block->pass->n_windows * PLT_N_FREQUENCIES * sizeof (double),
                  error);
}

static bool
read_rank_edges (const PltVariableBlock *block, void *edges, GError **error)
{
  return block->ops->read_rank_edges (block->mcmc, edges, error);
}

PltRankEdges *
plt_block_read_rank_edges (const PltVariableBlock *block, GError **error)
{
  return operate (block, read_rank_edges, sizeof (PltRankEdges), error);
}

static bool
count_values (const PltVariableBlock *block, void *histograms, GError **error)
{
  g_autofree PltInterval *ranges = plt_histogram_ranges (block->study, block->own, block->n_own);

  return block->ops->count_values (block->mcmc, ranges, histograms, error);
}

PltMass *
plt_block_count_values (const PltVariableBlock *block, GError **error)
{
  return operate (block, count_values, block->pass->n_windows * (PLT_N_BINS + 1) * sizeof (PltMass),
                  error);
}

static bool
count_ranks (const PltVariableBlock *block, void *histograms, GError **error)
{
  g_autofree PltRankEdges *edges = g_new (PltRankEdges, block->n_own);

  for (size_t i = 0; i < block->n_own; i++)
    edges[i] = block->study->rank_edges[block->own[i]];
  return block->ops->count_ranks (block->mcmc, edges, histograms, error);
}

PltMass *
plt_block_count_ranks (const PltVariableBlock *block, GError **error)
{
  return operate (block, count_ranks,
                  block->pass->n_windows * (PLT_N_RANK_BINS + 1) * sizeof (PltMass), error);
}

PltEffectiveSizes *
plt_block_measure_stretches (const PltVariableBlock *block, const PltRowSpan *stretches,
                             PltMcmcNeeds only, GError **error)
{
  g_autofree PltEffectiveSizes *own = g_new (PltEffectiveSizes, MAX (block->n_own, 1));

  if (block->n_own > 0 && !block->ops->measure_stretches (block->mcmc, stretches, only, own, error))
    return NULL;
  return plt_block_share (block, g_steal_pointer (&own), sizeof *own, error);
}
