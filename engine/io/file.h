/* From a path to its bytes. An error from here does not name the file. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* Returns: a descriptor of a regular file of @n_bytes, or -1. */
int plt_file_open (const char *path, size_t *n_bytes, GError **error);

/* Returns: (transfer full): the contents, decompressed if they are gzip, bzip2, xz or zstd. */
GBytes *plt_file_load (const char *path, GCancellable *cancellable, GError **error);

/* The same, for what follows the first @offset bytes of the file, and no more than @max_bytes. */
GBytes *plt_file_load_part (const char *path, size_t offset, size_t max_bytes,
                            GCancellable *cancellable, GError **error);
