/* The rows of a table that share the text of one column, such as a chain's or a sequence's. */
#pragma once

#include "io/table/table.h"

typedef struct
{
  char *name;
  GArray *rows; /* Of size_t, rising. At least one. */
} PltRowGroup;

/* Returns: (transfer full): a PltRowGroup for each text, in the order of their first rows; or NULL
 * if there are more than PLT_MAX_GROUPS. */
GPtrArray *plt_table_group_rows (const PltTable *table, size_t column, GError **error);

/* Returns: (transfer full): @groups split further by @column, and named by both; or NULL. */
GPtrArray *plt_table_split_groups (const PltTable *table, const GPtrArray *groups, size_t column,
                                   GError **error);

/* Returns: (transfer full): one group of every row. */
GPtrArray *plt_table_group_all (const PltTable *table, const char *name);

/* Adds the rows of a later piece to @groups, numbered from @first_row. */
bool plt_table_group_more_rows (const PltTable *table, size_t column, size_t first_row,
                                GPtrArray *groups, GError **error);

/* As plt_table_group_rows(), for a column called @name that has only numbers. */
GPtrArray *plt_group_values (const char *name, const double *values, size_t n_values,
                             GError **error);

/* Whether no other row lies between the group's own. */
bool plt_row_group_is_unbroken (const PltRowGroup *group);

/* Returns: (transfer full): the groups of rows that agree in both @outer and @inner, named by both.
 * Each of those covers all @n_rows. */
GPtrArray *plt_row_groups_cross (const GPtrArray *outer, const GPtrArray *inner, size_t n_rows);
