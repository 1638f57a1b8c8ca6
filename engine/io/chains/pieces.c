/* Moves the columns of a text file into the spool, a piece of its table at a time. The first piece
 * settles what each column is. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>

bool
plt_chain_file_visit (PltChainFile *file, PltPieceFunc visit, void *data, GError **error)
{
  for (;;)
    {
      if (!visit (file, data, error))
        return false;
      file->n_rows += file->table->n_rows;
      if (!plt_table_has_more (file->table))
        return true;
      if (!plt_table_next_piece (file->table, file->reading, error))
        return false;
    }
}

typedef struct
{
  GArray *numeric, *kept; /* Of size_t: the table's columns of numbers, and those with strips. */
  GPtrArray *strips;
  size_t n_missing;
  PltPieceFunc also;
  void *data;
} Feed;

static void
add_column (PltChainFile *file, size_t index, Feed *feed)
{
  const PltColumn *column = &file->table->columns[index];
  g_autofree char *number =
      column->name[0] == '\0' ? g_strdup_printf ("column%zu", index + 1) : NULL;
  PltStrip *strip = plt_chain_columns_add (&file->columns, number ?: column->name, column->numbers,
                                           file->table->n_rows);

  g_array_append_val (feed->numeric, index);
  if (strip != NULL)
    {
      g_array_append_val (feed->kept, index);
      g_ptr_array_add (feed->strips, strip);
    }
}

static void
sort_columns (PltChainFile *file, Feed *feed)
{
  const PltTable *table = file->table;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (size_t i = table->n_label_columns; i < table->n_columns; i++)
    if (!plt_table_column_is_text (table, i))
      add_column (file, i, feed);
    else if (!plt_names_chain (table->columns[i].name))
      g_ptr_array_add (texts, table->columns[i].name[0] != '\0' ? g_strdup (table->columns[i].name)
                                                                : g_strdup_printf ("%zu", i + 1));

  g_autofree char *list = plt_list_names (texts);
  if (texts->len > 0)
    plt_reading_notice (file->reading,
                        ngettext ("%s: left out the column of text: %s.",
                                  "%s: left out the columns of text: %s.", texts->len),
                        table->name, list);
}

static bool
check_weights (const PltChainFile *file, const Feed *feed, GError **error)
{
  const PltTable *table = file->table;
  unsigned place = 0;

  if (!g_ptr_array_find (feed->strips, file->columns.weights, &place))
    return true;

  const size_t column = g_array_index (feed->kept, size_t, place);
  const size_t row = plt_count_sound_weights (table->columns[column].numbers, table->n_rows);
  return row == table->n_rows
         || plt_table_refuse_cell (table, row, column, error,
                                   _ ("a weight is a number of at least 0. If this column is a "
                                      "variable, give it another name."));
}

static bool
feed_piece (PltChainFile *file, void *data, GError **error)
{
  Feed *feed = data;
  PltTable *table = file->table;

  for (size_t i = 0; i < feed->numeric->len; i++)
    {
      const size_t column = g_array_index (feed->numeric, size_t, i);

      if (!plt_table_require_numbers (table, column, true, error))
        return false;
      feed->n_missing += table->columns[column].n_missing;
    }
  if (!check_weights (file, feed, error)
      || (feed->also != NULL && !feed->also (file, feed->data, error)))
    return false;
  return plt_spool_take (
      file->chains->spool, (PltStrip **) feed->strips->pdata, feed->strips->len, file->n_rows,
      table->n_rows,
      plt_table_take_numbers (table, (const void *) feed->kept->data, feed->kept->len, error),
      error);
}

bool
plt_chain_file_read_table (PltChainFile *file, PltPieceFunc also, void *data, GError **error)
{
  g_autoptr (GArray) numeric = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GArray) kept = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GPtrArray) strips = g_ptr_array_new ();
  Feed feed = { numeric, kept, strips, 0, also, data };

  sort_columns (file, &feed);
  if (!plt_chain_file_visit (file, feed_piece, &feed, error))
    return false;
  if (feed.n_missing > 0)
    plt_reading_notice (file->reading,
                        ngettext ("%s: %zu missing value counts as NaN.",
                                  "%s: %zu missing values count as NaN.", feed.n_missing),
                        file->name, feed.n_missing);
  return true;
}

size_t
plt_chain_file_count_rows (const PltChainFile *file)
{
  const PltTable *table = file->table;

  if (!table->ends_in_mid_line)
    return file->n_rows;
  plt_reading_notice (file->reading,
                      _ ("%s: left out line %jd, which has no end and may be cut short."),
                      file->name, (intmax_t) plt_table_line (table, table->n_rows - 1));
  return file->n_rows - 1;
}

bool
plt_chain_file_add_table (PltChainFile *file, size_t first, GError **error)
{
  const size_t n_rows = plt_chain_file_count_rows (file);

  return plt_chain_file_add (file, file->name, first, n_rows - MIN (first, n_rows), error);
}
