#include "cpu/mcmc/fourier.h"

#include <fftw3.h>
#include <glib.h>

/* The plans are estimated: measured ones would give other bits from one run to the next. */
struct PltFourier
{
  fftw_iodim64 dimension;
  fftw_plan forward, inverse;
};

/* FFTW runs plans on any thread, but makes and destroys them on only one at a time. */
G_LOCK_DEFINE_STATIC (planner);

PltFourier *
plt_fourier_new (size_t length)
{
  const PltFourier fourier = { .dimension = { .n = (ptrdiff_t) length, .is = 1, .os = 1 } };

  return g_memdup2 (&fourier, sizeof fourier);
}

void
plt_fourier_free (PltFourier *fourier)
{
  G_LOCK (planner);
  g_clear_pointer (&fourier->forward, fftw_destroy_plan);
  g_clear_pointer (&fourier->inverse, fftw_destroy_plan);
  G_UNLOCK (planner);
  g_free (fourier);
}

void
plt_fourier_forward (PltFourier *fourier, double *array)
{
  fftw_complex *spectrum = (fftw_complex *) array;

  if (g_once_init_enter (&fourier->forward))
    {
      G_LOCK (planner);
      fftw_plan plan = fftw_plan_guru64_dft_r2c (1, &fourier->dimension, 0, NULL, array, spectrum,
                                                 FFTW_ESTIMATE);
      G_UNLOCK (planner);
      g_once_init_leave (&fourier->forward, plan);
    }
  fftw_execute_dft_r2c (fourier->forward, array, spectrum);
}

void
plt_fourier_inverse (PltFourier *fourier, double *array)
{
  fftw_complex *spectrum = (fftw_complex *) array;

  if (g_once_init_enter (&fourier->inverse))
    {
      G_LOCK (planner);
      fftw_plan plan = fftw_plan_guru64_dft_c2r (1, &fourier->dimension, 0, NULL, spectrum, array,
                                                 FFTW_ESTIMATE);
      G_UNLOCK (planner);
      g_once_init_leave (&fourier->inverse, plan);
    }
  fftw_execute_dft_c2r (fourier->inverse, spectrum, array);
}
