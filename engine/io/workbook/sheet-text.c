/* Cuts the spooled lines to the table, and fills in its merged cells. */
#include "io/workbook/sheet-text.h"

#include "base/format.h"

#include <glib/gi18n.h>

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
  PltSpool spool;      /* Its file is closed once it has been read. */
  size_t n_bytes_left; /* Merged cells could make a great deal of text. */
  uint32_t row, next_merged;
  Span *cells; /* Of the row, for each column of the sheet. */
  Tall *tall;
  bool follows_gap, is_in_footer;
  size_t n_notes;
  char *first_note;
};

PltSheetText *
plt_sheet_text_new (PltWorkbook *book, const PltSheet *sheet, PltSheetWish wish, GError **error)
{
  PltSheetText *lines = g_new0 (PltSheetText, 1);

  if (!plt_spool_fill (&lines->spool, book, sheet, wish, error))
    {
      plt_sheet_text_free (lines);
      return NULL;
    }
  lines->n_bytes_left = book->package.max_bytes;
  lines->cells = g_new (Span, lines->spool.n_columns);
  lines->tall = g_new0 (Tall, lines->spool.n_columns);
  return lines;
}

void
plt_sheet_text_free (PltSheetText *lines)
{
  for (uint32_t column = 0; lines->tall != NULL && column < lines->spool.n_columns; column++)
    g_free (lines->tall[column].text);
  plt_spool_clear (&lines->spool);
  g_free (lines->tall);
  g_free (lines->cells);
  g_free (lines->first_note);
  g_free (lines);
}

static uint32_t
table_column (const PltSheetText *lines, size_t index)
{
  return g_array_index (lines->spool.extent.columns, uint32_t, index);
}

static void
add_note (PltSheetText *lines, uint32_t column)
{
  if (lines->n_notes++ > 0)
    return;

  const Span cell = lines->cells[column];
  const size_t n_quotes = cell.start[0] == '"';
  g_autofree char *place =
      plt_sheet_name_cell (lines->spool.name, (PltCellPlace){ lines->row, column });
  g_autofree char *text = g_strndup (cell.start + n_quotes, cell.length - 2 * n_quotes);
  g_autofree char *excerpt = plt_excerpt (text);

  lines->first_note = g_strdup_printf (_ ("%s, “%s”"), place, excerpt);
}

/* Returns: how many of the cells of the spooled @line lie in the table's columns. */
static size_t
split_row (PltSheetText *lines, const char *line, const char *end)
{
  size_t index = 0, n_in_table = 0;

  for (uint32_t column = 0; column < lines->spool.n_columns; column++)
    {
      const char *stop = memchr (line, '\t', end - line) ?: end;
      const bool is_in_table =
          index < lines->spool.extent.columns->len && table_column (lines, index) == column;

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
  const bool has_headings = n_cells > 1 && lines->row <= lines->spool.extent.first_number_row;

  for (uint32_t end = 0; lines->next_merged < lines->spool.merged->len; lines->next_merged++)
    {
      const PltCellRange range =
          g_array_index (lines->spool.merged, PltCellRange, lines->next_merged);
      const uint32_t column = range.first.column;

      if (range.first.row > lines->row)
        break;
      if (range.first.row < lines->row || column < end || column >= lines->spool.n_columns)
        continue;

      const Span cell = lines->cells[column];
      g_free (lines->tall[column].text);
      lines->tall[column] = (Tall){ g_strndup (cell.start, cell.length), range.last.row };
      for (end = column + 1;
           has_headings && end <= MIN (range.last.column, lines->spool.n_columns - 1); end++)
        lines->cells[end] = cell;
    }
  for (uint32_t column = 0; column < lines->spool.n_columns; column++)
    {
      const Tall *tall = &lines->tall[column];

      if (lines->cells[column].length == 0 && lines->row <= tall->last_row
          && lines->row >= lines->spool.extent.first_number_row)
        lines->cells[column] = (Span){ tall->text, strlen (tall->text) };
    }
}

/* Below the last number, notes begin after an empty row, or with a row of one cell. */
static bool
is_footer (PltSheetText *lines, size_t n_cells)
{
  const PltExtent *extent = &lines->spool.extent;

  if (extent->last_number_row > 0 && lines->row > extent->last_number_row)
    lines->is_in_footer |= lines->follows_gap || (n_cells == 1 && extent->columns->len > 1);
  for (size_t i = 0; lines->is_in_footer && i < extent->columns->len; i++)
    if (lines->cells[table_column (lines, i)].length > 0)
      add_note (lines, table_column (lines, i));
  return lines->is_in_footer;
}

static bool
append_cells (PltSheetText *lines, size_t n_cells, PltText *text, GError **error)
{
  Span *first = &lines->cells[table_column (lines, 0)];

  /* Alone in its row it is a comment, as in a sampler's file that a spreadsheet has saved. */
  if (n_cells == 1 && first->length > 0 && g_str_has_prefix (first->start, "\"#"))
    *first = (Span){ first->start + 1, first->length - 2 };
  for (size_t i = 0; i < lines->spool.extent.columns->len; i++)
    {
      const Span cell = lines->cells[table_column (lines, i)];

      if (cell.length > lines->n_bytes_left)
        return plt_package_refuse_size (error);
      if (!plt_text_reserve (text, cell.length + 1, error))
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
  if (is_in_table && lines->spool.merged->len > 0)
    spread_merged (lines, n_cells);
  if (!(is_in_table ? append_cells (lines, n_cells, text, error)
                    : plt_text_reserve (text, 0, error)))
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
  if (!plt_text_reserve (text, MIN (n_bytes, lines->spool.n_bytes), error))
    return false;
  while (lines->row < lines->spool.n_rows
         && (text->length < n_bytes || n_rows < PLT_MIN_PIECE_LINES))
    {
      const ssize_t length = getline (&line, &line_capacity, lines->spool.file);

      if (length <= 0)
        return plt_spool_blame_disk (error);
      lines->row++;

      const int32_t n_added = append_row (lines, line, length - 1, text, error);
      if (n_added < 0)
        return false;
      n_rows += n_added;
    }
  if (lines->row == lines->spool.n_rows)
    g_clear_pointer (&lines->spool.file, fclose);
  return true;
}

bool
plt_sheet_text_has_more (const PltSheetText *lines)
{
  return lines->spool.file != NULL;
}

bool
plt_sheet_text_has_fractions (const PltSheetText *lines)
{
  return lines->spool.has_fractions;
}

char *
plt_sheet_text_name_cell (const PltSheetText *lines, int64_t line, size_t index)
{
  const uint32_t column = table_column (lines, MIN (index, lines->spool.extent.columns->len - 1));

  return plt_sheet_name_cell (lines->spool.name, (PltCellPlace){ (uint32_t) line, column });
}

void
plt_sheet_text_note_omissions (const PltSheetText *lines, const char *name,
                               const PltReading *reading)
{
  if (lines->spool.n_summaries > 0)
    plt_reading_notice (
        reading,
        ngettext ("%s: left out %u row of formulas that sum up the rows above, row %u.",
                  "%s: left out %u rows of formulas that sum up the rows above, from row %u.",
                  lines->spool.n_summaries),
        name, lines->spool.n_summaries, lines->spool.first_summary);
  if (lines->n_notes > 0)
    plt_reading_notice (
        reading,
        ngettext ("%s: left out %s cell that stands apart from the table: %s.",
                  "%s: left out %s cells that stand apart from the table, the first of them %s.",
                  lines->n_notes),
        name, plt_format_count (lines->n_notes).text, lines->first_note);
}
