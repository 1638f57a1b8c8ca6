#include "io/roles/roles.h"

#include "base/format.h"

#include <glib/gi18n.h>
#include <math.h>

static const PltChoice role_names[PLT_N_COLUMN_ROLES] = {
  [PLT_COLUMN_DATA] = { "data", N_ ("Data") },
  [PLT_COLUMN_LABEL] = { "label", N_ ("Label") },
  [PLT_COLUMN_GROUP] = { "group", N_ ("Group") },
  [PLT_COLUMN_ORDER] = { "order", N_ ("Order") },
  [PLT_COLUMN_WEIGHT] = { "weight", N_ ("Weight") },
  [PLT_COLUMN_ANNOTATION] = { "annotation", N_ ("Annotation") },
  [PLT_COLUMN_LEFT_OUT] = { "left_out", N_ ("Left out") },
};

const char *
plt_column_role_key (PltColumnRole role)
{
  return role_names[role].key;
}

const char *
plt_column_role_label (PltColumnRole role)
{
  return _ (role_names[role].label);
}

static char *
table_cell_text (const void *table, size_t row, size_t column)
{
  return plt_table_cell_text (table, row, column);
}

PltColumnViews
plt_table_views (const PltTable *table)
{
  return (PltColumnViews){ .name = table->name,
                           .n_rows = table->n_rows,
                           .n_columns = table->n_columns,
                           .columns = table->columns,
                           .n_label_columns = table->n_label_columns,
                           .has_more_rows = plt_table_has_more (table),
                           .cell_text = table_cell_text,
                           .source = table };
}

char *
plt_column_views_text (const PltColumnViews *views, size_t row, size_t column)
{
  const double *numbers = views->columns[column].numbers;

  if (views->cell_text != NULL)
    return views->cell_text (views->source, row, column);
  return g_strdup (numbers == NULL || isnan (numbers[row]) ? ""
                                                           : plt_format_exact (numbers[row]).text);
}

void
plt_column_roles_free (PltColumnRoles *roles)
{
  g_free (roles->columns);
  g_free (roles);
}

GArray *
plt_column_roles_list (const PltColumnRoles *roles, PltColumnRole role)
{
  GArray *columns = g_array_new (false, false, sizeof (size_t));

  for (size_t column = 0; column < roles->n_columns; column++)
    if (roles->columns[column].role == role)
      g_array_append_val (columns, column);
  return columns;
}
