/* What spreadsheets and data frames add around the data: spacer columns, totals and an index. */
#include "io/table/table-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOTAL_TOLERANCE 1e-3 /* Of the sum of magnitudes; a spreadsheet saves rounded figures. */

static bool
is_spacer (const PltTable *table, size_t column)
{
  if (table->columns[column].name[0] != '\0' || table->columns[column].n_missing < table->n_rows)
    return false;
  for (size_t row = 0; row < table->n_rows; row++)
    if (!plt_cell_is_empty (plt_table_cell (table, row, column)))
      return false;
  return true;
}

static void
drop_spacers (PltTableLoad *load)
{
  PltTable *table = load->table;
  size_t n_kept = 0;

  for (size_t column = 0; column < table->n_columns; column++)
    {
      if (column >= table->n_label_columns && is_spacer (table, column))
        {
          g_free (table->columns[column].name);
          continue;
        }
      table->source->cell_indices[n_kept] = column;
      table->columns[n_kept++] = table->columns[column];
    }

  const size_t n_dropped = table->n_columns - n_kept;
  if (n_dropped > 0)
    plt_reading_notice (
        load->reading,
        ngettext ("%s: left out %zu empty column.", "%s: left out %zu empty columns.", n_dropped),
        table->name, n_dropped);
  table->n_columns = n_kept;
}

static bool
ends_with_sum (const PltTable *table, const PltColumn *column)
{
  double sum = 0, magnitude = 0;

  for (size_t row = 0; row + 1 < table->n_rows; row++)
    if (!isnan (column->numbers[row]))
      {
        sum += column->numbers[row];
        magnitude += fabs (column->numbers[row]);
      }
  return fabs (column->numbers[table->n_rows - 1] - sum) <= TOTAL_TOLERANCE * magnitude;
}

/* The label alone is not enough: a row of data may be called Total. */
static bool
ends_with_totals (const PltTable *table)
{
  g_autofree char *label = plt_table_cell_text (table, table->n_rows - 1, 0);
  size_t n_sums = 0;

  if (table->n_rows < 3
      || !g_regex_match_simple ("^(grand )?(totals?|sum):?$", label, G_REGEX_CASELESS, 0))
    return false;
  for (size_t i = 1; i < table->n_columns; i++)
    {
      if (isnan (table->columns[i].numbers[table->n_rows - 1]))
        continue;
      if (!ends_with_sum (table, &table->columns[i]))
        return false;
      n_sums++;
    }
  return n_sums > 0;
}

static void
drop_totals (PltTableLoad *load)
{
  PltTable *table = load->table;
  const size_t last = --table->n_rows;

  for (size_t i = 0; i < table->n_columns; i++)
    {
      const PltCell cell = plt_table_cell (table, last, i);
      double unused = 0;

      if (plt_means_missing (cell.start, cell.end))
        table->columns[i].n_missing--;
      else if (!plt_parse_number (cell.start, cell.end, table->source->notation, &unused))
        table->columns[i].n_words--;
    }
  table->ends_in_mid_line = false;
  plt_reading_notice (load->reading, _ ("%s: left out line %jd, the totals of the rows above it."),
                      table->name, (intmax_t) table->source->rows[last].line);
}

/* pandas leaves its index unnamed, and calls it "Unnamed: 0" once it has been read and saved. */
static void
mark_index (PltTable *table)
{
  size_t column = 0;

  if (!table->has_header || table->n_label_columns > 0)
    return;
  while (column + 1 < table->n_columns
         && (table->columns[column].name[0] == '\0'
             || g_str_has_prefix (table->columns[column].name, "Unnamed: 0")))
    column++;
  table->n_label_columns = column;
}

void
plt_tidy_table (PltTableLoad *load)
{
  drop_spacers (load);
  plt_join_header_rows (load);
  if (load->layout.n_declared_rows == 0 && !plt_table_has_more (load->table)
      && ends_with_totals (load->table))
    drop_totals (load);
  mark_index (load->table);
}
