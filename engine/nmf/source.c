#include "nmf/source.h"

#include "base/format.h"
#include "io/bytes/parts.h"
#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "io/matrix/keep-columns.h"
#include "io/roles/long-table.h"
#include "io/roles/names.h"
#include "io/roles/report.h"
#include "nmf/arrays.h"
#include "nmf/labels.h"
#include "nmf/options.h"
#include "nmf/summary-rows.h"
#include "nmf/table-values.h"

#include <glib/gi18n.h>

/* The first rows of an array, in which its ids are looked for. */
#define TRIED_ROWS 4096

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
  g_free (source->file_rows);
  g_clear_pointer (&source->table, plt_table_free);
  g_free (source);
}

/* Returns: how many columns are data, which are listed in the source. */
static size_t
list_data (PltNmfSource *source, const PltColumnRoles *roles, GError **error)
{
  GArray *columns = plt_column_roles_list (roles, PLT_COLUMN_DATA);
  const size_t n_columns = columns->len;

  source->file_columns = (size_t *) g_array_free (columns, false);
  if (n_columns == 0)
    plt_refuse_input (error,
                      _ ("%s has no columns of numbers besides its labels and those left out. NMF "
                         "needs a matrix of numbers."),
                      source->name);
  return n_columns;
}

/* Several label columns make one label, such as "C>A ACA". GCT's descriptions are no part of it,
 * nor is an index before true labels. */
