/* From a file to its text: reading, decompressing and decoding. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

/* Valid UTF-8 with no byte-order mark. Every line ends in a line feed, and a NUL follows the last.
 */
typedef struct
{
  char *bytes; /* Owned. */
  size_t length, capacity;
  bool ends_in_mid_line; /* The file lacked the last line feed. */
} PltText;

/* An error does not name the file. Clear @text whatever the outcome. */
bool plt_text_load (PltText *text, const char *path, const char *encoding,
                    GCancellable *cancellable, GError **error);
void plt_text_clear (PltText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltText, plt_text_clear)

/* The number of line feeds from @start up to @end. */
int64_t plt_count_lines (const char *start, const char *end);
