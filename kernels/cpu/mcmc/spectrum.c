/* The transform has the chains' own length, however awkward, which FFTW takes in its stride. */
#include "cpu/mcmc/spectrum.h"

typedef struct
{
  PltFrequencyBins bins;
  double *powers;
} Spectra;

static void
transform_row (const Analysis *self, Worker *worker, size_t row, void *data)
{
  const Spectra *spectra = data;
  const double *draws = self->draws[row], origin = draws[0];
  double *values = worker->transform;

  /* A shift changes frequency 0 alone, and this one keeps the digits of the rest. */
  for (size_t i = 0; i < self->layout.shortest; i++)
    values[i] = draws[i] - origin;
  plt_fourier_forward (self->chain_fourier, values);
  for (size_t bin = 0; bin < PLT_N_FREQUENCIES; bin++)
    {
      double power = 0;

#pragma omp simd reduction(+ : power)
      for (size_t i = 2 * spectra->bins.edges[bin]; i < 2 * spectra->bins.edges[bin + 1]; i++)
        power += values[i] * values[i];
      spectra->powers[row * PLT_N_FREQUENCIES + bin] = power;
    }
}

static bool
prepare_transforms (Analysis *self, GError **error)
{
  const size_t length = self->layout.shortest;

  for (Worker *worker = self->workers; worker < self->workers + self->n_workers; worker++)
    worker->transform = plt_cpu_arena_take (&self->arena, length + 2, 1, sizeof (double));
  if (!plt_cpu_arena_check (&self->arena, error))
    return false;
  self->chain_fourier = plt_fourier_new (length);
  return true;
}

bool
plt_analysis_sum_powers (PltMcmc *mcmc, double *powers, GError **error)
{
  Analysis *self = (Analysis *) mcmc;

  if (self->chain_fourier == NULL && !prepare_transforms (self, error))
    return false;
  plt_analysis_for_each (mcmc, self->n_variables * self->n_chains, transform_row,
                         &(Spectra){ plt_frequency_bins (self->layout.shortest), powers });
  return true;
}
