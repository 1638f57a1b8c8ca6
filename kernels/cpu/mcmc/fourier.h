/* FFTW's real transforms, for use on any thread. Planning one takes milliseconds, so that waits
 * until it is first used. */
#pragma once

#include <stddef.h>

typedef struct PltFourier PltFourier;

PltFourier *plt_fourier_new (size_t length);
void plt_fourier_free (PltFourier *fourier);

/* Both work in place, on any array of length + 2 doubles that is aligned to a cache line. The
 * inverse gives the values times the length. */
void plt_fourier_forward (PltFourier *fourier, double *array);
void plt_fourier_inverse (PltFourier *fourier, double *array);
