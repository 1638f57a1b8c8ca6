/* Reads a file as UTF-8 text: whole, as it grows, or in pieces of whole lines. An error from here
 * does not name the file, unless its function says so. */
#pragma once

#include "io/bytes/file.h"
#include "io/bytes/reading.h"

/* A piece of a text has at least this many lines, unless it is the last. */
#define PLT_MIN_PIECE_LINES 128

/* Valid UTF-8 with no byte-order mark. Every line ends in a line feed, and then comes a NUL. */
typedef struct
{
  char *bytes; /* Owned. */
  size_t length, capacity;
  bool ends_in_mid_line; /* The file lacked the last line feed. */

  /* After plt_text_load_lines(): the last lines as the file has them, and where. */
  char *seam;
  size_t seam_offset;

  /* While more pieces are to come: their file, and what has been read of the next. */
  PltStream *stream;
  GString *carried;
  int64_t n_lines_before;
} PltText;

/* Makes room for @n_more bytes, and then a line feed and the NUL. The bytes may move. */
bool plt_text_reserve (PltText *text, size_t n_more, GError **error);

/* Clear @text whatever the outcome. */
bool plt_text_load (PltText *text, const char *path, const char *encoding,
                    GCancellable *cancellable, GError **error);

/* As plt_text_load(), for the finished lines among the first @max_bytes. */
bool plt_text_load_lines (PltText *text, const char *path, const char *encoding, size_t max_bytes,
                          GCancellable *cancellable, GError **error);

/* Adds the lines that the file has gained since plt_text_load_lines(), reading only those. The
 * bytes may move. Returns: false if the file no longer goes on from @text. */
bool plt_text_extend (PltText *text, const char *path, const char *encoding,
                      GCancellable *cancellable);

/* As plt_text_load(), for the first whole lines of about @n_bytes. Only UTF-8 is cut into pieces.
 */
bool plt_text_load_piece (PltText *text, const char *path, const char *encoding, size_t n_bytes,
                          GCancellable *cancellable, GError **error);

/* Replaces the text by the next piece, which follows @n_lines_before and may be empty. */
bool plt_text_next_piece (PltText *text, size_t n_bytes, int64_t n_lines_before, GError **error);

void plt_text_clear (PltText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltText, plt_text_clear)

/* The number of line feeds from @start up to @end. */
int64_t plt_count_lines (const char *start, const char *end);

/* Returns: (transfer full): the first @n_bytes, decoded, to tell a file's format by; or NULL. */
char *plt_read_head (const char *path, const char *encoding, size_t n_bytes);

/* Returns: (transfer full): the lines of a small file; or NULL, with an error that does name it. */
GStrv plt_read_lines (const char *path, const PltReading *reading, GError **error);
