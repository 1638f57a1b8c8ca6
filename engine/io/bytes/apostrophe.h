/* The apostrophe that keeps a spreadsheet from running a label as a formula. The CSV writer adds it
 * and the table reader takes it off, so every label reads back as it was. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static inline bool
plt_is_plain_number (const char *text)
{
  char *end = NULL;

  g_ascii_strtod (text, &end);
  return *end == '\0' && text[strspn (text, "0123456789+-.eE")] == '\0';
}

/* A formula that has apostrophes before it already gets one more, since the reader takes one off.
 */
static inline bool
plt_needs_apostrophe (const char *text)
{
  const char *bare = text + strspn (text, "'");
  const char first = bare[strspn (bare, " \t\r\n")];

  return first != '\0' && strchr ("=+-@", first) != NULL && !plt_is_plain_number (bare);
}

/* Works in place. Returns: @text. */
static inline char *
plt_drop_apostrophe (char *text)
{
  if (text[0] == '\'' && plt_needs_apostrophe (text))
    memmove (text, text + 1, strlen (text));
  return text;
}
