/* Columns of numbers, called strips, that may not fit the memory. What goes beyond the spool's
 * allowance is kept in a scratch file, which has no name and so ends with the process. Once it is
 * written, any number of threads may read. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PltColumnStore PltColumnStore;
typedef struct PltStoredColumn PltStoredColumn;

PltColumnStore *plt_column_store_new (double max_bytes_in_memory);
void plt_column_store_free (PltColumnStore *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltColumnStore, plt_column_store_free)

size_t plt_column_store_bytes_in_memory (const PltColumnStore *spool);
size_t plt_column_store_bytes_on_disk (const PltColumnStore *spool);

/* $TMPDIR, or else /var/tmp, since /tmp is often memory itself. */
const char *plt_column_store_folder (void);

/* Refuses @n_bytes more if they would fit neither the allowance nor the disk. */
bool plt_column_store_require_room (const PltColumnStore *spool, double n_bytes, GError **error);

/* Returns: (transfer none): an empty strip, which lasts as long as @spool. */
PltStoredColumn *plt_column_store_add (PltColumnStore *spool);

/* Takes @block, which has @length values for each of @strips in turn, and gives them the places
 * from @first on, which must be empty. @block may be NULL with @error set, which is passed on. */
bool plt_column_store_take (PltColumnStore *spool, PltStoredColumn *const *strips, size_t n_strips,
                            size_t first, size_t length, double *block, GError **error);

/* The places that these name must all have values. */
bool plt_stored_column_read (const PltStoredColumn *strip, size_t first, size_t length,
                             double *values, GError **error);
bool plt_stored_column_overwrite (PltStoredColumn *strip, size_t first, size_t length,
                                  const double *values, GError **error);

/* Returns: (transfer full): a copy of the values, or NULL. */
double *plt_stored_column_copy (const PltStoredColumn *strip, size_t first, size_t length,
                                GError **error);

/* Returns: (transfer none): the values if they lie side by side in memory, or else NULL. */
const double *plt_stored_column_peek (const PltStoredColumn *strip, size_t first, size_t length);

/* Lets the disk work ahead of a later read. */
void plt_stored_column_prefetch (const PltStoredColumn *strip, size_t first, size_t length);
