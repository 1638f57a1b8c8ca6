/* Moves the columns of a text file into the column store, a piece of its table at a time. The first
 * piece settles what each column is, unless doubts.h overturns that. */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/chains/cells.h"
#include "io/chains/doubts.h"
#include "io/chains/long-tables.h"
#include "io/chains/sampler-names.h"
#include "io/chains/spread.h"
#include "io/chains/trends.h"
#include "io/roles/report.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>
#include <math.h>

#define WORD_SAMPLE 200

/* [0.5 1.5], tensor(3), (1+2j); $1.50, 0.5 m, 1.5+2im; 12%. Not 1.2.3, nor a date. */
#define WRAPPED_NUMBER                                                                             \
  "^(([\\w.]*[({]|\\[|(Float|Int)\\d+\\[)[\\s([{]*[-+]?\\.?\\d"                                    \
  "|\\W{0,4}\\d+[.,]\\d++(?![.,]\\d)|[-+]?\\d+\\s*%$)"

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
  size_t column;
  bool has_numbers;
  GPtrArray *groups; /* Of PltRowGroup; NULL at first. */
} GroupColumn;

typedef struct
{
  GArray *numeric, *kept; /* Of size_t: the table's columns of numbers, and those kept. */
  GPtrArray *stored_columns;
  GArray *trends;        /* Of PltTrend. */
  GArray *group_columns; /* Of GroupColumn: the keys of a long table, and then the chains'. */
  size_t n_keys;
  const PltStoredColumn *long_values; /* Or NULL. */
  PltDoubts *doubts;                  /* Or NULL. */
  bool has_fractional_weights;
  size_t n_missing;
  PltPieceFunc also;
  void *data;
} PieceReader;

static void
clear_group_column (void *column)
{
  g_clear_pointer (&((GroupColumn *) column)->groups, g_ptr_array_unref);
}

static void
clear_reader (PieceReader *reader)
{
  g_array_unref (reader->numeric);
  g_array_unref (reader->kept);
  g_ptr_array_unref (reader->stored_columns);
  g_array_unref (reader->trends);
  g_array_unref (reader->group_columns);
  g_clear_pointer (&reader->doubts, plt_doubts_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PieceReader, clear_reader)

/* Sets @views to the rows of the first piece that come before any header of another file.
 * Returns: (transfer container): their columns, if they are not the table's own; or NULL. */
static PltColumn *
view_first_rows (const PltChainFile *file, PltColumnViews *views)
{
  size_t n_headers = 0;

  *views = plt_table_views (file->table);
  for (size_t i = file->headers->len; i-- > 0;)
    if (!g_array_index (file->headers, PltRepeatedHeader, i).is_comment)
      {
        views->n_rows = g_array_index (file->headers, PltRepeatedHeader, i).row;
        n_headers++;
      }
  if (n_headers == 0)
    return NULL;

  PltColumn *columns = g_memdup2 (views->columns, views->n_columns * sizeof *columns);
  for (PltColumn *column = columns; column < columns + views->n_columns; column++)
    {
      column->n_words = MIN (column->n_words - MIN (column->n_words, n_headers), views->n_rows);
      column->n_missing = MIN (column->n_missing, views->n_rows - column->n_words);
    }
  views->columns = columns;
  views->has_more_rows = true;
  return columns;
}

/* Labels may be whole numbers, but fractions among the words are of a damaged variable, and so are
 * wrapped numbers that change from row to row. */
static bool
holds_unread_draws (const PltColumnViews *views, size_t column)
{
  g_autoptr (GRegex) wrapped = g_regex_new (WRAPPED_NUMBER, G_REGEX_RAW, 0, NULL);
  g_autofree char *first = NULL;

  for (size_t row = 0; row < views->n_rows; row += views->n_rows / WORD_SAMPLE + 1)
    {
      g_autofree char *text = plt_column_views_text (views, row, column);

      if (!g_regex_match (wrapped, text, 0, NULL))
        continue;
      if (first == NULL)
        first = g_steal_pointer (&text);
      else if (!g_str_equal (first, text))
        return true;
    }
  return plt_has_fractions (views->columns[column].numbers, views->n_rows);
}

static void
take_column (PltChainFile *file, PieceReader *reader, const PltColumnViews *views, size_t index,
             PltColumnVerdict verdict, PltStoredColumn *stored)
{
  const PltColumn *column = &views->columns[index];
  const bool has_words = 2 * column->n_words > views->n_rows - column->n_missing;

  if (stored != NULL)
    {
      g_array_append_val (reader->kept, index);
      g_ptr_array_add (reader->stored_columns, stored);
    }
  if (verdict.role == PLT_COLUMN_DATA
      || (stored != NULL && !has_words && verdict.role != PLT_COLUMN_LABEL))
    g_array_append_val (reader->numeric, index);
  if (verdict.role == PLT_COLUMN_GROUP)
    g_array_append_vals (reader->group_columns, &(GroupColumn){ index, !has_words, NULL }, 1);
  if (verdict.role == PLT_COLUMN_DATA
      && plt_variable_role_named (column->name, file->columns.log_density_names)
             == PLT_ROLE_LOG_DENSITY)
    g_array_append_vals (reader->trends, &(PltTrend){ .column = index, .previous = NAN }, 1);
  if (verdict.role == PLT_COLUMN_ANNOTATION && has_words && !verdict.is_given)
    file->chains->has_unread_variables |= holds_unread_draws (views, index);
}

static bool
sort_columns (PltChainFile *file, PieceReader *reader, GError **error)
{
  const PltRoleRevision *revision = file->revision;
  const PltColumnReport *report = file->reading->columns;
  const bool is_reported = report != NULL && report->names == NULL;
  PltColumnViews views;
  g_autofree PltColumn *own_columns = view_first_rows (file, &views);
  g_autofree PltColumnVerdict *known = plt_chain_file_know_columns (file, &views);
  const PltLongLayout layout =
      file->format->is_general ? plt_long_layout_find (&views, file->reading->params, known)
                               : (PltLongLayout){ g_array_new (false, false, sizeof (size_t)), -1 };
  g_autoptr (GArray) keys = layout.keys;

  for (; reader->n_keys < keys->len; reader->n_keys++)
    {
      const GroupColumn key = { .column = g_array_index (keys, size_t, reader->n_keys) };

      g_array_append_val (reader->group_columns, key);
      file->columns.n_common = SIZE_MAX;
    }
  for (size_t i = 0; revision != NULL && i < views.n_columns; i++)
    known[i] = revision->verdicts[i].reason != NULL ? revision->verdicts[i] : known[i];
  for (size_t i = 0; revision != NULL && i < revision->notices->len; i++)
    plt_reading_notice (file->reading, "%s", (const char *) revision->notices->pdata[i]);

  g_autoptr (PltColumnRoles) roles =
      plt_chain_file_decide_roles (file, &views, known, file->reading, error);
  if (roles == NULL)
    return false;

  g_autofree PltStoredColumn **stored = plt_chain_file_assign_columns (file, &views, roles);
  for (size_t i = 0; i < views.n_columns; i++)
    take_column (file, reader, &views, i, roles->columns[i], stored[i]);
  reader->long_values = layout.values >= 0 ? stored[layout.values] : NULL;
  if (revision == NULL && (own_columns != NULL || plt_table_has_more (file->table)))
    reader->doubts = plt_doubts_new (&views, known, roles, is_reported);
  return true;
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
                                            "this column is a variable, use ⟦--keep⟧.")
                                       : _ ("a weight is a number of at least 0. If this column "
                                            "is a variable, use ⟦--keep⟧."));
}

