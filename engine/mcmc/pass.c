#include "mcmc/pass.h"

#include "mcmc/budget.h"
#include "mcmc/residence.h"
#include "mcmc/upload.h"

#define RESULTS_PER_WINDOW PLT_N_FREQUENCIES

/* The draws, and what keeps their order. */
#define SCANNED_COPIES 3

/* Long windows are read in parts, so that all threads share even one. */
#define PART_DRAWS ((size_t) 1 << 18)

/* How the draws of a block reach the device. */
typedef enum
{
  ROUTE_HOST,     /* It loads them from the host's memory. */
  ROUTE_UPLOAD,   /* They are uploaded for this block. */
  ROUTE_RESIDENT, /* It has them already. */
} Route;

typedef struct
{
  PltVariableBlock block;
  size_t *starts; /* Of each window among a variable's draws, and then their end. */
  size_t n_draws, n_parts;
  Route route;
} PassState;

static PltDevice *
device_of (const PltStudy *study, const PltPass *pass)
{
  return pass->is_on_cpu ? plt_job_cpu (study->job) : study->device;
}

/* In a joint pass each shard loads every variable, but it keeps only its own. */
bool
plt_pass_is_resident (const PltStudy *study, const PltPass *pass)
{
  return study->residence != NULL && !pass->is_on_cpu && !pass->reads_rows
         && (study->team == NULL || !(pass->needs & PLT_MCMC_JOINT));
}

static Route
choose_route (const PltStudy *study, const PltPass *pass)
{
  if (plt_pass_is_resident (study, pass))
    return ROUTE_RESIDENT;
  if (!plt_study_can_upload (study) || pass->is_on_cpu || pass->reads_rows
      || pass->needs & PLT_MCMC_JOINT)
    return ROUTE_HOST;
  return ROUTE_UPLOAD;
}

/* Of resident draws, the host has only the results. */
static size_t
count_fitting (const PassState *state)
{
  const PltPass *pass = state->block.pass;
  const size_t n_lags = state->route != ROUTE_HOST ? plt_pass_count_lags (pass) : pass->n_lags;

  return plt_study_count_fitting (state->block.study,
                                  state->route == ROUTE_RESIDENT ? 0 : state->n_draws,
                                  pass->needs & PLT_MCMC_SCANNED ? SCANNED_COPIES : 1,
                                  pass->n_windows * (n_lags + RESULTS_PER_WINDOW));
}

static PltMcmc *
create_analysis (const PassState *state, GError **error)
{
  const PltStudy *study = state->block.study;
  const PltPass *pass = state->block.pass;
  g_autofree size_t *lengths = g_new (size_t, pass->n_windows);
  PltMcmcShape shape = {
    pass->variables->len, pass->n_windows, lengths,
    pass->n_lags,         pass->needs,     pass->ignores_weights ? NULL : study->weights
  };

  if (state->route != ROUTE_HOST)
    shape.needs |= PLT_MCMC_RESIDENT;
  if (!(pass->needs & PLT_MCMC_JOINT))
    shape.n_variables = MIN (count_fitting (state), shape.n_variables);
  for (size_t i = 0; i < pass->n_windows; i++)
    lengths[i] = pass->windows[i].length;
  return state->block.ops->create (device_of (study, pass), &shape, error);
}

static double *
buffer_of (const PassState *state, size_t own, size_t window)
{
  return state->block.study->fetched + own * state->n_draws + state->starts[window];
}

static bool
read_part (void *data, size_t task, int32_t thread, GError **error)
{
  const PassState *state = data;
  const PltVariableBlock *block = &state->block;
  const PltDraws *draws = block->study->draws;
  const size_t own = task / state->n_parts, first = task % state->n_parts * PART_DRAWS;
  const size_t end = first + PART_DRAWS, n_windows = block->pass->n_windows;
  bool ok = true;

  for (size_t i = 0; ok && i < n_windows && state->starts[i] < end; i++)
    {
      const PltDrawRange window = block->pass->windows[i];
      const size_t from = MAX (first, state->starts[i]), to = MIN (end, state->starts[i + 1]);
      const size_t skipped = from - state->starts[i];

      if (from < to && block->rows[own * n_windows + i] == buffer_of (state, own, i)
          && plt_draws_column (draws, block->own[own], window.chain) != NULL)
        ok = plt_draws_read (draws, block->own[own],
                             (PltDrawRange){ window.chain, window.first + skipped, to - from },
                             buffer_of (state, own, i) + skipped, error);
    }
  return ok;
}

/* Draws that lie side by side in memory are used where they are. In a joint pass, processes send
 * each other theirs. */
