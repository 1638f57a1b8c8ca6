/* What can be asked of a table once it is loaded. */
#include "io/bytes/apostrophe.h"
#include "io/bytes/reading.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>
#include <math.h>

char *
plt_cell_label (PltCell cell)
{
  return plt_drop_apostrophe (plt_cell_text (cell));
}

bool
plt_table_has_more (const PltTable *table)
{
  const PltTableSource *source = table->source;

  return source->origin != NULL ? source->origin->has_more (table) : source->text.stream != NULL;
}

double *
plt_table_take_numbers (PltTable *table, const size_t *columns, size_t n_columns, GError **error)
{
  const size_t n_rows = table->n_rows, n_values = MAX (n_columns * n_rows, 1);
  double *packed = table->source->grows || n_rows == 0
                       ? plt_input_realloc (NULL, n_values, sizeof (double), error)
                       : g_steal_pointer (&table->source->numbers);

  if (packed == NULL)
    return NULL;
  for (size_t i = 0; i < n_columns && n_rows > 0; i++)
    memmove (packed + i * n_rows, table->columns[columns[i]].numbers, n_rows * sizeof (double));
  for (size_t i = 0; i < table->n_columns && !table->source->grows; i++)
    table->columns[i].numbers = NULL;
  return g_renew (double, packed, n_values);
}

void
plt_table_free (PltTable *table)
{
  for (size_t i = 0; i < table->n_columns; i++)
    g_free (table->columns[i].name);
  if (table->source->origin != NULL)
    table->source->origin->free_state (table->source->state);
  plt_text_clear (&table->source->text);
  g_free (table->source->rows);
  g_free (table->source->cell_indices);
  g_free (table->source->numbers);
  g_free (table->source);
  g_ptr_array_unref (table->comments);
  g_free (table->columns);
  g_free (table->name);
  g_free (table);
}

ptrdiff_t
plt_table_find_column (const PltTable *table, const char *name)
{
  for (size_t i = 0; i < table->n_columns; i++)
    if (g_ascii_strcasecmp (table->columns[i].name, name) == 0)
      return (ptrdiff_t) i;
  return -1;
}

bool
plt_table_column_is_text (const PltTable *table, size_t column)
{
  const PltColumn *cells = &table->columns[column];

  return 2 * cells->n_words > table->n_rows - cells->n_missing;
}

PltCell
plt_table_cell (const PltTable *table, size_t row, size_t column)
{
  const PltTableSource *source = table->source;

  if (source->origin != NULL && source->origin->cell != NULL)
    return source->origin->cell (table, row, source->cell_indices[column]);
  return plt_cell_at (source->rows[row].start, source->delimiter, source->cell_indices[column]);
}

char *
plt_table_cell_text (const PltTable *table, size_t row, size_t column)
{
  return plt_cell_label (plt_table_cell (table, row, column));
}

int64_t
plt_table_line (const PltTable *table, size_t row)
{
  return table->source->rows[row].line;
}

static bool
require_number (const PltTable *table, size_t row, size_t column, bool may_be_missing,
                GError **error)
{
  const PltCell cell = plt_table_cell (table, row, column);
  double unused = 0;

  if (plt_parse_number (cell.start, cell.end, table->source->notation, &unused))
    return true;
  if (plt_means_missing (cell.start, cell.end))
    return may_be_missing
           || plt_table_refuse_cell (table, row, column, error,
                                     _ ("the value is missing. Fill it in, or remove the row."));

  g_autofree char *text = plt_cell_text (cell);
  g_autofree char *excerpt = plt_excerpt (text);
  if (plt_parse_any_number (cell.start, cell.end, &unused))
    return plt_table_refuse_cell (table, row, column, error,
                                  _ ("“%s” has the other decimal mark. Use one mark throughout, or "
                                     "name it with ⟦--decimal⟧."),
                                  excerpt);
  return plt_table_refuse_cell (table, row, column, error,
                                _ ("“%s” is not a number. Correct it, or remove the row."),
                                excerpt);
}

bool
plt_table_require_numbers (const PltTable *table, size_t column, bool may_be_missing,
                           GError **error)
{
  const PltColumn *cells = &table->columns[column];

  if (cells->n_words == 0 && (may_be_missing || cells->n_missing == 0))
    return true;
  for (size_t row = 0; row < table->n_rows; row++)
    if (isnan (cells->numbers[row]) && !require_number (table, row, column, may_be_missing, error))
      return false;
  return true;
}

char *
plt_table_name_cell (const PltTable *table, size_t row, size_t column)
{
  const PltTableSource *source = table->source;
  const size_t place = source->cell_indices[column];

  if (source->origin != NULL)
    return source->origin->name_cell (table, row, place);
  return g_strdup_printf (_ ("line %jd, column %zu"), (intmax_t) plt_table_line (table, row),
                          place + 1);
}

bool
plt_table_refuse_cell (const PltTable *table, size_t row, size_t column, GError **error,
                       const char *format, ...)
{
  g_autofree char *place = plt_table_name_cell (table, row, column);
  g_autofree char *name = plt_excerpt (table->columns[column].name);
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (name[0] == '\0')
    return plt_refuse_input (error, "%s: %s: %s", table->name, place, message);
  return plt_refuse_input (error, "%s: %s (%s): %s", table->name, place, name, message);
}
