#include "nmf/source.h"

#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "io/roles/report.h"
#include "nmf/arrays.h"
#include "nmf/labels.h"

#include <glib/gi18n.h>

/* Rows copied from each column of a table in turn, so that both sides stay in the cache. */
#define BAND_ROWS 64

/* Indel classes may take four: DEL, C, 1 and 0. */
#define MAX_EXPECTED_LABEL_COLUMNS 4

void
plt_nmf_source_free (PltNmfSource *source)
{
  if (source == NULL)
    return;
  g_free (source->name);
  plt_array_free (source->array);
  g_free (source->file_columns);
  g_clear_pointer (&source->table, plt_table_free);
  g_free (source);
}

/* Returns: (transfer full): for each of the file's columns, whether the user leaves it out. */
static bool *
find_left_out (const PltNmfSource *source, const char *const *names, size_t n_columns,
               const PltColumnOptions *options, GError **error)
{
  g_autofree bool *is_left_out = g_new0 (bool, n_columns);
  g_autofree char *unknown =
      plt_column_list_mark (options->left_out, (PltColumnNames){ names, n_columns }, is_left_out);

  if (unknown != NULL)
    {
      plt_refuse_input (error,
                        _ ("%s has no column “%s” to leave out. Give a name from its header, or a "
                           "number from 1 to %zu."),
                        source->name, unknown, n_columns);
      return NULL;
    }
  return g_steal_pointer (&is_left_out);
}

/* Returns: how many columns from @first on are kept, which are listed in the source. */
static size_t
list_kept (PltNmfSource *source, const bool *is_left_out, size_t first, size_t n_columns,
           GError **error)
{
  size_t n_kept = 0;

  source->file_columns = g_new (size_t, n_columns);
  for (size_t column = first; column < n_columns; column++)
    if (!is_left_out[column])
      source->file_columns[n_kept++] = column;
  if (n_kept == 0)
    plt_refuse_input (error,
                      _ ("%s has no columns of numbers besides its labels and those left out. NMF "
                         "needs a matrix of numbers."),
                      source->name);
  return n_kept;
}

static size_t
count_label_columns (const PltTable *table, const char *row_heading,
                     const PltColumnOptions *options)
{
  size_t n = MAX (table->n_label_columns, g_strcmp0 (table->columns[0].name, row_heading) == 0);

  if (options->labels != NULL)
    return MIN (g_ascii_strtoull (options->labels, NULL, 10), table->n_columns);
  while (n < table->n_columns && plt_table_column_is_text (table, n))
    n++;
  return n;
}

/* The row numbers that pandas and R write before the columns. */
static bool
is_index (const PltTable *table, size_t column)
{
  const char *name = table->columns[column].name;

  return (*name == '\0' || g_str_has_prefix (name, "Unnamed: ")) && column < table->n_label_columns
         && !plt_table_column_is_text (table, column);
}

/* Several label columns make one label, such as "C>A ACA". GCT's descriptions are no part of it,
 * nor is an index before true labels. */
static void
label_rows (PltArray *array, const PltTable *table, const bool *is_left_out, size_t n_labels)
{
  for (size_t column = 0; column < n_labels; column++)
    {
      const char *name = table->columns[column].name;
      const bool is_first = array->row_labels == NULL;

      if (is_left_out[column] || (!is_first && g_ascii_strcasecmp (name, "description") == 0)
          || (column + 1 < n_labels && is_index (table, column)))
        continue;
      if (is_first)
        {
          array->row_labels = g_new0 (char *, array->n_rows + 1);
          array->row_heading = *name != '\0' ? g_strdup (name) : NULL;
        }
      for (size_t row = 0; row < array->n_rows; row++)
        {
          g_autofree char *before = array->row_labels[row];
          g_autofree char *cell = plt_table_cell_text (table, row, column);

          array->row_labels[row] =
              is_first ? g_steal_pointer (&cell) : g_strconcat (before, " ", cell, NULL);
        }
    }
}

