/* What --derive and --where ask of each row of a table: new columns, and whether it is kept. */
#pragma once

#include "base/params.h"

/* Each has a line for each expression, or is NULL. */
typedef struct
{
  const char *derivations, *conditions;
  const char *inherited; /* More derivations, of which those whose name is taken are passed over. */
  const char *conditions_key; /* The parameter that errors blame for them, if not "where". */
} PltRowRuleOptions;

/* For a kind's list of tables. */
extern const PltParam plt_row_rule_params[];

/* For other parameters that have an unnamed expression on each line. */
bool plt_accepts_expressions (const char *text, GError **error);

/* The columns that expressions may use. Each list ends with NULL. */
typedef struct
{
  const char *const *names;
  const char *const *labels; /* A second name for each; or NULL. */
} PltRowColumns;

/* A row, as the rules take it, is the derived values and then the inputs. */
typedef struct
{
  GPtrArray *derivations, *conditions; /* Of PltExpression. */
  GArray *inputs; /* The columns that are used, by their place among the names, as size_t. */
} PltRowRules;

/* Returns: (transfer full): the rules; or NULL, with an error that shows the mistake's place. */
PltRowRules *plt_row_rules_new (PltRowRuleOptions options, PltRowColumns columns, GError **error);
void plt_row_rules_free (PltRowRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRowRules, plt_row_rules_free)

/* Returns: (transfer full): the set of the names that the expressions use. */
GHashTable *plt_row_rules_list_names (PltRowRuleOptions options);

static inline size_t
plt_row_rules_width (const PltRowRules *rules)
{
  return rules->derivations->len + rules->inputs->len;
}

const char *plt_row_rules_name (const PltRowRules *rules, size_t derivation);

/* Fills in the derived values of @row. Returns: 1 if it meets every condition, 0 if it fails one,
 * or NaN if a missing value leaves that open. One thread at a time. */
double plt_row_rules_apply (const PltRowRules *rules, double *row);
