/* The table's extent and its merged cells are known only at the end of a sheet. So the cells are
 * first spooled as they lie, a line for each row, and then cut to the table on their way out. */
#include "io/workbook/sheet-text.h"

#include "error.h"
#include "io/bytes/bounds.h"
#include "io/bytes/scratch.h"
#include "io/workbook/extent.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/mman.h>

typedef struct
{
  const char *start;
  size_t length;
} Span;

/* A cell that is merged with those below it. */
typedef struct
{
  char *text;
  uint32_t last_row;
} Tall;

struct PltSheetText
{
  char *name;
  FILE *spool;                          /* NULL once it has been read to its end. */
  size_t n_spooled_bytes, n_bytes_left; /* The second is what merged cells may yet add. */
  bool has_fractions;
  uint32_t n_rows, n_columns, n_used_rows;
  uint32_t n_summaries, first_summary; /* Rows of means and the like, which are not spooled. */
  PltExtent extent;
  GArray *merged; /* Of PltCellRange, in the order of their first cells. */

  /* On the way out. */
  uint32_t row, next_merged;
  Span *cells;
  Tall *tall;
  bool follows_gap, is_in_footer;
  size_t n_notes;
  char *first_note;
};

typedef struct
{
  PltSheetText *lines;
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

static bool
blame_scratch (GError **error)
{
  g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
               _ ("the sheet could not be unpacked: %s. Set TMPDIR to a folder with room for it."),
               g_strerror (errno));
  return false;
}

static bool
refuse_uncalculated (const PltSheetText *lines, PltCellPlace place, GError **error)
{
  g_autofree char *cell = plt_sheet_name_cell (lines->name, place);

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
  PltSheetText *lines = spooler->lines;

  spooler->follows_summary =
      spooler->has_number && !spooler->has_constant
      && (spooler->has_summary
          || (spooler->follows_summary && spooler->has_word && spooler->follows_typed_row));
  if (!spooler->follows_summary)
    {
      spooler->follows_typed_row = spooler->has_constant;
      return;
    }
  if (lines->n_summaries++ == 0)
    lines->first_summary = lines->n_rows;
  g_string_truncate (spooler->line, 0);
}

/* Ends the open row, and any empty ones before @next_row. */
static bool
end_row (Spooler *spooler, uint32_t next_row, GError **error)
{
  PltSheetText *lines = spooler->lines;
  GString *line = spooler->line;

  for (uint32_t column = 0; spooler->has_number && column <= spooler->n_tabs; column++)
    spooler->uses[column].meets_numbers |= spooler->uses[column].last_row == lines->n_rows;
  drop_summary (spooler);
  lines->n_used_rows += spooler->n_cells_in_row > 0;
  for (; lines->n_rows < next_row; lines->n_rows++)
    g_string_append_c (line, '\n');
  lines->n_spooled_bytes += line->len;
  if (fwrite (line->str, 1, line->len, lines->spool) < line->len)
    return blame_scratch (error);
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
  spooler->lines->has_fractions |= point != NULL;
}

static bool
spool_cell (const PltSheetCell *cell, void *data, GError **error)
{
  Spooler *spooler = data;
  PltSheetText *lines = spooler->lines;
  const PltCellPlace place = cell->place;
  PltColumnUse *use = &spooler->uses[place.column];

  if (cell->type == PLT_CELL_UNCALCULATED)
    return refuse_uncalculated (lines, place, error);
  if (place.row > lines->n_rows
      && (!end_row (spooler, place.row, error) || lines->n_used_rows >= spooler->wish.max_rows))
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
  lines->n_columns = MAX (lines->n_columns, place.column + 1);
  return lines->n_spooled_bytes + spooler->line->len <= spooler->max_bytes
         || plt_package_refuse_size (error);
}

