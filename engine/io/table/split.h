/* Splits a PltText into records, and a record into cells, in place. A record is a line, or several
 * if a quoted cell spans them. A space as the delimiter stands for any run of spaces and tabs. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  const char *start, *end; /* Inside any quotes, and trimmed. */
  bool quoted;
} PltCell;

typedef struct
{
  const char *at;
  char delimiter;
  bool done; /* Then @at is on the record's line feed. */
} PltCells;

/* Returns: false when the record has no more. */
bool plt_cells_next (PltCells *cells, PltCell *cell);

/* Returns: the cell at @index of the record at @start; an empty one if there is none. */
PltCell plt_cell_at (const char *start, char delimiter, size_t index);

/* Returns: (transfer full): the text, with doubled quotes undone. Accents are composed and no-break
 * spaces made plain, so that labels that look alike are equal. */
char *plt_cell_text (PltCell cell);

static inline bool
plt_cell_is_empty (PltCell cell)
{
  return cell.start == cell.end;
}

typedef struct
{
  const char *start;
  int64_t line; /* From 1. */
} PltRow;

typedef enum
{
  PLT_RECORD_NONE, /* The text has ended. */
  PLT_RECORD_BLANK,
  PLT_RECORD_EMPTY, /* Delimiters or a rule of dashes, and nothing else. */
  PLT_RECORD_COMMENT,
  PLT_RECORD_CELLS,
} PltRecordType;

/* Says what @record is, and moves it on to the next. */
PltRecordType plt_row_advance (PltRow *record, char delimiter);
