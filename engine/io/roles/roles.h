/* The one place that decides what each column of a table-like source is, from its name and its
 * content together. docs/columns.md has the rules. */
#pragma once

#include "io/roles/options.h"
#include "io/table/table.h"

/* Of a wider matrix, only so many columns at either end are tried for ids. */
#define PLT_END_COLUMNS 8

typedef enum
{
  PLT_COLUMN_DATA,
  PLT_COLUMN_LABEL,      /* Names its row. */
  PLT_COLUMN_GROUP,      /* Says which chain or sequence a row belongs to. */
  PLT_COLUMN_ORDER,      /* The time or a counter: rises within a group, and may start again. */
  PLT_COLUMN_WEIGHT,     /* Of a draw. */
  PLT_COLUMN_ANNOTATION, /* Describes its row, and is not used. */
  PLT_COLUMN_LEFT_OUT,
  PLT_N_COLUMN_ROLES
} PltColumnRole;

/* As in run.json: "left_out". */
const char *plt_column_role_key (PltColumnRole role);

/* For people: "Left out". */
const char *plt_column_role_label (PltColumnRole role);

/* The columns of any source, borrowed. A column whose numbers are NULL is data unless the user or
 * the format says otherwise. */
typedef struct
{
  const char *name; /* Of the file, for messages. */
  size_t n_rows, n_columns;
  const PltColumn *columns;
  size_t n_label_columns; /* As in PltTable. */
  bool has_more_rows;     /* These are only the first rows, or the file may grow. */

  /* Returns: (transfer full): a cell as written. NULL for a source that has only numbers. */
  char *(*cell_text) (const void *source, size_t row, size_t column);
  const void *source;
} PltColumnViews;

PltColumnViews plt_table_views (const PltTable *table);

/* Returns: (transfer full): the cell's text, or else its number as text. */
char *plt_column_views_text (const PltColumnViews *views, size_t row, size_t column);

/* What a job takes the rows for. That settles which roles it can use, and what names mean. */
typedef enum
{
  PLT_ROWS_ARE_FEATURES, /* Labels; no groups, order or weights. */
  PLT_ROWS_ARE_STEPS,    /* Groups and order. */
  PLT_ROWS_ARE_DRAWS,    /* Groups, order and weights. */
} PltRowMeaning;

typedef struct
{
  PltColumnRole role;
  const char *reason; /* A short phrase, static and translated: "the sum of the other columns". */
  bool is_given;      /* By the user. */
} PltColumnVerdict;

typedef struct
{
  PltRowMeaning rows;

  /* NULL, or one for each column: what the format itself knows, where the reason is not NULL. Such
   * as a sampler's statistics, GetDist's weights, or PLT_COLUMN_DATA for all that a model's author
   * named. Only the user overrules these, and they get no notice. */
  const PltColumnVerdict *known;

  /* A later file of a set need not have every column that --keep and --leave-out name. */
  bool may_lack_listed;

  /* A matrix that has no place for labels, so that only its ids are looked for. */
  bool is_array;
} PltRoleRequest;

typedef struct
{
  size_t n_columns;
  PltColumnVerdict *columns;

  /* Rows belong together if they agree in every PLT_COLUMN_GROUP. Each of these is a column or -1.
   */
  ptrdiff_t order; /* The best of the PLT_COLUMN_ORDER columns, or the one that the user named. */
  ptrdiff_t weight;
  bool weights_are_logs;
} PltColumnRoles;

/* Gives each column its role, with notices of what is not data. Fills the reading's report, if it
 * has one that is still empty, also when it fails.
 *
 * Returns: (transfer full): the roles; or NULL with PLT_ERROR_INPUT if a parameter names no column,
 * or if a column could be read in two ways. */
PltColumnRoles *plt_column_roles_decide (const PltColumnViews *views, PltRoleRequest request,
                                         const PltReading *reading, GError **error);
void plt_column_roles_free (PltColumnRoles *roles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltColumnRoles, plt_column_roles_free)

/* Returns: (transfer full): the columns that have @role, rising, as size_t. */
GArray *plt_column_roles_list (const PltColumnRoles *roles, PltColumnRole role);
