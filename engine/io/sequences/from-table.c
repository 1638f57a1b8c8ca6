/* Sequences in a table: a row for each step, and perhaps a column that names its sequence. */
#include "io/bytes/reading.h"
#include "io/sequences/reader.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const sequence_headings[] = {
  "sequence", "sequence_id", "seq",  "seq_id",        "episode",
  "trial",    "trajectory",  "demo", "demonstration", NULL,
};

/* "time", "Time (s)", "time_ms", "%time" as ROS writes it, "t", "step" and so on. */
#define TIME_HEADING                                                                               \
  "^%?(time(stamp|step)?([^a-z].*)?|(t|stamp|sec(ond)?s?|step|frame|sample|index)( ?[([].*)?)$"

typedef struct
{
  const PltSequenceFile *file;
  const PltTable *table;
  ptrdiff_t naming_column; /* -1 if the file is one sequence. */
  GPtrArray *sequences;    /* Of PltRowGroup. */
  GArray *channels;        /* Columns, as size_t. */
} Reader;

static size_t
nth (const GArray *indices, size_t i)
{
  return g_array_index (indices, size_t, i);
}

static bool
has_time_heading (const PltTable *table, size_t column)
{
  return g_regex_match_simple (TIME_HEADING, table->columns[column].name, G_REGEX_CASELESS, 0);
}

/* Words that differ on every row, such as dates, name steps rather than sequences. */
static bool
repeats_a_word (const PltTable *table, size_t column)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (size_t row = 0; row < table->n_rows && plt_table_column_is_text (table, column); row++)
    if (!g_hash_table_add (seen, plt_table_cell_text (table, row, column)))
      return true;
  return false;
}

static ptrdiff_t
guess_naming_column (const PltTable *table)
{
  for (const char *const *heading = sequence_headings; *heading != NULL; heading++)
    if (plt_table_find_column (table, *heading) >= 0)
      return plt_table_find_column (table, *heading);
  for (size_t column = 0; column < table->n_columns; column++)
    if (!has_time_heading (table, column) && repeats_a_word (table, column))
      return (ptrdiff_t) column;
  return -1;
}

/* Returns: (transfer full): "“time”", or "2" for a column with no name. */
static char *
mention (const PltTable *table, size_t column)
{
  g_autofree char *name = plt_excerpt (table->columns[column].name);

  return name[0] != '\0' ? g_strdup_printf (_ ("“%s”"), name) : g_strdup_printf ("%zu", column + 1);
}

static bool
find_naming_column (Reader *reader, GError **error)
{
  const PltTable *table = reader->table;
  const char *wanted = reader->file->options.sequence_column;

  reader->naming_column =
      wanted != NULL ? plt_table_find_column (table, wanted) : guess_naming_column (table);
  if (wanted != NULL)
    return reader->naming_column >= 0
           || plt_refuse_input (error,
                                _ ("%s: there is no column “%s”. Correct ⟦--sequence-column⟧."),
                                table->name, wanted);
  if (reader->naming_column >= 0
      && reader->naming_column != plt_table_find_column (table, sequence_headings[0]))
    {
      g_autofree char *column = mention (table, (size_t) reader->naming_column);

      plt_reading_notice (reader->file->reading,
                          _ ("%s: column %s was taken for the names of the sequences."),
                          table->name, column);
    }
  return true;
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
  const size_t column = (size_t) reader->naming_column;
  const PltRowGroup *scattered = NULL;

  reader->sequences = reader->naming_column >= 0 ? plt_table_group_rows (table, column, error)
                                                 : plt_table_group_all (table, reader->file->stem);
  for (size_t s = 0; reader->sequences != NULL && s < reader->sequences->len; s++)
    {
      const PltRowGroup *sequence = reader->sequences->pdata[s];

      if (sequence->name[0] == '\0')
        return plt_table_refuse_cell (table, nth (sequence->rows, 0), column, error,
                                      _ ("the sequence has no name. Fill it in on every row."));
      if (scattered == NULL && !plt_row_group_is_unbroken (sequence))
        scattered = sequence;
    }
  if (scattered != NULL)
    plt_reading_notice (reader->file->reading,
                        _ ("%s: sequence “%s” comes again on line %jd. Rows of one name were "
                           "joined in their order."),
                        table->name, scattered->name,
                        (intmax_t) plt_table_line (table, find_return (scattered)));
  return reader->sequences != NULL;
}

