/* Sequences in a table: a row for each step, and perhaps columns that name and order them. */
#include "io/roles/long-table.h"
#include "io/roles/names.h"
#include "io/roles/times.h"
#include "io/sequences/reader.h"
#include "io/sequences/row-order.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const PltSequenceFile *file;
  PltTable *table;
  PltColumnRoles *roles;
  GArray *channels;              /* Columns, as size_t. */
  GPtrArray *groups;             /* Of PltRowGroup. */
  double *times;                 /* For each row, or NULL. */
  GPtrArray *counters, *endings; /* As in PltRowClocks. */
  bool was_sorted;
  size_t n_sequences;
} Reader;

static void
clear_reader (Reader *reader)
{
  g_clear_pointer (&reader->table, plt_table_free);
  g_clear_pointer (&reader->roles, plt_column_roles_free);
  g_clear_pointer (&reader->channels, g_array_unref);
  g_clear_pointer (&reader->groups, g_ptr_array_unref);
  g_ptr_array_unref (reader->counters);
  g_ptr_array_unref (reader->endings);
  g_free (reader->times);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, clear_reader)

static size_t
nth (const GArray *indices, size_t i)
{
  return g_array_index (indices, size_t, i);
}

/* A later file of a set may be too short or too plain to show what its columns are. Words are
 * judged anew, since a name that is constant in one file may tell sequences apart in another. */
static bool
decide_roles (Reader *reader, GError **error)
{
  const PltSequenceFile *file = reader->file;
  const PltTable *table = reader->table;
  const PltColumnViews views = plt_table_views (table);
  g_autofree PltColumnVerdict *known = g_new0 (PltColumnVerdict, table->n_columns);
  const PltRoleRequest request = { PLT_ROWS_ARE_STEPS, known, .may_lack_listed = !file->is_first };

  for (size_t column = 0; column < table->n_columns; column++)
    {
      const PltColumnVerdict *verdict =
          g_hash_table_lookup (file->known_roles, table->columns[column].name);

      known[column] = verdict != NULL ? *verdict : known[column];
    }
  reader->roles = plt_column_roles_decide (&views, request, file->reading, error);
  for (size_t column = 0; reader->roles != NULL && file->is_first && column < table->n_columns;
       column++)
    {
      const PltColumnVerdict *verdict = &reader->roles->columns[column];

      if (*table->columns[column].name != '\0'
          && !(verdict->role == PLT_COLUMN_ANNOTATION && table->columns[column].n_words > 0))
        g_hash_table_insert (file->known_roles, g_strdup (table->columns[column].name),
                             g_memdup2 (verdict, sizeof *verdict));
    }
  return reader->roles != NULL;
}

static void
find_clocks (Reader *reader)
{
  const PltColumnViews views = plt_table_views (reader->table);
  const PltColumnVerdict *verdicts = reader->roles->columns;
  const ptrdiff_t order = reader->roles->order;

  if (order >= 0)
    reader->times = plt_column_times (&views, (size_t) order);
  if (order >= 0 && verdicts[order].is_given)
    return;
  for (size_t column = 0; column < views.n_columns; column++)
    if (verdicts[column].role == PLT_COLUMN_ORDER && (ptrdiff_t) column != order)
      g_ptr_array_add (reader->counters, views.columns[column].numbers);
    else if (verdicts[column].role == PLT_COLUMN_ANNOTATION
             && (plt_name_hints (views.columns[column].name, PLT_ROWS_ARE_STEPS)
                 & PLT_NAMED_ENDING))
      g_ptr_array_add (reader->endings, views.columns[column].numbers);
}

/* Returns: the first row of @sequence that comes after a row of another. */
static size_t
find_return (const PltRowGroup *sequence)
{
  size_t t = 1;

  while (nth (sequence->rows, t) == nth (sequence->rows, t - 1) + 1)
    t++;
  return nth (sequence->rows, t);
}

static bool
gather_rows (Reader *reader, GError **error)
{
  const PltTable *table = reader->table;
  g_autoptr (GArray) columns = plt_column_roles_list (reader->roles, PLT_COLUMN_GROUP);
  const PltRowGroup *scattered = NULL;

  reader->groups = columns->len > 0 ? plt_table_group_rows (table, nth (columns, 0), error)
                                    : plt_table_group_all (table, reader->file->stem);
  for (size_t i = 1; reader->groups != NULL && i < columns->len; i++)
    {
      g_autoptr (GPtrArray) before = reader->groups;

      reader->groups = plt_table_split_groups (table, before, nth (columns, i), error);
    }
  for (size_t s = 0; reader->groups != NULL && s < reader->groups->len; s++)
    {
      const PltRowGroup *group = reader->groups->pdata[s];

      if (group->name[0] == '\0' && columns->len > 0)
        return plt_table_refuse_cell (table, nth (group->rows, 0), nth (columns, 0), error,
                                      _ ("the sequence has no name. Fill it in on every row."));
      if (scattered == NULL && !plt_row_group_is_unbroken (group))
        scattered = group;
    }
  if (scattered != NULL && reader->roles->order < 0)
    plt_reading_notice (reader->file->reading,
                        _ ("%s: sequence “%s” comes again on line %jd. Rows of one name were "
                           "joined in their order."),
                        table->name, scattered->name,
                        (intmax_t) plt_table_line (table, find_return (scattered)));
  return reader->groups != NULL;
}

