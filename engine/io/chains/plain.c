/* Any table with a column for each variable. A "chain" column tells chains apart, in any order of
 * the rows, and a "weight" column weighs them. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>

static ptrdiff_t
find_chain_column (const PltTable *table)
{
  for (size_t i = 0; i < table->n_columns; i++)
    if (plt_names_chain (table->columns[i].name))
      return (ptrdiff_t) i;
  return -1;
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
group_rows (const PltTable *table, size_t column, GError **error)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (free_group);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  const double *numbers = table->columns[column].numbers;
  Group *group = NULL;

  if (!plt_table_column_is_text (table, column)
      && !plt_table_require_numbers (table, column, false, error))
    return NULL;
  for (size_t row = 0; row < table->n_rows; row++)
    {
      if (group == NULL || numbers[row] != numbers[row - 1])
        group = ensure_group (groups, by_name, plt_table_cell_text (table, row, column));
      g_array_append_val (group->rows, row);
    }
  return g_steal_pointer (&groups);
}

static bool
add_group (PltChainFile *file, const Group *group, GError **error)
{
  const size_t *rows = (const void *) group->rows->data, n_rows = group->rows->len;
  const bool is_unbroken = rows[n_rows - 1] - rows[0] == n_rows - 1;
  g_autofree char *name = plt_excerpt (group->name);
  g_autofree char *origin = g_strdup_printf (_ ("%s, chain %s"), file->name, name);

  return plt_chain_file_add (file, origin, is_unbroken ? NULL : rows, is_unbroken ? rows[0] : 0,
                             n_rows, error);
}

/* A last row without a line end is kept, since editors and spreadsheets save it so. */
static bool
read_plain (PltChainFile *file, GError **error)
{
  const PltTable *table = file->table;
  const ptrdiff_t chain_column = find_chain_column (table);

  if (!table->has_header && table->n_columns > 2)
    plt_reading_notice (file->reading,
                        _ ("%s has no header, so each column was taken for a variable. If it is a "
                           "GetDist or MontePython chain, put its .paramnames file beside it."),
                        file->name);
  if (!plt_chain_columns_add_table (&file->columns, table, file->reading, error))
    return false;
  if (chain_column < 0)
    return plt_chain_file_add (file, file->name, NULL, 0, table->n_rows, error);

  g_autoptr (GPtrArray) groups = group_rows (table, (size_t) chain_column, error);
  for (size_t i = 0; groups != NULL && i < groups->len; i++)
    if (!add_group (file, g_ptr_array_index (groups, i), error))
      return false;
  return groups != NULL;
}

const PltChainFormat plt_plain_chain_format = { .name = N_ ("CSV"), .read = read_plain };
