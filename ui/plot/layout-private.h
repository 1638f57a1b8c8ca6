/* The grid of panels while it is being laid out. */
#pragma once

#include "plot/layout.h"

/* A row or a column of the grid. */
typedef struct
{
  double before, after; /* The margins on either side of its frames. */
  double start;
} PltTrack;

typedef struct
{
  PltLayout *layout;
  PltCanvas *canvas;
  PltBox area;
  size_t n_rows, n_columns;
  PltTrack *rows, *columns;
  PltFrame **cells;
  PltRange (*ranges)[PLT_N_AXES]; /* Of each frame, before it was widened to keep its aspect. */
  double frame_width, frame_height;
  PltBox least_margins, needed_margins; /* Between the area's edges and the frames. */
} PltPanelGrid;

/* Places the frames and colour bars in @area, or from its top down if its bottom is infinite.
 * @margins has the least room to leave around the frames, and gets the room that they needed.
 * Returns: the box around the frames. */
PltBox plt_layout_place_frames (PltLayout *layout, PltCanvas *canvas, PltBox area, PltBox *margins);

/* Chooses ticks and captions for the frames as they stand, and the margins that those need. */
void plt_panel_grid_find_margins (PltPanelGrid *grid);

/* Places the caption of an axis of @frame. The frames must have their final places. */
void plt_panel_grid_place_caption (const PltPanelGrid *grid, PltFrame *frame, PltAxisId id);
