/* How a kind of run is shown, by the window and by the command line alike. Every function takes a
 * run at any stage, from queued to finished. */
#pragma once

#include "figures/controls.h"
#include "figures/selection.h"
#include "plot/export.h"

/* How many items have their figures in a report and, by default, in a folder of results. */
#define PLT_FIGURED_ITEMS 5

typedef struct
{
  const char *key; /* The stem of its file, and its name in a recipe. NULL ends a table. */
  const char *label;
  bool per_item; /* build() draws one item of the first list. */

  /* Returns: (transfer full): the figure, or NULL if the run has nothing for it yet. */
  PltFigure *(*build) (const PltRun *run, size_t item);

  /* For a figure that the window shows under a slider, in place of build()'s. May be NULL. */
  size_t (*count_steps) (const PltRun *run, size_t item);
  PltFigure *(*build_step) (const PltRun *run, size_t item, size_t step);

  /* The figure of what is picked, for the Explore page and for recipes. If it is NULL, they use
   * build() on the first pick. */
  PltFigure *(*build_picked) (const PltSelection *selection);
  size_t list;           /* That a recipe's items are of. */
  bool follows_playhead; /* build_picked() reads the step, as for a camera's frame. */

  /* Changes @selection to show what the user has clicked, such as the pair of a cell of the
   * correlations. Returns: false if that leads nowhere. May be NULL. */
  bool (*follow) (PltSelection *selection, const PltHit *hit);

  const char *dragged_param; /* The fraction that dragging the figure's span adjusts, or NULL. */
  bool compared;             /* Its lines are overlaid when runs are compared. */

  /* Only among comparisons, which overlay the figures of build() unless they have their own way. */
  bool against_time; /* In place of the iterations on x. */
  PltFigure *(*build_jointly) (const PltRun *const *runs, size_t n_runs);
} PltFigureSpec;

#define PLT_MAX_BANDS 3
#define PLT_MAX_PANES 3

/* A share of 0 counts as 1. */
typedef struct
{
  const char *key; /* Of a figure, or of a list that is a pane. NULL ends a band. */
  double share;    /* Of its band's length. */
} PltPane;

typedef struct
{
  PltPane panes[PLT_MAX_PANES];
  double share; /* Of the page. */
} PltBand;

/* How plots fill the Explore page: in bands, which are rows from the top or columns from the left.
 * A pane with nothing to show gives its room to the others. A narrow window stacks them in order.
 */
typedef struct
{
  PltBand bands[PLT_MAX_BANDS];
  bool in_columns;
} PltArrangement;

typedef struct
{
  const PltFigureSpec *figures;     /* Those of --out, the report and the Figures page. */
  const PltFigureSpec *explored;    /* Those that have only build_picked(). May be NULL. */
  const PltFigureSpec *comparisons; /* Shown only when runs are compared. May be NULL. */
  const PltControl *controls;       /* May be NULL. */

  /* The first, which every kind has, is that of the figures for each item. The rest may be NULL. */
  const PltList *lists[PLT_MAX_LISTS];

  /* The list to open on. NULL for the first. */
  size_t (*front_list) (const PltRun *run);

  PltArrangement (*arrange) (const PltSelection *selection);

  /* The keys of the figures that open a report, ending with NULL. NULL takes those of arrange(). */
  const char *const *report_opening;
  bool reports_seed; /* Results depend on it, so a report gives even the default. */

  /* The playhead's steps over what is picked; 0 if there is none. May be NULL. */
  size_t (*count_steps) (const PltSelection *selection);

  /* The value of a metric for what is picked, such as another rank. NULL shows the record's. */
  double (*metric) (const PltSelection *selection, const char *key);
} PltPresenter;

const PltPresenter *plt_presenter_for (const PltKind *kind);

/* Looks among the figures and the explored ones. Returns: NULL if the kind has none of that key. */
const PltFigureSpec *plt_presenter_find_figure (const PltKind *kind, const char *key);

/* Returns: the index of the list of that key, or -1. */
ptrdiff_t plt_presenter_find_list (const PltKind *kind, const char *key);

/* Returns: what a user sees who has picked nothing. */
PltSelection plt_presenter_select (const PltRun *run);

/* Makes the picks of every list from @first on those of a user who has picked nothing there. */
void plt_presenter_reset_picks (PltSelection *selection, size_t first);

/* Returns: (transfer full): the figure of @spec for what is picked, or NULL if there is none. */
PltFigure *plt_presenter_build_picked (const PltFigureSpec *spec, const PltSelection *selection);

/* Returns: (transfer full): each index of the first list, as size_t, those of most concern first.
 */
GArray *plt_presenter_order_items (const PltRun *run);

/* Returns: (transfer full): each index of the first list, as size_t, by concern and then by
 * priority. The first few get their figures written. */
GArray *plt_presenter_prioritise_items (const PltRun *run);

/* Returns: (transfer full): words for the first @n_chosen of the prioritised items, such as "the 5
 * worst-fitted of 26 sequences"; or NULL if the run has no more than that. */
char *plt_presenter_name_chosen (const PltRun *run, size_t n_chosen);
