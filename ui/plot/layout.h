/* Where everything in a figure goes on a page of some size. Margins come from measured text. A
 * frame is a panel with its place on the page: the box that holds its data, and its two axes. */
#pragma once

#include "plot/legend.h"
#include "plot/ticks.h"

/* In ems. */
#define PLT_TICK_LENGTH 0.35
#define PLT_LABEL_GAP 0.55 /* From the frame to the labels of the ticks. */
#define PLT_CAPTION_GAP 0.4
#define PLT_BAR_GAP 0.9
#define PLT_BAR_WIDTH 0.9
#define PLT_HEADING_BAND_HEIGHT 0.65 /* Of a heading, with the space under it. */

#define PLT_TITLE_STYLE(width)                                                                     \
  ((PltTextStyle){ .scale = 1.125, .bold = true, .max_width = (width), .max_lines = 3 })
#define PLT_LETTER_STYLE ((PltTextStyle){ .scale = 1.25, .bold = true })
#define PLT_NOTE_STYLE(width)                                                                      \
  ((PltTextStyle){ .scale = 0.9, .max_width = (width), .max_lines = 12 })

typedef struct
{
  PltScale scale;
  PltTicks ticks;
  char *caption;      /* The title and the unit of the ticks; NULL if a neighbour shows them. */
  bool has_labels;    /* False if a neighbour shows them. */
  size_t n_captioned; /* The frames that the caption serves, from this one on. */
  double caption_distance; /* From the frame. */
  double caption_depth;
  PltRange caption_extent; /* Along the axis: the caption is centred here and fits in it. */
} PltAxisLayout;

/* A caption that is too long shrinks a little, or else takes two lines. */
PltTextStyle plt_caption_style (PltCanvas *canvas, const PltAxisLayout *axis);

typedef struct
{
  const PltPanel *panel;
  size_t row, column;
  PltBox box;
  PltAxisLayout axes[PLT_N_AXES];
  PltRange map_range;
  PltColourMap colour_map;
  double heading_height, title_width;
} PltFrame;

typedef struct
{
  const char *name;
  size_t first_frame, last_frame, column; /* Of the maps that it explains; it follows @column. */
  PltBox box;
  PltAxisLayout axis;
} PltColourBar;

typedef struct
{
  PltFigure *figure;
  PltViewState *state; /* Borrowed. A change to it calls for a new layout. */
  double width, height;
  PltBox content; /* Inside the outer margin. */
  char *title, *note;
  PltTextStyle title_style;
  PltBox title_box, note_box;
  PltBox insets;               /* The room that it needs between each edge and its frames. */
  double frames_height;        /* From the top of the first to the bottom of the last. */
  bool is_cramped[PLT_N_AXES]; /* It spills over its width, or its height. */
  PltLegend legend;
  size_t n_columns, n_frames, n_bars;
  PltFrame *frames; /* One for each panel. */
  PltColourBar *bars;
} PltLayout;

/* A @height of 0 asks for the height that suits the panels. */
PltLayout *plt_layout_new (const PltFigure *figure, PltViewState *state, PltCanvas *canvas,
                           double width, double height);

/* As plt_layout_new(), with the frames at least @insets away from the edges. */
PltLayout *plt_layout_new_aligned (const PltFigure *figure, PltViewState *state, PltCanvas *canvas,
                                   PltXY size, PltBox insets);
void plt_layout_free (PltLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltLayout, plt_layout_free)

/* The place of a sample that is @at on @at_axis and @value on the other. */
static inline PltXY
plt_frame_point (const PltFrame *frame, PltAxisId at_axis, double at, double value)
{
  const bool is_x = at_axis == PLT_AXIS_X;

  return (PltXY){ plt_scale_position (&frame->axes[PLT_AXIS_X].scale, is_x ? at : value),
                  plt_scale_position (&frame->axes[PLT_AXIS_Y].scale, is_x ? value : at) };
}

static inline bool
plt_frame_can_show (const PltFrame *frame, const PltSeries *series, size_t i)
{
  return plt_can_show (plt_sample (&series->at, i), frame->axes[series->at_axis].scale.logarithmic)
         && plt_can_show (plt_series_end (series, i),
                          frame->axes[plt_other_axis (series->at_axis)].scale.logarithmic);
}

/* Where sample @i of @series ends. */
static inline PltXY
plt_frame_sample (const PltFrame *frame, const PltSeries *series, size_t i)
{
  return plt_frame_point (frame, series->at_axis, plt_sample (&series->at, i) + series->shift,
                          plt_series_end (series, i));
}

/* Returns: @point, moved to just outside the frame if it is further away, since cairo's
 * coordinates are 24-bit numbers. Keeps horizontal and vertical edges true. */
static inline PltXY
plt_frame_confine (const PltFrame *frame, PltXY point)
{
  const PltBox near = plt_box_grow (frame->box, 1e4);

  return (PltXY){ CLAMP (point.x, near.left, near.right), CLAMP (point.y, near.top, near.bottom) };
}
