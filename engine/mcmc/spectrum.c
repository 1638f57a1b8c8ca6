/* The transform has each chain's own length, however awkward, which FFTW takes in its stride. */
#include "mcmc/spectrum.h"

#include "cpu/device.h"
#include "cpu/mcmc/fourier.h"
#include "mcmc/block.h"
#include "mcmc/budget.h"

#define ROW_VALUES (2 * PLT_N_FREQUENCIES)

/* One chain of a block's variables. */
typedef struct
{
  PltVariableBlock block;
  PltDrawRange window;
  PltFourier fourier;
  double **scratch; /* For each worker. */
  size_t n_workers;
  double *rows; /* For each of the shard's own variables. */
} Round;

/* No bin is empty: the lowest hold one frequency each, and short chains have fewer bins. */
static void
average_in_bins (const double *transform, size_t n, double *pairs)
{
  const size_t highest = n / 2;

  for (size_t bin = 1, first = 1; first <= highest; bin++, pairs += 2)
    {
      const size_t edge = (size_t) round (pow ((double) highest, (double) bin / PLT_N_FREQUENCIES));
      const size_t last = MAX (first, edge);
      double power = 0;

      for (size_t j = first; j <= last; j++)
        power += transform[2 * j] * transform[2 * j] + transform[2 * j + 1] * transform[2 * j + 1];
      pairs[0] = (double) (first + last) / 2 / (double) n;
      pairs[1] = power / (double) (last - first + 1) / (double) n;
      first = last + 1;
    }
}

static bool
transform_share (void *data, size_t worker, int32_t thread, GError **error)
{
  const Round *round = data;
  const size_t n = round->window.length;
  double *values = round->scratch[worker];

  for (size_t own = worker; own < round->block.n_own; own += round->n_workers)
    {
      double *row = round->rows + own * ROW_VALUES;

      if (!plt_draws_read (round->block.study->draws, round->block.own[own], round->window, values,
                           error))
        return false;

      /* A shift changes frequency 0 alone, and this one keeps the digits of the rest. */
      const double origin = values[0];
      for (size_t i = 0; i < n; i++)
        values[i] -= origin;
      for (size_t i = 0; i < ROW_VALUES; i++)
        row[i] = NAN;
      plt_fourier_forward (&round->fourier, values);
      average_in_bins (values, n, row);
    }
  return true;
}

/* The block's first variable has the rows of @spectra from @first_row on. */
static bool
transform_block (Round *round, PltMatrix *spectra, size_t first_row, GError **error)
{
  const PltVariableBlock *block = &round->block;
  g_autofree double *own = round->rows = g_new (double, MAX (block->n_own, 1) * ROW_VALUES);

  if (!plt_study_check_stop (block->study, error)
      || !plt_study_run (block->study, round->n_workers, transform_share, round, error))
    return false;

  g_autofree double *rows =
      plt_block_share (block, g_steal_pointer (&own), ROW_VALUES * sizeof (double), error);
  for (size_t i = 0; rows != NULL && i < block->n_variables; i++)
    {
      const size_t row = first_row + i * block->study->n_chains + round->window.chain;

      memcpy (spectra->values + row * spectra->n_columns + 1, rows + i * ROW_VALUES,
              ROW_VALUES * sizeof *rows);
    }
  return rows != NULL;
}

static bool
transform_chain (Round *round, const GArray *variables, size_t n_each, PltMatrix *spectra,
                 GError **error)
{
  PltVariableBlock *block = &round->block;
  bool ok = true;

  plt_fourier_init (&round->fourier, round->window.length, round->scratch[0]);
  block->variables = NULL;
  for (size_t n_done = 0; ok && plt_block_advance (block, variables, n_each);
       n_done += block->n_variables)
    ok = transform_block (round, spectra, n_done * block->study->n_chains, error);
  plt_fourier_clear (&round->fourier);
  return ok;
}

bool
plt_study_spectra (PltStudy *study, const GArray *variables, GError **error)
{
  double n_fitting = (double) plt_study_count_fitting (study, study->longest, ROW_VALUES);
  bool ok = plt_team_least (study->team, &n_fitting, error);
  const size_t n_each = CLAMP (variables->len, 1, (size_t) n_fitting);
  const size_t n_workers = MIN ((size_t) plt_cpu_n_threads (plt_job_cpu (study->job)), n_each);
  g_auto (PltCpuArena) arena = { 0 };
  g_autofree double **scratch = g_new0 (double *, n_workers);
  g_autofree size_t *own = g_new (size_t, n_each);
  g_autoptr (PltMatrix) spectra = plt_mcmc_table_new (PLT_MCMC_SPECTRA, PLT_N_FREQUENCIES);
  Round round = { .block = { .study = study, .own = own },
                  .scratch = scratch,
                  .n_workers = n_workers };

  for (size_t worker = 0; worker < n_workers; worker++)
    scratch[worker] = plt_cpu_arena_take (&arena, study->longest + 2, 1, sizeof (double));
  for (size_t row = 0; row < variables->len * study->n_chains; row++)
    plt_details_add (spectra, plt_index_at (variables, row / study->n_chains));

  ok = ok && plt_cpu_arena_check (&arena, error);
  for (size_t chain = 0; ok && chain < study->n_chains; chain++)
    {
      round.window = study->kept[chain];
      ok = transform_chain (&round, variables, n_each, spectra, error);
    }
  if (ok)
    plt_job_add_rows (study->job, PLT_MCMC_SPECTRA, g_steal_pointer (&spectra), PLT_ROWS_REPLACE);
  return ok;
}
