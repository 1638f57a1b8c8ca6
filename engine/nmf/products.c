#include "nmf/products.h"

#include "nmf/blocks.h"

#include <cblas.h>

/* A dense X is made doubles a tile at a time. */
#define TILE_SIDE ((size_t) 256)

/* Each block of X's rows has its own rows of X B, and its own whole X' B. */
typedef struct
{
  const PltNmfOperand *operand;
  bool is_transposed;
  const double *b;
  size_t width;
  double *products;
} Product;

static double
filled (const PltNmfMatrix *x, double mean, size_t index)
{
  const double value = plt_nmf_value (x, index);

  return isnan (value) ? mean : value;
}

static void
copy_tile (const PltNmfOperand *operand, size_t corner, size_t n_rows, size_t n_columns,
           double *restrict tile)
{
  const PltNmfMatrix x = operand->x;
  const double mean = operand->mean;

  for (size_t i = 0; i < n_rows; i++)
#pragma omp simd
    for (size_t j = 0; j < n_columns; j++)
      tile[i * n_columns + j] = filled (&x, mean, corner + i * x.n_columns + j);
}

static void
multiply_dense (const Product *p, PltShare rows, double *product)
{
  const size_t n_columns = p->operand->x.n_columns;
  const blasint width = (blasint) p->width;
  g_autofree double *tile = g_new (double, TILE_SIDE *MIN (TILE_SIDE, n_columns));

  for (size_t i = rows.first; i < rows.end; i += TILE_SIDE)
    for (size_t j = 0; j < n_columns; j += TILE_SIDE)
      {
        const blasint m = (blasint) MIN (TILE_SIDE, rows.end - i);
        const blasint n = (blasint) MIN (TILE_SIDE, n_columns - j);

        copy_tile (p->operand, i * n_columns + j, m, n, tile);
        if (p->is_transposed)
          cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, n, width, m, 1, tile, n,
                       p->b + i * width, width, 1, product + j * width, width);
        else
          cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, m, width, n, 1, tile, n,
                       p->b + j * width, width, 1, product + i * width, width);
      }
}

static void
multiply_sparse (const Product *p, PltShare rows, double *product)
{
  const PltNmfMatrix *x = &p->operand->x;

  for (size_t i = rows.first; i < rows.end; i++)
    for (size_t index = x->row_starts[i]; index < x->row_starts[i + 1]; index++)
      {
        const size_t j = x->columns[index];
        const double value = filled (x, p->operand->mean, index);
        const double *from = p->b + (p->is_transposed ? i : j) * p->width;
        double *to = product + (p->is_transposed ? j : i) * p->width;

#pragma omp simd
        for (size_t k = 0; k < p->width; k++)
          to[k] += value * from[k];
      }
}

static void
multiply_block (void *data, size_t block, PltShare rows)
{
  const Product *p = data;
  const PltNmfMatrix *x = &p->operand->x;
  double *product = p->products + (p->is_transposed ? block * x->n_columns * p->width : 0);

  if (!p->is_transposed)
    memset (product + rows.first * p->width, 0,
            (rows.end - rows.first) * p->width * sizeof (double));
  (x->row_starts != NULL ? multiply_sparse : multiply_dense) (p, rows, product);
}

static void
multiply_on_host (const PltNmfOperand *operand, bool is_transposed, const double *b, size_t width,
                  double *product)
{
  const size_t n_sums = is_transposed ? operand->x.n_columns * width : 0;
  const size_t n_blocks = plt_nmf_count_blocks (&operand->x, n_sums);
  g_autofree double *sums = g_new0 (double, n_blocks *n_sums);

  plt_nmf_for_blocks (operand->cpu, operand->x.n_rows, n_blocks, multiply_block,
                      &(Product){ operand, is_transposed, b, width, sums ?: product });
  if (sums == NULL)
    return;
  plt_nmf_add_blocks (sums, n_blocks, n_sums);
  memcpy (product, sums, n_sums * sizeof (double));
}

static bool
multiply (const PltNmfOperand *operand, PltNmfSide side, const double *b, size_t width,
          double *product, GError **error)
{
  const PltNmfResident *resident = operand->resident;
  GError *failure = NULL;

  if (resident != NULL && resident->x != NULL && width <= PLT_NMF_MAX_RANK)
    {
      if (resident->ops->multiply (resident->x, side, b, width, product, &failure))
        return true;
      if (!plt_nmf_lacks_only_room (failure, error))
        return false;
    }
  multiply_on_host (operand, side == PLT_NMF_H, b, width, product);
  return true;
}

bool
plt_nmf_multiply (const PltNmfOperand *operand, const double *b, size_t width, double *product,
                  GError **error)
{
  return multiply (operand, PLT_NMF_W, b, width, product + operand->split.first_row * width, error)
         && plt_nmf_join_rows (operand->split, operand->x.n_rows, product, width, error);
}

bool
plt_nmf_multiply_transposed (const PltNmfOperand *operand, const double *b, size_t width,
                             double *product, GError **error)
{
  return multiply (operand, PLT_NMF_H, b + operand->split.first_row * width, width, product, error)
         && plt_team_sum (operand->split.team, product, operand->x.n_columns * width, PLT_FLOAT64,
                          error);
}
