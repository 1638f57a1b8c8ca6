/* Takes a file through the stages of table-private.h: whole, piece by piece, or as it grows. */
#include "base/format.h"
#include "io/arrow/rows.h"
#include "io/bytes/bounds.h"
#include "io/table/table-private.h"
#include "io/workbook/book.h"

#include <glib/gi18n.h>

#define HEAD_BYTES ((size_t) 4 << 20) /* BEAST puts its whole model above the header. */

/* The first piece settles the delimiter and the header, so it must hold a whole sample. */
G_STATIC_ASSERT (PLT_MIN_PIECE_LINES >= 2 * PLT_SAMPLE_RECORDS);

static bool
refuse_no_rows (GError **error)
{
  return plt_refuse_input (error, _ ("there are no rows of data. Check that the file was saved "
                                     "whole, and that it is the right one."));
}

static bool
make_columns (PltTableLoad *load, GError **error)
{
  PltTable *table = load->table;
  const PltHeaderLayout *layout = &load->layout;
  PltCells names = { layout->header.start, table->source->delimiter, layout->header.start == NULL };
  PltCell cell;

  if (layout->body.start == NULL)
    return refuse_no_rows (error);
  if (layout->n_columns > PLT_MAX_COLUMNS)
    return plt_refuse_input (error,
                             _ ("there are %s columns, and at most %d are read. Save a part "
                                "of them, or the table transposed."),
                             plt_format_count (layout->n_columns).text, PLT_MAX_COLUMNS);
  table->columns = plt_input_realloc (NULL, layout->n_columns, sizeof (PltColumn), error);
  if (table->columns == NULL)
    return false;

  table->has_header = layout->header.start != NULL;
  table->n_columns = layout->n_columns;
  table->n_label_columns = layout->n_label_columns;
  table->source->cell_indices = g_new (size_t, table->n_columns);
  for (size_t i = 0; i < table->n_columns; i++)
    {
      const bool is_named = !(i == 0 && layout->header_is_short) && plt_cells_next (&names, &cell);

      table->columns[i] = (PltColumn){ .name = is_named ? plt_cell_label (cell) : g_strdup ("") };
      table->source->cell_indices[i] = i;
    }
  if (layout->header_is_short)
    plt_reading_notice (load->reading,
                        _ ("%s: the header is one name short, so the first column was taken for "
                           "the names of the rows."),
                        table->name);
  return true;
}

static bool
check_row_count (const PltTableLoad *load, GError **error)
{
  const size_t n_rows = load->table->n_rows, n_declared = load->layout.n_declared_rows;

  if (n_declared > 0 && n_declared != n_rows && !plt_table_has_more (load->table))
    return plt_refuse_input (error,
                             _ ("line 2 declares %s rows, but there are %s. Correct that line, "
                                "or get the whole file again."),
                             plt_format_count (n_declared).text, plt_format_count (n_rows).text);
  return n_rows > 0 || refuse_no_rows (error);
}

static bool
read_text (PltTableLoad *load, const char *path, GError **error)
{
  PltText *text = &load->table->source->text;
  const char *encoding = plt_reading_encoding (load->reading);
  GCancellable *cancellable = load->reading->cancellable;

  if (plt_is_workbook (path))
    return plt_load_sheet_text (load, path, error);
  if (load->table->source->piece_bytes > 0)
    return plt_text_load_piece (text, path, encoding, load->table->source->piece_bytes, cancellable,
                                error);
  if (load->flags & (PLT_TABLE_GROWS | PLT_TABLE_HEAD))
    return plt_text_load_lines (text, path, encoding,
                                load->flags & PLT_TABLE_HEAD ? HEAD_BYTES : SIZE_MAX, cancellable,
                                error);
  return plt_text_load (text, path, encoding, cancellable, error);
}

static bool
choose_notation (PltTableLoad *load, GError **error)
{
  if (!load->has_only_points)
    return plt_choose_notation (load, error);
  load->table->source->notation = (PltNotation){ '.', false };
  return true;
}

