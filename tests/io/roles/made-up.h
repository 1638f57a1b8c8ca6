/* Tables made from a recipe, and what a job makes of them. */
#pragma once

#include "io/reading.h"
#include "io/roles/report.h"

typedef struct
{
  size_t n_blocks, n_steps; /* The rows are so many blocks of so many steps. */
  uint32_t seed;
} PltTestShape;

/* @recipe is "name=content|name=content"; made-up.c lists the contents. A column's values depend on
 * the seed and its name, not on its place. Returns: (transfer full): the table as CSV. */
char *plt_test_make_table (const char *recipe, PltTestShape shape);

typedef struct
{
  char *description; /* NULL if it was refused. */
  char *words;       /* The refusal, or the notices. */
  char *roles; /* A letter for each column: Data, Label, Group, Order, Weight, Annotation, X. */
  PltMatrix *corner; /* The kind's preview, or NULL. */
  PltColumnReport *report;
} PltTestOutcome;

PltTestOutcome plt_test_load (const char *kind, const char *const *paths,
                              const char *const *settings);
PltTestOutcome plt_test_load_text (const char *kind, const char *text, const char *const *settings);
void plt_test_outcome_clear (PltTestOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltTestOutcome, plt_test_outcome_clear)

/* Whether both were loaded, and have the same description and the same first values. */
bool plt_test_outcomes_agree (const PltTestOutcome *a, const PltTestOutcome *b);
