/* A series is a sequence of samples that are drawn with one look: a line, or a set of points, bars
 * or intervals. It keeps the range of each block of samples, so that drawing need not visit every
 * one. It never changes once it is made, so threads may share it. */
#pragma once

#include "plot/figure.h"
#include "plot/range.h"

#define PLT_N_AXES 2

static inline PltAxisId
plt_other_axis (PltAxisId axis)
{
  return axis == PLT_AXIS_X ? PLT_AXIS_Y : PLT_AXIS_X;
}

typedef enum
{
  PLT_SHAPE_LINE,
  PLT_SHAPE_POINTS,
  PLT_SHAPE_BARS,
  PLT_SHAPE_HISTOGRAM,
  PLT_SHAPE_INTERVALS,
  PLT_SHAPE_AREA, /* A span or a region, in the legend. */
} PltShape;

typedef enum
{
  PLT_DASH_USUAL, /* As the colour and .dashed say. */
  PLT_DASH_SOLID,
  PLT_DASH_DASHED,
  PLT_DASH_DOTTED,
  PLT_DASH_DASH_DOT,
} PltDash;

typedef struct
{
  PltShape shape;
  int32_t colour;
  bool dashed, marked, faint;
  double opacity; /* Of an area. */
  bool broad;
  PltDash dash;
  int32_t marker; /* From 1; or 0 for the one that goes with the colour. */
} PltLook;

/* Where some numbers lie, on a linear and on a logarithmic axis. */
typedef struct
{
  PltRange finite, positive;
  size_t n_not_positive, n_not_finite;
} PltExtent;

#define PLT_EMPTY_EXTENT ((PltExtent){ PLT_EMPTY_RANGE, PLT_EMPTY_RANGE, 0, 0 })

static inline PltRange
plt_extent_range (const PltExtent *extent, bool logarithmic)
{
  return logarithmic ? extent->positive : extent->finite;
}

/* Sample i lies at at[i] on one axis and reaches value[i] on the other, from base[i] if its shape
 * has two ends. */
typedef struct PltSeries
{
  char *name, *subject;
  PltLook look;
  size_t n_points;
  PltSamples at, value, base;
  PltAxisId at_axis;
  double width, shift; /* Of bars and bins, along at_axis. */
  bool stacked, diverged, is_played;

  PltExtent extent[PLT_N_AXES];
  bool is_ordered;         /* The positions are finite and never turn back. */
  PltExtent *blocks;       /* Of the values, a fixed number at a time. */
  struct PltSeries *owner; /* Of the samples and the blocks, if they are another's. */
} PltSeries;

static inline double
plt_sample (const PltSamples *samples, size_t i)
{
  return samples->values != NULL ? samples->values[i] : samples->first + (double) i * samples->step;
}

static inline bool
plt_series_has_base (const PltSeries *series)
{
  return series->look.shape != PLT_SHAPE_LINE && series->look.shape != PLT_SHAPE_POINTS;
}

static inline bool
plt_series_has_intervals (const PltSeries *series)
{
  return series->look.shape == PLT_SHAPE_INTERVALS;
}

/* Where sample @i ends on the axis of values. */
static inline double
plt_series_end (const PltSeries *series, size_t i)
{
  return plt_sample (&series->value, i) + (series->stacked ? plt_sample (&series->base, i) : 0);
}

/* Returns: (transfer full): a copy of @model and its samples, or NULL if memory is short. */
PltSeries *plt_series_new (const PltSeries *model);

/* Returns: (transfer full): a copy that shares the samples, to be given another name or look. */
PltSeries *plt_series_borrow (PltSeries *series);
PltSeries *plt_series_ref (PltSeries *series);
void plt_series_unref (void *series);

/* Returns: (transfer full): its name with its subject, as "Target: box_7"; or "". */
char *plt_series_full_name (const PltSeries *series);

/* Returns: (transfer full): the mean of each @window samples around a sample, or NULL if memory is
 * short. */
PltSeries *plt_series_smooth (const PltSeries *series, size_t window);

/* Returns: the first sample of an ordered series at or after @position; n_points if none is. */
size_t plt_series_find (const PltSeries *series, double position);

/* Returns: the extent of the values of samples @first to @end - 1. */
PltExtent plt_series_extent (const PltSeries *series, size_t first, size_t end);
