/* Writes a clean table again as some program or person would have saved it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum
{
  PLT_STYLE_BYTE_ORDER_MARK = 1 << 0,
  PLT_STYLE_CRLF = 1 << 1,
  PLT_STYLE_QUOTES = 1 << 2,
  PLT_STYLE_BLANK_LINES = 1 << 3,
  PLT_STYLE_EMPTY_ROWS = 1 << 4,
  PLT_STYLE_TRAILING_DELIMITERS = 1 << 5,
  PLT_STYLE_TITLE = 1 << 6,
  PLT_STYLE_DECIMAL_COMMAS = 1 << 7,
  PLT_STYLE_INDEX = 1 << 8,
  PLT_STYLE_ALL = (1 << 9) - 1,

  PLT_STYLE_SHORT_HEADER = 1 << 9, /* With an index, as R's write.table() has it. */
} PltStyleFlags;

typedef struct
{
  const char *delimiter; /* NULL for a comma. */
  PltStyleFlags flags;
  const char *missing;  /* In place of "nan", or NULL. */
  const char *encoding; /* NULL for UTF-8. */
} PltStyle;

/* @clean has a header, commas and no quotes. Returns: the path of the scratch file. */
const char *plt_test_write_styled (const char *name, const char *clean, PltStyle style);
