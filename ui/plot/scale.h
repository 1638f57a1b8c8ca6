/* Maps the values of an axis to positions on the page. */
#pragma once

#include "plot/range.h"

typedef struct
{
  PltRange range;
  bool logarithmic;
  double start, end; /* The positions of range.low and range.high. */
} PltScale;

static inline double
plt_scale_length (const PltScale *scale)
{
  return fabs (scale->end - scale->start);
}

/* Finite for every value but NaN; what a logarithmic scale cannot show lies far below it. */
double plt_scale_position (const PltScale *scale, double value);
double plt_scale_value (const PltScale *scale, double position);

/* How far along the scale @position is, from 0 to 1. */
static inline double
plt_scale_share (const PltScale *scale, double position)
{
  return (position - scale->start) / (scale->end - scale->start);
}

/* Returns: the values from @from to @to, which are shares of the scale and may lie beyond 0 and 1;
 * or its present range, if ticks could not tell the two ends apart. */
PltRange plt_scale_part (const PltScale *scale, double from, double to);

/* Returns: @extent, widened if it is empty, a single value or too narrow for doubles to divide. */
PltRange plt_usable_range (PltRange extent, bool logarithmic);
