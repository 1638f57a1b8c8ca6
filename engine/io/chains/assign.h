/* Gives the columns of a table or a tree of draws their roles, and each a place to be stored. */
#pragma once

#include "io/chains/reader.h"
#include "io/roles/roles.h"

/* Returns: (transfer full): what the file's format and the files before it know of each column, as
 * PltRoleRequest takes it. */
PltColumnVerdict *plt_chain_file_know_columns (const PltChainFile *file,
                                               const PltColumnViews *views);

/* As plt_column_roles_decide(), for the draws of @file. */
PltColumnRoles *plt_chain_file_decide_roles (const PltChainFile *file, const PltColumnViews *views,
                                             const PltColumnVerdict *known,
                                             const PltReading *reading, GError **error);

/* Adds each column to file->columns as its role says. The groups are left to the caller.
 * Returns: (transfer container): for each, the stored column to fill, or NULL. */
PltStoredColumn **plt_chain_file_assign_columns (PltChainFile *file, const PltColumnViews *views,
                                                 const PltColumnRoles *roles);

/* Adds the variable or the sampler's statistic of that @name, which is not a column's.
 * Returns: (transfer none): the stored column to fill, or NULL. */
PltStoredColumn *plt_chain_file_add_named (PltChainFile *file, const char *name);

/* Takes @groups, of PltRowGroup, and splits the file's chains by them. */
void plt_chain_file_take_groups (PltChainFile *file, GPtrArray *groups);
