/* Subspace iteration from a Gaussian sketch: X is only ever multiplied, so a sparse one stays so. A
 * sketch as wide as X's shorter side spans all of X, which makes the result exact. */
#include "nmf/svd.h"

#include "cpu/device.h"
#include "math/random.h"

#include <cblas.h>
#include <glib/gi18n.h>
#include <lapacke.h>

#define MAX_EXACT_SIDE 128
#define OVERSAMPLING 16
#define POWER_ITERATIONS 5

/* Rows of a product in one task. */
#define BLOCK_ROWS 512

typedef struct
{
  const PltNmfMatrix *x;
  bool is_transposed;
  const double *b;
  size_t width;
  double *product;
  size_t n_rows; /* Of the product. */
} Product;

static void
multiply_dense_block (void *data, size_t block, int32_t thread)
{
  const Product *p = data;
  const size_t first = block * BLOCK_ROWS, n_columns = p->x->n_columns;

  cblas_dgemm (CblasRowMajor, p->is_transposed ? CblasTrans : CblasNoTrans, CblasNoTrans,
               (blasint) MIN (BLOCK_ROWS, p->n_rows - first), (blasint) p->width,
               (blasint) (p->is_transposed ? p->x->n_rows : n_columns), 1,
               p->x->values + first * (p->is_transposed ? 1 : n_columns), (blasint) n_columns, p->b,
               (blasint) p->width, 0, p->product + first * p->width, (blasint) p->width);
}

static void
multiply_sparse (const Product *p)
{
  const PltNmfMatrix *x = p->x;

  memset (p->product, 0, p->n_rows * p->width * sizeof (double));
  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t index = x->row_starts[i]; index < x->row_starts[i + 1]; index++)
      {
        const size_t j = x->columns[index];
        const double value = x->values[index];
        const double *from = p->b + (p->is_transposed ? i : j) * p->width;
        double *to = p->product + (p->is_transposed ? j : i) * p->width;

#pragma omp simd
        for (size_t k = 0; k < p->width; k++)
          to[k] += value * from[k];
      }
}

static void
multiply (const PltDevice *cpu, Product product)
{
  if (product.x->row_starts != NULL)
    multiply_sparse (&product);
  else
    plt_cpu_run (cpu, (product.n_rows + BLOCK_ROWS - 1) / BLOCK_ROWS, PLT_CPU_EXACT,
                 multiply_dense_block, &product);
}

void
plt_nmf_multiply (const PltDevice *cpu, const PltNmfMatrix *x, const double *b, size_t width,
                  double *product)
{
  multiply (cpu, (Product){ x, false, b, width, product, x->n_rows });
}

void
plt_nmf_multiply_transposed (const PltDevice *cpu, const PltNmfMatrix *x, const double *b,
                             size_t width, double *product)
{
  multiply (cpu, (Product){ x, true, b, width, product, x->n_columns });
}

/* LAPACK sees the transpose, whose rows are made orthonormal by an LQ factorisation. */
static bool
orthonormalise (double *columns, size_t length, size_t width)
{
  const lapack_int m = (lapack_int) width, n = (lapack_int) length;
  g_autofree double *reflectors = g_new (double, width);

  return LAPACKE_dgelqf (LAPACK_COL_MAJOR, m, n, columns, m, reflectors) == 0
         && LAPACKE_dorglq (LAPACK_COL_MAJOR, m, n, m, columns, m, reflectors) == 0;
}

/* Leaves an orthonormal basis Q for X's columns in @basis, and X' Q in svd->v. */
static bool
find_basis (const PltDevice *cpu, const PltNmfMatrix *x, int32_t n_refinements, double *basis,
            PltNmfSvd *svd)
{
  for (size_t i = 0; i < x->n_columns * svd->width; i++)
    svd->v[i] = plt_random_normal ((PltRandom){ 0, PLT_RANDOM_NMF_SKETCH }, i);

  for (int32_t pass = 0; pass <= n_refinements; pass++)
    {
      if (!orthonormalise (svd->v, x->n_columns, svd->width))
        return false;
      plt_nmf_multiply (cpu, x, svd->v, svd->width, basis);
      if (!orthonormalise (basis, x->n_rows, svd->width))
        return false;
      plt_nmf_multiply_transposed (cpu, x, basis, svd->width, svd->v);
    }
  return true;
}

bool
plt_nmf_svd (const PltDevice *cpu, const PltNmfMatrix *x, size_t rank, PltNmfSvd *svd,
             GError **error)
{
  const size_t shorter_side = MIN (x->n_rows, x->n_columns);
  const bool is_exact = shorter_side <= MAX (MAX_EXACT_SIDE, rank + OVERSAMPLING);
  const size_t width = is_exact ? shorter_side : rank + OVERSAMPLING;
  const lapack_int side = (lapack_int) width;
  g_autofree double *basis = g_new (double, x->n_rows *width);
  g_autofree double *rotation = g_new (double, width *width), *unused = g_new (double, width);

  *svd = (PltNmfSvd){ width, g_new (double, x->n_rows *width), g_new (double, width),
                      g_new (double, x->n_columns *width) };

  /* Q' X = R diag(s) V', with V' written over Q' X; then U = Q R. */
  if (!find_basis (cpu, x, is_exact ? 0 : POWER_ITERATIONS, basis, svd)
      || LAPACKE_dgesvd (LAPACK_COL_MAJOR, 'A', 'O', side, (lapack_int) x->n_columns, svd->v, side,
                         svd->s, rotation, side, NULL, side, unused)
             != 0)
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DIVERGED,
                           _ ("The decomposition for the NNDSVD start failed. Use --init random."));
      return false;
    }
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, (blasint) x->n_rows, side, side, 1, basis,
               side, rotation, side, 0, svd->u, side);
  return true;
}

void
plt_nmf_svd_clear (PltNmfSvd *svd)
{
  g_free (svd->u);
  g_free (svd->s);
  g_free (svd->v);
}
