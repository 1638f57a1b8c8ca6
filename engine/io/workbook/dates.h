/* A workbook stores a date or a time as a count of days, which only its cell's format tells from
 * any other number (ECMA-376, part 1, 18.8.30 and 18.17.4). */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum
{
  PLT_SHOWS_NUMBER,
  PLT_SHOWS_DATE, /* Perhaps with a time of day. */
  PLT_SHOWS_TIME,
} PltCellDisplay;

PltCellDisplay plt_display_of_builtin_format (int64_t id);
PltCellDisplay plt_display_of_format (const char *code);

/* Sets @text to such as "2024-03-01", "2024-03-01 12:30:00" or "36:00:00.250". Returns: false,
 * with @text unchanged, if no spreadsheet could show @days so. */
bool plt_format_days (GString *text, double days, PltCellDisplay display, bool counts_from_1904);
