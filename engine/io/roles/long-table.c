#include "io/roles/long-table.h"

#include "io/bytes/name-words.h"
#include "io/roles/column-list.h"
#include "io/roles/names.h"
#include "io/roles/values.h"
#include "io/table/spread.h"

#include <glib/gi18n.h>

/* A long table has a few columns that say where a value belongs. */
#define MAX_COLUMNS 16

/* Of all pairs, for two columns of words whose names say nothing. Half would also take in a single
 * sample whose rows have two labels, as mutation types and their contexts are. */
#define MIN_SHARE_OF_PAIRS 0.75

#define VARIABLES "variable|variables|var|parameter|param|par|key|term|quantity|metric|measure"
#define VALUES "value|values|val"
#define COUNTS "count|counts|n|reads|freq"

static const char *const variable_names[] = {
  [PLT_ROWS_ARE_FEATURES] =
      "sample|sample id|sample name|cell|cell id|barcode|column|" VARIABLES "|name",
  [PLT_ROWS_ARE_STEPS] = VARIABLES "|channel|signal|sensor|joint|name",
  [PLT_ROWS_ARE_DRAWS] = VARIABLES "|name|variable name|parameter name|var name|param name|node",
};

bool
plt_names_long_variables (const char *name, PltRowMeaning rows)
{
  return plt_name_is (name, variable_names[rows]);
}

bool
plt_names_long_values (const char *name)
{
  return plt_name_is (name, VALUES);
}

typedef struct
{
  ptrdiff_t variable, value;
} LongColumns;

static ptrdiff_t
find_named (const PltTable *table, const char *phrases, bool of_words)
{
  for (size_t column = table->n_columns; column-- > 0;)
    if (plt_table_column_is_text (table, column) == of_words
        && plt_name_is (table->columns[column].name, phrases))
      return (ptrdiff_t) column;
  return -1;
}

/* Row, column and value under any names. */
static LongColumns
find_triplets (const PltTable *table, ptrdiff_t variable)
{
  const PltColumnViews views = plt_table_views (table);
  const size_t first = table->n_columns - 3;

  if (table->n_columns < 3 || first > table->n_label_columns
      || !plt_table_column_is_text (table, first) || !plt_table_column_is_text (table, first + 1)
      || plt_table_column_is_text (table, first + 2))
    return (LongColumns){ -1, -1 };

  g_autoptr (PltPartition) rows = plt_partition_new (&views, first, NULL);
  g_autoptr (PltPartition) pairs = plt_partition_new (&views, first + 1, rows);
  const size_t n_columns = plt_count_distinct (&views, first + 1);

  if (pairs->n_parts < table->n_rows || rows->n_parts < 2 || n_columns < 2
      || (variable < 0
          && (double) table->n_rows < MIN_SHARE_OF_PAIRS * (double) (rows->n_parts * n_columns)))
    return (LongColumns){ -1, -1 };
  return (LongColumns){ variable >= 0 ? variable : (ptrdiff_t) first + 1, (ptrdiff_t) first + 2 };
}

/* Whether the user has given the value's or the variable's column a role of its own. */
static bool
is_overruled (const PltTable *table, LongColumns found, const PltColumnOptions *options)
{
  const char *const lists[] = { options->kept, options->groups };

  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      const char *const names[] = { table->columns[found.variable].name,
                                    table->columns[found.value].name };
      bool is_listed[2] = { false, false };

      if (lists[i] != NULL && !g_ascii_isdigit (lists[i][*lists[i] == '#']))
        g_free (plt_column_list_mark (lists[i], (PltColumnNames){ names, 2 }, is_listed));
      if (is_listed[0] || is_listed[1])
        return true;
    }
  return options->roles == PLT_ROLES_PLAIN;
}

/* Steps in blocks under a "name" are sequences of one channel, unless others name the sequences. */
static bool
names_sequences (const PltTable *table, size_t column, const PltPartition *variables)
{
  for (size_t other = 0; other < table->n_columns; other++)
    if (plt_name_hints (table->columns[other].name, PLT_ROWS_ARE_STEPS) & PLT_NAMED_GROUP)
      return false;
  return plt_name_is (table->columns[column].name, "name")
         && variables->n_runs == variables->n_parts;
}

static bool
find_long_columns (const PltTable *table, PltRowMeaning rows, const PltReading *reading,
                   LongColumns *found)
{
  const PltColumnOptions options = PLT_OPTIONS (PltColumnOptions, reading->params);
  const bool has_features = rows == PLT_ROWS_ARE_FEATURES;

  if (table->n_columns > MAX_COLUMNS || table->n_rows < 2 || table->n_rows >= UINT32_MAX)
    return false;
  found->variable = find_named (table, variable_names[rows], true);
  found->value = find_named (table, has_features ? VALUES "|" COUNTS : VALUES, false);
  if (has_features && (found->variable < 0 || found->value < 0))
    *found = find_triplets (table, found->variable);
  if (found->variable < 0 || found->value < 0 || is_overruled (table, *found, &options))
    return false;

  const PltColumnViews views = plt_table_views (table);
  g_autoptr (PltPartition) variables = plt_partition_new (&views, (size_t) found->variable, NULL);
  if (2 * variables->n_parts > table->n_rows && !views.has_more_rows)
    return false;
  return has_features ? variables->n_parts > 1 && table->n_columns > 2
                      : rows == PLT_ROWS_ARE_DRAWS
                            || !names_sequences (table, (size_t) found->variable, variables);
}

