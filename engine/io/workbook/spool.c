#include "io/workbook/spool.h"

#include "base/format.h"
#include "error.h"
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"
#include "io/bytes/scratch.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>

typedef struct
{
  PltSpool *spool;
  size_t max_bytes;
  PltSheetWish wish;
  PltColumnUse *uses;
  size_t n_cells;

  /* The row that is open. */
  GString *line;
  uint32_t n_tabs, n_cells_in_row;
  bool has_number, has_constant, has_word, has_summary;
  bool follows_summary, follows_typed_row;

  PltCellPlace first_formula;
  bool has_calculated; /* Some formula's result is not 0. */
} Spooler;

bool
plt_spool_blame_disk (GError **error)
{
  g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
               _ ("the sheet could not be unpacked: %s. Set TMPDIR to a folder with room for it."),
               g_strerror (errno));
  return false;
}

static bool
refuse_uncalculated (const PltSpool *spool, PltCellPlace place, GError **error)
{
  g_autofree char *cell = plt_sheet_name_cell (spool->name, place);

  return plt_refuse_input (error,
                           _ ("%s is a formula whose result is not stored. Open the workbook in a "
                              "spreadsheet, let it calculate, and save it."),
                           cell);
}

/* Such a row has no number but from formulas. One of them sums up its column; or the row has a
 * label and follows such a row under typed data, as a standard error follows the deviation. */
static void
drop_summary (Spooler *spooler)
{
  PltSpool *spool = spooler->spool;

  spooler->follows_summary =
      spooler->has_number && !spooler->has_constant
      && (spooler->has_summary
          || (spooler->follows_summary && spooler->has_word && spooler->follows_typed_row));
  if (!spooler->follows_summary)
    {
      spooler->follows_typed_row = spooler->has_constant;
      return;
    }
  if (spool->n_summaries++ == 0)
    spool->first_summary = spool->n_rows;
  g_string_truncate (spooler->line, 0);
}

/* Ends the open row, and any empty ones before @next_row. */
static bool
end_row (Spooler *spooler, uint32_t next_row, GError **error)
{
  PltSpool *spool = spooler->spool;
  GString *line = spooler->line;

  for (uint32_t column = 0; spooler->has_number && column <= spooler->n_tabs; column++)
    spooler->uses[column].meets_numbers |= spooler->uses[column].last_row == spool->n_rows;
  drop_summary (spooler);
  spool->n_used_rows += spooler->n_cells_in_row > 0;
  for (; spool->n_rows < next_row; spool->n_rows++)
    g_string_append_c (line, '\n');
  spool->n_bytes += line->len;
  if (fwrite (line->str, 1, line->len, spool->file) < line->len)
    return plt_spool_blame_disk (error);
  g_string_truncate (line, 0);
  spooler->n_tabs = spooler->n_cells_in_row = 0;
  spooler->has_number = spooler->has_constant = spooler->has_word = spooler->has_summary = false;
  return true;
}

/* Quotes keep a text with # in it from being taken for a comment. */
static void
append_text (GString *line, const char *text)
{
  if (strpbrk (text, "\"#[") == NULL)
    {
      g_string_append (line, text);
      return;
    }
  g_string_append_c (line, '"');
  for (const char *at = text; *at != '\0'; at++)
    {
      if (*at == '"')
        g_string_append_c (line, '"');
      g_string_append_c (line, *at);
    }
  g_string_append_c (line, '"');
}

static void
append_number (Spooler *spooler, const PltSheetCell *cell)
{
  GString *line = g_string_append_len (spooler->line, cell->text, (gssize) cell->length);
  char *point = memchr (line->str + line->len - cell->length, '.', cell->length);

  if (point != NULL)
    *point = spooler->wish.decimal_mark;
  spooler->spool->has_fractions |= point != NULL;
}

