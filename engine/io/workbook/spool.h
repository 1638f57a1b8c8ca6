/* A table's extent and its merged cells are known only at the end of its sheet. Until then the
 * cells wait as they lie: a line for each row, with tabs between. An error does not name the file.
 */
#pragma once

#include "io/workbook/cells.h"
#include "io/workbook/extent.h"

#include <stdio.h>

typedef struct
{
  char decimal_mark;  /* For the cells that are stored as numbers. */
  uint32_t max_rows;  /* Of those that are not empty. */
  bool spares_memory; /* The lines wait in a scratch file. */
} PltSheetWish;

typedef struct
{
  char *name; /* Of the sheet. */
  FILE *file;
  size_t n_bytes;
  uint32_t n_rows, n_columns, n_used_rows;
  uint32_t n_summaries, first_summary; /* Rows of means and the like, whose lines are empty. */
  bool has_fractions;
  PltExtent extent;
  GArray *merged; /* Of PltCellRange, in the order of their first cells. */
} PltSpool;

/* Leaves the file at its start. Clear @spool whatever the outcome. */
bool plt_spool_fill (PltSpool *spool, PltWorkbook *book, const PltSheet *sheet, PltSheetWish wish,
                     GError **error);
void plt_spool_clear (PltSpool *spool);

/* Sets @error from errno, for a failure of the spool's file. Returns: false. */
bool plt_spool_blame_disk (GError **error);
