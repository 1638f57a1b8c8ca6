/* What the rules ask of a column's cells. A test that any column may get gives up at the first cell
 * that fails it, so that columns of measurements cost a few cells each. */
#pragma once

#include "io/roles/roles.h"

/* Missing values are passed over, but there must be one that is not. */
bool plt_values_are_whole (const double *values, size_t n);
bool plt_values_lie_within (const double *values, size_t n, double least, double most);

/* Whether each value is above the one before, or each is below it. */
bool plt_values_are_monotone (const double *values, size_t n);

/* Whether they are monotone, by steps that differ no more than rounding explains. */
bool plt_values_are_evenly_spaced (const double *values, size_t n);

/* Whether they are monotone by steps that change only gradually, as a sorted measurement's do not.
 */
bool plt_values_are_smooth (const double *values, size_t n);

/* Whether they are 0 to @n - 1, or 1 to @n, in any order. */
bool plt_values_are_row_numbers (const double *values, size_t n);

/* Returns: the geometric mean of a sample of the magnitudes that are not 0; or NaN. */
double plt_values_typical_size (const double *values, size_t n);

/* Sorts @values, which have no NaN. */
void plt_values_sort (double *values, size_t n);

/* The rows of a table, split by the cells of one or more columns. */
typedef struct
{
  uint32_t *parts; /* For each row, numbered as they first come. */
  size_t n_rows, n_parts;
  size_t n_runs; /* Stretches of rows of one part. */
} PltPartition;

/* Returns: (transfer full): one part of every row. */
PltPartition *plt_partition_new_whole (size_t n_rows);

/* Returns: (transfer full): the parts of @within, which may be NULL, split by the column's cells.
 */
PltPartition *plt_partition_new (const PltColumnViews *views, size_t column,
                                 const PltPartition *within);
void plt_partition_free (PltPartition *partition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltPartition, plt_partition_free)

/* Whether the parts come one after another, over and over, a row of each. */
bool plt_partition_takes_turns (const PltPartition *partition);

/* Whether no part has more than @ratio times the rows of another. */
bool plt_partition_is_balanced (const PltPartition *partition, double ratio);

size_t plt_count_distinct (const PltColumnViews *views, size_t column);