static bool
check_channel (const PltTable *table, size_t column, GError **error)
{
  if (!plt_table_require_numbers (table, column, true, error))
    return false;
  for (size_t row = 0; row < table->n_rows; row++)
    if (fabs (table->columns[column].numbers[row]) >= PLT_MAX_CHANNEL_VALUE)
      return plt_table_refuse_cell (
          table, row, column, error,
          _ ("the value is not a finite number. Correct it, or leave it empty."));
  return true;
}

static void
lend_columns (Reader *reader, const PltColumnLoan *loan)
{
  for (size_t column = 0; column < reader->table->n_columns; column++)
    {
      const char *name = reader->table->columns[column].name;

      if (reader->roles->columns[column].role == PLT_COLUMN_DATA || *name == '\0'
          || plt_table_column_is_text (reader->table, column))
        continue;
      g_hash_table_add (loan->others, g_strdup (name));
      if (g_hash_table_contains (loan->wanted, name))
        g_array_append_val (reader->channels, column);
    }
}

static bool
find_channels (Reader *reader, GError **error)
{
  const PltTable *table = reader->table;

  reader->channels = plt_column_roles_list (reader->roles, PLT_COLUMN_DATA);
  for (size_t c = 0; c < reader->channels->len; c++)
    if (!check_channel (table, nth (reader->channels, c), error))
      return false;
  if (reader->file->loan != NULL)
    lend_columns (reader, reader->file->loan);
  return reader->channels->len > 0
         || plt_refuse_input (error,
                              _ ("%s: there is no column of measurements. Give each channel a "
                                 "column of numbers."),
                              table->name);
}

static PltMatrix *
new_steps (const Reader *reader)
{
  g_auto (GStrv) names = g_new0 (char *, reader->channels->len + 1);

  for (size_t c = 0; c < reader->channels->len; c++)
    {
      const char *name = reader->table->columns[nth (reader->channels, c)].name;

      names[c] = name[0] != '\0' ? g_strdup (name) : plt_channel_default_name (c);
    }
  return plt_steps_new ((const char *const *) names);
}

static bool
add_sequence (const Reader *reader, const char *name, const size_t *rows, size_t n_rows,
              PltMatrix *steps, GError **error)
{
  const PltTable *table = reader->table;
  g_autofree char *place =
      g_strdup_printf (_ ("%s: line %jd"), table->name, (intmax_t) plt_table_line (table, rows[0]));

  for (size_t t = 0; t < n_rows; t++)
    {
      double *values = plt_matrix_add_row (steps, name);
      const int64_t line = plt_table_line (table, rows[t]);
      const double time = reader->times != NULL ? reader->times[rows[t]] : NAN;

      g_array_append_val (reader->file->lines, line);
      g_array_append_val (reader->file->times, time);
      for (size_t c = 0; c < steps->n_columns; c++)
        values[c] = table->columns[nth (reader->channels, c)].numbers[rows[t]];
    }
  return plt_sequence_check_length (reader->file, place, name, n_rows, error);
}

static bool
add_group (Reader *reader, const PltRowGroup *group, PltMatrix *steps, GError **error)
{
  size_t *rows = (size_t *) group->rows->data;
  g_autoptr (GArray) starts = plt_order_rows (
      rows, group->rows->len, (PltRowClocks){ reader->times, reader->counters, reader->endings },
      &reader->was_sorted);

  for (size_t i = 0; i + 1 < starts->len; i++, reader->n_sequences++)
    {
      g_autofree char *name =
          i == 0 ? g_strdup (group->name) : g_strdup_printf ("%s (%zu)", group->name, i + 1);

      if (!add_sequence (reader, name, rows + nth (starts, i),
                         nth (starts, i + 1) - nth (starts, i), steps, error))
        return false;
    }
  return true;
}

static void
note_order (const Reader *reader)
{
  const PltReading *reading = reader->file->reading;

  if (reader->was_sorted)
    plt_reading_notice (reading, _ ("%s: the rows were put in the order of their time or counter."),
                        reader->table->name);
  if (reader->n_sequences > reader->groups->len && reader->endings->len > 0)
    plt_reading_notice (reading,
                        _ ("%s: a new sequence begins after each end of an episode, and wherever "
                           "the time starts again, which makes %zu."),
                        reader->table->name, reader->n_sequences);
  else if (reader->n_sequences > reader->groups->len)
    plt_reading_notice (reading,
                        _ ("%s: a new sequence begins wherever the time or a counter starts again, "
                           "which makes %zu. If it should not, use ⟦--time-column⟧."),
                        reader->table->name, reader->n_sequences);
}

PltMatrix *
plt_sequence_table_read (const PltSequenceFile *file, GError **error)
{
  g_auto (Reader) reader = { file,
                             plt_table_load (file->path, PLT_TABLE_COMPLETE, file->reading, error),
                             .counters = g_ptr_array_new (), .endings = g_ptr_array_new () };

  if (reader.table == NULL
      || !plt_table_spread_if_long (&reader.table, PLT_ROWS_ARE_STEPS, file->reading, error)
      || !decide_roles (&reader, error) || !gather_rows (&reader, error)
      || !find_channels (&reader, error))
    return NULL;

  g_autoptr (PltMatrix) steps = new_steps (&reader);
  if (!plt_matrix_reserve (steps, reader.table->n_rows, error))
    return NULL;
  find_clocks (&reader);
  for (size_t s = 0; s < reader.groups->len; s++)
    if (!add_group (&reader, reader.groups->pdata[s], steps, error))
      return NULL;
  note_order (&reader);
  return g_steal_pointer (&steps);
}
