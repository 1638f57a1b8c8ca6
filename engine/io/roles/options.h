/* The parameters by which the user overrules the roles of columns. Every kind has --keep and
 * --leave-out; a kind adds the rows for the other roles that it can use. */
#pragma once

#include "base/params.h"

/* In the order of the parameter's choices. */
typedef enum
{
  PLT_ROLES_AUTO,
  PLT_ROLES_PLAIN, /* The table is taken as it stands, and every column of numbers is data. */
} PltRolesChoice;

/* Each text is a list as column-list.h has it, or NULL to decide from the file. */
typedef struct
{
  const char *kept, *left_out;
  const char *labels; /* A plain number is how many columns at the left. */
  const char *groups; /* This and the next two may be "none". */
  const char *order;
  const char *weight;
  PltRolesChoice roles;
  bool keeps_order; /* No column is taken for the time or a counter. */
} PltColumnOptions;

extern const PltParam plt_column_params[];

#define PLT_COLUMN_PARAM(name, member, title, explanation, by_default)                             \
  {                                                                                                \
    .key = name, .field = PLT_FIELD (PltColumnOptions, member), .label = title,                    \
    .help = explanation, .type = PLT_PARAM_TEXT, .group = PLT_GROUP_READING,                       \
    .automatic = by_default                                                                        \
  }

/* The rows of a kind whose rows are features. */
#define PLT_FEATURE_COLUMN_PARAMS                                                                  \
  PLT_COLUMN_PARAM ("label-columns", labels, N_ ("Label columns"),                                 \
                    N_ ("The columns that name the rows: how many at the left, or their names"),   \
                    N_ ("words, ids or an axis"))

/* The rows of a kind whose rows are draws. */
#define PLT_DRAW_COLUMN_PARAMS                                                                     \
  PLT_COLUMN_PARAM ("chain-column", groups, N_ ("Chain column"),                                   \
                    N_ ("The column that says which chain a row belongs to, or none"),             \
                    N_ ("“chain” or the like")),                                                   \
      PLT_COLUMN_PARAM ("time-column", order, N_ ("Counter column"),                               \
                        N_ ("The column that numbers the draws, or none"),                         \
                        N_ ("one that counts")),                                                   \
      PLT_COLUMN_PARAM ("weight-column", weight, N_ ("Weight column"),                             \
                        N_ ("The column of the draws’ weights, or none"),                          \
                        N_ ("that of a format with weights"))
