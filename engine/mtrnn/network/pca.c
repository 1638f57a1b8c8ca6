#include "mtrnn/network/pca.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

static double *
centre (const PltMatrix *data, size_t first, size_t n)
{
  g_autofree double *means = g_new0 (double, n);
  double *centred = g_malloc_n (data->n_rows * n, sizeof (double));

  for (size_t row = 0; row < data->n_rows; row++)
    for (size_t c = 0; c < n; c++)
      means[c] += plt_matrix_row (data, row)[first + c] / (double) data->n_rows;
  for (size_t row = 0; row < data->n_rows; row++)
    for (size_t c = 0; c < n; c++)
      centred[row * n + c] = plt_matrix_row (data, row)[first + c] - means[c];
  return centred;
}

/* Fills @directions with the last @n_wanted eigenvectors of the scatter matrix, the largest last.
 */
static bool
find_directions (const double *centred, blasint n_rows, blasint n, blasint n_wanted,
                 double *directions)
{
  g_autofree double *scatter = g_malloc0_n ((size_t) n * (size_t) n, sizeof (double));
  g_autofree double *values = g_new (double, n);
  lapack_int n_found = 0, support[2 * PLT_N_COMPONENTS];

  cblas_dsyrk (CblasColMajor, CblasUpper, CblasNoTrans, n, n_rows, 1, centred, n, 0, scatter, n);
  return LAPACKE_dsyevr (LAPACK_COL_MAJOR, 'V', 'I', 'U', n, scatter, n, 0, 0, n - n_wanted + 1, n,
                         0, &n_found, values, directions, n, support)
         == 0;
}

static double
sum_of_squares (const double *values, size_t n, size_t stride)
{
  return cblas_ddot ((blasint) n, values, (blasint) stride, values, (blasint) stride);
}

void
plt_principal_components (const PltMatrix *data, size_t first, size_t n_columns, double *scores,
                          size_t stride, double shares[PLT_N_COMPONENTS])
{
  const blasint n_rows = (blasint) data->n_rows, n = (blasint) n_columns;
  const size_t n_wanted = MIN (n_columns, PLT_N_COMPONENTS);
  g_autofree double *centred = centre (data, first, n_columns);
  g_autofree double *directions = g_malloc_n (n_wanted * n_columns, sizeof (double));
  const double total = sum_of_squares (centred, data->n_rows * n_columns, 1);
  const bool found = isfinite (total) && total > 0
                     && find_directions (centred, n_rows, n, (blasint) n_wanted, directions);

  for (size_t k = 0; k < PLT_N_COMPONENTS; k++)
    {
      shares[k] = total == 0 || found ? 0 : NAN;
      for (size_t row = 0; row < data->n_rows; row++)
        scores[row * stride + k] = shares[k];
      if (!found || k >= n_wanted)
        continue;

      const double *direction = directions + (n_wanted - 1 - k) * n_columns;
      cblas_dgemv (CblasRowMajor, CblasNoTrans, n_rows, n,
                   copysign (1, direction[cblas_idamax (n, direction, 1)]), centred, n, direction,
                   1, 0, scores + k, (blasint) stride);
      shares[k] = sum_of_squares (scores + k, data->n_rows, stride) / total;
    }
}
