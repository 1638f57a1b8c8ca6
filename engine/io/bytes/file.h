/* Reads the bytes of a file, whole or as a stream, and decompresses them if need be. An error from
 * here does not name the file. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* Makes the file an input of the run that this thread is reading for.
 * Returns: a descriptor of a regular file of @n_bytes, or -1. */
int plt_file_open (const char *path, size_t *n_bytes, GError **error);

/* Returns: (transfer full): the contents, decompressed if they are gzip, bzip2, xz or zstd. */
GBytes *plt_file_load (const char *path, GCancellable *cancellable, GError **error);

/* As plt_file_load(), for what follows the first @offset bytes of the file, and no more than
 * @max_bytes. */
GBytes *plt_file_load_part (const char *path, size_t offset, size_t max_bytes,
                            GCancellable *cancellable, GError **error);

/* A file's decompressed contents, read a part at a time, for a file that may not fit the memory. */
typedef struct PltStream PltStream;

/* Returns: (transfer full): a stream that starts at @offset in the file, or NULL. */
PltStream *plt_stream_open (const char *path, size_t offset, GCancellable *cancellable,
                            GError **error);

/* Takes @head and @body. Returns: (transfer full): a stream of the one and then the other. */
PltStream *plt_stream_of_bytes (GBytes *head, GBytes *body);

/* Whether the file as a whole is gzip, bzip2, xz or zstd. */
bool plt_file_is_compressed (const char *path);

/* Returns: (transfer full): a stream that is before the first file of a ZIP or tar archive; or
 * NULL. */
PltStream *plt_archive_open (const char *path, GCancellable *cancellable, GError **error);

/* Moves the stream to the archive's next regular file. *@name lasts until the next call, and is
 * NULL after the last. */
bool plt_archive_next (PltStream *stream, const char **name, GError **error);

/* Returns: (transfer full): the names of the files in a ZIP archive, or NULL. */
GStrv plt_zip_list (const char *path, GError **error);

/* Returns: (transfer full): a stream of the file called @name in a ZIP archive, or NULL. */
PltStream *plt_zip_open_member (const char *path, const char *name, GCancellable *cancellable,
                                GError **error);

void plt_stream_close (PltStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltStream, plt_stream_close)

/* Returns: how many bytes it read, which is under @n_bytes only at the end; or -1. */
ptrdiff_t plt_stream_read (PltStream *stream, void *bytes, size_t n_bytes, GError **error);

/* Returns: (transfer full): the rest of the stream, up to @max_bytes; or NULL. */
GBytes *plt_stream_load (PltStream *stream, size_t max_bytes, GError **error);

/* Passes over @n_bytes, or up to the end. */
bool plt_stream_skip (PltStream *stream, size_t n_bytes, GError **error);

/* Returns: how many bytes there are still to read, or SIZE_MAX if they are compressed. */
size_t plt_stream_count_rest (const PltStream *stream);

/* Returns: the stream's descriptor, in which its next byte is at @offset, so that several threads
 * may read it; or -1 if it has to be unpacked. */
int plt_stream_locate (const PltStream *stream, size_t *offset);

/* Whether the stream has so far unpacked at more than PLT_MAX_UNPACKING_RATIO. */
bool plt_stream_exceeds_ratio (const PltStream *stream);