static bool
group_rows (const PltChainFile *file, GroupColumn *by, GError **error)
{
  const PltTable *table = file->table;

  if (by->has_numbers && !plt_table_require_numbers (table, by->column, false, error))
    return false;
  if (by->groups == NULL)
    return (by->groups = plt_table_group_rows (table, by->column, error)) != NULL;
  return plt_table_group_more_rows (table, by->column, file->n_rows, by->groups, error);
}

static bool
feed_piece (PltChainFile *file, void *data, GError **error)
{
  PieceReader *reader = data;
  PltTable *table = file->table;

  if (!plt_chain_file_find_headers (file, error)
      || (file->n_rows == 0 && !sort_columns (file, reader, error)))
    return false;
  if (reader->doubts != NULL)
    plt_doubts_watch (reader->doubts, file);
  for (size_t i = 0; i < reader->numeric->len; i++)
    {
      const size_t column = g_array_index (reader->numeric, size_t, i);

      if (!plt_table_require_numbers (table, column, true, error))
        return false;
      reader->n_missing += table->columns[column].n_missing;
    }
  for (size_t i = 0; i < reader->trends->len; i++)
    {
      PltTrend *trend = &g_array_index (reader->trends, PltTrend, i);

      plt_trend_extend (trend, table->columns[trend->column].numbers, table->n_rows, file->n_rows);
    }
  for (size_t i = 0; i < reader->group_columns->len; i++)
    if (!group_rows (file, &g_array_index (reader->group_columns, GroupColumn, i), error))
      return false;
  if (!check_weights (file, reader, error)
      || (reader->also != NULL && !reader->also (file, reader->data, error)))
    return false;
  return plt_column_store_take (
      file->chains->store, (PltStoredColumn **) reader->stored_columns->pdata,
      reader->stored_columns->len, file->n_rows, table->n_rows,
      plt_table_take_numbers (table, (const void *) reader->kept->data, reader->kept->len, error),
      error);
}

bool
plt_chain_file_read_table (PltChainFile *file, PltPieceFunc also, void *data, GError **error)
{
  g_auto (PieceReader) reader = {
    .numeric = g_array_new (false, false, sizeof (size_t)),
    .kept = g_array_new (false, false, sizeof (size_t)),
    .stored_columns = g_ptr_array_new (),
    .trends = g_array_new (false, false, sizeof (PltTrend)),
    .group_columns = g_array_new (false, false, sizeof (GroupColumn)),
    .also = also,
    .data = data,
  };

  g_array_set_clear_func (reader.group_columns, clear_group_column);
  if (!plt_chain_file_visit (file, feed_piece, &reader, error)
      || (reader.doubts != NULL && !plt_doubts_settle (reader.doubts, file, error)))
    return false;

  g_autoptr (GPtrArray) keys = g_ptr_array_new ();
  for (size_t i = 0; i < reader.group_columns->len; i++)
    {
      GroupColumn *by = &g_array_index (reader.group_columns, GroupColumn, i);

      if (i < reader.n_keys)
        g_ptr_array_add (keys, by->groups);
      else
        plt_chain_file_take_groups (file, g_steal_pointer (&by->groups));
    }
  if (keys->len > 0 && !plt_chain_file_spread (file, keys, reader.long_values, error))
    return false;
  for (size_t i = 0; i < reader.trends->len && reader.has_fractional_weights; i++)
    plt_trend_mark_nested (&g_array_index (reader.trends, PltTrend, i), file, file->n_rows);
  if (reader.n_missing > 0)
    plt_reading_notice (file->reading,
                        ngettext ("%s: %s missing value counts as NaN.",
                                  "%s: %s missing values count as NaN.", reader.n_missing),
                        file->name, plt_format_count (reader.n_missing).text);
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
