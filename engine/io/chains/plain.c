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

typedef struct
{
  size_t column;
  bool is_text;
  GPtrArray *groups; /* NULL before the first piece. */
} Grouping;

static bool
group_piece (PltChainFile *file, void *data, GError **error)
{
  Grouping *grouping = data;
  const PltTable *table = file->table;

  if (!grouping->is_text && !plt_table_require_numbers (table, grouping->column, false, error))
    return false;
  if (grouping->groups == NULL)
    return (grouping->groups = plt_table_group_rows (table, grouping->column, error)) != NULL;
  return plt_table_group_more_rows (table, grouping->column, file->n_rows, grouping->groups, error);
}

/* Afterwards the groups follow one another. */
static bool
unshuffle (PltChainFile *file, const GPtrArray *groups, GError **error)
{
  bool is_in_order = true;

  for (size_t i = 0; i < groups->len; i++)
    is_in_order &= plt_row_group_is_unbroken (groups->pdata[i]);
  if (is_in_order)
    return true;
  if (!plt_chains_require_room (file->chains, file->reading, 0, file->n_rows, error))
    return plt_chain_file_blame (file, error);

  g_autoptr (GArray) order = g_array_sized_new (false, false, sizeof (size_t), file->n_rows);
  for (size_t i = 0; i < groups->len; i++)
    {
      const GArray *rows = ((const PltRowGroup *) groups->pdata[i])->rows;

      g_array_append_vals (order, rows->data, rows->len);
    }
  return plt_chain_columns_reorder (&file->columns, (const void *) order->data, order->len, error);
}

static bool
read_groups (PltChainFile *file, size_t column, GError **error)
{
  Grouping grouping = { column, plt_table_column_is_text (file->table, column), NULL };
  bool ok = plt_chain_file_read_table (file, group_piece, &grouping, error)
            && unshuffle (file, grouping.groups, error);
  g_autoptr (GPtrArray) groups = grouping.groups;

  for (size_t i = 0, first = 0; ok && i < groups->len; i++)
    {
      const PltRowGroup *group = groups->pdata[i];
      g_autofree char *name = plt_excerpt (group->name);
      g_autofree char *origin = g_strdup_printf (_ ("%s, chain %s"), file->name, name);

      ok = plt_chain_file_add (file, origin, first, group->rows->len, error);
      first += group->rows->len;
    }
  return ok;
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
  if (chain_column >= 0)
    return read_groups (file, (size_t) chain_column, error);
  return plt_chain_file_read_table (file, NULL, NULL, error)
         && plt_chain_file_add (file, file->name, 0, file->n_rows, error);
}

const PltChainFormat plt_plain_chain_format = { .name = N_ ("CSV"), .read = read_plain };
