/* The stages that load.c takes a table through, in order. An error from a stage does not name the
 * file. */
#pragma once

#include "io/bytes/parse-number.h"
#include "io/bytes/text.h"
#include "io/table/sample.h"
#include "io/table/table.h"

struct PltTableSource
{
  PltText text;
  char delimiter;
  PltNotation notation;
  PltRow *rows;
  size_t *cell_indices; /* For each column, its place in a record. */
  double *numbers;      /* The columns, one after another. */
  int64_t n_lines;
  size_t piece_bytes;   /* 0 if the file is read whole. */
  size_t n_usual_words; /* In a row. */
  bool grows;
  bool is_settled; /* More rows would not change how it is understood. */
};

/* Where the parts of a table lie in its text. */
typedef struct
{
  PltRow header;        /* Its start is NULL if there is none. */
  bool header_is_short; /* It has no cell for the first column, as R writes it. */
  PltRow body;          /* Its start is NULL if there are no rows. */
  size_t n_columns, n_label_columns;
  size_t n_declared_rows; /* Or 0, if the format does not say. */
} PltHeaderLayout;

typedef struct
{
  PltTable *table;
  const PltReading *reading;
  PltTableOptions options; /* Only for the first load, which settles what they steer. */
  PltTableFlags flags;
  PltSample sample;
  PltHeaderLayout layout;
  size_t n_known_bytes, n_known_rows; /* Those of an earlier load that this one adds to. */
} PltTableLoad;

/* Sets the delimiter, and takes the sample with it. */
bool plt_choose_delimiter (PltTableLoad *load, GError **error);

bool plt_is_gct (const PltText *text);
bool plt_find_gct_layout (PltTableLoad *load, GError **error);
bool plt_find_layout (PltTableLoad *load, GError **error);

/* Lists the new rows and comments. */
bool plt_find_rows (PltTableLoad *load, GError **error);

bool plt_choose_notation (PltTableLoad *load, GError **error);

/* Fills the columns, and checks the length of every new row. */
bool plt_parse_rows (PltTableLoad *load, GError **error);

/* Drops what spreadsheets add around the data, and marks an index column. */
void plt_tidy_table (PltTableLoad *load);

PltCell plt_table_cell (const PltTable *table, size_t row, size_t column);

/* Returns: (transfer full): the text of @cell, without an apostrophe that guards a formula. */
char *plt_cell_label (PltCell cell);
