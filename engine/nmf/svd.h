/* The leading singular triplets of X. Where X is split among shards, each function is a collective
 * that gives the whole result to all. */
#pragma once

#include "nmf/products.h"

/* X is near U diag(s) V'. */
typedef struct
{
  size_t width; /* At least the rank asked for. */
  double *u;    /* n_rows x width */
  double *s;    /* width, falling */
  double *v;    /* n_columns x width */
} PltNmfSvd;

/* Exact if X's shorter side is short, and else randomised, with a sketch that no seed changes. */
bool plt_nmf_svd (const PltNmfOperand *operand, size_t rank, PltNmfSvd *svd, GError **error);
void plt_nmf_svd_clear (PltNmfSvd *svd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfSvd, plt_nmf_svd_clear)

/* X's columns, projected on to a few directions that hold most of X. */
typedef struct
{
  size_t width;
  double *columns; /* n_columns x width */
} PltNmfSketch;

static inline void
plt_nmf_sketch_clear (PltNmfSketch *sketch)
{
  g_free (sketch->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfSketch, plt_nmf_sketch_clear)

/* Takes two passes over X, and has room for @rank components. No seed changes it. Missing entries
 * count as 0. */
bool plt_nmf_sketch (const PltNmfOperand *operand, size_t rank, PltNmfSketch *sketch,
                     GError **error);
