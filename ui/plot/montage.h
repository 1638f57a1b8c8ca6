/* One or more plots on a page, in a grid of cells. Every exported figure is a montage. A plot is a
 * whole PltFigure, which may have several frames of its own. For one thread at a time. */
#pragma once

#include "plot/view-state.h"

typedef struct
{
  PltFigure *figure;
  PltViewState *state;
  size_t first[PLT_N_AXES], n_cells[PLT_N_AXES]; /* Along x these are columns, and along y rows. */
} PltMontagePlot;

typedef struct
{
  PltFigureStyle style;       /* Complete. */
  double height_mm;           /* 0 follows from the width and the plots. */
  char *name;                 /* For the file's metadata. May be NULL. */
  size_t n_cells[PLT_N_AXES]; /* Columns and rows. */
  bool shares_x;    /* Some plots have one x axis, so their sides must be in line at any cost. */
  GPtrArray *plots; /* PltMontagePlot */
} PltMontage;

/* @style may be NULL. */
PltMontage *plt_montage_new (const PltFigureStyle *style, size_t n_columns);
void plt_montage_free (PltMontage *montage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltMontage, plt_montage_free)

/* Returns: (transfer full): @figure alone, as @state shows it. @state and @style may be NULL. */
PltMontage *plt_montage_new_of_plot (const PltFigure *figure, const PltViewState *state,
                                     const PltFigureStyle *style);

/* Puts @figure in the first free cells that fit it, in reading order. It takes no more columns
 * than there are. Returns: (transfer none): the plot, whose state has the montage's style. */
PltMontagePlot *plt_montage_add (PltMontage *montage, const PltFigure *figure, size_t n_columns,
                                 size_t n_rows);

static inline PltMontagePlot *
plt_montage_plot (const PltMontage *montage, size_t index)
{
  return g_ptr_array_index (montage->plots, index);
}

/* The last column or row that @plot takes. */
static inline size_t
plt_montage_plot_last (const PltMontagePlot *plot, PltAxisId axis)
{
  return plot->first[axis] + plot->n_cells[axis] - 1;
}

/* Takes the legend from each plot whose entries an earlier one shows, unless its place was chosen.
 */
void plt_montage_drop_repeated_legends (PltMontage *montage);
