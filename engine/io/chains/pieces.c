/* Moves the columns of a text file into the column store, a piece of its table at a time. The first
 * piece settles what each column is. */
#include "io/bytes/reading.h"
#include "io/chains/cells.h"
#include "io/chains/trends.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>
#include <math.h>

char *
plt_find_setting (const PltTable *table, const char *key)
{
  for (size_t i = 0; i < table->comments->len; i++)
    {
      const char *text = g_ptr_array_index (table->comments, i);

      text += strspn (text, " ");
      if (!g_str_has_prefix (text, key))
        continue;
      text += strlen (key);
      if (text[strspn (text, " ")] != '=')
        continue;
      text += strspn (text, " =");
      return g_strndup (text, strcspn (text, " \t\r,;#"));
    }
  return NULL;
}

void
plt_rename_column (PltColumn *column, const char *name, size_t length)
{
  g_free (column->name);
  column->name = g_strndup (name, length);
}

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
  GArray *numeric, *kept; /* Of size_t: the table's columns of numbers, and those kept. */
  GPtrArray *stored_columns;
  GArray *booleans;       /* Of size_t: the columns of True and False. */
  GArray *trends;         /* Of PltTrend. */
  ptrdiff_t chain_column; /* Or -1. */
  bool has_chain_numbers, has_fractional_weights;
  size_t n_missing;
  PltPieceFunc also;
  void *data;
} PieceReader;

static void
keep_column (PieceReader *reader, size_t index, PltStoredColumn *stored)
{
  g_array_append_val (reader->kept, index);
  g_ptr_array_add (reader->stored_columns, stored);
}

static void
add_column (PltChainFile *file, size_t index, PieceReader *reader)
{
  const PltColumn *column = &file->table->columns[index];
  const GArray *variables = file->columns.variables;
  const size_t place = variables->len;
  g_autofree char *number =
      column->name[0] == '\0' ? g_strdup_printf ("column%zu", index + 1) : NULL;
  const size_t n_rows = file->table->n_rows;
  PltStoredColumn *stored =
      index == 0 && number != NULL && file->table->n_columns > 1
              && plt_starts_like_counter (column->numbers, n_rows)
          ? plt_chain_columns_add_counter (&file->columns, number)
          : plt_chain_columns_add (&file->columns, number ?: column->name, column->numbers, n_rows);

  g_array_append_val (reader->numeric, index);
  if (plt_table_column_is_text (file->table, index))
    g_array_append_val (reader->booleans, index);
  if (stored != NULL)
    keep_column (reader, index, stored);
  if (variables->len > place
      && g_array_index (variables, PltVariable, place).role == PLT_ROLE_LOG_DENSITY)
    g_array_append_vals (reader->trends, &(PltTrend){ .column = index, .previous = NAN }, 1);
}

/* The index of data frames that were joined starts again with each. */
static bool
may_count_by_index (const PltTable *table)
{
  for (size_t i = 0; i < table->n_columns; i++)
    if (plt_names_chain (table->columns[i].name) || plt_may_name_counter (table->columns[i].name))
      return false;
  return table->n_label_columns > 0 && !plt_table_column_is_text (table, 0);
}

/* Stan writes no text, so there a column of it is damage, and is refused as such. */
static void
sort_columns (PltChainFile *file, PieceReader *reader)
{
  const PltTable *table = file->table;
  const bool is_stan = file->columns.has_free_names;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (size_t i = table->n_columns; !is_stan && i-- > 0;)
    if (plt_names_chain (table->columns[i].name))
      {
        reader->chain_column = (ptrdiff_t) i;
        file->is_ensemble |= plt_names_walker (table->columns[i].name);
        reader->has_chain_numbers = !plt_table_column_is_text (table, i);
      }
  if (may_count_by_index (table))
    keep_column (reader, 0, plt_chain_columns_add_counter (&file->columns, NULL));
  for (size_t i = table->n_label_columns; i < table->n_columns; i++)
    if (is_stan || !plt_table_column_is_text (table, i) || plt_table_column_is_boolean (table, i))
      add_column (file, i, reader);
    else if (!plt_names_chain (table->columns[i].name))
      {
        const PltColumn *column = &table->columns[i];

        g_ptr_array_add (texts, column->name[0] != '\0' ? g_strdup (column->name)
                                                        : g_strdup_printf ("%zu", i + 1));
        /* Labels may be whole numbers, but fractions among the words are of a damaged variable. */
        file->chains->has_unread_variables |= plt_has_fractions (column->numbers, table->n_rows);
      }

  g_autofree char *list = plt_list_names (texts);
  if (texts->len > 0)
    plt_reading_notice (file->reading,
                        ngettext ("%s: left out the column of text: %s.",
                                  "%s: left out the columns of text: %s.", texts->len),
                        table->name, list);
}