static bool
check_filling (const PltSheetText *lines, size_t n_cells, GError **error)
{
  const size_t n_places = (size_t) lines->n_used_rows * lines->extent.columns->len;
  g_autofree char *name = plt_excerpt (lines->name);

  if (n_cells == 0)
    return plt_refuse_input (error, _ ("sheet “%s” is empty. Choose another with ⟦--sheet⟧."),
                             name);
  return n_places <= PLT_ALWAYS_UNPACKED_WORKBOOK_BYTES / sizeof (double)
         || n_places / PLT_MAX_WORKBOOK_RATIO <= n_cells
         || plt_refuse_input (error,
                              _ ("sheet “%s” has only %zu cells, scattered over %u rows and %u "
                                 "columns. If it is a sparse matrix, save it as Matrix Market."),
                              name, n_cells, lines->n_used_rows, lines->extent.columns->len);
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
spool_sheet (PltSheetText *lines, PltWorkbook *book, const PltSheet *sheet, PltSheetWish wish,
             GError **error)
{
  g_autofree PltColumnUse *uses = g_new0 (PltColumnUse, PLT_SHEET_MAX_COLUMNS);
  g_autoptr (GString) line = g_string_new (NULL);
  Spooler spooler = { lines, book->package.max_bytes, wish, uses, .line = line };

  lines->n_rows = 1;
  if (!plt_sheet_visit (book, sheet, spool_cell, &spooler, lines->merged, error)
      || !end_row (&spooler, lines->n_rows + 1, error))
    return false;
  lines->n_rows--;

  /* XlsxWriter cannot calculate, and stores 0 for every result. */
  if (book->asks_to_calculate && spooler.first_formula.row > 0 && !spooler.has_calculated)
    return refuse_uncalculated (lines, spooler.first_formula, error);
  if (fseek (lines->spool, 0, SEEK_SET) != 0)
    return blame_scratch (error);

  g_array_sort (lines->merged, compare_ranges);
  lines->n_bytes_left = book->package.max_bytes;
  lines->extent = plt_find_extent (uses, lines->n_columns);
  lines->cells = g_new (Span, lines->n_columns);
  lines->tall = g_new0 (Tall, lines->n_columns);
  return check_filling (lines, spooler.n_cells, error);
}

PltSheetText *
plt_sheet_text_new (PltWorkbook *book, const PltSheet *sheet, PltSheetWish wish, GError **error)
{
  const int fd = wish.spares_memory ? plt_scratch_open () : memfd_create ("sheet", MFD_CLOEXEC);
  PltSheetText *lines = g_new0 (PltSheetText, 1);

  lines->name = g_strdup (sheet->name);
  lines->merged = g_array_new (false, false, sizeof (PltCellRange));
  lines->spool = fd >= 0 ? fdopen (fd, "w+") : NULL;
  if (lines->spool != NULL ? spool_sheet (lines, book, sheet, wish, error) : blame_scratch (error))
    return lines;
  plt_sheet_text_free (lines);
  return NULL;
}

void
plt_sheet_text_free (PltSheetText *lines)
{
  for (uint32_t column = 0; lines->tall != NULL && column < lines->n_columns; column++)
    g_free (lines->tall[column].text);
  g_clear_pointer (&lines->spool, fclose);
  g_clear_pointer (&lines->extent.columns, g_array_unref);
  g_array_unref (lines->merged);
  g_free (lines->tall);
  g_free (lines->cells);
  g_free (lines->first_note);
  g_free (lines->name);
  g_free (lines);
}

static uint32_t
table_column (const PltSheetText *lines, size_t index)
{
  return g_array_index (lines->extent.columns, uint32_t, index);
}

static void
add_note (PltSheetText *lines, uint32_t column)
{
  if (lines->n_notes++ > 0)
    return;

  const Span cell = lines->cells[column];
  const size_t n_quotes = cell.start[0] == '"';
  g_autofree char *place = plt_sheet_name_cell (lines->name, (PltCellPlace){ lines->row, column });
  g_autofree char *text = g_strndup (cell.start + n_quotes, cell.length - 2 * n_quotes);
  g_autofree char *excerpt = plt_excerpt (text);

  lines->first_note = g_strdup_printf (_ ("%s, “%s”"), place, excerpt);
}

/* Returns: how many of the cells of the spooled @line lie in the table's columns. */
static size_t
split_row (PltSheetText *lines, const char *line, const char *end)
{
  size_t index = 0, n_in_table = 0;

  for (uint32_t column = 0; column < lines->n_columns; column++)
    {
      const char *stop = memchr (line, '\t', end - line) ?: end;
      const bool is_in_table =
          index < lines->extent.columns->len && table_column (lines, index) == column;

      lines->cells[column] = (Span){ line, stop - line };
      if (stop > line && !is_in_table)
        add_note (lines, column);
      n_in_table += stop > line && is_in_table;
      index += is_in_table;
      line = MIN (stop + 1, end);
    }
  return n_in_table;
}

/* A heading stands for each column that it spans, unless it is a title, alone in its row. Any cell
 * stands for each row of data that it spans. */
static void
spread_merged (PltSheetText *lines, size_t n_cells)
{
  const bool has_headings = n_cells > 1 && lines->row <= lines->extent.first_number_row;

  for (uint32_t end = 0; lines->next_merged < lines->merged->len; lines->next_merged++)
    {
      const PltCellRange range = g_array_index (lines->merged, PltCellRange, lines->next_merged);
      const uint32_t column = range.first.column;

      if (range.first.row > lines->row)
        break;
      if (range.first.row < lines->row || column < end || column >= lines->n_columns)
        continue;

      const Span cell = lines->cells[column];
      g_free (lines->tall[column].text);
      lines->tall[column] = (Tall){ g_strndup (cell.start, cell.length), range.last.row };
      for (end = column + 1; has_headings && end <= MIN (range.last.column, lines->n_columns - 1);
           end++)
        lines->cells[end] = cell;
    }
  for (uint32_t column = 0; column < lines->n_columns; column++)
    {
      const Tall *tall = &lines->tall[column];

      if (lines->cells[column].length == 0 && lines->row <= tall->last_row
          && lines->row >= lines->extent.first_number_row)
        lines->cells[column] = (Span){ tall->text, strlen (tall->text) };
    }
}

/* Below the last number, notes begin after an empty row, or with a row of one cell. */
static bool
is_footer (PltSheetText *lines, size_t n_cells)
{
  const PltExtent *extent = &lines->extent;

  if (extent->last_number_row > 0 && lines->row > extent->last_number_row)
    lines->is_in_footer |= lines->follows_gap || (n_cells == 1 && extent->columns->len > 1);
  for (size_t i = 0; lines->is_in_footer && i < extent->columns->len; i++)
    if (lines->cells[table_column (lines, i)].length > 0)
      add_note (lines, table_column (lines, i));
  return lines->is_in_footer;
}

/* Leaves room for a line feed and the NUL. */
static bool
reserve (PltText *text, size_t n_more, GError **error)
{
  const size_t needed = text->length + n_more + 2;
  const size_t capacity = MAX (needed, text->capacity + text->capacity / 2);

  if (needed <= text->capacity)
    return true;

  char *bytes = plt_input_realloc (text->bytes, capacity, 1, error);
  if (bytes == NULL)
    return false;
  text->bytes = bytes;
  text->capacity = capacity;
  return true;
}

static bool
append_cells (PltSheetText *lines, size_t n_cells, PltText *text, GError **error)
{
  Span *first = &lines->cells[table_column (lines, 0)];

  /* Alone in its row it is a comment, as in a sampler's file that a spreadsheet has saved. */
  if (n_cells == 1 && first->length > 0 && g_str_has_prefix (first->start, "\"#"))
    *first = (Span){ first->start + 1, first->length - 2 };
  for (size_t i = 0; i < lines->extent.columns->len; i++)
    {
      const Span cell = lines->cells[table_column (lines, i)];

      if (cell.length > lines->n_bytes_left)
        return plt_package_refuse_size (error);
      if (!reserve (text, cell.length + 1, error))
        return false;
      if (i > 0)
        text->bytes[text->length++] = '\t';
      memcpy (text->bytes + text->length, cell.start, cell.length);
      text->length += cell.length;
      lines->n_bytes_left -= cell.length;
    }
  return true;
}

/* Returns: 1 for a row of the table, 0 for an empty line, or -1. */
static int32_t
append_row (PltSheetText *lines, const char *line, size_t length, PltText *text, GError **error)
{
  const size_t n_cells = length > 0 ? split_row (lines, line, line + length) : 0;
  const bool is_in_table = n_cells > 0 && !is_footer (lines, n_cells);

  lines->follows_gap = n_cells == 0;
  if (is_in_table && lines->merged->len > 0)
    spread_merged (lines, n_cells);
  if (!(is_in_table ? append_cells (lines, n_cells, text, error) : reserve (text, 0, error)))
    return -1;
  text->bytes[text->length++] = '\n';
  text->bytes[text->length] = '\0';
  return is_in_table;
}

bool
plt_sheet_text_next (PltSheetText *lines, size_t n_bytes, PltText *text, GError **error)
{
  g_autofree char *line = NULL;
  size_t line_capacity = 0, n_rows = 0;

  text->length = 0;
  if (!reserve (text, MIN (n_bytes, lines->n_spooled_bytes), error))
    return false;
  while (lines->row < lines->n_rows && (text->length < n_bytes || n_rows < PLT_MIN_PIECE_LINES))
    {
      const ssize_t length = getline (&line, &line_capacity, lines->spool);

      if (length <= 0)
        return blame_scratch (error);
      lines->row++;

      const int32_t n_added = append_row (lines, line, length - 1, text, error);
      if (n_added < 0)
        return false;
      n_rows += n_added;
    }
  if (lines->row == lines->n_rows)
    g_clear_pointer (&lines->spool, fclose);
  return true;
}

bool
plt_sheet_text_has_more (const PltSheetText *lines)
{
  return lines->spool != NULL;
}

bool
plt_sheet_text_has_fractions (const PltSheetText *lines)
{
  return lines->has_fractions;
}

char *
plt_sheet_text_name_cell (const PltSheetText *lines, int64_t line, size_t index)
{
  const uint32_t column = table_column (lines, MIN (index, lines->extent.columns->len - 1));

  return plt_sheet_name_cell (lines->name, (PltCellPlace){ (uint32_t) line, column });
}

void
plt_sheet_text_note_omissions (const PltSheetText *lines, const char *name,
                               const PltReading *reading)
{
  if (lines->n_summaries > 0)
    plt_reading_notice (
        reading,
        ngettext ("%s: left out %u row of formulas that sum up the rows above, row %u.",
                  "%s: left out %u rows of formulas that sum up the rows above, from row %u.",
                  lines->n_summaries),
        name, lines->n_summaries, lines->first_summary);
  if (lines->n_notes > 0)
    plt_reading_notice (
        reading,
        ngettext ("%s: left out %zu cell that stands apart from the table: %s.",
                  "%s: left out %zu cells that stand apart from the table, the first of them %s.",
                  lines->n_notes),
        name, lines->n_notes, lines->first_note);
}
