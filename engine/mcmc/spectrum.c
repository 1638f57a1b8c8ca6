/* The transform has each chain's own length, however awkward, which FFTW takes in its stride. */
#include "mcmc/spectrum.h"

#include "cpu/device.h"
#include "cpu/mcmc/fourier.h"

#define DRAWS_PER_THREAD ((size_t) 1 << 20) /* Between two looks at whether to stop. */

/* One chain of some variables. */
typedef struct
{
  const PltStudy *study;
  const GArray *variables;
  PltWindow window;
  PltFourier fourier;
  double **scratch; /* For each thread. */
  PltMatrix *spectra;
  size_t first; /* Of the variables. */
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

static void
transform_variable (void *data, size_t task, int32_t thread)
{
  const Round *round = data;
  const PltStudy *study = round->study;
  const PltWindow window = round->window;
  const size_t place = round->first + task, row = place * study->n_chains + window.chain;
  const double *draws =
      plt_draws_column (study->draws, plt_index_at (round->variables, place), window.chain)
      + window.first;
  double *values = round->scratch[thread];

  /* A shift changes frequency 0 alone, and this one keeps the digits of the rest. */
  for (size_t i = 0; i < window.length; i++)
    values[i] = draws[i] - draws[0];
  plt_fourier_forward (&round->fourier, values);
  average_in_bins (values, window.length,
                   round->spectra->values + row * round->spectra->n_columns + 1);
}

static bool
transform_chain (Round *round, const PltDevice *cpu, GError **error)
{
  const size_t n_at_once =
      (size_t) plt_cpu_n_threads (cpu) * (DRAWS_PER_THREAD / round->window.length + 1);
  bool ok = true;

  plt_fourier_init (&round->fourier, round->window.length, round->scratch[0]);
  for (round->first = 0; ok && round->first < round->variables->len; round->first += n_at_once)
    {
      plt_cpu_run (cpu, MIN (n_at_once, round->variables->len - round->first), PLT_CPU_EXACT,
                   transform_variable, round);
      ok = plt_study_go_on (round->study, error);
    }
  plt_fourier_clear (&round->fourier);
  return ok;
}

bool
plt_study_spectra (PltStudy *study, const GArray *variables, GError **error)
{
  const PltDevice *cpu = plt_job_cpu (study->job);
  g_auto (PltCpuArena) arena = { 0 };
  g_autofree double **scratch = g_new0 (double *, plt_cpu_n_threads (cpu));
  g_autoptr (PltMatrix) spectra = plt_details_new (2 * PLT_N_FREQUENCIES);
  Round round = { .study = study, .variables = variables, .scratch = scratch, .spectra = spectra };

  for (int32_t thread = 0; thread < plt_cpu_n_threads (cpu); thread++)
    scratch[thread] = plt_cpu_arena_take (&arena, study->longest + 2, 1, sizeof (double));
  if (!plt_cpu_arena_check (&arena, error))
    return false;
  for (size_t row = 0; row < variables->len * study->n_chains; row++)
    plt_details_add (spectra, plt_index_at (variables, row / study->n_chains));

  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      round.window = study->kept[chain];
      if (!transform_chain (&round, cpu, error))
        return false;
    }
  plt_job_add_rows (study->job, PLT_MCMC_SPECTRA, g_steal_pointer (&spectra), PLT_ROWS_REPLACE);
  return true;
}
