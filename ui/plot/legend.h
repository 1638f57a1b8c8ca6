/* The legend: rows of entries above the panels, where it can never cover data. */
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
  double height;
} PltLegend;

/* Returns: (transfer full): a PltLegendEntry for each name, in order of appearance. */
GArray *plt_legend_collect (const PltFigure *figure);

/* Fills @area from its top; the bottom is not used. */
void plt_legend_init (PltLegend *legend, PltCanvas *canvas, const PltFigure *figure,
                      const PltViewState *state, PltBox area);
void plt_legend_clear (PltLegend *legend);
void plt_legend_draw (const PltLegend *legend, PltCanvas *canvas, const PltViewState *state);

/* Returns: the name of the entry at @point, or NULL. */
const char *plt_legend_find (const PltLegend *legend, PltXY point);
