#include "mcmc/pass.h"

#include "mcmc/budget.h"

#define RESULTS_PER_WINDOW 8

/* Long windows are read in parts, so that all threads share even one. */
#define PART_DRAWS ((size_t) 1 << 18)

typedef struct
{
  PltVariableBlock block;
  size_t *starts; /* Of each window among a variable's draws, and then their end. */
  size_t n_draws, n_parts;
} Pass;

static PltDevice *
device_of (const PltStudy *study, const PltPass *sweep)
{
  return sweep->is_on_cpu ? plt_job_cpu (study->job) : study->device;
}

static PltMcmc *
create_analysis (const Pass *pass, GError **error)
{
  const PltStudy *study = pass->block.study;
  const PltPass *sweep = pass->block.sweep;
  const size_t n_results = sweep->n_windows * (sweep->n_lags + RESULTS_PER_WINDOW);
  g_autofree size_t *lengths = g_new (size_t, sweep->n_windows);
  PltMcmcShape shape = {
    sweep->variables->len, sweep->n_windows, lengths,
    sweep->n_lags,         sweep->needs,     sweep->ignores_weights ? NULL : study->weights
  };

  if (!(sweep->needs & PLT_MCMC_JOINT))
    shape.n_variables =
        MIN (plt_study_count_fitting (study, pass->n_draws, n_results), shape.n_variables);
  for (size_t i = 0; i < sweep->n_windows; i++)
    lengths[i] = sweep->windows[i].length;
  return pass->block.ops->create (device_of (study, sweep), &shape, error);
}

static double *
room_of (const Pass *pass, size_t own, size_t window)
{
  return pass->block.study->fetched + own * pass->n_draws + pass->starts[window];
}

static bool
read_part (void *data, size_t task, int32_t thread, GError **error)
{
  const Pass *pass = data;
  const PltVariableBlock *block = &pass->block;
  const PltDraws *draws = block->study->draws;
  const size_t own = task / pass->n_parts, first = task % pass->n_parts * PART_DRAWS;
  const size_t end = first + PART_DRAWS, n_windows = block->sweep->n_windows;
  bool ok = true;

  for (size_t i = 0; ok && i < n_windows && pass->starts[i] < end; i++)
    {
      const PltDrawRange window = block->sweep->windows[i];
      const size_t from = MAX (first, pass->starts[i]), to = MIN (end, pass->starts[i + 1]);
      const size_t skipped = from - pass->starts[i];

      if (from < to && block->rows[own * n_windows + i] == room_of (pass, own, i)
          && plt_draws_column (draws, block->own[own], window.chain) != NULL)
        ok = plt_draws_read (draws, block->own[own],
                             (PltDrawRange){ window.chain, window.first + skipped, to - from },
                             room_of (pass, own, i) + skipped, error);
    }
  return ok;
}

/* Draws that lie side by side in memory are used where they are. In a joint sweep, MPI ranks send
 * each other theirs. */
static bool
fetch_draws (Pass *pass, GError **error)
{
  const PltVariableBlock *block = &pass->block;
  const PltPass *sweep = block->sweep;
  PltStudy *study = block->study;
  const bool are_sent = sweep->needs & PLT_MCMC_JOINT && plt_study_is_among_processes (study);
  bool ok = plt_study_take_room (study, MAX (block->n_own, 1) * pass->n_draws, error) != NULL;

  for (size_t row = 0; ok && row < block->n_own * sweep->n_windows; row++)
    {
      const size_t own = row / sweep->n_windows, i = row % sweep->n_windows;
      const PltDrawRange window = sweep->windows[i];
      const PltStoredColumn *strip = plt_draws_column (study->draws, block->own[own], window.chain);
      const double *in_place =
          are_sent ? NULL
                   : plt_stored_column_peek (strip, plt_draws_place (study->draws, window),
                                             window.length);

      block->rows[row] = in_place ?: room_of (pass, own, i);
    }
  ok = ok && plt_study_run (study, block->n_own * pass->n_parts, read_part, pass, error);
  for (size_t own = 0; ok && are_sent && own < block->n_own; own++)
    ok = plt_team_broadcast (study->team,
                             plt_draws_owner (study->draws, block->own[own], study->team->n_shards),
                             room_of (pass, own, 0), pass->n_draws * sizeof (double), error);
  return ok;
}

