#include "mcmc/inspection.h"

#include "mcmc/cut.h"
#include "mcmc/pass.h"

/* What the variables together say of a chain. */
typedef struct
{
  bool parameter_moves, density_moves;
} Movement;

/* The rows that the shards share: for each variable, an inspection and a flag for each chain. */
typedef struct
{
  const PltVariableBlock *block;
  PltInspection *inspections;
  bool *moves;
} Rows;

/* Each is a pass over a variable's draws, and a task of its own. */
typedef enum
{
  CHECK_REPEATS,
  CHECK_TRANSIENT,
  CHECK_RESTARTS,
  N_CHECKS
} Check;

static bool
check_variable (void *data, size_t task, int32_t thread, GError **error)
{
  const Rows *rows = data;
  const PltStudy *study = rows->block->study;
  const size_t own = task / N_CHECKS, variable = rows->block->own[own];
  const Check check = task % N_CHECKS;
  const double *const *chains = rows->block->rows + own * study->n_chains;
  const bool is_judged = plt_study_is_judged (study, variable);
  PltInspection *inspection = &rows->inspections[own];

  if (check == CHECK_REPEATS)
    {
      inspection->rhat_of_runs = NAN;
      inspection->still = plt_find_still_chain (study, chains, rows->moves + own * study->n_chains);
      if (is_judged)
        inspection->copies = plt_find_copies (study, chains);
    }
  if (!is_judged || plt_study_is_nested (study))
    return true;
  if (check == CHECK_REPEATS)
    inspection->stall = plt_find_stall (study, chains);
  else if (check == CHECK_TRANSIENT)
    inspection->transient = plt_transient_find (study, chains);
  else
    inspection->restarts = plt_restarts_find (study, variable, chains);
  return true;
}

/* Each run counts alike, whatever the scale of its weights. */
static double
compare_runs (PltMoments *runs, size_t n_runs)
{
  for (size_t i = 0; i < n_runs; i++)
    {
      runs[i].squares /= runs[i].count;
      runs[i].count = 1;
    }

  const double between = plt_moments_between (runs, n_runs).squares / (double) (n_runs - 1);
  return sqrt (1 + between / (plt_moments_squares_within (runs, n_runs) / (double) n_runs));
}

static bool
add_rhats_of_runs (const PltVariableBlock *block, GError **error)
{
  const size_t n_runs = block->study->n_chains;
  g_autofree PltMoments *moments = plt_block_measure (block, error);

  for (size_t i = 0; moments != NULL && i < block->n_variables; i++)
    block->study->inspections[block->variables[i]].rhat_of_runs =
        compare_runs (moments + i * n_runs, n_runs);
  return moments != NULL;
}

static bool
inspect_block (const PltVariableBlock *block, void *data, GError **error)
{
  const PltStudy *study = block->study;
  const size_t n_chains = study->n_chains, n_rows = MAX (block->n_own, 1);
  g_autofree PltInspection *inspections = g_new0 (PltInspection, n_rows);
  g_autofree bool *moves = g_new (bool, n_rows *n_chains);
  Movement *movements = data;

  if (!plt_study_run (study, block->n_own * N_CHECKS, check_variable,
                      &(Rows){ block, inspections, moves }, error))
    return false;
  inspections = plt_block_share (block, inspections, sizeof *inspections, error);
  if (inspections == NULL)
    return false;
  moves = plt_block_share (block, moves, n_chains * sizeof *moves, error);
  if (moves == NULL)
    return false;

  for (size_t i = 0; i < block->n_variables; i++)
    {
      const PltRole role = plt_draws_variable (study->draws, block->variables[i])->role;

      study->inspections[block->variables[i]] = inspections[i];
      for (size_t chain = 0; chain < n_chains; chain++)
        {
          movements[chain].parameter_moves |=
              role == PLT_ROLE_PARAMETER && moves[i * n_chains + chain];
          movements[chain].density_moves |=
              role == PLT_ROLE_LOG_DENSITY && moves[i * n_chains + chain];
        }
    }
  return !plt_study_is_nested (study) || n_chains == 1 || add_rhats_of_runs (block, error);
}

/* A flat prior is constant in any chain, so a prior alone says nothing of the sampler. */
static bool
has_posterior_density (const PltStudy *study)
{
  for (size_t i = 0; i < study->n_variables; i++)
    {
      const PltVariable *variable = plt_draws_variable (study->draws, i);

      if (variable->role != PLT_ROLE_LOG_DENSITY)
        continue;

      g_autofree char *name = g_ascii_strdown (variable->name, -1);
      if (strstr (name, "prior") == NULL && !g_str_equal (name, "lnpr"))
        return true;
    }
  return false;
}

static PltStandstillSign
find_sign_of_standstill (const PltStudy *study, size_t chain, Movement movement, bool has_density)
{
  const double *row = plt_matrix_row (study->chains, chain);

  if (study->kept[chain].length < PLT_MIN_DRAWS_FOR_ESS)
    return PLT_STANDSTILL_NONE;
  if (round (row[PLT_CHAIN_ACCEPTANCE] * row[PLT_CHAIN_KEPT]) == 0)
    return PLT_STANDSTILL_NO_ACCEPTANCE;
  if (!has_density || movement.density_moves)
    return PLT_STANDSTILL_NONE;
  return movement.parameter_moves ? PLT_STANDSTILL_FLAT_DENSITY : PLT_STANDSTILL_NO_CHANGE;
}

static void
find_standstill (PltStudy *study, const Movement *movements)
{
  const bool has_density = has_posterior_density (study);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      const PltStandstillSign sign =
          find_sign_of_standstill (study, chain, movements[chain], has_density);

      if (sign != PLT_STANDSTILL_NONE && study->standstill.n_chains++ == 0)
        {
          study->standstill.sign = sign;
          study->standstill.first_chain = plt_draws_chain_number (study->draws, chain);
        }
    }
}

static void
suggest_burn_in (PltStudy *study)
{
  double end = 0;

  for (size_t variable = 0; variable < study->n_variables; variable++)
    end = fmax (end, study->inspections[variable].transient.end);
  if (end > 0 || (!plt_study_is_nested (study) && study->shortest >= PLT_N_BATCHES))
    study->suggested_burn_in = plt_transient_burn_in (plt_draws_uncut_fraction (study->draws, end));
}

bool
plt_study_inspect (PltStudy *study, GError **error)
{
  g_autofree PltDrawRange *whole = plt_study_burn (study, 0);
  g_autofree Movement *movements = g_new0 (Movement, study->n_chains);
  const PltPass pass = { .variables = study->every_variable,
                         .windows = whole,
                         .n_windows = study->n_chains,
                         .is_on_cpu = true,
                         .reads_rows = true,
                         .ignores_weights = !plt_study_is_nested (study),
                         .visit = inspect_block,
                         .data = movements };

  study->inspections = g_new0 (PltInspection, study->n_variables);
  if (!plt_study_pass (study, &pass, error))
    return false;
  find_standstill (study, movements);
  suggest_burn_in (study);
  return true;
}
