/* With A'A = R'R, the basis is A R^-1 (Cholesky QR), which is two products that the threads can
 * share. It squares the condition of A, so columns that are nearly dependent go through it twice,
 * and those that are too nearly so for that are left to Householder reflections. */
#include "nmf/basis.h"

#include "nmf/blocks.h"
#include "nmf/products.h"

#include <cblas.h>
#include <lapacke.h>

/* The reciprocals of conditions, with each column at length 1: above the first one round leaves
 * errors under 1e-12, and above the second it leaves columns that a second round can finish. */
#define WELL_CONDITIONED 1e-2
#define BARELY_CONDITIONED 1e-6

#define MAX_ROUNDS 2

typedef struct
{
  double *columns;
  blasint width;
  const double *triangle;
} Division;

/* To BLAS and LAPACK, whose arrays lie by columns, A is A' and R is the lower triangle R'. */
static void
divide_block (void *data, size_t block, PltShare rows)
{
  const Division *division = data;
  const blasint width = division->width;

  cblas_dtrsm (CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, width,
               (blasint) (rows.end - rows.first), 1, division->triangle, width,
               division->columns + rows.first * width, width);
}

/* Turns @products, A'A, into R. Returns: the reciprocal of A's condition, or 0 if there is no R. */
static double
factorise (double *products, size_t width)
{
  const lapack_int side = (lapack_int) width;
  g_autofree double *lengths = g_new (double, width);
  double reciprocal = 0;

  for (size_t k = 0; k < width; k++)
    lengths[k] = sqrt (products[k * width + k]);
  for (size_t k = 0; k < width; k++)
    for (size_t r = 0; r < width; r++)
      products[k * width + r] /= lengths[k] * lengths[r];
  if (LAPACKE_dpotrf (LAPACK_COL_MAJOR, 'L', side, products, side) != 0
      || LAPACKE_dtrcon (LAPACK_COL_MAJOR, '1', 'L', 'N', side, products, side, &reciprocal) != 0)
    return 0;
  for (size_t k = 0; k < width; k++)
    for (size_t r = 0; r < width; r++)
      products[k * width + r] *= lengths[r];
  return reciprocal;
}

static int32_t
reflect (double *columns, size_t length, size_t width)
{
  const lapack_int m = (lapack_int) width, n = (lapack_int) length;
  g_autofree double *reflectors = g_new (double, width);

  return LAPACKE_dgelqf (LAPACK_COL_MAJOR, m, n, columns, m, reflectors)
             ?: LAPACKE_dorglq (LAPACK_COL_MAJOR, m, n, m, columns, m, reflectors);
}

int32_t
plt_nmf_orthonormalise (const PltDevice *cpu, double *columns, size_t length, size_t width)
{
  const PltNmfOperand tall = plt_nmf_dense_operand (cpu, columns, length, width);
  g_autofree double *triangle = g_new (double, width *width);

  for (int32_t round = 0; round < MAX_ROUNDS; round++)
    {
      plt_nmf_multiply_transposed (&tall, columns, width, triangle, NULL);

      const double reciprocal = factorise (triangle, width);
      if (!(reciprocal > BARELY_CONDITIONED))
        break;
      plt_nmf_for_blocks (cpu, length, plt_nmf_count_blocks (&tall.x, 0), divide_block,
                          &(Division){ columns, (blasint) width, triangle });
      if (reciprocal > WELL_CONDITIONED)
        return 0;
    }
  return reflect (columns, length, width);
}
