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

/* Rows of a product in one task, and the terms of their sums that are made doubles at a time. */
#define BLOCK_ROWS 256
#define BLOCK_DEPTH 256

typedef struct
{
  const PltNmfOperand *operand;
  bool is_transposed;
  const double *b;
  size_t width;
  double *product;
  size_t n_rows; /* Of the product. */
} Product;

static double
filled (const PltNmfOperand *operand, size_t index)
{
  const double value = plt_nmf_value (&operand->x, index);

  return isnan (value) ? operand->mean : value;
}

static void
copy_block (const PltNmfOperand *operand, size_t corner, size_t n_rows, size_t n_columns,
            double *restrict block)
{
  for (size_t i = 0; i < n_rows; i++)
    for (size_t j = 0; j < n_columns; j++)
      block[i * n_columns + j] = filled (operand, corner + i * operand->x.n_columns + j);
}

static void
multiply_dense_block (void *data, size_t task, int32_t thread)
{
  const Product *p = data;
  const PltNmfMatrix *x = &p->operand->x;
  const size_t first = task * BLOCK_ROWS, n_rows = MIN (BLOCK_ROWS, p->n_rows - first);
  const size_t depth = p->is_transposed ? x->n_rows : x->n_columns;
  g_autofree double *block = g_new (double, (size_t) BLOCK_ROWS *BLOCK_DEPTH);

  for (size_t done = 0; done < depth; done += BLOCK_DEPTH)
    {
      const size_t n = MIN (BLOCK_DEPTH, depth - done);

      if (p->is_transposed)
        copy_block (p->operand, done * x->n_columns + first, n, n_rows, block);
      else
        copy_block (p->operand, first * x->n_columns + done, n_rows, n, block);
      cblas_dgemm (CblasRowMajor, p->is_transposed ? CblasTrans : CblasNoTrans, CblasNoTrans,
                   (blasint) n_rows, (blasint) p->width, (blasint) n, 1, block,
                   (blasint) (p->is_transposed ? n_rows : n), p->b + done * p->width,
                   (blasint) p->width, 1, p->product + first * p->width, (blasint) p->width);
    }
}

static void
multiply_sparse (const Product *p)
{
  const PltNmfMatrix *x = &p->operand->x;

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t index = x->row_starts[i]; index < x->row_starts[i + 1]; index++)
      {
        const size_t j = x->columns[index];
        const double value = filled (p->operand, index);
        const double *from = p->b + (p->is_transposed ? i : j) * p->width;
        double *to = p->product + (p->is_transposed ? j : i) * p->width;

#pragma omp simd
        for (size_t k = 0; k < p->width; k++)
          to[k] += value * from[k];
      }
}

static void
multiply (Product product)
{
  memset (product.product, 0, product.n_rows * product.width * sizeof (double));
  if (product.operand->x.row_starts != NULL)
    multiply_sparse (&product);
  else
    plt_cpu_run (product.operand->cpu, (product.n_rows + BLOCK_ROWS - 1) / BLOCK_ROWS,
                 PLT_CPU_EXACT, multiply_dense_block, &product);
}

bool
plt_nmf_multiply (const PltNmfOperand *operand, const double *b, size_t width, double *product,
                  GError **error)
{
  const size_t n_own = operand->x.n_rows;

  multiply (
      (Product){ operand, false, b, width, product + operand->split.first_row * width, n_own });
  return plt_nmf_join_rows (operand->split, n_own, product, width, error);
}

bool
plt_nmf_multiply_transposed (const PltNmfOperand *operand, const double *b, size_t width,
                             double *product, GError **error)
{
  const size_t n = operand->x.n_columns;

  multiply ((Product){ operand, true, b + operand->split.first_row * width, width, product, n });
  return plt_team_sum (operand->split.team, product, n * width, PLT_FLOAT64, error);
}

static bool
check_lapack (lapack_int status, GError **error)
{
  if (status != 0)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DIVERGED,
                         _ ("The decomposition for the NNDSVD start failed. Use ⟦--init random⟧."));
  return status == 0;
}

/* LAPACK sees the transpose, whose rows are made orthonormal by an LQ factorisation. */
static bool
orthonormalise (double *columns, size_t length, size_t width, GError **error)
{
  const lapack_int m = (lapack_int) width, n = (lapack_int) length;
  g_autofree double *reflectors = g_new (double, width);

  return check_lapack (LAPACKE_dgelqf (LAPACK_COL_MAJOR, m, n, columns, m, reflectors), error)
         && check_lapack (LAPACKE_dorglq (LAPACK_COL_MAJOR, m, n, m, columns, m, reflectors),
                          error);
}

/* Leaves an orthonormal basis Q for X's columns in @basis, and X' Q in @sketch. */
static bool
find_basis (const PltNmfOperand *operand, int32_t n_refinements, double *basis, PltNmfSketch sketch,
            GError **error)
{
  for (size_t i = 0; i < operand->x.n_columns * sketch.width; i++)
    sketch.columns[i] = plt_random_normal ((PltRandom){ 0, PLT_RANDOM_NMF_SKETCH }, i);

  for (int32_t pass = 0; pass <= n_refinements; pass++)
    if (!orthonormalise (sketch.columns, operand->x.n_columns, sketch.width, error)
        || !plt_nmf_multiply (operand, sketch.columns, sketch.width, basis, error)
        || !orthonormalise (basis, operand->split.n_rows, sketch.width, error)
        || !plt_nmf_multiply_transposed (operand, basis, sketch.width, sketch.columns, error))
      return false;
  return true;
}

bool
plt_nmf_sketch (const PltNmfOperand *operand, size_t rank, PltNmfSketch *sketch, GError **error)
{
  const size_t m = operand->split.n_rows, n = operand->x.n_columns;
  const size_t width = MIN (MIN (m, n), rank + OVERSAMPLING);
  g_autofree double *basis = g_new (double, m *width);
  PltNmfOperand unfilled = *operand;

  unfilled.mean = 0;
  *sketch = (PltNmfSketch){ width, g_new (double, n *width) };
  return find_basis (&unfilled, 0, basis, *sketch, error);
}

bool
plt_nmf_svd (const PltNmfOperand *operand, size_t rank, PltNmfSvd *svd, GError **error)
{
  const size_t m = operand->split.n_rows, n = operand->x.n_columns, shorter_side = MIN (m, n);
  const bool is_exact = shorter_side <= MAX (MAX_EXACT_SIDE, rank + OVERSAMPLING);
  const size_t width = is_exact ? shorter_side : rank + OVERSAMPLING;
  const lapack_int side = (lapack_int) width;
  g_autofree double *basis = g_new (double, m *width);
  g_autofree double *rotation = g_new (double, width *width), *unused = g_new (double, width);

  *svd = (PltNmfSvd){ width, g_new (double, m *width), g_new (double, width),
                      g_new (double, n *width) };

  /* Q' X = R diag(s) V', with V' written over Q' X; then U = Q R. */
  if (!find_basis (operand, is_exact ? 0 : POWER_ITERATIONS, basis, (PltNmfSketch){ width, svd->v },
                   error)
      || !check_lapack (LAPACKE_dgesvd (LAPACK_COL_MAJOR, 'A', 'O', side, (lapack_int) n, svd->v,
                                        side, svd->s, rotation, side, NULL, side, unused),
                        error))
    return false;
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, (blasint) m, side, side, 1, basis, side,
               rotation, side, 0, svd->u, side);
  return true;
}

void
plt_nmf_svd_clear (PltNmfSvd *svd)
{
  g_free (svd->u);
  g_free (svd->s);
  g_free (svd->v);
}
