/* Stores columns of float64 that may not fit the memory. Values beyond the memory allowed go to a
 * scratch file, which has no name and so ends with the process. Once a column is written, any
 * number of threads may read it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PltColumnStore PltColumnStore;
typedef struct PltStoredColumn PltStoredColumn;

PltColumnStore *plt_column_store_new (double max_bytes_in_memory);
void plt_column_store_free (PltColumnStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltColumnStore, plt_column_store_free)

size_t plt_column_store_bytes_in_memory (const PltColumnStore *store);
size_t plt_column_store_bytes_on_disk (const PltColumnStore *store);

/* Refuses @n_bytes more if they would fit neither the allowance nor the disk. */
bool plt_column_store_require_room (const PltColumnStore *store, double n_bytes, GError **error);

/* Returns: (transfer none): an empty column, which lasts as long as @store. */
PltStoredColumn *plt_column_store_add (PltColumnStore *store);

/* Takes @block, which has @length values for each of @columns in turn, and gives them the places
 * from @first on, which must be empty. @block may be NULL with @error set, which is passed on. */
bool plt_column_store_take (PltColumnStore *store, PltStoredColumn *const *columns,
                            size_t n_columns, size_t first, size_t length, double *block,
                            GError **error);

/* Gives @columns, which are empty, @length places each in one block of memory.
 * Returns: (transfer none): the block, for the caller to fill with each column in turn; or NULL if
 * it would not fit the allowance. */
double *plt_column_store_reserve (PltColumnStore *store, PltStoredColumn *const *columns,
                                  size_t n_columns, size_t length);

/* Every index from @first to @first + @length - 1 must have a value, here and below. */
bool plt_stored_column_read (const PltStoredColumn *column, size_t first, size_t length,
                             double *values, GError **error);
bool plt_stored_column_overwrite (PltStoredColumn *column, size_t first, size_t length,
                                  const double *values, GError **error);

/* Returns: (transfer full): a copy of the values, or NULL. */
double *plt_stored_column_copy (const PltStoredColumn *column, size_t first, size_t length,
                                GError **error);

/* Returns: (transfer none): the values if they lie side by side in memory, or else NULL. */
const double *plt_stored_column_peek (const PltStoredColumn *column, size_t first, size_t length);

/* Lets the disk work ahead of a later read. */
void plt_stored_column_prefetch (const PltStoredColumn *column, size_t first, size_t length);
