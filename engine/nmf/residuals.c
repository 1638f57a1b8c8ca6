/* The zeros of a sparse X are never visited. Their residuals are what is left of the squares of a
 * whole row or column of W H, a' (B'B) a, once those at the listed entries are taken away. */
#include "nmf/residuals.h"

#include "nmf/blocks.h"
#include "nmf/products.h"
#include "nmf/results.h"

#include <cblas.h>

/* A dense X meets W H a tile at a time. */
#define TILE_ROWS ((size_t) 64)
#define TILE_COLUMNS ((size_t) 256)

typedef struct
{
  double squares, count;
  double x_squares;
} Sum;

#define N_SUMS (sizeof (Sum) / sizeof (double))

typedef struct
{
  const PltNmfFit *fit;
  const double *h_by_column; /* n_columns x rank, scaled as X is. */
  bool has_unlisted_zeros;
  Sum *rows, *columns; /* n_rows; n_blocks x n_columns */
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
  sum->x_squares += part.x_squares;
}

static Sum
square_residual (double value, double fitted)
{
  return isnan (value) ? (Sum){ 0 }
                       : (Sum){ (value - fitted) * (value - fitted), 1, value * value };
}

static void
add_listed (const Residuals *all, size_t block, PltShare share)
{
  const PltNmfMatrix x = all->fit->x;
  const size_t rank = all->fit->rank, first_row = all->fit->split.first_row;
  Sum *columns = all->columns + block * x.n_columns;

  for (size_t i = share.first; i < share.end; i++)
    {
      const double *w = all->fit->w + (first_row + i) * rank;
      Sum row = { 0 };

      for (size_t index = x.row_starts[i]; index < x.row_starts[i + 1]; index++)
        {
          const double y = dot (w, all->h_by_column + x.columns[index] * rank, rank);
          Sum part = square_residual (plt_nmf_value (&x, index), y);

          if (all->has_unlisted_zeros)
            add_to (&part, (Sum){ -y * y, -1, 0 });
          add_to (&row, part);
          add_to (&columns[x.columns[index]], part);
        }
      all->rows[first_row + i] = row;
    }
}

/* Adds the @n entries from @index on, whose fits are @fitted, to @columns. Returns: their sum. */
static Sum
add_run (const PltNmfMatrix x, size_t index, size_t n, const double *fitted, Sum *restrict columns)
{
  Sum run = { 0 };

  for (size_t j = 0; j < n; j++)
    {
      const Sum part = square_residual (plt_nmf_value (&x, index + j), fitted[j]);

      add_to (&run, part);
      add_to (&columns[j], part);
    }
  return run;
}

static void
add_tiles (const Residuals *all, size_t block, PltShare share)
{
  const PltNmfMatrix x = all->fit->x;
  const size_t first_row = all->fit->split.first_row;
  const blasint rank = (blasint) all->fit->rank;
  g_autofree double *fitted = g_new (double, TILE_ROWS *TILE_COLUMNS);

  for (size_t i = share.first; i < share.end; i += TILE_ROWS)
    for (size_t j = 0; j < x.n_columns; j += TILE_COLUMNS)
      {
        const size_t m = MIN (TILE_ROWS, share.end - i), n = MIN (TILE_COLUMNS, x.n_columns - j);

        cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, (blasint) m, (blasint) n, rank, 1,
                     all->fit->w + (first_row + i) * rank, rank, all->h_by_column + j * rank, rank,
                     0, fitted, (blasint) n);
        for (size_t row = 0; row < m; row++)
          add_to (&all->rows[first_row + i + row],
                  add_run (x, (i + row) * x.n_columns + j, n, fitted + row * n,
                           all->columns + block * x.n_columns + j));
      }
}

static void
add_block (void *data, size_t block, PltShare share)
{
  const Residuals *all = data;

  (all->fit->x.row_starts != NULL ? add_listed : add_tiles) (all, block, share);
}

/* Adds whole rows of A B', as if X were all zeros. */
static void
add_all_fitted (Sum *sums, const PltNmfOperand *a, const PltNmfOperand *b)
{
  const size_t rank = a->x.n_columns;
  g_autofree double *products = g_new (double, rank *rank);
  g_autofree double *weighed = g_new (double, a->x.n_rows *rank);

  plt_nmf_multiply_transposed (b, b->x.values, rank, products, NULL);
  plt_nmf_multiply (a, products, rank, weighed, NULL);
  for (size_t i = 0; i < a->x.n_rows; i++)
    add_to (&sums[i],
            (Sum){ dot ((const double *) a->x.values + i * rank, weighed + i * rank, rank),
                   (double) b->x.n_rows, 0 });
}