typedef struct
{
  PltColumnViews views;
  PltRowMeaning meaning;
  LongColumns columns;
  PltPartition *variables, *rows;
  PltPartition *cells; /* By the variable and the keys together. */
} Planner;

static void
refine (PltPartition **partition, const PltColumnViews *views, size_t column)
{
  g_autoptr (PltPartition) before = *partition;

  *partition = plt_partition_new (views, column, before);
}

static bool
splits (const PltPartition *partition, const PltColumnViews *views, size_t column)
{
  g_autoptr (PltPartition) finer = plt_partition_new (views, column, partition);

  return finer->n_parts > partition->n_parts;
}

/* Takes the columns that it needs to tell the values of a variable apart: first words and those
 * with a name for it, then any numbers that repeat. */
static void
find_rows (Planner *planner)
{
  const PltColumnViews *views = &planner->views;

  for (size_t pass = 0; pass < 2; pass++)
    for (size_t column = 0; column < views->n_columns && planner->cells->n_parts < views->n_rows;
         column++)
      {
        const PltColumn *cells = &views->columns[column];
        const PltNameHints hints = plt_name_hints (cells->name, planner->meaning);

        if ((ptrdiff_t) column == planner->columns.variable
            || (ptrdiff_t) column == planner->columns.value
            || (cells->n_words > 0 || hints != 0) != (pass == 0)
            || !splits (planner->cells, views, column)
            || (!(hints & PLT_NAMED_TIME) && planner->variables->n_parts > 1
                && 4 * plt_count_distinct (views, column) > 3 * views->n_rows))
          continue;
        refine (&planner->cells, views, column);
        refine (&planner->rows, views, column);
      }
}

/* Where the keys do not tell a variable's values apart, its nth goes with the others' nth. */
static void
number_repeats (Planner *planner)
{
  const size_t n = planner->views.n_rows;
  g_autofree double *repeats = g_new (double, n);
  g_autofree size_t *counts = g_new0 (size_t, planner->cells->n_parts);
  const PltColumn column = { .numbers = repeats };

  for (size_t row = 0; row < n; row++)
    repeats[row] = (double) counts[planner->cells->parts[row]]++;
  refine (&planner->rows, &(PltColumnViews){ .n_rows = n, .n_columns = 1, .columns = &column }, 0);
}

static void
give_notices (const Planner *planner, const GPtrArray *dropped, bool absent_is_zero,
              const PltReading *reading)
{
  const PltColumnViews *views = &planner->views;
  const size_t n_absent = planner->rows->n_parts * planner->variables->n_parts - views->n_rows;
  g_autofree char *variable = plt_excerpt (views->columns[planner->columns.variable].name);
  g_autofree char *list = plt_list_names (dropped);

  plt_reading_notice (reading,
                      _ ("%s: the table is long, and was spread into a column for each “%s”. If it "
                         "is not, use ⟦--roles plain⟧."),
                      views->name, variable);
  if (dropped->len > 0)
    plt_reading_notice (reading, _ ("%s: left out what differs among the values of a row: %s."),
                        views->name, list);
  if (n_absent > 0)
    plt_reading_notice (reading,
                        absent_is_zero
                            ? _ ("%s: counts that have no row were taken for 0, %zu in all.")
                            : _ ("%s: values that have no row are missing, %zu in all."),
                        views->name, n_absent);
}

bool
plt_table_spread_if_long (PltTable **table, PltRowMeaning rows, const PltReading *reading,
                          GError **error)
{
  Planner planner = { plt_table_views (*table), .meaning = rows };
  const PltColumnViews *views = &planner.views;

  if (!find_long_columns (*table, rows, reading, &planner.columns))
    return true;

  const size_t variable = (size_t) planner.columns.variable, value = (size_t) planner.columns.value;
  g_autoptr (GArray) keys = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GPtrArray) dropped = g_ptr_array_new ();

  planner.variables = plt_partition_new (views, variable, NULL);
  planner.cells = plt_partition_new (views, variable, NULL);
  planner.rows = plt_partition_new_whole (views->n_rows);
  find_rows (&planner);
  if (planner.cells->n_parts < views->n_rows)
    number_repeats (&planner);
  for (size_t column = 0; column < views->n_columns; column++)
    if (column == variable || column == value)
      continue;
    else if (!splits (planner.rows, views, column))
      g_array_append_val (keys, column);
    else if (column >= views->n_label_columns)
      g_ptr_array_add (dropped, views->columns[column].name);

  const PltSpreadPlan plan = { variable,
                               value,
                               keys,
                               planner.rows->parts,
                               planner.variables->parts,
                               planner.rows->n_parts,
                               planner.variables->n_parts,
                               plt_name_is (views->columns[value].name, COUNTS) };
  give_notices (&planner, dropped, plan.absent_is_zero, reading);
  *table = plt_table_spread (*table, &plan, error);
  plt_partition_free (planner.variables);
  plt_partition_free (planner.cells);
  plt_partition_free (planner.rows);
  return *table != NULL;
}
