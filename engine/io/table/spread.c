#include "io/table/spread.h"

#include "io/table/table-private.h"

#include <math.h>

#define ABSENT UINT32_MAX

typedef struct
{
  PltTable *table;      /* The long one. */
  size_t *long_columns; /* For each column. */
  uint32_t *long_rows;  /* For each cell, a column after another. */
  bool absent_is_zero;
} Spread;

static void
free_spread (void *state)
{
  Spread *spread = state;

  plt_table_free (spread->table);
  g_free (spread->long_columns);
  g_free (spread->long_rows);
  g_free (spread);
}

static bool
has_more (const PltTable *table)
{
  return false;
}

static PltCell
find_cell (const PltTable *table, size_t row, size_t place)
{
  static const char zero[] = "0";
  const Spread *spread = table->source->state;
  const uint32_t long_row = spread->long_rows[place * table->n_rows + row];

  return long_row == ABSENT ? (PltCell){ zero, zero + spread->absent_is_zero, false }
                            : plt_table_cell (spread->table, long_row, spread->long_columns[place]);
}

static char *
name_cell (const PltTable *table, size_t row, size_t place)
{
  const Spread *spread = table->source->state;
  uint32_t long_row = spread->long_rows[place * table->n_rows + row];

  for (size_t other = 0; long_row == ABSENT; other++)
    long_row = spread->long_rows[other * table->n_rows + row];
  return plt_table_name_cell (spread->table, long_row, spread->long_columns[place]);
}

static const PltTableOrigin origin = {
  .has_more = has_more, .cell = find_cell, .name_cell = name_cell, .free_state = free_spread
};

static void
place_cells (PltTable *wide, const PltSpreadPlan *plan)
{
  const Spread *spread = wide->source->state;
  const size_t n_keys = plan->keys->len, n_rows = wide->n_rows;

  memset (spread->long_rows, 0xff, n_rows * wide->n_columns * sizeof (uint32_t));
  for (size_t i = spread->table->n_rows; i-- > 0;)
    {
      const size_t row = plan->rows[i];

      for (size_t key = 0; key < n_keys; key++)
        spread->long_rows[key * n_rows + row] = (uint32_t) i;
      spread->long_rows[(n_keys + plan->variables[i]) * n_rows + row] = (uint32_t) i;
      wide->source->rows[row] = (PltRow){ "", plt_table_line (spread->table, i) };
    }
}

static void
fill_column (PltTable *wide, size_t column, const PltSpreadPlan *plan)
{
  const Spread *spread = wide->source->state;
  const PltColumn *from = &spread->table->columns[spread->long_columns[column]];
  const uint32_t *long_rows = spread->long_rows + column * wide->n_rows;
  PltColumn *to = &wide->columns[column];

  to->numbers = wide->source->numbers + column * wide->n_rows;
  for (size_t row = 0; row < wide->n_rows; row++)
    {
      const bool is_absent = long_rows[row] == ABSENT;

      to->numbers[row] =
          is_absent ? (plan->absent_is_zero ? 0 : NAN) : from->numbers[long_rows[row]];
      if (to->name == NULL && !is_absent)
        to->name = column < plan->keys->len
                       ? g_strdup (from->name)
                       : plt_table_cell_text (spread->table, long_rows[row], plan->variable_column);
      if (!isnan (to->numbers[row]))
        continue;

      const PltCell cell = find_cell (wide, row, column);
      double unused = 0;
      if (plt_means_missing (cell.start, cell.end))
        to->n_missing++;
      else if (!plt_parse_any_number (cell.start, cell.end, &unused) || !isnan (unused))
        to->n_words++;
    }
}

PltTable *
plt_table_spread (PltTable *table, const PltSpreadPlan *plan, GError **error)
{
  const size_t n_columns = plan->keys->len + plan->n_variables;
  g_autoptr (PltTable) wide = g_new (PltTable, 1);
  Spread *spread = g_new (Spread, 1);
  PltTableSource *source = g_new (PltTableSource, 1);

  *spread = (Spread){ table, g_new (size_t, n_columns), NULL, plan->absent_is_zero };
  *source = (PltTableSource){ .origin = &origin,
                              .state = spread,
                              .notation = table->source->notation,
                              .rows = g_new (PltRow, plan->n_rows),
                              .cell_indices = g_new (size_t, n_columns) };
  *wide = (PltTable){ .name = g_strdup (table->name),
                      .n_rows = plan->n_rows,
                      .n_columns = n_columns,
                      .columns = g_new0 (PltColumn, n_columns),
                      .has_header = true,
                      .comments = g_ptr_array_ref (table->comments),
                      .source = source };
  source->numbers = plt_input_realloc (NULL, plan->n_rows, n_columns * sizeof (double), error);
  if (source->numbers != NULL)
    spread->long_rows =
        plt_input_realloc (NULL, plan->n_rows, n_columns * sizeof (uint32_t), error);
  if (spread->long_rows == NULL)
    {
      g_prefix_error (error, "%s: ", table->name);
      return NULL;
    }
  place_cells (wide, plan);
  for (size_t column = 0; column < n_columns; column++)
    {
      source->cell_indices[column] = column;
      spread->long_columns[column] = column < plan->keys->len
                                         ? g_array_index (plan->keys, size_t, column)
                                         : plan->value_column;
      fill_column (wide, column, plan);
    }
  return g_steal_pointer (&wide);
}