/* A measurement that merely has such a name goes down somewhere. */
static bool
is_time (const Reader *reader, size_t column)
{
  const double *numbers = reader->table->columns[column].numbers;

  if (reader->file->options.keeps_time || !has_time_heading (reader->table, column))
    return false;
  for (size_t s = 0; s < reader->sequences->len; s++)
    {
      const GArray *rows = ((const PltRowGroup *) reader->sequences->pdata[s])->rows;

      for (size_t t = 1; t < rows->len; t++)
        if (numbers[nth (rows, t)] < numbers[nth (rows, t - 1)])
          return false;
    }
  return true;
}

/* Returns: the notice for a column that is no channel, or else NULL. */
static const char *
why_left_out (const Reader *reader, size_t column)
{
  if (column < reader->table->n_label_columns)
    return _ ("%s: column %s only labels the rows, and was left out.");
  if (plt_table_column_is_text (reader->table, column))
    return _ ("%s: column %s holds words, and was left out.");
  if (is_time (reader, column))
    return _ ("%s: column %s is the time, and was left out. Steps are taken as evenly spaced.");
  return NULL;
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

static bool
find_channels (Reader *reader, GError **error)
{
  const PltTable *table = reader->table;

  for (size_t column = 0; column < table->n_columns; column++)
    {
      if ((ptrdiff_t) column == reader->naming_column)
        continue;

      const char *notice = why_left_out (reader, column);
      g_autofree char *name = mention (table, column);
      if (notice != NULL)
        plt_reading_notice (reader->file->reading, notice, table->name, name);
      else if (check_channel (table, column, error))
        g_array_append_val (reader->channels, column);
      else
        return false;
    }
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
add_steps (const Reader *reader, const PltRowGroup *sequence, PltMatrix *steps, GError **error)
{
  const PltTable *table = reader->table;
  g_autofree char *place = g_strdup_printf (
      _ ("%s: line %jd"), table->name, (intmax_t) plt_table_line (table, nth (sequence->rows, 0)));

  for (size_t t = 0; t < sequence->rows->len; t++)
    {
      double *values = plt_matrix_add_row (steps, sequence->name);
      const int64_t line = plt_table_line (table, nth (sequence->rows, t));

      g_array_append_val (reader->file->lines, line);
      for (size_t c = 0; c < steps->n_columns; c++)
        values[c] = table->columns[nth (reader->channels, c)].numbers[nth (sequence->rows, t)];
    }
  return plt_sequence_check_length (reader->file, place, sequence->name, sequence->rows->len,
                                    error);
}

static PltMatrix *
read_steps (Reader *reader, GError **error)
{
  if (!find_naming_column (reader, error) || !gather_rows (reader, error)
      || !find_channels (reader, error))
    return NULL;

  g_autoptr (PltMatrix) steps = new_steps (reader);
  if (!plt_matrix_reserve (steps, reader->table->n_rows, error))
    return NULL;
  for (size_t s = 0; s < reader->sequences->len; s++)
    if (!add_steps (reader, reader->sequences->pdata[s], steps, error))
      return NULL;
  return g_steal_pointer (&steps);
}

PltMatrix *
plt_sequence_table_read (const PltSequenceFile *file, GError **error)
{
  g_autoptr (PltTable) table =
      plt_table_load (file->path, PLT_TABLE_COMPLETE, file->reading, error);
  g_autoptr (GArray) channels = g_array_new (false, false, sizeof (size_t));
  Reader reader = { .file = file, .table = table, .channels = channels };
  PltMatrix *steps = table != NULL ? read_steps (&reader, error) : NULL;

  g_clear_pointer (&reader.sequences, g_ptr_array_unref);
  return steps;
}
