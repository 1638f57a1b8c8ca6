/* FFTW's real transforms, made safe to create on any thread. */
#pragma once

#include <fftw3.h>
#include <stdbool.h>
#include <stddef.h>

/* Both work in place, on any array of length + 2 doubles that is aligned to a cache line. */
typedef struct
{
  fftw_plan forward, inverse;
} PltFourier;

/* @array is such an array, and is left untouched. */
void plt_fourier_init (PltFourier *fourier, size_t length, bool has_inverse, double *array);
void plt_fourier_clear (PltFourier *fourier);

static inline void
plt_fourier_forward (const PltFourier *fourier, double *array)
{
  fftw_execute_dft_r2c (fourier->forward, array, (fftw_complex *) array);
}

/* Gives the values times the length. */
static inline void
plt_fourier_inverse (const PltFourier *fourier, double *array)
{
  fftw_execute_dft_c2r (fourier->inverse, (fftw_complex *) array, array);
}
