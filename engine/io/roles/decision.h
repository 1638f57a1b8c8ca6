/* The state that decide.c takes through its rules. A column is open until a rule gives it a reason.
 */
#pragma once

#include "io/roles/report.h"

typedef struct
{
  const PltColumnViews *views;
  PltRoleRequest request;
  PltColumnOptions options;
  PltColumnNames names;
  const PltParams *params;
  PltColumnRoles *roles;
  PltColumnQuestion *question; /* The first that was raised, or NULL. */
} PltDecision;

static inline bool
plt_decision_is_open (const PltDecision *decision, size_t column)
{
  return decision->roles->columns[column].reason == NULL;
}

static inline void
plt_decision_settle (PltDecision *decision, size_t column, PltColumnRole role, const char *reason)
{
  decision->roles->columns[column] = (PltColumnVerdict){ role, reason, false };
}

/* Asks whether the column is data or has @role, which is what @reading says. @evidence follows the
 * column's name in a sentence: "rises on every row". */
void plt_decision_ask (PltDecision *decision, size_t column, const char *evidence,
                       PltColumnRole role, const char *reading);
