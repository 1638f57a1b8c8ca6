/* Starting factors for the classical solvers. Every start scales with the square root of X. */
#pragma once

#include "nmf/census.h"
#include "nmf/svd.h"

typedef struct
{
  PltNmfOperand data;
  size_t rank;
  double *w; /* n_rows x rank */
  double *h; /* rank x n_columns */
} PltNmfBeginning;

/* Independent entries. With a @share of 1, W H is about the size of X. */
void plt_nmf_start_at_random (const PltNmfBeginning *start, double share, uint64_t seed);

/* NNDSVD. The rank is at most X's shorter side. */
bool plt_nmf_start_from_svd (const PltNmfBeginning *start, GError **error);

/* Turns an NNDSVD start into NNDSVDa: each zero becomes a small share of its row's or column's
 * mean. */
void plt_nmf_start_fill_zeros (const PltNmfBeginning *start, const PltNmfMeans *means);

/* Copies @w and @h, each times its scale. One of them may be NULL, and is then made to suit the
 * other. */
bool plt_nmf_start_from_given (const PltNmfBeginning *start, const double *w, double w_scale,
                               const double *h, double h_scale, GError **error);
