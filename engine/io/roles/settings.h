/* Turns “give this column that role” into a kind's parameters, so that a front end knows no flags.
 */
#pragma once

#include "io/roles/column-list.h"
#include "io/roles/roles.h"

/* Returns: the key of the parameter that gives @role, or NULL if the kind does not offer it. */
const char *plt_column_role_param (const PltParams *params, PltColumnRole role);

/* Whether @param is one that plt_column_role_give() sets. */
bool plt_param_names_columns (const PltParam *param);

/* Takes @column out of every list in @params, so that its role is decided from the file again. */
void plt_column_role_forget (PltParams *params, PltColumnNames columns, size_t column);

/* Gives @column a @role that the kind offers. Only one column is the order, or the weights. */
void plt_column_role_give (PltParams *params, PltColumnNames columns, size_t column,
                           PltColumnRole role);
