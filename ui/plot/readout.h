/* Puts a figure into words: the sample under the pointer, and the whole for a screen reader. */
#pragma once

#include "plot/layout.h"

/* A real sample, or a cell of a map. Plain numbers, so that it survives a new layout. */
typedef struct
{
  bool is_set;
  size_t frame;
  size_t layer; /* A series; in a map, a row. */
  size_t index; /* A sample; in a map, a column. */
} PltReadout;

/* Returns: the sample nearest to @point, if that is in a frame. */
PltReadout plt_readout_find (const PltLayout *layout, PltXY point);

/* Moves by so many samples and layers, which go round and skip those that are hidden. */
PltReadout plt_readout_step (const PltLayout *layout, PltReadout readout, int64_t n_samples,
                             int64_t n_layers);

/* Returns: (transfer full): lines of text; or NULL if @layout has no such sample. */
char *plt_readout_describe (const PltLayout *layout, PltReadout readout);

/* Returns: false if @layout has no such sample. */
bool plt_readout_to_hit (const PltLayout *layout, PltReadout readout, PltHit *hit);

/* Whether the sample is a cell, or is drawn within @reach of @point. */
bool plt_readout_is_at (const PltLayout *layout, PltReadout readout, PltXY point, double reach);

/* Rings the sample, if it is in view, and writes its values beside it. */
void plt_readout_draw (const PltLayout *layout, PltCanvas *canvas, PltReadout readout);

/* Returns: (transfer full): the axes of the first panels, and the latest value of their lines. */
char *plt_figure_describe (const PltFigure *figure);
