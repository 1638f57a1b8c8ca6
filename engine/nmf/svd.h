/* Products with X and its leading singular triplets, on the CPU and in double precision. X has no
 * missing entries here. */
#pragma once

#include "backend.h"
#include "nmf-matrix.h"

/* Sets @product, n_rows x @width, to X @b. */
void plt_nmf_multiply (const PltDevice *cpu, const PltNmfMatrix *x, const double *b, size_t width,
                       double *product);

/* Sets @product, n_columns x @width, to X' @b. */
void plt_nmf_multiply_transposed (const PltDevice *cpu, const PltNmfMatrix *x, const double *b,
                                  size_t width, double *product);

/* X is near U diag(s) V'. */
typedef struct
{
  size_t width; /* At least the rank asked for. */
  double *u;    /* n_rows x width */
  double *s;    /* width, falling */
  double *v;    /* n_columns x width */
} PltNmfSvd;

/* Exact if X's shorter side is short, and else randomised, with a sketch that no seed changes. */
bool plt_nmf_svd (const PltDevice *cpu, const PltNmfMatrix *x, size_t rank, PltNmfSvd *svd,
                  GError **error);
void plt_nmf_svd_clear (PltNmfSvd *svd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfSvd, plt_nmf_svd_clear)
