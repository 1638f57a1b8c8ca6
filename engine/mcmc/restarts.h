/* Finds chains that were joined end to end with nothing to mark the joins. They show as one chain
 * that jumps far out in a single step and takes many steps to come back. */
#pragma once

#include "mcmc/study.h"

typedef struct
{
  size_t n_jumps;
  double effect; /* How far the ways back move the mean or the sd, in sds of the other draws. */
} PltRestarts;

/* @chains are the variable's, with their burn-in. Needs study->by_chain. Any thread. */
PltRestarts plt_restarts_find (const PltStudy *study, size_t variable, const double *const *chains);
