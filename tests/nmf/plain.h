/* NMF as docs/nmf.md states it, in plain double-precision loops that share nothing with the
 * solvers. */
#pragma once

#include "shared/nmf/ops.h"

typedef struct
{
  PltNmfMatrix x;
  size_t rank;
  const double *w, *h;
  PltNmfSettings settings;
  PltProducts products; /* For the solver under test. */
  const void *resident; /* For the solver under test, or NULL. */
} PlainNmf;

PltNmfScore plain_nmf_score (const PlainNmf *problem);

/* Gives the next row @index of W, or column @index of H, from the factors as they stand. */
void plain_nmf_step (const PlainNmf *problem, PltNmfSide side, size_t index, double *next);

/* One iteration in place: @w and @h are the problem's own. */
void plain_nmf_iterate (const PlainNmf *problem, double *w, double *h);
