/* An .xlsx workbook (ECMA-376, transitional or strict): its list of sheets, and the strings and
 * formats that they share. An error from here does not name the file. */
#pragma once

#include "io/workbook/xml.h"

typedef struct
{
  char *name;
  char *part; /* In the archive. */
  bool is_hidden;
} PltSheet;

typedef struct
{
  PltPackage package;
  GArray *sheets; /* Of PltSheet, in the order of their tabs, without those of charts. */
  bool counts_from_1904;
  bool asks_to_calculate;           /* On opening, since its writer may not have. */
  char *strings_part, *styles_part; /* Each may be NULL. */

  /* Filled by plt_workbook_read_shared(). */
  GStringChunk *string_bytes;
  GPtrArray *strings;
  GByteArray *displays; /* A PltCellDisplay for each style. */
} PltWorkbook;

/* Whether the file is such a workbook, even one that is encrypted or cut short. */
bool plt_is_workbook (const char *path);

/* Reads the list of sheets alone. It borrows @path and @cancellable.
 * Returns: (transfer full): a workbook of at least one sheet, or NULL. */
PltWorkbook *plt_workbook_open (const char *path, GCancellable *cancellable, GError **error);
void plt_workbook_free (PltWorkbook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltWorkbook, plt_workbook_free)

/* Reads what is needed before any cell can be. */
bool plt_workbook_read_shared (PltWorkbook *book, GError **error);
