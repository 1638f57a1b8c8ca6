/* Goes through the cells of a sheet that hold something, row by row. An error from here does not
 * name the file. */
#pragma once

#include "io/workbook/book.h"

#define PLT_SHEET_MAX_ROWS 1048576
#define PLT_SHEET_MAX_COLUMNS 16384

typedef struct
{
  uint32_t row, column; /* From 1, and from 0. */
} PltCellPlace;

typedef enum
{
  PLT_CELL_NUMBER,
  PLT_CELL_TEXT,         /* Also a date, a time, TRUE, FALSE, or an error such as #DIV/0!. */
  PLT_CELL_UNCALCULATED, /* A formula with no stored result. */
} PltCellType;

typedef struct
{
  PltCellPlace place;
  PltCellType type;
  const char *text; /* Trimmed, and with no control characters. */
  size_t length;
  bool is_formula;
  bool sums_up_column; /* The formula is such as the mean of cells above it. */
} PltSheetCell;

typedef struct
{
  PltCellPlace first, last;
} PltCellRange;

/* Returns: whether to go on. To fail, it also sets @error. */
typedef bool (*PltCellFunc) (const PltSheetCell *cell, void *data, GError **error);

/* Adds each PltCellRange of merged cells to @merged, unless that is NULL. */
bool plt_sheet_visit (PltWorkbook *book, const PltSheet *sheet, PltCellFunc visit, void *data,
                      GArray *merged, GError **error);

/* Whether the cell is a number, even one that is stored as text. */
bool plt_sheet_cell_is_number (const PltSheetCell *cell);

/* Returns: (transfer full): such as "Sheet1!C12". */
char *plt_sheet_name_cell (const char *sheet_name, PltCellPlace place);