/* Returns: @n_labels, or the few more columns that it takes to give most of the expected labels. */
static size_t
count_expected_label_columns (const PltTable *table, const bool *is_left_out,
                              PltNmfExpectedRows expected, size_t n_labels)
{
  const size_t end =
      expected.labels != NULL ? MIN (MAX_EXPECTED_LABEL_COLUMNS + 1, table->n_columns) : 0;

  for (size_t n = MAX (n_labels, 1); n < end; n++)
    {
      g_autoptr (PltArray) candidate = g_new0 (PltArray, 1);

      candidate->n_rows = table->n_rows;
      label_rows (candidate, table, is_left_out, n);
      if (2 * plt_nmf_count_shared_labels (candidate->row_labels, expected.labels)
          > MIN (table->n_rows, g_strv_length (expected.labels)))
        return n;
    }
  return n_labels;
}

static bool
counts_rows (const PltTable *table, size_t column)
{
  const double *numbers = table->columns[column].numbers;

  for (size_t row = 0; row < table->n_rows; row++)
    if (numbers[row] != numbers[0] + (double) row)
      return false;
  return numbers[0] <= 1;
}

/* Labels may also stand after the numbers. The first column of names gives them, and is left out.
 */
static void
label_rows_from_later_column (PltArray *array, const PltTable *table, bool *is_left_out,
                              size_t n_labels, const PltReading *reading)
{
  if (n_labels > 1 || (n_labels == 1 && !(is_index (table, 0) && counts_rows (table, 0))))
    return;
  for (size_t column = n_labels; column < table->n_columns && array->row_labels == NULL; column++)
    if (!is_left_out[column] && plt_table_column_is_text (table, column))
      {
        const char *name = table->columns[column].name;
        g_auto (GStrv) cells = g_new0 (char *, table->n_rows + 1);

        for (size_t row = 0; row < table->n_rows; row++)
          cells[row] = plt_table_cell_text (table, row, column);
        if (!plt_nmf_labels_are_names (cells))
          continue;
        array->row_labels = g_steal_pointer (&cells);
        array->row_heading = *name != '\0' ? g_strdup (name) : NULL;
        is_left_out[column] = true;
        plt_reading_notice (reading, _ ("%s: column %zu holds words, and labels the rows."),
                            table->name, column + 1);
      }
}

static void
leave_out_non_numbers (const PltTable *table, size_t n_labels, bool *is_left_out,
                       const PltReading *reading)
{
  for (size_t column = n_labels; column < table->n_columns; column++)
    if (!is_left_out[column] && plt_table_column_is_text (table, column))
      {
        const char *name = table->columns[column].name;

        is_left_out[column] = true;
        plt_reading_notice (reading,
                            *name != '\0' ? _ ("%s: left out column %zu (%s), which holds words.")
                                          : _ ("%s: left out column %zu%s, which holds words."),
                            table->name, column + 1, name);
      }
}

static bool
copy_numbers (const PltNmfSource *source, GError **error)
{
  PltArray *array = source->array;

  for (size_t j = 0; j < array->n_columns; j++)
    if (!plt_table_require_numbers (source->table, source->file_columns[j], true, error))
      return false;
  array->values =
      plt_input_realloc (NULL, array->n_rows * array->n_columns, sizeof (double), error);
  if (array->values == NULL)
    return false;

  for (size_t first = 0; first < array->n_rows; first += BAND_ROWS)
    for (size_t j = 0; j < array->n_columns; j++)
      {
        const double *numbers = source->table->columns[source->file_columns[j]].numbers;

        for (size_t i = first; i < MIN (first + BAND_ROWS, array->n_rows); i++)
          array->values[i * array->n_columns + j] = numbers[i];
      }
  return true;
}

static bool
select_from_table (PltNmfSource *source, PltNmfExpectedRows expected,
                   const PltColumnOptions *options, const PltReading *reading, GError **error)
{
  const PltTable *table = source->table;
  g_autofree const char **names = g_new (const char *, table->n_columns);
  for (size_t column = 0; column < table->n_columns; column++)
    names[column] = table->columns[column].name;

  g_autofree bool *is_left_out = find_left_out (source, names, table->n_columns, options, error);
  const PltColumnViews views = plt_table_views (table);
  g_autoptr (PltColumnRoles) roles =
      is_left_out != NULL ? plt_column_roles_decide (&views, (PltRoleRequest){ 0 }, reading, error)
                          : NULL;
  if (roles == NULL)
    return false;

  const size_t n_labels = count_expected_label_columns (
      table, is_left_out, expected, count_label_columns (table, expected.heading, options));
  PltArray *array = source->array = g_new0 (PltArray, 1);

  if (options->labels == NULL)
    label_rows_from_later_column (array, table, is_left_out, n_labels, reading);
  leave_out_non_numbers (table, n_labels, is_left_out, reading);
  array->n_rows = table->n_rows;
  array->n_columns = list_kept (source, is_left_out, n_labels, table->n_columns, error);
  if (array->n_columns == 0 || !copy_numbers (source, error))
    return false;
  if (array->row_labels == NULL)
    label_rows (array, table, is_left_out, n_labels);
  if (table->has_header)
    array->column_labels = plt_nmf_pick_labels (names, source->file_columns, array->n_columns);
  return true;
}

