/* Any table with a column for each variable. A "chain" column tells chains apart, in any order of
 * the rows, and a "weight" column weighs them. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const chain_names[] = { "chain", ".chain", "chain__", NULL };
static const char *const counter_names[] = {
  ".draw", "Iteration", "iteration", ".iteration", "step", "state", "Sample", "Gen", NULL,
};

static bool
is_index (const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  return g_strv_contains (chain_names, lower) || g_strv_contains (counter_names, name)
         || g_str_equal (lower, "draw") || g_str_equal (lower, "weight");
}

static ptrdiff_t
find_chain_column (const PltTable *table)
{
  ptrdiff_t column = -1;

  for (const char *const *name = chain_names; column < 0 && *name != NULL; name++)
    column = plt_table_find_column (table, *name);
  return column;
}

static bool
take_weights (PltChainColumns *columns, GError **error)
{
  const PltTable *table = columns->table;
  const ptrdiff_t column = plt_table_find_column (table, "weight");

  if (column < 0)
    return true;
  columns->weights = table->columns[column].numbers;
  for (size_t row = 0; row < table->n_rows; row++)
    if (!isfinite (columns->weights[row]) || columns->weights[row] < 0)
      return plt_table_refuse_cell (table, row, (size_t) column, error,
                                    _ ("a weight is a number of at least 0. If this column is a "
                                       "variable, give it another name."));
  return true;
}

/* The rows of one chain. */
typedef struct
{
  char *name;
  GArray *rows; /* size_t */
} Group;

static void
free_group (void *data)
{
  Group *group = data;

  g_free (group->name);
  g_array_unref (group->rows);
  g_free (group);
}

/* Takes @name. */
static Group *
ensure_group (GPtrArray *groups, GHashTable *by_name, char *name)
{
  Group *group = g_hash_table_lookup (by_name, name);

  if (group != NULL)
    {
      g_free (name);
      return group;
    }
  group = g_new (Group, 1);
  *group = (Group){ name, g_array_new (false, false, sizeof (size_t)) };
  g_hash_table_insert (by_name, name, group);
  g_ptr_array_add (groups, group);
  return group;
}

/* Returns: (transfer full): the groups, in the order of their first rows; or NULL. */
static GPtrArray *
group_rows (const PltTable *table, size_t column, size_t n_rows, GError **error)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (free_group);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  const double *numbers = table->columns[column].numbers;
  Group *group = NULL;

  if (!plt_table_column_is_text (table, column)
      && !plt_table_require_numbers (table, column, false, error))
    return NULL;
  for (size_t row = 0; row < n_rows; row++)
    {
      if (group == NULL || numbers[row] != numbers[row - 1])
        group = ensure_group (groups, by_name, plt_table_cell_text (table, row, column));
      g_array_append_val (group->rows, row);
    }
  return g_steal_pointer (&groups);
}

static bool
add_group (PltChains *chains, const PltChainColumns *columns, const Group *group,
           const PltReading *reading, GError **error)
{
  const size_t *rows = (const void *) group->rows->data, n_rows = group->rows->len;
  const bool is_unbroken = rows[n_rows - 1] - rows[0] == n_rows - 1;
  g_autofree char *name = plt_excerpt (group->name);
  g_autofree char *origin = g_strdup_printf (_ ("%s, chain %s"), columns->table->name, name);

  return plt_chains_add_rows (chains, columns, origin, is_unbroken ? NULL : rows,
                              is_unbroken ? rows[0] : 0, n_rows, reading, error);
}

bool
plt_read_plain_chains (PltChains *chains, const PltTable *table, const PltReading *reading,
                       GError **error)
{
  g_auto (PltChainColumns) columns = { 0 };
  const ptrdiff_t chain_column = find_chain_column (table);

  /* A finished file often lacks its last line end, but one that is being written may be cut. */
  const size_t n_rows = plt_params_switch (reading->params, "follow")
                            ? plt_count_whole_rows (table, reading)
                            : table->n_rows;

  chains->format = N_ ("CSV");
  if (!plt_chain_columns_init (&columns, table, is_index, reading, error)
      || !take_weights (&columns, error))
    return false;
  if (chain_column < 0)
    return plt_chains_add_rows (chains, &columns, table->name, NULL, 0, n_rows, reading, error);

  g_autoptr (GPtrArray) groups = group_rows (table, (size_t) chain_column, n_rows, error);
  for (size_t i = 0; groups != NULL && i < groups->len; i++)
    if (!add_group (chains, &columns, g_ptr_array_index (groups, i), reading, error))
      return false;
  return groups != NULL;
}
