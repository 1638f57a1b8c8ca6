/* The inside of a figure, for what draws, describes and exports it. */
#pragma once

#include "plot/figure.h"

#include <math.h>

#define PLT_N_AXES 2

typedef struct
{
  double low, high;
} PltRange;

#define PLT_EMPTY_RANGE ((PltRange){ INFINITY, -INFINITY })

static inline bool
plt_range_is_empty (PltRange range)
{
  return range.low > range.high;
}

static inline PltRange
plt_range_join (PltRange a, PltRange b)
{
  return (PltRange){ MIN (a.low, b.low), MAX (a.high, b.high) };
}

static inline void
plt_range_include (PltRange *range, double value)
{
  *range = plt_range_join (*range, (PltRange){ value, value });
}

/* Here and below, text is valid UTF-8, and NULL rather than empty. */
typedef struct
{
  char *title;
  bool logarithmic, whole_numbers, no_ticks;
  PltRange must_show;
  GPtrArray *labels; /* NULL on an axis of numbers. */
} PltAxis;

typedef struct
{
  char *name;
  size_t n_points;
  double *values[PLT_N_AXES];
  int32_t colour;
  bool dashed;
  PltRange extent[PLT_N_AXES]; /* Of the points that the axes can show. */
  size_t n_not_positive;       /* Finite points that a logarithmic axis leaves out. */
  bool is_ordered;             /* The line never turns back in x. */
} PltLine;

/* A span, or a rule, whose range is a single value. */
typedef struct
{
  char *name;
  PltAxisId axis;
  PltRange range;
} PltMark;

typedef struct
{
  char *name;
  size_t n_rows, n_columns;
  double *values;  /* NULL if the panel has no heat map. */
  PltRange extent; /* Of the finite values. */
} PltHeatMap;

struct PltPanel
{
  char *title;
  PltAxis axes[PLT_N_AXES];
  bool keep_aspect;
  bool lacks_memory;        /* A layer was too large to copy. */
  GPtrArray *lines;         /* PltLine */
  GPtrArray *rules, *spans; /* PltMark */
  PltHeatMap map;
};

struct PltFigure
{
  char *title, *note;
  size_t n_columns;
  GPtrArray *panels;
};

static inline PltPanel *
plt_figure_panel (const PltFigure *figure, size_t index)
{
  return g_ptr_array_index (figure->panels, index);
}

static inline const PltLine *
plt_panel_line (const PltPanel *panel, size_t index)
{
  return g_ptr_array_index (panel->lines, index);
}

static inline bool
plt_axis_can_show (const PltAxis *axis, double value)
{
  return isfinite (value) && (value > 0 || !axis->logarithmic);
}

static inline bool
plt_panel_can_show (const PltPanel *panel, const PltLine *line, size_t point)
{
  return plt_axis_can_show (&panel->axes[PLT_AXIS_X], line->values[PLT_AXIS_X][point])
         && plt_axis_can_show (&panel->axes[PLT_AXIS_Y], line->values[PLT_AXIS_Y][point]);
}

/* Returns: the name of @position, or NULL if it has none. */
const char *plt_axis_label (const PltAxis *axis, double position);

/* Replaces a title, name or note with a copy of @text. */
void plt_figure_replace_text (char **place, const char *text);
