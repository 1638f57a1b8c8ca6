/* Goes through the rows of a Parquet or Feather file, or of all the files of a LeRobot data set, a
 * block at a time. An error from here does not name the path that was opened. */
#pragma once

#include "io/arrow/layout.h"
#include "io/bytes/parse-number.h"
#include "io/bytes/reading.h"

/* The cells of one column that were not stored as numbers. */
typedef struct
{
  const char **texts; /* For each row, or NULL; and NULL itself if no row has one. */
  GStringChunk *bytes;
  size_t n_bytes, n_missing, n_words;
} PltTextCells;

typedef struct
{
  size_t first_row, n_rows, n_columns;
  double *numbers; /* One column after another. NaN where a cell is null, missing or a word. */
  size_t *n_nulls;
  PltTextCells *columns;
} PltArrowBlock;

void plt_arrow_block_clear (PltArrowBlock *block);

typedef struct PltArrowRows PltArrowRows;

/* Whether plt_arrow_rows_open() is the reader for @path. */
bool plt_arrow_recognises (const char *path);

/* Returns: (transfer full): the rows, of which there may be none; or NULL. */
PltArrowRows *plt_arrow_rows_open (const char *path, GCancellable *cancellable, GError **error);
void plt_arrow_rows_free (PltArrowRows *rows);

const PltArrowLayout *plt_arrow_rows_layout (const PltArrowRows *rows);
size_t plt_arrow_rows_count_rest (const PltArrowRows *rows);

/* Returns: how many rows lie before the end of the current row group. To stop within it means to
 * decode its start again. */
size_t plt_arrow_rows_count_in_group (const PltArrowRows *rows);

/* Fills the empty @block with the next @n_rows, which there must be. Clear it whatever the outcome.
 */
bool plt_arrow_rows_read (PltArrowRows *rows, size_t n_rows, PltNotation notation,
                          const PltReading *reading, PltArrowBlock *block, GError **error);

/* Returns: (transfer full): "row 12", or "file-001.parquet, row 12". @row counts from 0. */
char *plt_arrow_rows_name_row (const PltArrowRows *rows, size_t row);
