/* The zeros of a sparse X are never visited. Their residuals are what is left of the squares of a
 * whole row or column of W H, a' (B'B) a, once those at the listed entries are taken away. */
#include "nmf/residuals.h"

#include "cpu/device.h"
#include "nmf/results.h"

#include <cblas.h>

/* Each block of rows has its own sums for the columns. */
#define MAX_BLOCKS 16
#define MIN_BLOCK_VALUES 100000

typedef struct
{
  double squares, count;
} Sum;

typedef struct
{
  const PltNmfFit *fit;
  const double *h_by_column; /* n_columns x rank, scaled as X is. */
  bool has_unlisted_zeros;
  size_t n_blocks;
  Sum *rows, *columns; /* n_rows; n_blocks x n_columns */
  double x_squares[MAX_BLOCKS];
} Residuals;

static double
dot (const double *a, const double *b, size_t n)
{
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

static void
add_to (Sum *sum, Sum part)
{
  sum->squares += part.squares;
  sum->count += part.count;
}

static void
add_listed (void *data, size_t block, int32_t thread)
{
  Residuals *all = data;
  const PltNmfMatrix *x = &all->fit->x;
  const size_t rank = all->fit->rank, end = (block + 1) * x->n_rows / all->n_blocks;
  double x_squares = 0;
  const double *w = all->fit->w + all->fit->split.first_row * rank;
  Sum *rows = all->rows + all->fit->split.first_row;

  for (size_t i = block * x->n_rows / all->n_blocks; i < end; i++)
    for (size_t index = plt_nmf_row_start (x, i); index < plt_nmf_row_start (x, i + 1); index++)
      {
        const size_t j = plt_nmf_column_at (x, i, index);
        const double value = plt_nmf_value (x, index);
        const double y = dot (w + i * rank, all->h_by_column + j * rank, rank);
        Sum part = isnan (value) ? (Sum){ 0, 0 } : (Sum){ (value - y) * (value - y), 1 };

        if (all->has_unlisted_zeros)
          add_to (&part, (Sum){ -y * y, -1 });
        add_to (&rows[i], part);
        add_to (&all->columns[block * x->n_columns + j], part);
        x_squares += isnan (value) ? 0 : value * value;
      }
  all->x_squares[block] = x_squares;
}

/* Adds whole rows of A B', as if X were all zeros. */
static void
add_all_fitted (Sum *sums, const double *a, size_t length, const double *b, size_t b_length,
                size_t rank)
{
  const blasint side = (blasint) rank;
  g_autofree double *products = g_new (double, rank *rank);

  cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, side, side, (blasint) b_length, 1, b, side,
               b, side, 0, products, side);
  for (size_t i = 0; i < length; i++)
    {
      for (size_t k = 0; k < rank; k++)
        sums[i].squares += a[i * rank + k] * dot (products + k * rank, a + i * rank, rank);
      sums[i].count += (double) b_length;
    }
}

/* The Bayesian solvers' X has zeros for the rows and columns that are missing throughout. Their fit
 * is 0 too, so only the counts are wrong. */
static void
uncount_unobserved (Sum *sums, const double *means, size_t n, size_t n_unobserved_across)
{
  for (size_t i = 0; means != NULL && i < n; i++)
    sums[i].count = isnan (means[i]) ? 0 : sums[i].count - (double) n_unobserved_across;
}

/* Returns: the sum of all their squares. */
static double
report (const Residuals *all, const char *name, const Sum *sums, GStrv labels, const char *heading)
{
  PltMatrix *matrix = plt_matrix_new (1, (const char *const[]){ "rms_residual" }, heading);
  double total = 0;

  for (size_t i = 0; labels[i] != NULL; i++)
    {
      const double squares = fmax (sums[i].squares, 0);

      *plt_matrix_add_row (matrix, labels[i]) =
          sums[i].count > 0 ? sqrt (squares / sums[i].count) / all->fit->scale : NAN;
      total += squares;
    }
  plt_nmf_add_result (all->fit->job, name, all->fit->rank, matrix, PLT_ROWS_REPLACE);
  return total;
}

double
plt_nmf_report_residuals (const PltNmfFit *fit, const PltNmfData *data)
{
  const size_t m = fit->split.n_rows, n = fit->x.n_columns, rank = fit->rank;
  const size_t n_blocks = CLAMP (plt_nmf_n_values (&fit->x) / MIN_BLOCK_VALUES, 1, MAX_BLOCKS);
  g_autofree double *h_by_column = g_new0 (double, n *rank);
  g_autofree Sum *rows = g_new0 (Sum, m), *columns = g_new0 (Sum, n_blocks * n);
  Residuals all = { .fit = fit,
                    .h_by_column = h_by_column,
                    .has_unlisted_zeros = fit->x.row_starts != NULL && fit->x.unlisted == 0,
                    .n_blocks = n_blocks,
                    .rows = rows,
                    .columns = columns };

  plt_nmf_transpose_dense (h_by_column, fit->h, rank, n);
  for (size_t i = 0; i < n * rank; i++)
    h_by_column[i] *= fit->scale;
  plt_cpu_run (plt_job_cpu (fit->job), n_blocks, PLT_CPU_EXACT, add_listed, &all);
  for (size_t block = 1; block < n_blocks; block++)
    {
      all.x_squares[0] += all.x_squares[block];
      for (size_t j = 0; j < n; j++)
        add_to (&columns[j], columns[block * n + j]);
    }
  plt_team_sum (fit->split.team, rows, m * sizeof (Sum) / sizeof (double), PLT_FLOAT64, NULL);
  plt_team_sum (fit->split.team, columns, n * sizeof (Sum) / sizeof (double), PLT_FLOAT64, NULL);
  plt_team_sum (fit->split.team, all.x_squares, 1, PLT_FLOAT64, NULL);
  if (all.has_unlisted_zeros)
    {
      add_all_fitted (rows, fit->w, m, h_by_column, n, rank);
      add_all_fitted (columns, h_by_column, n, fit->w, m, rank);
    }
  uncount_unobserved (rows, data->means.by_row, m, data->census.n_unobserved_columns);
  uncount_unobserved (columns, data->means.by_column, n, data->census.n_unobserved_rows);

  report (&all, PLT_NMF_COLUMN_RESIDUALS, columns, data->array->column_labels, "column");
  return sqrt (
      report (&all, PLT_NMF_ROW_RESIDUALS, rows, data->array->row_labels, data->array->row_heading)
      / all.x_squares[0]);
}
