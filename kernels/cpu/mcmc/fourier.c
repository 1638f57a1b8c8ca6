#include "cpu/mcmc/fourier.h"

#include <glib.h>

/* FFTW runs plans on any thread, but makes and destroys them on only one at a time. */
G_LOCK_DEFINE_STATIC (planner);

void
plt_fourier_init (PltFourier *fourier, size_t length, bool has_inverse, double *array)
{
  const fftw_iodim64 dimension = { .n = (ptrdiff_t) length, .is = 1, .os = 1 };
  fftw_complex *spectrum = (fftw_complex *) array;

  /* A measured plan would give other bits from one run to the next. */
  G_LOCK (planner);
  fourier->forward =
      fftw_plan_guru64_dft_r2c (1, &dimension, 0, NULL, array, spectrum, FFTW_ESTIMATE);
  if (has_inverse)
    fourier->inverse =
        fftw_plan_guru64_dft_c2r (1, &dimension, 0, NULL, spectrum, array, FFTW_ESTIMATE);
  G_UNLOCK (planner);
}

void
plt_fourier_clear (PltFourier *fourier)
{
  G_LOCK (planner);
  g_clear_pointer (&fourier->forward, fftw_destroy_plan);
  g_clear_pointer (&fourier->inverse, fftw_destroy_plan);
  G_UNLOCK (planner);
}