static bool
fetch_draws (PassState *state, GError **error)
{
  const PltVariableBlock *block = &state->block;
  const PltPass *pass = block->pass;
  PltStudy *study = block->study;
  const bool are_sent = pass->needs & PLT_MCMC_JOINT && plt_study_is_among_processes (study);
  bool ok = plt_study_reserve_buffer (study, MAX (block->n_own, 1) * state->n_draws, error) != NULL;

  for (size_t row = 0; ok && row < block->n_own * pass->n_windows; row++)
    {
      const size_t own = row / pass->n_windows, i = row % pass->n_windows;
      const PltDrawRange window = pass->windows[i];
      const PltStoredColumn *column =
          plt_draws_column (study->draws, block->own[own], window.chain);
      const double *in_place =
          are_sent ? NULL
                   : plt_stored_column_peek (column, plt_draws_place (study->draws, window),
                                             window.length);

      block->rows[row] = in_place ?: buffer_of (state, own, i);
    }
  ok = ok && plt_study_run (study, block->n_own * state->n_parts, read_part, state, error);
  for (size_t own = 0; ok && are_sent && own < block->n_own; own++)
    ok = plt_team_broadcast (study->team,
                             plt_draws_owner (study->draws, block->own[own], study->team->n_shards),
                             buffer_of (state, own, 0), state->n_draws * sizeof (double), error);
  return ok;
}

static void
find_resident_draws (const PltVariableBlock *block)
{
  const size_t n_windows = block->pass->n_windows;

  for (size_t row = 0; row < block->n_own * n_windows; row++)
    block->rows[row] = plt_residence_find (block->study->residence, block->own[row / n_windows],
                                           block->pass->windows[row % n_windows]);
}

static bool
upload_draws (const PltVariableBlock *block, PltUpload *upload, GError **error)
{
  const size_t n_windows = block->pass->n_windows;

  for (size_t row = 0; row < block->n_own * n_windows; row++)
    block->rows[row] = plt_upload_find (upload, row / n_windows, row % n_windows);
  return plt_upload_send (upload, block->own, block->n_own, 0, error);
}

/* The disk reads the next block while the device works on this one. */
static void
prefetch_next (const PltVariableBlock *block, size_t n_each)
{
  const PltDraws *draws = block->study->draws;
  const PltPass *pass = block->pass;
  g_autofree size_t *own = g_new (size_t, n_each);
  PltVariableBlock next = *block;

  next.own = own;
  if (plt_column_store_bytes_on_disk (draws->all->store) > 0)
    plt_block_advance (&next, pass->variables, n_each);
  else
    next.n_own = 0;
  for (size_t i = 0; i < next.n_own; i++)
    for (const PltDrawRange *window = pass->windows; window < pass->windows + pass->n_windows;
         window++)
      plt_stored_column_prefetch (plt_draws_column (draws, own[i], window->chain),
                                  plt_draws_place (draws, *window), window->length);
}

static bool
visit_blocks (PassState *state, GError **error)
{
  PltVariableBlock *block = &state->block;
  const PltPass *pass = block->pass;
  double agreed_size = (double) block->mcmc->block_size;
  bool ok = plt_team_least (block->study->team, &agreed_size, error);
  const size_t n_each = (size_t) agreed_size;
  g_autofree size_t *own = block->own = g_new (size_t, n_each);
  g_autofree const double **rows = block->rows = g_new (const double *, n_each * pass->n_windows);
  g_autoptr (PltUpload) upload = NULL;

  if (ok && state->route == ROUTE_UPLOAD)
    {
      upload = plt_upload_new (block->study, pass->windows, pass->n_windows, n_each, error);
      ok = upload != NULL;
    }
  while (ok && plt_block_advance (block, pass->variables, n_each))
    {
      ok = plt_study_check_stop (block->study, error);
      if (state->route == ROUTE_RESIDENT)
        find_resident_draws (block);
      else
        {
          ok = ok
               && (upload != NULL ? upload_draws (block, upload, error)
                                  : fetch_draws (state, error));
          prefetch_next (block, n_each);
        }
      ok = ok && (block->n_own == 0 || block->ops->load (block->mcmc, rows, block->n_own, error))
           && pass->visit (block, pass->data, error);
    }
  return ok;
}

bool
plt_study_pass (PltStudy *study, const PltPass *pass, GError **error)
{
  g_autofree size_t *starts = g_new0 (size_t, pass->n_windows + 1);
  PassState state = { .block = { .study = study,
                                 .pass = pass,
                                 .ops = device_of (study, pass)->solvers[PLT_FLOAT64]->mcmc },
                      .starts = starts,
                      .route = choose_route (study, pass) };

  if (pass->variables->len == 0)
    return true;
  for (size_t i = 0; i < pass->n_windows; i++)
    starts[i + 1] = starts[i] + pass->windows[i].length;
  state.n_draws = starts[pass->n_windows];
  state.n_parts = (state.n_draws - 1) / PART_DRAWS + 1;
  state.block.mcmc = create_analysis (&state, error);
  if (state.block.mcmc == NULL)
    return false;

  const bool ok = visit_blocks (&state, error);
  state.block.ops->free (state.block.mcmc);
  return ok;
}
