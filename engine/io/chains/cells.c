#include "io/chains/cells.h"

#include "io/bytes/reading.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>
#include <math.h>

GArray *
plt_table_list_comments (const PltTable *table)
{
  const PltTableSource *source = table->source;
  const PltRow *rows = source->rows;
  GArray *comments = g_array_new (false, false, sizeof (PltComment));

  for (size_t row = 0; row <= table->n_rows; row++)
    {
      if (row > 0 && row < table->n_rows && rows[row].line == rows[row - 1].line + 1)
        continue;

      PltRow next = row > 0 ? rows[row - 1] : (PltRow){ source->text.bytes, 1 };
      while (*next.start != '\0' && (row == table->n_rows || next.start < rows[row].start))
        {
          const char *start = next.start;

          if (plt_row_advance (&next, source->delimiter) == PLT_RECORD_COMMENT)
            g_array_append_vals (comments, &(PltComment){ strpbrk (start, "#[") + 1, row }, 1);
        }
    }
  return comments;
}

/* Whether the cells from @start on are the names of the columns, in their order. */
static bool
is_header (const PltTable *table, const char *start)
{
  PltCells cells = { start, table->source->delimiter, false };
  PltCell cell;
  size_t column = 0;

  for (size_t place = 0; column < table->n_columns && plt_cells_next (&cells, &cell); place++)
    if (place == table->source->cell_indices[column])
      {
        g_autofree char *text = plt_cell_text (cell);

        if (!g_str_equal (text, table->columns[column++].name))
          return false;
      }
  return column == table->n_columns;
}

/* Whether the comment has a word for each column, and starts with the name of one. */
static bool
resembles_header (const PltTable *table, const char *text)
{
  const char delimiter = table->source->delimiter;
  const PltOutline outline = plt_outline ((PltRow){ text, 0 }, delimiter);

  if (outline.n_words != table->n_columns || outline.n_used != table->n_columns)
    return false;

  g_autofree char *first = plt_cell_text (plt_cell_at (text, delimiter, 0));
  return plt_table_find_column (table, first) >= 0;
}

static bool
has_words_in_every_column (const PltTable *table)
{
  for (size_t i = 0; i < table->n_columns; i++)
    if (table->columns[i].name[0] != '\0' && table->columns[i].n_words == 0)
      return false;
  return table->has_header;
}

static int
compare_headers (const void *a, const void *b)
{
  const size_t first = ((const PltRepeatedHeader *) a)->row;
  const size_t second = ((const PltRepeatedHeader *) b)->row;

  return (first > second) - (first < second);
}

bool
plt_chain_file_find_headers (PltChainFile *file, GError **error)
{
  PltTable *table = file->table;
  g_autoptr (GArray) comments = plt_table_list_comments (table);
  const size_t n_suspects = has_words_in_every_column (table) ? table->n_rows : 0;

  for (size_t i = 0; i < comments->len; i++)
    {
      const PltComment comment = g_array_index (comments, PltComment, i);
      const PltRepeatedHeader header = { file->n_rows + comment.row, true };

      if (header.row == 0 || !resembles_header (table, comment.text))
        continue;
      if (!is_header (table, comment.text))
        return plt_refuse_input (error,
                                 _ ("%s: the header after row %zu differs from the first. Give the "
                                    "files that were joined one by one."),
                                 file->name, header.row);
      g_array_append_val (file->headers, header);
    }
  for (size_t row = 0; row < n_suspects; row++)
    if (is_header (table, table->source->rows[row].start))
      {
        g_array_append_vals (file->headers, &(PltRepeatedHeader){ file->n_rows + row, false }, 1);
        for (size_t i = 0; i < table->n_columns; i++)
          table->columns[i].numbers[row] = 0;
      }
  g_array_sort (file->headers, compare_headers);
  return true;
}
