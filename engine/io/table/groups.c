#include "io/table/groups.h"

#include "base/format.h"
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"
#include "io/table/table-private.h"

#include <glib/gi18n.h>

static void
free_group (void *data)
{
  PltRowGroup *group = data;

  g_free (group->name);
  g_array_unref (group->rows);
  g_free (group);
}

static PltRowGroup *
add_group (GPtrArray *groups, const char *name)
{
  PltRowGroup *group = g_new (PltRowGroup, 1);

  *group = (PltRowGroup){ g_strdup (name), g_array_new (false, false, sizeof (size_t)) };
  g_ptr_array_add (groups, group);
  return group;
}

static PltRowGroup *
ensure_group (GPtrArray *groups, GHashTable *by_name, const char *name)
{
  PltRowGroup *group = g_hash_table_lookup (by_name, name);

  if (group == NULL)
    {
      group = add_group (groups, name);
      g_hash_table_insert (by_name, group->name, group);
    }
  return group;
}

/* By the text and not the number, since 1.1 and 1.10 may be two experiments. */
static bool
is_like_previous (const PltTable *table, size_t row, size_t column)
{
  const PltCell cell = plt_table_cell (table, row, column);
  const PltCell previous = plt_table_cell (table, row - 1, column);

  return cell.end - cell.start == previous.end - previous.start
         && memcmp (cell.start, previous.start, cell.end - cell.start) == 0;
}

bool
plt_table_group_more_rows (const PltTable *table, size_t column, size_t first_row,
                           GPtrArray *groups, GError **error)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  PltRowGroup *group = NULL;

  for (size_t i = 0; i < groups->len; i++)
    g_hash_table_insert (by_name, ((PltRowGroup *) groups->pdata[i])->name, groups->pdata[i]);
  for (size_t row = 0; row < table->n_rows; row++)
    {
      if (group == NULL || !is_like_previous (table, row, column))
        {
          g_autofree char *name = plt_table_cell_text (table, row, column);

          group = ensure_group (groups, by_name, name);
        }
      if (groups->len > PLT_MAX_GROUPS)
        return plt_table_refuse_cell (table, row, column, error,
                                      _ ("the column splits the rows into over %d groups. If it is "
                                         "not meant to, give it another name."),
                                      PLT_MAX_GROUPS);

      const size_t number = first_row + row;
      g_array_append_val (group->rows, number);
    }
  return true;
}

GPtrArray *
plt_table_group_rows (const PltTable *table, size_t column, GError **error)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (free_group);

  return plt_table_group_more_rows (table, column, 0, groups, error) ? g_steal_pointer (&groups)
                                                                     : NULL;
}

GPtrArray *
plt_table_split_groups (const PltTable *table, const GPtrArray *groups, size_t column,
                        GError **error)
{
  g_autoptr (GPtrArray) own = plt_table_group_rows (table, column, error);

  return own != NULL ? plt_row_groups_cross (groups, own, table->n_rows) : NULL;
}

GPtrArray *
plt_table_group_all (const PltTable *table, const char *name)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func (free_group);
  const PltRowGroup *group = add_group (groups, name);

  for (size_t row = 0; row < table->n_rows; row++)
    g_array_append_val (group->rows, row);
  return groups;
}

GPtrArray *
plt_group_values (const char *name, const double *values, size_t n_values, GError **error)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (free_group);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  PltRowGroup *group = NULL;

  for (size_t row = 0; row < n_values && groups->len <= PLT_MAX_GROUPS; row++)
    {
      if (group == NULL || values[row] != values[row - 1])
        group = ensure_group (groups, by_name, plt_format_exact (values[row]).text);
      g_array_append_val (group->rows, row);
    }
  if (groups->len <= PLT_MAX_GROUPS)
    return g_steal_pointer (&groups);
  plt_refuse_input (error,
                    _ ("“%s” splits the rows into over %d groups. If it is not meant to, give it "
                       "another name."),
                    name, PLT_MAX_GROUPS);
  return NULL;
}

bool
plt_row_group_is_unbroken (const PltRowGroup *group)
{
  const size_t *rows = (const void *) group->rows->data, n_rows = group->rows->len;

  return rows[n_rows - 1] - rows[0] == n_rows - 1;
}

/* Returns: (transfer container): the name of each row's group. */
static const char **
find_owners (const GPtrArray *groups, size_t n_rows)
{
  const char **owners = g_new0 (const char *, n_rows);

  for (size_t i = 0; i < groups->len; i++)
    {
      const PltRowGroup *group = groups->pdata[i];

      for (size_t j = 0; j < group->rows->len; j++)
        owners[g_array_index (group->rows, size_t, j)] = group->name;
    }
  return owners;
}

GPtrArray *
plt_row_groups_cross (const GPtrArray *outer, const GPtrArray *inner, size_t n_rows)
{
  g_autofree const char **first = find_owners (outer, n_rows);
  g_autofree const char **second = find_owners (inner, n_rows);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *crossed = g_ptr_array_new_with_free_func (free_group);
  PltRowGroup *group = NULL;

  for (size_t row = 0; row < n_rows; row++)
    {
      if (group == NULL || first[row] != first[row - 1] || second[row] != second[row - 1])
        {
          g_autofree char *name = g_strconcat (first[row], " ", second[row], NULL);

          group = ensure_group (crossed, by_name, name);
        }
      g_array_append_val (group->rows, row);
    }
  return crossed;
}
