/* The figures of an NMF run. An item is one of its ranks. */
#pragma once

#include "figures/presenter.h"
#include "nmf/results.h"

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

/* How the fits went. */
/* What to call the rank that a survey shows. */
const char *plt_nmf_name_choice (const PltRun *run);

PltFigure *plt_nmf_draw_objective (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_ranks (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_consensus (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_residuals (const PltRun *run, size_t item);

/* What they found. */
PltFigure *plt_nmf_draw_w (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_h (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_images (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_top_features (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_intervals (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_shares (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_signatures (const PltRun *run, size_t item);

/* How the components of other runs match those of the first, each at its chosen rank. */
PltFigure *plt_nmf_draw_matches (const PltRun *const *runs, size_t n_runs);
PltFigure *plt_nmf_draw_similarity (const PltRun *const *runs, size_t n_runs);

/* Returns: how many of @w's components get a panel each; the figure is told if that is not all. */
size_t plt_nmf_limit_panels (PltFigure *figure, const PltMatrix *w, size_t most);
