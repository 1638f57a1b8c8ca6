/* The table on a sheet as lines of cells between tabs, for the reader of text to make sense of. A
 * line's number is that of its row. An error from here does not name the file. */
#pragma once

#include "io/bytes/text.h"
#include "io/workbook/spool.h"

typedef struct PltSheetText PltSheetText;

/* Returns: (transfer full): the lines, which need the workbook no more; or NULL. */
PltSheetText *plt_sheet_text_new (PltWorkbook *book, const PltSheet *sheet, PltSheetWish wish,
                                  GError **error);
void plt_sheet_text_free (PltSheetText *lines);

/* Replaces @text by the next lines: about @n_bytes of them, and at least PLT_MIN_PIECE_LINES. */
bool plt_sheet_text_next (PltSheetText *lines, size_t n_bytes, PltText *text, GError **error);

bool plt_sheet_text_has_more (const PltSheetText *lines);

/* Whether a cell that is stored as a number has a decimal mark. */
bool plt_sheet_text_has_fractions (const PltSheetText *lines);

/* Returns: (transfer full): such as "Sheet1!C12", for the cell at @index of the line. */
char *plt_sheet_text_name_cell (const PltSheetText *lines, int64_t line, size_t index);

/* Adds notices, about the file called @name, of the cells that the lines so far have left out. */
void plt_sheet_text_note_omissions (const PltSheetText *lines, const char *name,
                                    const PltReading *reading);
