/* The legend: its entries in rows, usually above the panels, where it can never cover data. */
#pragma once

#include "plot/canvas.h"
#include "plot/view-state.h"

typedef struct
{
  const char *name; /* Belongs to the figure. */
  PltLook look;
  PltBox box;
} PltLegendEntry;

typedef struct
{
  GArray *entries; /* PltLegendEntry */
  char *remark;    /* Follows them: the smoothing, and how many were left out. May be NULL. */
  PltBox remark_box;
  PltBox box;
  bool has_backing; /* It lies over the data. */
} PltLegend;

/* Returns: (transfer full): a PltLegendEntry for each name, in order of appearance. */
GArray *plt_legend_collect (const PltFigure *figure);

/* Chooses the entries, which have no places yet. */
void plt_legend_init (PltLegend *legend, PltCanvas *canvas, const PltFigure *figure,
                      const PltViewState *state);

/* These place the entries from the origin, within @width: in as few rows as fit, or in a column. */
void plt_legend_spread (PltLegend *legend, PltCanvas *canvas, double width);
void plt_legend_stack (PltLegend *legend, PltCanvas *canvas, double width);

/* Moves it from the origin. */
void plt_legend_move (PltLegend *legend, PltXY corner);

static inline PltXY
plt_legend_size (const PltLegend *legend)
{
  return (PltXY){ legend->box.right - legend->box.left, legend->box.bottom - legend->box.top };
}

void plt_legend_clear (PltLegend *legend);
void plt_legend_draw (const PltLegend *legend, PltCanvas *canvas, const PltViewState *state);

/* Returns: the first name that is too long for its place, or NULL. */
const char *plt_legend_find_shortened (const PltLegend *legend, PltCanvas *canvas);

/* Returns: the name of the entry at @point, or NULL. */
const char *plt_legend_find (const PltLegend *legend, PltXY point);
