/* Hides some entries of X, to see how well a fit of the others predicts them. The work is on the
 * threads of @cpu, or on the caller's if that is NULL. */
#pragma once

#include "nmf/census.h"

typedef struct
{
  size_t row, column;
  double value;
} PltNmfEntry;

typedef struct
{
  PltNmfMatrix x; /* With the hidden entries missing. */
  GArray *hidden; /* PltNmfEntry, row by row. */
  PltArray *storage;
} PltNmfMask;

/* Returns: 0.1, unless a sparse X would have to list far more hidden zeros than it has entries. */
double plt_nmf_hidden_share (const PltNmfMatrix *x);

/* Hides plt_nmf_hidden_share() of the entries, zeros too, but never the last that a row or a column
 * has. */
PltNmfMask plt_nmf_mask (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed);
void plt_nmf_mask_clear (PltNmfMask *mask);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfMask, plt_nmf_mask_clear)

/* Returns: the mean divergence of W H from the hidden entries; NaN if there are none. X has been
 * multiplied by @scale, which neither W H nor the result is. The divergence's floor is taken
 * against @unit, a typical entry without the scale. */
double plt_nmf_held_out_error (const PltDevice *cpu, const PltNmfMask *mask, const double *w,
                               const double *h, size_t rank, double beta, double scale,
                               double unit);

/* Between them, the folds hide every entry once. */
#define PLT_NMF_N_FOLDS 10

/* A fit with hidden entries visits the zeros too, so of a large sparse X a fold has only a random
 * sample of the columns. Returns: how many. */
size_t plt_nmf_count_fold_columns (const PltNmfMatrix *x);

/* Hides a tenth of each row and of each column, but never the last entry of one. */
PltNmfMask plt_nmf_mask_fold (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed,
                              size_t fold);

/* Errors are summed by column; beyond a thousand columns, several share a sum. Returns: how many
 * sums there are, which is the same for X and for its folds. */
size_t plt_nmf_count_pools (const PltNmfMatrix *x);

/* @means are those of the mask's X, and the rest is as for plt_nmf_held_out_error().
 * Returns: (transfer full): the divergence in each pool, with the entries in units of @unit. */
double *plt_nmf_fold_errors (const PltNmfMask *mask, const PltNmfMeans *means, const double *w,
                             const double *h, size_t rank, double beta, double scale, double unit);