static void
label_rows (PltArray *array, const PltTable *table, const PltColumnRoles *roles)
{
  g_autoptr (GArray) labels = plt_column_roles_list (roles, PLT_COLUMN_LABEL);

  for (size_t i = 0; i < labels->len; i++)
    {
      const size_t column = g_array_index (labels, size_t, i);
      const char *name = table->columns[column].name;
      const bool is_first = array->row_labels == NULL;
      const bool is_index = column < table->n_label_columns && table->columns[column].n_words == 0
                            && (*name == '\0' || g_str_has_prefix (name, "Unnamed: "));

      if ((!is_first && g_ascii_strcasecmp (name, "description") == 0)
          || (i + 1 < labels->len && is_index))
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

/* Returns: the fewest columns at the left that give most of the expected labels, or that have the
 * expected heading; or 0. */
static size_t
count_expected_label_columns (const PltTable *table, PltNmfExpectedRows expected)
{
  PltColumnVerdict verdicts[MAX_EXPECTED_LABEL_COLUMNS];
  const size_t end =
      expected.labels != NULL ? MIN (MAX_EXPECTED_LABEL_COLUMNS + 1, table->n_columns) : 0;

  for (size_t n = 1; n < end; n++)
    {
      g_autoptr (PltArray) candidate = g_new0 (PltArray, 1);

      verdicts[n - 1].role = PLT_COLUMN_LABEL;
      candidate->n_rows = table->n_rows;
      label_rows (candidate, table, &(PltColumnRoles){ .n_columns = n, .columns = verdicts });
      if (2 * plt_nmf_count_shared_labels (candidate->row_labels, expected.labels)
          > MIN (table->n_rows, g_strv_length (expected.labels)))
        return n;
    }
  return g_strcmp0 (table->columns[0].name, expected.heading) == 0;
}

/* A component may look like anything, so in a factor only a name can make numbers something else.
 */
static PltColumnRoles *
decide_for_factor (const PltTable *table, PltNmfExpectedRows expected, const PltReading *reading,
                   GError **error)
{
  const PltColumnViews views = plt_table_views (table);
  const size_t n_labels = count_expected_label_columns (table, expected);
  g_autofree PltColumnVerdict *known = g_new0 (PltColumnVerdict, table->n_columns);

  for (size_t column = table->n_label_columns; column < table->n_columns; column++)
    if (column < n_labels)
      known[column] = (PltColumnVerdict){ PLT_COLUMN_LABEL, _ ("the data’s labels"), true };
    else if (table->columns[column].n_words == 0
             && plt_name_hints (table->columns[column].name, PLT_ROWS_ARE_FEATURES) == 0)
      known[column] = (PltColumnVerdict){ PLT_COLUMN_DATA, _ ("numbers"), false };
  return plt_column_roles_decide (
      &views, (PltRoleRequest){ .rows = PLT_ROWS_ARE_FEATURES, .known = known }, reading, error);
}

static bool
copy_numbers (PltNmfSource *source, bool is_x, const PltReading *reading, GError **error)
{
  PltArray *array = source->array;
  g_autofree const double **columns = g_new (const double *, array->n_columns);

  for (size_t j = 0; j < array->n_columns; j++)
    {
      if (!plt_table_require_numbers (source->table, source->file_columns[j], true, error))
        return false;
      columns[j] = source->table->columns[source->file_columns[j]].numbers;
    }
  if (PLT_OPTIONS (PltColumnOptions, reading->params).roles == PLT_ROLES_AUTO)
    source->file_rows = plt_nmf_drop_summary_rows (array, columns, source->name, reading);

  /* Where numbers mark what is missing, the non-zeros are not known yet. */
  const PltNmfOptions options = plt_nmf_options (reading->params);
  const size_t listing_limit =
      is_x && options.missing == PLT_NMF_MISSING_BLANK
          ? plt_nmf_listing_limit (&options, (double) (array->n_rows * array->n_columns))
          : 0;
  return plt_nmf_fill_from_columns (array, columns, source->file_rows, listing_limit, reading,
                                    error);
}

static PltColumnRoles *
decide_for_x (PltNmfSource *source, const PltReading *reading, GError **error)
{
  if (!plt_table_spread_if_long (&source->table, PLT_ROWS_ARE_FEATURES, reading, error))
    return NULL;

  const PltColumnViews views = plt_table_views (source->table);
  return plt_column_roles_decide (&views, (PltRoleRequest){ .rows = PLT_ROWS_ARE_FEATURES },
                                  reading, error);
}

static bool
select_from_table (PltNmfSource *source, const PltNmfExpectedRows *expected,
                   const PltReading *reading, GError **error)
{
  g_autoptr (PltColumnRoles) roles =
      expected != NULL ? decide_for_factor (source->table, *expected, reading, error)
                       : decide_for_x (source, reading, error);
  if (roles == NULL)
    return false;

  const PltTable *table = source->table;
  PltArray *array = source->array = g_new0 (PltArray, 1);
  array->n_rows = table->n_rows;
  array->n_columns = list_data (source, roles, error);
  if (array->n_columns == 0)
    return false;
  label_rows (array, table, roles);
  if (table->has_header)
    array->column_labels = g_new0 (char *, array->n_columns + 1);
  for (size_t j = 0; table->has_header && j < array->n_columns; j++)
    array->column_labels[j] = g_strdup (table->columns[source->file_columns[j]].name);
  return copy_numbers (source, expected == NULL, reading, error);
}

/* Collective: gives the columns at either end their first @n_rows.
 * Returns: (transfer full): the block that they point into, or NULL. */
static double *
view_end_columns (const PltNmfSource *source, size_t n_rows, PltColumn *columns, GError **error)
{
  const PltArray *array = source->array;
  const PltNmfMatrix x = plt_nmf_view (array);
  const size_t n_viewed = MIN (array->n_columns, 2 * PLT_END_COLUMNS);
  const size_t end = MIN (n_rows, array->n_rows_before + array->n_rows);
  g_autofree double *block = g_new0 (double, n_viewed *n_rows);

  for (size_t i = 0; i < n_viewed; i++)
    {
      const size_t column = i < PLT_END_COLUMNS ? i : array->n_columns - n_viewed + i;

      columns[column].numbers = block + i * n_rows;
      for (size_t row = array->n_rows_before; row < end; row++)
        block[i * n_rows + row] = plt_nmf_find_entry (&x, row - array->n_rows_before, column);
    }
  return plt_team_sum (source->processes, block, n_viewed * n_rows, PLT_FLOAT64, error)
             ? g_steal_pointer (&block)
             : NULL;
}

/* Only the user leaves a column of an array out. But a table that was saved as a bare array may
 * still have its ids, which are a question. */
static bool
select_from_array (PltNmfSource *source, bool is_x, const PltReading *reading, GError **error)
{
  PltArray *array = source->array;
  const PltColumnOptions options = PLT_OPTIONS (PltColumnOptions, reading->params);
  const bool has_lists = options.left_out != NULL || options.kept != NULL;
  const bool may_have_ids = is_x && options.roles == PLT_ROLES_AUTO && array->image_width == 0
                            && array->row_labels == NULL && array->column_labels == NULL;
  const size_t n_rows = may_have_ids ? MIN (plt_array_n_all_rows (array), TRIED_ROWS) : 0;

  if (array->column_labels != NULL)
    plt_note_listable_parts ("leave-out", (const char *const *) array->column_labels,
                             array->n_columns);
  if (!has_lists && n_rows == 0)
    return true;

  g_autofree PltColumn *columns = g_new0 (PltColumn, array->n_columns);
  g_autofree double *ends = n_rows > 0 ? view_end_columns (source, n_rows, columns, error) : NULL;
  const PltColumnViews views = { source->name, n_rows, array->n_columns, .columns = columns };
  PltReading own = *reading;

  if (n_rows > 0 && ends == NULL)
    return false;
  for (size_t j = 0; j < array->n_columns; j++)
    columns[j].name = array->column_labels != NULL ? array->column_labels[j] : (char *) "";
  if (own.columns != NULL && (own.columns->wants_cells || !has_lists))
    own.columns = NULL;

  g_autoptr (PltColumnRoles) roles = plt_column_roles_decide (
      &views, (PltRoleRequest){ .rows = PLT_ROWS_ARE_FEATURES, .is_array = true }, &own, error);
  const size_t n_kept = roles != NULL ? list_data (source, roles, error) : 0;
  if (n_kept > 0 && n_kept < array->n_columns)
    plt_array_keep_columns (array, source->file_columns, n_kept);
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
plt_nmf_source_select (PltNmfSource *source, const PltNmfExpectedRows *expected,
                       const PltReading *reading, GError **error)
{
  return source->table != NULL ? select_from_table (source, expected, reading, error)
                               : select_from_array (source, expected == NULL, reading, error);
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
  const size_t file_row = source->file_rows != NULL ? source->file_rows[i] : i;
  const size_t file_column = source->file_columns != NULL ? source->file_columns[j] : j;
  const PltNumberText value = plt_format_exact (plt_nmf_value (&x, index));
  g_autofree char *row = name_place (_ ("row %zu"), array->n_rows_before + file_row + 1,
                                     array->row_labels, array->n_rows_before + i);
  g_autofree char *column = name_place (_ ("column %zu"), file_column + 1, array->column_labels, j);

  if (source->table != NULL)
    return plt_table_refuse_cell (source->table, file_row, file_column, error,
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

  g_autofree char *reason =
      g_strdup_printf (_ (flaw.message), plt_format_count ((size_t) total).text);
  return refuse_entry (source, first, reason, error);
}
