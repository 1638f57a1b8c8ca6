/* SHA-256 checksums, by which a run records its input files. */
#pragma once

#include <gio/gio.h>
#include <nettle/sha2.h>
#include <stdint.h>

/* Returns: (transfer full): the digest in hexadecimal. */
char *plt_sha256_finish (struct sha256_ctx *hash);

/* Returns: (transfer full): the file's SHA-256 in hexadecimal; or NULL if it could not be read or
 * is not a regular file. @n_bytes, which may be NULL, gets its size. */
char *plt_file_sha256 (const char *path, int64_t *n_bytes, GCancellable *cancellable);
