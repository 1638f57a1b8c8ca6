/* Turns a list of (row, column, value) entries into compressed sparse rows. No error here names the
 * file. */
#pragma once

#include "io/matrix/array.h"

/* A matrix as a list, in any order. Entries in the same place add up, as they do in SciPy. */
typedef struct
{
  size_t n_rows, n_columns, n_entries;
  uint32_t *rows, *columns; /* From 0. */
  double *values;
} PltSparseEntries;

void plt_entries_clear (PltSparseEntries *entries);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltSparseEntries, plt_entries_clear)

bool plt_is_whole (double value, double min, double max);

/* Refuses a shape that is not two whole numbers of a usable size. */
bool plt_check_shape (double n_rows, double n_columns, GError **error);

/* Each row and column costs memory, however few bytes it took to declare them. */
bool plt_check_not_mostly_empty (size_t n_rows, size_t n_columns, size_t n_entries, GError **error);

/* Refuses a list that could not be read in this machine's memory. */
bool plt_entries_check_memory (double n_entries, GError **error);

/* Gives the list room for @n_entries in all, after that check. */
bool plt_entries_reserve (PltSparseEntries *entries, double n_entries, GError **error);

/* Puts each row of sparse @array in the order of its columns, and adds up entries in one place. */
bool plt_sparse_tidy_rows (PltArray *array, int32_t n_threads, GError **error);

/* Uses up the arrays of @entries. Returns: (transfer full): the matrix without labels, or NULL. */
PltArray *plt_entries_to_array (PltSparseEntries *entries, int32_t n_threads, GError **error);
