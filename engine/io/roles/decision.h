/* The state that decide.c takes through the rules. A column is open until a rule settles it. */
#pragma once

#include "io/roles/names.h"
#include "io/roles/report.h"
#include "io/roles/values.h"

typedef struct
{
  PltNameHints hints;
  bool is_words;
  bool is_noted; /* Its role is worth a notice. */
} PltColumnFacts;

typedef struct
{
  const PltColumnViews *views;
  PltRoleRequest request;
  PltColumnOptions options;
  PltColumnNames names;
  const PltParams *params;
  PltColumnRoles *roles;
  PltColumnFacts *facts;
  PltPartition *groups;        /* By the group columns so far. Only for steps and draws. */
  PltColumnQuestion *question; /* The first that was raised, or NULL. */
} PltDecision;

static inline bool
plt_decision_is_open (const PltDecision *decision, size_t column)
{
  return decision->roles->columns[column].reason == NULL;
}

/* Returns: the column's numbers if it is open and not of words, else NULL. */
static inline const double *
plt_decision_open_numbers (const PltDecision *decision, size_t column)
{
  return plt_decision_is_open (decision, column) && !decision->facts[column].is_words
             ? decision->views->columns[column].numbers
             : NULL;
}

/* Whether its name gives any of @hints. */
static inline bool
plt_decision_is_named (const PltDecision *decision, size_t column, PltNameHints hints)
{
  return (decision->facts[column].hints & hints) != 0;
}

/* The first gives a notice; the second is for what nobody would be surprised by. */
void plt_decision_settle (PltDecision *decision, size_t column, PltColumnRole role,
                          const char *reason);
void plt_decision_settle_quietly (PltDecision *decision, size_t column, PltColumnRole role,
                                  const char *reason);

/* Asks whether the column has @role, which is what @reading says. If not it is data, or left out if
 * it is of words. @evidence follows the column's name in a sentence: "rises on every row". */
void plt_decision_ask (PltDecision *decision, size_t column, const char *evidence,
                       PltColumnRole role, const char *reading);

/* Whether a column other than @column is data, or numbers that are still open. */
bool plt_decision_has_other_data (const PltDecision *decision, size_t column);

/* False if the user has said that the time is data, or that there is none. */
bool plt_decision_may_guess_order (const PltDecision *decision);

/* Returns: (transfer full): "“time”", or "2" for a column with no name. */
char *plt_decision_mention (const PltDecision *decision, size_t column);

void plt_decision_give_notices (const PltDecision *decision, const PltReading *reading);

/* The rules. Each settles only open columns. */

/* Whether the column is one of words, not one of numbers with marks such as <0.5 among them. */
bool plt_column_holds_words (const PltDecision *decision, size_t column);

/* For features, in this order. */
void plt_find_quantities_of_samples (PltDecision *decision);
void plt_find_labels_and_annotations (PltDecision *decision);
void plt_find_unlike_columns (PltDecision *decision);
void plt_choose_labels (PltDecision *decision);

/* For steps and draws, in this order; the third again after the fourth. */
void plt_find_named_groups (PltDecision *decision);
void plt_find_named_order (PltDecision *decision);
void plt_find_groups_by_order (PltDecision *decision);
void plt_find_unnamed_counters (PltDecision *decision);
void plt_find_groups_by_blocks (PltDecision *decision);
void plt_find_ids_and_classes (PltDecision *decision);

/* For steps only: before all of those, and after the unnamed counters. */
void plt_find_written_times (PltDecision *decision);
void plt_find_unnamed_clocks (PltDecision *decision);

void plt_find_totals (PltDecision *decision);