static bool
select_from_array (PltNmfSource *source, const PltColumnOptions *options, GError **error)
{
  PltArray *array = source->array;
  g_autofree bool *is_left_out = find_left_out (source, (const char *const *) array->column_labels,
                                                array->n_columns, options, error);
  const size_t n_kept =
      is_left_out != NULL ? list_kept (source, is_left_out, 0, array->n_columns, error) : 0;

  if (n_kept > 0 && n_kept < array->n_columns)
    plt_nmf_keep_columns (array, source->file_columns, n_kept);
  return n_kept > 0;
}

PltNmfSource *
plt_nmf_source_read (const char *path, const PltReading *reading, PltArrayWish wish, GError **error)
{
  g_autoptr (PltNmfSource) source = g_new0 (PltNmfSource, 1);

  source->name = g_filename_display_basename (path);
  if (plt_array_recognises (path))
    source->array = plt_array_load (path, reading, wish, error);
  else
    source->table = plt_table_load (path, PLT_TABLE_COMPLETE, reading, error);
  if (source->array != NULL && source->array->n_rows < plt_array_n_all_rows (source->array))
    source->processes = reading->processes;
  return source->array != NULL || source->table != NULL ? g_steal_pointer (&source) : NULL;
}

bool
plt_nmf_source_select (PltNmfSource *source, PltNmfExpectedRows expected, const PltReading *reading,
                       GError **error)
{
  const PltColumnOptions options = PLT_OPTIONS (PltColumnOptions, reading->params);

  return source->table != NULL ? select_from_table (source, expected, &options, reading, error)
                               : select_from_array (source, &options, error);
}

/* "row 3 (TP53)", or without the brackets if there are no labels. */
static char *
name_place (const char *format, size_t number, GStrv labels, size_t index)
{
  g_autofree char *place = g_strdup_printf (format, number);
  g_autofree char *label = labels != NULL ? plt_excerpt (labels[index]) : NULL;

  return label != NULL ? g_strdup_printf ("%s (%s)", place, label) : g_steal_pointer (&place);
}

static bool
refuse_entry (const PltNmfSource *source, size_t index, const char *reason, GError **error)
{
  const PltArray *array = source->array;
  const PltNmfMatrix x = plt_nmf_view (array);
  size_t i = 0;

  while (plt_nmf_row_start (&x, i + 1) <= index)
    i++;

  const size_t j = plt_nmf_column_at (&x, i, index);
  const PltNumberText value = plt_format_exact (plt_nmf_value (&x, index));
  g_autofree char *row = name_place (_ ("row %zu"), array->n_rows_before + i + 1, array->row_labels,
                                     array->n_rows_before + i);
  g_autofree char *column =
      name_place (_ ("column %zu"), source->file_columns[j] + 1, array->column_labels, j);

  if (source->table != NULL)
    return plt_table_refuse_cell (source->table, i, source->file_columns[j], error,
                                  _ ("%s has %s here. %s"), row, value.text, reason);
  return plt_refuse_input (error, _ ("%s: %s has %s in %s. %s"), source->name, row, value.text,
                           column, reason);
}

bool
plt_nmf_source_refuse (const PltNmfSource *source, PltNmfFlaw flaw, GError **error)
{
  const PltNmfMatrix x = plt_nmf_view (source->array);
  size_t first = 0, count = 0;

  for (size_t index = plt_nmf_n_values (&x); index-- > 0;)
    if (flaw.has_flaw (plt_nmf_value (&x, index)))
      {
        first = index;
        count++;
      }

  double total = (double) count;
  if (!plt_team_sum (source->processes, &total, 1, PLT_FLOAT64, error))
    return false;
  if (count == 0)
    return true;

  g_autofree char *reason = g_strdup_printf (_ (flaw.message), (size_t) total);
  return refuse_entry (source, first, reason, error);
}
