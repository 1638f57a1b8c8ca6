#include "io/roles/settings.h"

#define NO_FIELD SIZE_MAX

static const size_t role_fields[PLT_N_COLUMN_ROLES] = {
  [PLT_COLUMN_DATA] = offsetof (PltColumnOptions, kept),
  [PLT_COLUMN_LABEL] = offsetof (PltColumnOptions, labels),
  [PLT_COLUMN_GROUP] = offsetof (PltColumnOptions, groups),
  [PLT_COLUMN_ORDER] = offsetof (PltColumnOptions, order),
  [PLT_COLUMN_WEIGHT] = offsetof (PltColumnOptions, weight),
  [PLT_COLUMN_ANNOTATION] = NO_FIELD,
  [PLT_COLUMN_LEFT_OUT] = offsetof (PltColumnOptions, left_out),
};

bool
plt_param_names_columns (const PltParam *param)
{
  return g_strcmp0 (param->field.options, "PltColumnOptions") == 0
         && param->field.type == PLT_FIELD_TEXT;
}

const char *
plt_column_role_param (const PltParams *params, PltColumnRole role)
{
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (plt_param_names_columns (param) && param->field.offset == role_fields[role])
        return param->key;
    }
  return NULL;
}

/* A list that needs no change stays as it was typed. */
static void
set_listed (PltParams *params, const PltParam *param, PltColumnNames columns, size_t column,
            bool wanted)
{
  const char *before = plt_params_text (params, param->key);
  g_autofree bool *is_listed = g_new0 (bool, columns.n_columns);

  g_free (param->field.offset == role_fields[PLT_COLUMN_LABEL]
              ? plt_column_list_mark_labels (before, columns, is_listed)
              : plt_column_list_mark (before, columns, is_listed));
  if (is_listed[column] == wanted)
    return;
  is_listed[column] = wanted;

  g_autofree char *after = plt_column_list_write (columns, is_listed);
  plt_params_set (params, param->key, after, NULL);
}

void
plt_column_role_forget (PltParams *params, PltColumnNames columns, size_t column)
{
  for (size_t i = 0; i < plt_params_count (params); i++)
    if (plt_param_names_columns (plt_params_nth (params, i)))
      set_listed (params, plt_params_nth (params, i), columns, column, false);
}

void
plt_column_role_give (PltParams *params, PltColumnNames columns, size_t column, PltColumnRole role)
{
  const char *key = plt_column_role_param (params, role);

  g_return_if_fail (key != NULL && column < columns.n_columns);
  plt_column_role_forget (params, columns, column);
  if (role == PLT_COLUMN_ORDER || role == PLT_COLUMN_WEIGHT)
    plt_params_set (params, key, NULL, NULL);
  set_listed (params, plt_params_find (params, key), columns, column, true);
}
