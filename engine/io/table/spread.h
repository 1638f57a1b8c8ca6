/* Makes a long table, which has a row for each value, into one with a column for each variable. */
#pragma once

#include "io/table/table.h"

typedef struct
{
  size_t variable_column, value_column;
  const GArray *keys; /* The columns that are kept, before the variables; as size_t. */

  /* For each row of the long table, where its value goes. Both are numbered as they first come. */
  const uint32_t *rows, *variables;
  size_t n_rows, n_variables;
  bool absent_is_zero; /* Else a value that no row gives is missing. */
} PltSpreadPlan;

/* Takes @table, whose cells the result's messages name. Returns: (transfer full): or NULL. */
PltTable *plt_table_spread (PltTable *table, const PltSpreadPlan *plan, GError **error);
