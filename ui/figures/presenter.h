/* How a kind of run is shown, by the window and by the command line alike. Every function takes a
 * run at any stage, from queued to finished. */
#pragma once

#include "plot/export.h"
#include "run/run.h"

/* How many items have their figures in a report and, by default, in a folder of results. */
#define PLT_FIGURED_ITEMS 5

typedef enum
{
  PLT_PAGE_OVERVIEW,
  PLT_PAGE_RESULTS,
} PltPage;

typedef struct
{
  const char *key; /* The stem of its file. NULL ends a table. */
  const char *label;
  PltPage page;
  bool per_item;

  /* Returns: (transfer full): the figure, or NULL if the run has nothing for it yet. */
  PltFigure *(*build) (const PltRun *run, size_t item);

  /* For a figure that the window shows under a slider, in place of build()'s. May be NULL. */
  size_t (*count_steps) (const PltRun *run, size_t item);
  PltFigure *(*build_step) (const PltRun *run, size_t item, size_t step);

  const char *dragged_param; /* The fraction that dragging the figure's span adjusts, or NULL. */
  bool compared;             /* Its lines are overlaid when runs are compared. */

  /* Only among comparisons, which overlay the figures of build() unless they have their own way. */
  bool against_time; /* In place of the iterations on x. */
  PltFigure *(*build_jointly) (const PltRun *const *runs, size_t n_runs);
} PltFigureSpec;

/* A column of the table of items. */
typedef struct
{
  const char *heading; /* NULL ends a table. */
  bool is_number;      /* Aligned to the right. */
} PltItemColumn;

/* An item is what the user picks to see its figures: a sequence or a variable. */
typedef struct
{
  const char *label; /* "Variable" */
  size_t (*count) (const PltRun *run);
  const char *(*name) (const PltRun *run, size_t item);

  /* Items with columns are shown as a table, and the others as a drop-down list. */
  const PltItemColumn *columns;
  char *(*cell) (const PltRun *run, size_t item, size_t column);

  /* False for a column that this run has nothing for. May be NULL. */
  bool (*fills) (const PltRun *run, size_t column);

  /* Above 0 for an item to warn of. The table lists the highest first. May be NULL. */
  double (*concern) (const PltRun *run, size_t item);

  /* Among items of equal concern, those with the highest get their figures written. May be NULL. */
  double (*priority) (const PltRun *run, size_t item);

  /* Names the items that are so chosen, given their number and that of all. Untranslated. */
  const char *chosen_format; /* "the %zu worst-fitted of %zu sequences" */

  /* The item to show first, in place of that of most concern. May be NULL. */
  size_t (*preferred) (const PltRun *run);
} PltItems;

typedef struct
{
  const PltFigureSpec *figures;
  const PltItems *items;            /* NULL if the kind has none. */
  const PltFigureSpec *comparisons; /* Shown only when runs are compared. May be NULL. */
} PltPresenter;

const PltPresenter *plt_presenter_for (const PltKind *kind);

/* Returns: (transfer full): every item's index, as size_t, those of most concern first. */
GArray *plt_presenter_order_items (const PltRun *run);

/* Returns: (transfer full): every item's index, as size_t, by concern and then by priority. The
 * first few get their figures written. */
GArray *plt_presenter_prioritise_items (const PltRun *run);

/* Returns: (transfer full): words for the first @n_chosen of the prioritised items, such as "the 5
 * worst-fitted of 26 sequences"; or NULL if the run has no more than that. */
char *plt_presenter_name_chosen (const PltRun *run, size_t n_chosen);