/* The Bayesian solvers' X has zeros for the rows and columns that are missing throughout. Their fit
 * is 0 too, so only the counts are wrong. */
static void
uncount_unobserved (Sum *sums, const double *means, size_t n, size_t n_unobserved_across)
{
  for (size_t i = 0; means != NULL && i < n; i++)
    sums[i].count = isnan (means[i]) ? 0 : sums[i].count - (double) n_unobserved_across;
}

/* Returns: the relative error of them all. */
static double
report (const Residuals *all, const char *name, const Sum *sums, GStrv labels, const char *heading)
{
  PltMatrix *matrix = plt_matrix_new (1, (const char *const[]){ "rms_residual" }, heading);
  double total = 0, x_squares = 0;

  for (size_t i = 0; labels[i] != NULL; i++)
    {
      const double squares = fmax (sums[i].squares, 0);

      *plt_matrix_add_row (matrix, labels[i]) =
          sums[i].count > 0 ? sqrt (squares / sums[i].count) / all->fit->scale : NAN;
      total += squares;
      x_squares += sums[i].x_squares;
    }
  plt_nmf_add_result (all->fit->job, name, all->fit->rank, matrix, PLT_ROWS_REPLACE);
  return sqrt (total / x_squares);
}

static void
report_column_errors (const PltNmfFit *fit, const Sum *columns, double *errors)
{
  PltMatrix *matrix = plt_matrix_new (1, (const char *const[]){ "relative_error" }, NULL);

  for (size_t j = 0; j < fit->x.n_columns; j++)
    {
      errors[j] = columns[j].x_squares > 0
                      ? sqrt (fmax (columns[j].squares, 0) / columns[j].x_squares)
                      : NAN;
      *plt_matrix_add_row (matrix, NULL) = errors[j];
    }
  plt_nmf_add_result (fit->job, PLT_NMF_COLUMN_ERRORS, fit->rank, matrix, PLT_ROWS_REPLACE);
}

double
plt_nmf_report_residuals (const PltNmfFit *fit, const PltNmfData *data, double *column_errors)
{
  const size_t m = fit->split.n_rows, n = fit->x.n_columns, rank = fit->rank;
  const size_t n_blocks = plt_nmf_count_blocks (&fit->x, n * N_SUMS);
  const PltDevice *cpu = plt_job_cpu (fit->job);
  g_autofree double *h_by_column = g_new0 (double, n *rank);
  g_autofree Sum *rows = g_new0 (Sum, m), *columns = g_new0 (Sum, n_blocks * n);
  Residuals all = { .fit = fit,
                    .h_by_column = h_by_column,
                    .has_unlisted_zeros = fit->x.row_starts != NULL && fit->x.unlisted == 0,
                    .rows = rows,
                    .columns = columns };

  plt_nmf_transpose_dense (h_by_column, fit->h, rank, n);
  for (size_t i = 0; i < n * rank; i++)
    h_by_column[i] *= fit->scale;
  plt_nmf_for_blocks (cpu, fit->x.n_rows, n_blocks, add_block, &all);
  plt_nmf_add_blocks ((double *) columns, n_blocks, n * N_SUMS);
  plt_team_sum (fit->split.team, rows, m * N_SUMS, PLT_FLOAT64, NULL);
  plt_team_sum (fit->split.team, columns, n * N_SUMS, PLT_FLOAT64, NULL);
  if (all.has_unlisted_zeros)
    {
      const PltNmfOperand w = plt_nmf_dense_operand (cpu, fit->w, m, rank);
      const PltNmfOperand h = plt_nmf_dense_operand (cpu, h_by_column, n, rank);

      add_all_fitted (rows, &w, &h);
      add_all_fitted (columns, &h, &w);
    }
  uncount_unobserved (rows, data->means.by_row, m, data->census.n_unobserved_columns);
  uncount_unobserved (columns, data->means.by_column, n, data->census.n_unobserved_rows);

  report (&all, PLT_NMF_COLUMN_RESIDUALS, columns, data->array->column_labels, "column");
  report_column_errors (fit, columns, column_errors);
  return report (&all, PLT_NMF_ROW_RESIDUALS, rows, data->array->row_labels,
                 data->array->row_heading);
}