static bool
spool_cell (const PltSheetCell *cell, void *data, GError **error)
{
  Spooler *spooler = data;
  PltSpool *spool = spooler->spool;
  const PltCellPlace place = cell->place;
  PltColumnUse *use = &spooler->uses[place.column];

  if (cell->type == PLT_CELL_UNCALCULATED)
    return refuse_uncalculated (spool, place, error);
  if (place.row > spool->n_rows
      && (!end_row (spooler, place.row, error) || spool->n_used_rows >= spooler->wish.max_rows))
    return false;
  for (; spooler->n_tabs < place.column; spooler->n_tabs++)
    g_string_append_c (spooler->line, '\t');
  if (cell->type == PLT_CELL_NUMBER)
    append_number (spooler, cell);
  else
    append_text (spooler->line, cell->text);

  use->first_row = use->first_row ?: place.row;
  use->last_row = place.row;
  if (plt_sheet_cell_is_number (cell))
    {
      use->first_number_row = use->first_number_row ?: place.row;
      use->last_number_row = place.row;
      spooler->has_number = true;
      spooler->has_constant |= !cell->is_formula;
    }
  else
    spooler->has_word = true;
  spooler->has_summary |= cell->sums_up_column;
  if (cell->is_formula && spooler->first_formula.row == 0)
    spooler->first_formula = place;
  spooler->has_calculated |= cell->is_formula && !g_str_equal (cell->text, "0");
  spooler->n_cells++;
  spooler->n_cells_in_row++;
  spool->n_columns = MAX (spool->n_columns, place.column + 1);
  return spool->n_bytes + spooler->line->len <= spooler->max_bytes
         || plt_package_refuse_size (error);
}

static bool
check_filling (const PltSpool *spool, size_t n_cells, GError **error)
{
  const size_t n_places = (size_t) spool->n_used_rows * spool->extent.columns->len;
  g_autofree char *name = plt_excerpt (spool->name);

  if (n_cells == 0)
    return plt_refuse_input (error, _ ("sheet “%s” is empty. Choose another with ⟦--sheet⟧."),
                             name);
  return n_places <= PLT_ALWAYS_UNPACKED_WORKBOOK_BYTES / sizeof (double)
         || n_places / PLT_MAX_WORKBOOK_RATIO <= n_cells
         || plt_refuse_input (error,
                              _ ("sheet “%s” has only %s cells, scattered over %u rows and %u "
                                 "columns. If it is a sparse matrix, save it as Matrix Market."),
                              name, plt_format_count (n_cells).text, spool->n_used_rows,
                              spool->extent.columns->len);
}

static int
compare_ranges (const void *a, const void *b)
{
  const PltCellPlace first = ((const PltCellRange *) a)->first;
  const PltCellPlace second = ((const PltCellRange *) b)->first;

  return first.row != second.row ? (int) first.row - (int) second.row
                                 : (int) first.column - (int) second.column;
}

static bool
spool_sheet (PltSpool *spool, PltWorkbook *book, const PltSheet *sheet, PltSheetWish wish,
             GError **error)
{
  g_autofree PltColumnUse *uses = g_new0 (PltColumnUse, PLT_SHEET_MAX_COLUMNS);
  g_autoptr (GString) line = g_string_new (NULL);
  Spooler spooler = { spool, book->package.max_bytes, wish, uses, .line = line };

  spool->n_rows = 1;
  if (!plt_sheet_visit (book, sheet, spool_cell, &spooler, spool->merged, error)
      || !end_row (&spooler, spool->n_rows + 1, error))
    return false;
  spool->n_rows--;

  /* XlsxWriter cannot calculate, and stores 0 for every result. */
  if (book->asks_to_calculate && spooler.first_formula.row > 0 && !spooler.has_calculated)
    return refuse_uncalculated (spool, spooler.first_formula, error);
  if (fseek (spool->file, 0, SEEK_SET) != 0)
    return plt_spool_blame_disk (error);

  g_array_sort (spool->merged, compare_ranges);
  spool->extent = plt_find_extent (uses, spool->n_columns);
  return check_filling (spool, spooler.n_cells, error);
}

bool
plt_spool_fill (PltSpool *spool, PltWorkbook *book, const PltSheet *sheet, PltSheetWish wish,
                GError **error)
{
  const int fd = wish.spares_memory ? plt_scratch_open () : memfd_create ("sheet", MFD_CLOEXEC);

  spool->file = fd >= 0 ? fdopen (fd, "w+") : NULL;
  if (spool->file == NULL)
    return plt_spool_blame_disk (error);
  spool->name = g_strdup (sheet->name);
  spool->merged = g_array_new (false, false, sizeof (PltCellRange));
  return spool_sheet (spool, book, sheet, wish, error);
}

void
plt_spool_clear (PltSpool *spool)
{
  g_clear_pointer (&spool->file, fclose);
  g_clear_pointer (&spool->extent.columns, g_array_unref);
  g_clear_pointer (&spool->merged, g_array_unref);
  g_clear_pointer (&spool->name, g_free);
}
