/* Tells the table on a sheet from the titles and notes that stand beside it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What one column of a sheet holds. Rows count from 1, and 0 stands for none. */
typedef struct
{
  uint32_t first_row, last_row;
  uint32_t first_number_row, last_number_row;
  bool meets_numbers; /* It has a cell in a row that has a number. */
} PltColumnUse;

typedef struct
{
  GArray *columns; /* Of uint32_t, rising: those of the table. */
  uint32_t first_number_row, last_number_row;
} PltExtent;

/* The caller owns the columns. */
PltExtent plt_find_extent (const PltColumnUse *uses, uint32_t n_columns);
