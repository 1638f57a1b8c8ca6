/* The one reader of tables, as people really save them: delimited text (CSV, TSV, GCT, CmdStan's
 * CSV), workbooks, and Parquet and Feather files. Each is known by its content.
 * It finds the cells and their numbers; what a column means is for each job to say. */
#pragma once

#include "io/bytes/reading.h"
#include "io/table/options.h"

typedef struct
{
  char *name;       /* Trimmed. Empty if the header has none for it, or there is no header. */
  double *numbers;  /* One for each row: NaN where the cell is missing or a word. */
  size_t n_missing; /* Cells that are empty, or such as NA and N/A. "nan" and "inf" are numbers. */
  size_t n_words;   /* Cells that are neither numbers nor missing. */
} PltColumn;

typedef struct PltTableSource PltTableSource;

typedef struct
{
  char *name; /* Of the file, for messages. */
  size_t n_rows, n_columns;
  PltColumn *columns;
  bool has_header;

  /* Leading columns that the format itself marks as labels, even if they hold numbers: GCT's Name
   * and Description, R's row names, pandas' index. */
  size_t n_label_columns;

  GPtrArray *comments;    /* The first lines that start with #, without it. */
  bool ends_in_mid_line;  /* The last row has every field but no line end. */
  PltTableSource *source; /* Private. */
} PltTable;

typedef enum
{
  PLT_TABLE_COMPLETE = 0,
  PLT_TABLE_MAY_BE_CUT = 1 << 0, /* A short last line with no line end is dropped with a notice. */
  PLT_TABLE_GROWS = 1 << 1,      /* An unfinished line waits for plt_table_extend(). */
  PLT_TABLE_HEAD = 1 << 2,       /* Only the first lines are read, to see what the file is. */
} PltTableFlags;

/* Returns: (transfer full): a table of at least one row, or NULL with @error set. Any thread. */
PltTable *plt_table_load (const char *path, PltTableFlags flags, const PltReading *reading,
                          GError **error);
void plt_table_free (PltTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltTable, plt_table_free)

/* Adds the rows that the file of a PLT_TABLE_GROWS table has gained, parsing only those. Pointers
 * into the columns go stale. Returns: false if the table must instead be freed and loaded again. */
bool plt_table_extend (PltTable *table, const char *path, const PltReading *reading);

/* As plt_table_load() with PLT_TABLE_MAY_BE_CUT, for the rows of about the first @n_bytes of a file
 * that may not fit the memory. They settle how the whole file is understood. */
PltTable *plt_table_load_piece (const char *path, size_t n_bytes, const PltReading *reading,
                                GError **error);

bool plt_table_has_more (const PltTable *table);

/* Replaces the rows, and the counts of the columns, by those of the next piece. It may have none.
 */
bool plt_table_next_piece (PltTable *table, const PltReading *reading, GError **error);

/* Returns: (transfer full): the numbers of @columns, which rise, one column after another; or NULL.
 * No column has its numbers afterwards, unless the table is of PLT_TABLE_GROWS. */
double *plt_table_take_numbers (PltTable *table, const size_t *columns, size_t n_columns,
                                GError **error);

/* Returns: the index of the column called @name in any letter case, or -1. */
ptrdiff_t plt_table_find_column (const PltTable *table, const char *name);

/* Whether the column is one of words, not one of numbers with a few slips in it. */
bool plt_table_column_is_text (const PltTable *table, size_t column);

/* Returns: (transfer full): the cell as written, trimmed and unquoted, and without an apostrophe
 * that guards a formula. */
char *plt_table_cell_text (const PltTable *table, size_t row, size_t column);

/* The line of the file on which the row starts, or the row's number in a file with no lines.
 * From 1.
 */
int64_t plt_table_line (const PltTable *table, size_t row);

/* Returns: (transfer full): "line 12, column 3", "Sheet1!C12" or "row 12, column 3". */
char *plt_table_name_cell (const PltTable *table, size_t row, size_t column);

/* Refuses the column's first word, and its first missing cell unless @may_be_missing. */
bool plt_table_require_numbers (const PltTable *table, size_t column, bool may_be_missing,
                                GError **error);

/* Sets an input error: "counts.csv: line 12, column 3 (PD4120a): " and the message.
 * Returns: false. */
bool plt_table_refuse_cell (const PltTable *table, size_t row, size_t column, GError **error,
                            const char *format, ...) G_GNUC_PRINTF (5, 6);
