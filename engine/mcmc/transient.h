/* A transient is the stretch in which a chain is still on its way from where it was started. */
#pragma once

#include "mcmc/study.h"

typedef struct
{
  double end; /* The greatest fraction of a chain that one takes up; 0 if there is none. */

  /* How far what the burn-in leaves of them moves the mean or the sd, in sds of the other draws. */
  double effect;
} PltTransient;

/* @chains are one variable's, with their burn-in. Any thread. */
PltTransient plt_transient_find (const PltStudy *study, const double *const *chains);

/* The burn-in to suggest for transients that reach the fraction @end. */
double plt_transient_burn_in (double end);

PltMoments plt_measure_draws (const double *values, size_t n);

/* How far the mean or the sd of @kept is from that of @clean, in the sds of the latter. */
double plt_measure_bias (PltMoments kept, PltMoments clean);