static bool
check_weights (const PltChainFile *file, PieceReader *reader, GError **error)
{
  const PltTable *table = file->table;
  const bool are_logs = file->columns.weights == NULL;
  unsigned place = 0;

  if (!g_ptr_array_find (reader->stored_columns, file->columns.weights ?: file->columns.log_weights,
                         &place))
    return true;

  const size_t column = g_array_index (reader->kept, size_t, place);
  const double *weights = table->columns[column].numbers;
  const size_t row = plt_count_sound_weights (weights, table->n_rows, are_logs);
  reader->has_fractional_weights |= plt_has_fractions (weights, table->n_rows);
  return row == table->n_rows
         || plt_table_refuse_cell (table, row, column, error, "%s",
                                   are_logs
                                       ? _ ("the logarithm of a weight is a number, or -inf. If "
                                            "this column is a variable, give it another name.")
                                       : _ ("a weight is a number of at least 0. If this column "
                                            "is a variable, give it another name."));
}

static bool
group_rows (PltChainFile *file, const PieceReader *reader, GError **error)
{
  const PltTable *table = file->table;
  const size_t column = (size_t) reader->chain_column;

  if (reader->has_chain_numbers && !plt_table_require_numbers (table, column, false, error))
    return false;
  if (file->groups == NULL)
    return (file->groups = plt_table_group_rows (table, column, error)) != NULL;
  return plt_table_group_more_rows (table, column, file->n_rows, file->groups, error);
}

static bool
feed_piece (PltChainFile *file, void *data, GError **error)
{
  PieceReader *reader = data;
  PltTable *table = file->table;

  if (!plt_chain_file_find_headers (file, error))
    return false;
  if (file->n_rows == 0)
    sort_columns (file, reader);
  for (size_t i = 0; i < reader->booleans->len; i++)
    plt_table_convert_booleans (table, g_array_index (reader->booleans, size_t, i));
  for (size_t i = 0; i < reader->numeric->len; i++)
    {
      const size_t column = g_array_index (reader->numeric, size_t, i);

      if (!plt_table_require_numbers (table, column, true, error))
        return false;
      reader->n_missing += table->columns[column].n_missing;
    }
  for (size_t i = 0; i < reader->trends->len; i++)
    plt_trend_extend (&g_array_index (reader->trends, PltTrend, i), table, file->n_rows);
  if (!check_weights (file, reader, error)
      || (reader->chain_column >= 0 && !group_rows (file, reader, error))
      || (reader->also != NULL && !reader->also (file, reader->data, error)))
    return false;
  return plt_column_store_take (
      file->chains->store, (PltStoredColumn **) reader->stored_columns->pdata,
      reader->stored_columns->len, file->n_rows, table->n_rows,
      plt_table_take_numbers (table, (const void *) reader->kept->data, reader->kept->len, error),
      error);
}

static void
recognise_nested (PltChainFile *file, const PieceReader *reader)
{
  for (size_t i = 0; i < reader->trends->len && reader->has_fractional_weights && !file->is_nested;
       i++)
    if (plt_trend_is_nested (&g_array_index (reader->trends, PltTrend, i), file->n_rows))
      {
        file->is_nested = true;
        plt_reading_notice (file->reading,
                            _ ("%s: the weighted rows are in order of likelihood, so they were "
                               "taken for nested samples."),
                            file->name);
      }
}

bool
plt_chain_file_read_table (PltChainFile *file, PltPieceFunc also, void *data, GError **error)
{
  g_autoptr (GArray) numeric = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GArray) kept = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GPtrArray) stored_columns = g_ptr_array_new ();
  g_autoptr (GArray) booleans = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GArray) trends = g_array_new (false, false, sizeof (PltTrend));
  PieceReader reader = { numeric,      kept,        stored_columns,
                         booleans,     trends,      .chain_column = -1,
                         .also = also, .data = data };

  if (!plt_chain_file_visit (file, feed_piece, &reader, error))
    return false;
  recognise_nested (file, &reader);
  if (reader.n_missing > 0)
    plt_reading_notice (file->reading,
                        ngettext ("%s: %zu missing value counts as NaN.",
                                  "%s: %zu missing values count as NaN.", reader.n_missing),
                        file->name, reader.n_missing);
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
plt_chain_file_add_table (PltChainFile *file, GError **error)
{
  return plt_chain_file_add_rows (file, plt_chain_file_count_rows (file), error);
}
