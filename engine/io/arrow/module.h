/* What plateau-arrow.so offers: Parquet and Feather files, read by Apache Arrow, as flat columns.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLT_ARROW_ABI 1 /* Raised with any change to this file. */

typedef enum
{
  PLT_ARROW_DAMAGED,
  PLT_ARROW_UNSUPPORTED,
  PLT_ARROW_TOO_LARGE,
  PLT_ARROW_TOO_WIDE,
  PLT_ARROW_LONG_LIST, /* It is longer than the first ones were. */
} PltArrowCause;

typedef struct
{
  PltArrowCause cause;
  char detail[160]; /* Arrow's own words. Any bytes, then a NUL. */
  size_t row;       /* Of a long list, among those that were asked for. */
} PltArrowFailure;

/* A column of the file. A list gives a flat column for each element, and a struct for each member.
 */
typedef struct
{
  const char *name;
  size_t n_columns; /* 0 if it holds what is neither numbers nor words, such as pictures. */
  const char *const *suffixes; /* For each flat column: such as "", "[0]", "[2][1]" or ".x". */
} PltArrowField;

typedef struct
{
  size_t n_rows, n_groups, n_fields;
  const PltArrowField *fields;
  const char *pandas_metadata; /* JSON, or empty. */
} PltArrowContents;

/* Where the flat columns of one field go. */
typedef struct
{
  double *numbers; /* A cell is at [column * stride + row]. */
  size_t stride;
  size_t *n_nulls; /* For each column; it is added to. A null's number is NaN. */

  /* Takes a cell that is no number, or one that a double cannot spell, and sets its number.
   * Returns: false if there is too much text. */
  bool (*add_text) (void *data, size_t column, size_t row, const char *text, size_t length);
  void *data;
} PltArrowCells;

typedef struct PltArrowFile PltArrowFile;

typedef struct
{
  int32_t abi;

  /* Takes over @fd. Arrow may hold up to @max_bytes at a time. Returns: the file, or NULL. */
  PltArrowFile *(*open) (int fd, bool is_parquet, size_t max_bytes, PltArrowFailure *failure);
  void (*close) (PltArrowFile *file);
  const PltArrowContents *(*contents) (const PltArrowFile *file);

  /* Makes a row group, or a Feather file's batch, the current one. */
  bool (*enter_group) (PltArrowFile *file, size_t group, size_t *n_rows, PltArrowFailure *failure);

  /* Reads rows of the current group. Threads may read different fields at once. */
  bool (*read_field) (const PltArrowFile *file, size_t field, size_t first_row, size_t n_rows,
                      const PltArrowCells *cells, PltArrowFailure *failure);
} PltArrowModule;
