/* Columns of numbers, called strips, that may not fit the memory. What goes beyond the spool's
 * allowance is kept in a scratch file, which has no name and so ends with the process. Once it is
 * written, any number of threads may read. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PltSpool PltSpool;
typedef struct PltStrip PltStrip;

PltSpool *plt_spool_new (double max_bytes_in_memory);
void plt_spool_free (PltSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSpool, plt_spool_free)

size_t plt_spool_bytes_in_memory (const PltSpool *spool);
size_t plt_spool_bytes_on_disk (const PltSpool *spool);

/* $TMPDIR, or else /var/tmp, since /tmp is often memory itself. */
const char *plt_spool_folder (void);

/* Refuses @n_bytes more if they would fit neither the allowance nor the disk. */
bool plt_spool_require_room (const PltSpool *spool, double n_bytes, GError **error);

/* Returns: (transfer none): an empty strip, which lasts as long as @spool. */
PltStrip *plt_spool_add (PltSpool *spool);

/* Takes @block, which has @length values for each of @strips in turn, and gives them the places
 * from @first on, which must be empty. @block may be NULL with @error set, which is passed on. */
bool plt_spool_take (PltSpool *spool, PltStrip *const *strips, size_t n_strips, size_t first,
                     size_t length, double *block, GError **error);

/* The places that these name must all have values. */
bool plt_strip_read (const PltStrip *strip, size_t first, size_t length, double *values,
                     GError **error);
bool plt_strip_overwrite (PltStrip *strip, size_t first, size_t length, const double *values,
                          GError **error);

/* Returns: (transfer full): a copy of the values, or NULL. */
double *plt_strip_copy (const PltStrip *strip, size_t first, size_t length, GError **error);

/* Returns: (transfer none): the values if they lie side by side in memory, or else NULL. */
const double *plt_strip_peek (const PltStrip *strip, size_t first, size_t length);

/* Lets the disk work ahead of a later read. */
void plt_strip_prefetch (const PltStrip *strip, size_t first, size_t length);
