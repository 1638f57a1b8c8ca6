/* A labelled matrix that grows by rows: the form of every curve, table and array of a run. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct
{
  size_t n_rows, n_columns;
  double *values;        /* Row-major. */
  GStrv column_names;    /* NULL if the columns are only numbered. */
  char *label_heading;   /* What the rows are, such as "variable"; NULL if they have no labels. */
  GPtrArray *row_labels; /* A string for each row, if there is a heading. */
  size_t row_capacity;
  int n_sharers; /* Owners besides the first. */
} PltMatrix;

/* Makes a matrix of no rows. @column_names and @label_heading are copied, and may be NULL. */
PltMatrix *plt_matrix_new (size_t n_columns, const char *const *column_names,
                           const char *label_heading);

/* Makes a matrix of no rows with the columns and heading of @model. */
PltMatrix *plt_matrix_new_like (const PltMatrix *model);
PltMatrix *plt_matrix_copy (const PltMatrix *matrix);
void plt_matrix_free (PltMatrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltMatrix, plt_matrix_free)

/* Returns: (transfer full): @matrix, which is not to be changed while it has several owners. Each
 * frees it, on any thread. */
PltMatrix *plt_matrix_share (const PltMatrix *matrix);
bool plt_matrix_is_shared (const PltMatrix *matrix);

/* Makes room for @n_rows in all. Call it for sizes that come from a file, which may be refused. */
bool plt_matrix_reserve (PltMatrix *matrix, size_t n_rows, GError **error);

/* Returns: the new row, for the caller to fill. @label is NULL just if there is no heading. */
double *plt_matrix_add_row (PltMatrix *matrix, const char *label);

/* Copies the rows of @rows, which has the same columns, to the end. */
void plt_matrix_append (PltMatrix *matrix, const PltMatrix *rows);

/* Returns: the index of the column called @name, or -1. */
ptrdiff_t plt_matrix_find_column (const PltMatrix *matrix, const char *name);

static inline const double *
plt_matrix_row (const PltMatrix *matrix, size_t row)
{
  return matrix->values + row * matrix->n_columns;
}

static inline const char *
plt_matrix_label (const PltMatrix *matrix, size_t row)
{
  return g_ptr_array_index (matrix->row_labels, row);
}
