/* What NMF's figures share. An item is one of a run's ranks, by its row in PLT_NMF_RANKS. */
#pragma once

#include "figures/presenter.h"
#include "nmf/options.h"
#include "nmf/results.h"

size_t plt_nmf_count_items (const PltRun *run);

/* Returns: the item's row of PLT_NMF_RANKS. */
const double *plt_nmf_item_row (const PltRun *run, size_t item);

bool plt_nmf_run_is_survey (const PltRun *run);

/* Returns: the matrix of @name at the item's rank, or NULL. */
const PltMatrix *plt_nmf_item_result (const PltRun *run, size_t item, const char *name);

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

/* Returns: how many of @w's components get a panel each; the figure is told if that is not all. */
size_t plt_nmf_limit_panels (PltFigure *figure, const PltMatrix *w, size_t most);
