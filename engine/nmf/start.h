/* Where the classical solvers begin. Each of these fills in W and H. */
#pragma once

#include "nmf/svd.h"

typedef struct
{
  PltNmfOperand data;
  size_t rank;
  double *w; /* n_rows x rank */
  double *h; /* rank x n_columns */
} PltNmfBeginning;

void plt_nmf_start_at_random (const PltNmfBeginning *start, uint64_t seed);

/* The rank is at most X's shorter side. NNDSVDa is the one that @fills_zeros. */
bool plt_nmf_start_from_svd (const PltNmfBeginning *start, bool fills_zeros, GError **error);

/* Copies @w and @h, times @scale. One of them may be NULL, and is then made to suit the other. */
bool plt_nmf_start_from_given (const PltNmfBeginning *start, const double *w, const double *h,
                               double scale, GError **error);
