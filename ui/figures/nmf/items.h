/* What NMF's figures share. An item is one of a run's ranks, by its row in PLT_NMF_RANKS. */
#pragma once

#include "figures/presenter.h"
#include "nmf/options.h"
#include "nmf/results.h"
#include "nmf/top-features.h"

/* The presenter's lists. */
enum
{
  PLT_NMF_LIST_RANKS,
  PLT_NMF_LIST_COMPONENTS,
  PLT_NMF_LIST_GROUPINGS,
  PLT_NMF_LIST_SAMPLES,
  PLT_NMF_LIST_FEATURES,
};

size_t plt_nmf_count_items (const PltRun *run);

/* Returns: the item's row of PLT_NMF_RANKS. */
const double *plt_nmf_item_row (const PltRun *run, size_t item);

bool plt_nmf_run_is_survey (const PltRun *run);

/* Returns: the matrix of @name at the item's rank, or NULL. */
const PltMatrix *plt_nmf_item_result (const PltRun *run, size_t item, const char *name);

static inline size_t
plt_nmf_picked_item (const PltSelection *selection)
{
  return plt_selection_first (selection, PLT_NMF_LIST_RANKS);
}

/* Returns: the matrix of @name at the rank that is picked, or NULL. */
static inline const PltMatrix *
plt_nmf_picked_result (const PltSelection *selection, const char *name)
{
  return plt_nmf_item_result (selection->run, plt_nmf_picked_item (selection), name);
}

/* Returns: the item of the rank that the run chose, or of its best so far. */
size_t plt_nmf_chosen_item (const PltRun *run);

/* Picks only @item in @list, and turns to that list unless it is a pane. The lists that depend on
 * it are picked afresh. Returns: false if there is no such item. */
bool plt_nmf_go_to (PltSelection *selection, size_t list, size_t item);

/* Returns: (transfer full): a figure with @title, and in a survey the item's rank after it. */
PltFigure *plt_nmf_figure_new (const PltRun *run, size_t item, const char *title, size_t n_columns);

/* Returns: (transfer container): the labels of the rows, then NULL. */
const char **plt_nmf_list_labels (const PltMatrix *matrix);

static inline PltSamples
plt_nmf_column (const PltMatrix *matrix, size_t column)
{
  return (PltSamples){ .values = matrix->values + column, .stride = matrix->n_columns };
}

/* Returns: what to call the rank that a survey shows, such as "Recommended". */
const char *plt_nmf_name_choice (const PltRun *run);

/* Most of a catalogue may be absent, so of a fixed W only the components that some sample has are
 * shown, the largest first. The item has factors. Returns: (transfer full): them, as size_t. */
GArray *plt_nmf_list_shown (const PltRun *run, size_t item);

/* As plt_nmf_go_to(), for the component at @place among those. */
bool plt_nmf_go_to_shown (PltSelection *selection, size_t place);

/* Returns: (transfer full): the first @most of those, which get a panel each. The figure is told if
 * that is not all. */
GArray *plt_nmf_limit_panels (PltFigure *figure, const PltRun *run, size_t item, size_t most);

/* Returns: what the bounds on H are, for a legend. */
const char *plt_nmf_name_interval (const PltRun *run);

/* Returns: the user's name for component @k, or else the one in the files. The item has factors. */
const char *plt_nmf_component_name (const PltRun *run, size_t item, size_t k);

/* Returns: (transfer container): the names of the item's components, then NULL. */
const char **plt_nmf_list_components (const PltRun *run, size_t item);

/* The sum of a sample's fitted values, which is that of its column of @h. */
double plt_nmf_sample_total (const PltMatrix *h, size_t sample);

/* Returns: (transfer full): the entries of a column, one after another. */
double *plt_nmf_copy_column (const PltMatrix *matrix, size_t column);

/* Returns: (transfer full): the indices of the @n_scores, as size_t, the highest score first. */
GArray *plt_nmf_order_by (const double *scores, size_t n_scores);
