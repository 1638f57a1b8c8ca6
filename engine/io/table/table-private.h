/* The stages that load.c takes a table through, in order. An error from a stage does not name the
 * file. */
#pragma once

#include "io/bytes/parse-number.h"
#include "io/bytes/text.h"
#include "io/table/sample.h"
#include "io/table/table.h"

typedef struct PltTableLoad PltTableLoad;

/* What a file that is not text does in its own way. A @place is one of cell_indices. */
typedef struct
{
  bool (*has_more) (const PltTable *table);

  /* Replaces the text; or, if there is a cell(), the rows and the numbers. */
  bool (*next_piece) (PltTableLoad *load, GError **error);

  /* NULL if the cells are in the text. Otherwise the text and every record are empty. */
  PltCell (*cell) (const PltTable *table, size_t row, size_t place);

  /* Returns: (transfer full): such as "Sheet1!C12". */
  char *(*name_cell) (const PltTable *table, size_t row, size_t place);
  GDestroyNotify free_state;
} PltTableOrigin;

struct PltTableSource
{
  const PltTableOrigin *origin; /* NULL for a text file. */
  void *state;                  /* The origin's own. */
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
  size_t n_declared_rows;                 /* Or 0, if the format does not say. */
  size_t first_header_row, n_header_rows; /* Records of the sample that may head the columns. */
} PltHeaderLayout;

struct PltTableLoad
{
  PltTable *table;
  const PltReading *reading;
  PltTableOptions options; /* Only for the first load, which settles what they steer. */
  PltTableFlags flags;
  PltSample sample;
  PltHeaderLayout layout;
  size_t n_known_bytes, n_known_rows; /* Those of an earlier load that this one adds to. */
  bool has_only_points; /* The decimal mark is known to be a point, and nothing is known of commas.
                         */
};

/* Chooses the sheet of the workbook at @path, and sets the origin and the first piece of text. */
bool plt_load_sheet_text (PltTableLoad *load, const char *path, GError **error);

/* Sets the origin, the columns and the first piece of rows, for a file that plt_arrow_recognises().
 * Of the stages below, only the tidying is then left. */
bool plt_load_arrow (PltTableLoad *load, const char *path, GError **error);

/* Sets the delimiter, and takes the sample with it. */
bool plt_choose_delimiter (PltTableLoad *load, GError **error);

bool plt_is_gct (const PltText *text);
bool plt_find_gct_layout (PltTableLoad *load, GError **error);
bool plt_find_layout (PltTableLoad *load, GError **error);

/* Returns: the sample's first record of data, which is @body unless rows of numbers or pandas' name
 * of its index carry on the @header. */
size_t plt_skip_header_rows (const PltSample *sample, size_t header, size_t body);

/* For a line before the first row of data. */
void plt_note_skipped_line (const PltTableLoad *load, PltRow record);

/* Once the table has its columns, renames them if one row of the header does not tell them apart.
 */
void plt_join_header_rows (PltTableLoad *load);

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
