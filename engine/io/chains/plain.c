/* Any table with a column for each variable. A "chain" column tells chains apart, in any order of
 * the rows, and a "weight" column weighs them. */
#include "io/chains/format.h"
#include "io/groups.h"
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

static bool
add_group (PltChainFile *file, const PltRowGroup *group, GError **error)
{
  const size_t *rows = (const void *) group->rows->data, n_rows = group->rows->len;
  const bool is_unbroken = plt_row_group_is_unbroken (group);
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
  if (!plt_table_column_is_text (table, chain_column)
      && !plt_table_require_numbers (table, chain_column, false, error))
    return false;

  g_autoptr (GPtrArray) groups = plt_table_group_rows (table, (size_t) chain_column, error);
  for (size_t i = 0; groups != NULL && i < groups->len; i++)
    if (!add_group (file, g_ptr_array_index (groups, i), error))
      return false;
  return groups != NULL;
}

const PltChainFormat plt_plain_chain_format = { .name = N_ ("CSV"), .read = read_plain };