static bool
read_table (PltTableLoad *load, const char *path, GError **error)
{
  PltText *text = &load->table->source->text;

  if (plt_arrow_recognises (path))
    return plt_load_arrow (load, path, error) && check_row_count (load, error);
  if (!read_text (load, path, error))
    return false;
  if (text->bytes[strspn (text->bytes, " \t\n")] == '\0')
    return plt_refuse_input (error,
                             _ ("the file is empty. Save the data again, or choose another."));
  if (!plt_choose_delimiter (load, error))
    return false;
  if (load->sample.n_records == 0)
    return refuse_no_rows (error);

  return (plt_is_gct (text) ? plt_find_gct_layout (load, error) : plt_find_layout (load, error))
         && make_columns (load, error) && plt_find_rows (load, error)
         && check_row_count (load, error) && choose_notation (load, error)
         && plt_parse_rows (load, error);
}

static PltTable *
load_table (const char *path, PltTableFlags flags, size_t piece_bytes, const PltReading *reading,
            GError **error)
{
  const uint32_t n_notices = reading->notices->len;
  g_autoptr (PltTable) table = g_new0 (PltTable, 1);
  PltTableLoad load = { .table = table,
                        .reading = reading,
                        .options = PLT_OPTIONS (PltTableOptions, reading->params),
                        .flags = flags };

  table->name = g_filename_display_basename (path);
  table->comments = g_ptr_array_new_with_free_func (g_free);
  table->source = g_new0 (PltTableSource, 1);
  table->source->piece_bytes = piece_bytes;
  table->source->grows = flags & PLT_TABLE_GROWS;
  if (!read_table (&load, path, error))
    {
      g_prefix_error (error, "%s: ", table->name);
      return NULL;
    }

  const size_t n_rows = table->n_rows;
  table->source->n_usual_words = load.sample.n_words;
  plt_tidy_table (&load);

  /* Only the whole file can show that a column is empty, or has the rows that it declares. */
  if (plt_table_has_more (table)
      && (table->n_columns < load.layout.n_columns || load.layout.n_declared_rows > 0))
    {
      g_ptr_array_set_size (reading->notices, (int) n_notices);
      return load_table (path, flags, 0, reading, error);
    }
  table->source->is_settled = table->source->grows && table->source->origin == NULL
                              && n_rows >= PLT_SAMPLE_RECORDS && table->n_rows == n_rows
                              && table->n_columns == load.layout.n_columns;
  return g_steal_pointer (&table);
}

PltTable *
plt_table_load (const char *path, PltTableFlags flags, const PltReading *reading, GError **error)
{
  return load_table (path, flags, 0, reading, error);
}

PltTable *
plt_table_load_piece (const char *path, size_t n_bytes, const PltReading *reading, GError **error)
{
  return load_table (path, PLT_TABLE_MAY_BE_CUT, n_bytes, reading, error);
}

static bool
read_next_piece (PltTableLoad *load, GError **error)
{
  PltTableSource *source = load->table->source;
  const PltTableOrigin *origin = source->origin;

  if (!(origin != NULL
            ? origin->next_piece (load, error)
            : plt_text_next_piece (&source->text, source->piece_bytes, source->n_lines, error)))
    return false;
  if (origin != NULL && origin->cell != NULL)
    return true;
  return plt_find_rows (load, error) && (load->table->n_rows == 0 || plt_parse_rows (load, error));
}

bool
plt_table_next_piece (PltTable *table, const PltReading *reading, GError **error)
{
  PltTableSource *source = table->source;
  PltTableLoad load = { .table = table,
                        .reading = reading,
                        .flags = PLT_TABLE_MAY_BE_CUT,
                        .sample.n_words = source->n_usual_words,
                        .layout.n_columns = table->n_columns };

  table->n_rows = 0;
  for (size_t i = 0; i < table->n_columns; i++)
    table->columns[i] = (PltColumn){ .name = table->columns[i].name };
  if (read_next_piece (&load, error))
    return true;
  g_prefix_error (error, "%s: ", table->name);
  return false;
}

bool
plt_table_extend (PltTable *table, const char *path, const PltReading *reading)
{
  PltTableSource *source = table->source;
  const uintptr_t old_place = (uintptr_t) source->text.bytes;
  PltTableLoad load = { .table = table,
                        .reading = reading,
                        .layout.n_columns = table->n_columns,
                        .n_known_bytes = source->text.length,
                        .n_known_rows = table->n_rows };

  if (!source->is_settled
      || !plt_text_extend (&source->text, path, plt_reading_encoding (reading),
                           reading->cancellable))
    return false;
  for (size_t row = 0; row < table->n_rows; row++)
    source->rows[row].start =
        source->text.bytes + ((uintptr_t) source->rows[row].start - old_place);
  return plt_find_rows (&load, NULL) && plt_parse_rows (&load, NULL);
}
