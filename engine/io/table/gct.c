/* GenePattern's GCT: a version, the shape, a header, then rows that start with their labels.
 * Version 1.2 has two label columns. Version 1.3 has one, and its shape goes on to count further
 * columns that describe the rows, and rows that describe the columns. */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>

enum
{
  ROWS,
  COLUMNS,
  ROW_NOTES,
  COLUMN_NOTES,
  N_COUNTS
};

/* Returns: the digit after "#1.", or NUL. A spreadsheet may have quoted and padded the line. */
static char
minor_version (const PltText *text)
{
  const char *at = text->bytes + (text->bytes[0] == '"');

  if (strncmp (at, "#1.2", 4) != 0 && strncmp (at, "#1.3", 4) != 0)
    return '\0';
  return at[4 + strspn (at + 4, "\" \t,;")] == '\n' ? at[3] : '\0';
}

bool
plt_is_gct (const PltText *text)
{
  return minor_version (text) != '\0';
}

/* Returns: the next record with cells; its start is NULL if there is none. */
static PltRow
take_record (PltRow *next, char delimiter)
{
  while (*next->start != '\0')
    {
      const PltRow record = *next;

      if (plt_row_advance (next, delimiter) == PLT_RECORD_CELLS)
        return record;
    }
  return (PltRow){ NULL, next->line };
}

static bool
read_counts (PltRow shape, char delimiter, size_t n_counts, uint64_t *counts)
{
  if (shape.start == NULL)
    return false;
  if (plt_outline (shape, delimiter).n_used == 1)
    delimiter = ' ';
  for (size_t i = 0; i < n_counts; i++)
    {
      g_autofree char *text = plt_cell_text (plt_cell_at (shape.start, delimiter, i));

      if (!g_ascii_string_to_unsigned (text, 10, i <= COLUMNS, UINT32_MAX, &counts[i], NULL))
        return false;
    }
  return true;
}

bool
plt_find_gct_layout (PltTableLoad *load, GError **error)
{
  const PltTableSource *source = load->table->source;
  PltHeaderLayout *layout = &load->layout;
  PltRow next = { strchr (source->text.bytes, '\n') + 1, 2 };
  const PltRow shape = take_record (&next, source->delimiter);
  uint64_t counts[N_COUNTS] = { [ROW_NOTES] = 1 };

  if (!read_counts (shape, source->delimiter, minor_version (&source->text) == '2' ? 2 : N_COUNTS,
                    counts))
    return plt_refuse_input (error,
                             _ ("line %jd of a GCT file must give its numbers of rows and columns. "
                                "Add them, or remove line 1 to read it as a plain table."),
                             (intmax_t) shape.line);

  layout->header = take_record (&next, source->delimiter);
  layout->n_declared_rows = counts[ROWS];
  layout->n_label_columns = 1 + counts[ROW_NOTES];
  layout->n_columns = layout->n_label_columns + counts[COLUMNS];
  if (layout->header.start == NULL)
    return true;

  const size_t n_names = plt_outline (layout->header, source->delimiter).n_used;
  if (n_names != layout->n_columns)
    return plt_refuse_input (
        error,
        _ ("line %jd declares %s columns of data, but the header on line %jd "
           "has %zu. Correct the one that is wrong."),
        (intmax_t) shape.line, plt_format_count ((size_t) counts[COLUMNS]).text,
        (intmax_t) layout->header.line, n_names - MIN (n_names, layout->n_label_columns));

  for (uint64_t i = 0; i < counts[COLUMN_NOTES] && *next.start != '\0'; i++)
    take_record (&next, source->delimiter);
  if (counts[COLUMN_NOTES] > 0)
    plt_reading_notice (load->reading, _ ("%s: left out the rows that describe the columns."),
                        load->table->name);
  layout->body = take_record (&next, source->delimiter);
  return true;
}