/* The disk reads the next block while the device works on this one. */
static void
prefetch_next (const PltVariableBlock *block, size_t n_each)
{
  const PltDraws *draws = block->study->draws;
  const PltPass *sweep = block->sweep;
  g_autofree size_t *own = g_new (size_t, n_each);
  PltVariableBlock next = *block;

  next.own = own;
  if (plt_column_store_bytes_on_disk (draws->all->store) > 0)
    plt_block_advance (&next, sweep->variables, n_each);
  else
    next.n_own = 0;
  for (size_t i = 0; i < next.n_own; i++)
    for (const PltDrawRange *window = sweep->windows; window < sweep->windows + sweep->n_windows;
         window++)
      plt_stored_column_prefetch (plt_draws_column (draws, own[i], window->chain),
                                  plt_draws_place (draws, *window), window->length);
}

static bool
visit_blocks (Pass *pass, GError **error)
{
  PltVariableBlock *block = &pass->block;
  const PltPass *sweep = block->sweep;
  double agreed_size = (double) block->mcmc->block_size;
  bool ok = plt_team_least (block->study->team, &agreed_size, error);
  const size_t n_each = (size_t) agreed_size;
  g_autofree size_t *own = block->own = g_new (size_t, n_each);
  g_autofree const double **rows = block->rows = g_new (const double *, n_each * sweep->n_windows);

  while (ok && plt_block_advance (block, sweep->variables, n_each))
    {
      ok = plt_study_go_on (block->study, error) && fetch_draws (pass, error);
      prefetch_next (block, n_each);
      ok = ok && (block->n_own == 0 || block->ops->load (block->mcmc, rows, block->n_own, error))
           && sweep->visit (block, sweep->data, error);
    }
  return ok;
}

bool
plt_study_pass (PltStudy *study, const PltPass *sweep, GError **error)
{
  g_autofree size_t *starts = g_new0 (size_t, sweep->n_windows + 1);
  Pass pass = { .block = { .study = study,
                           .sweep = sweep,
                           .ops = device_of (study, sweep)->solvers[PLT_FLOAT64]->mcmc },
                .starts = starts };

  if (sweep->variables->len == 0)
    return true;
  for (size_t i = 0; i < sweep->n_windows; i++)
    starts[i + 1] = starts[i] + sweep->windows[i].length;
  pass.n_draws = starts[sweep->n_windows];
  pass.n_parts = (pass.n_draws - 1) / PART_DRAWS + 1;
  pass.block.mcmc = create_analysis (&pass, error);
  if (pass.block.mcmc == NULL)
    return false;

  const bool ok = visit_blocks (&pass, error);
  pass.block.ops->free (pass.block.mcmc);
  return ok;
}

static bool
collect_summaries (const PltVariableBlock *block, void *data, GError **error)
{
  g_autofree double *found = plt_block_summarise (block, error);
  double *summaries = data;

  for (size_t i = 0; found != NULL && i < block->n_variables; i++)
    memcpy (summaries + block->variables[i] * PLT_N_SUMMARY_COLUMNS,
            found + i * PLT_N_SUMMARY_COLUMNS, PLT_N_SUMMARY_COLUMNS * sizeof *found);
  return found != NULL;
}

double *
plt_study_summarise (PltStudy *study, const GArray *variables, const PltDrawRange *windows,
                     PltMcmcNeeds only, GError **error)
{
  g_autofree double *summaries = g_new0 (double, study->n_variables *PLT_N_SUMMARY_COLUMNS);
  const PltPass sweep = { .variables = variables,
                          .windows = windows,
                          .n_windows = study->n_chains,
                          .needs = PLT_MCMC_SORTED | only,
                          .ignores_weights = true,
                          .visit = collect_summaries,
                          .data = summaries };

  return plt_study_pass (study, &sweep, error) ? g_steal_pointer (&summaries) : NULL;
}
