/* The outlines of where a grid of values is at least some level. */
#pragma once

#include <glib.h>

/* In bins: (0, 0) is the centre of the first. */
typedef struct
{
  double column, row;
} PltGridPoint;

/* @values is row-major, and @level is positive. The grid is 0 beyond its edges, so every contour
 * closes; its first point is not repeated. A hole winds the other way.
 * Returns: (transfer full): a GArray of PltGridPoint for each contour. */
GPtrArray *plt_trace_contours (const double *values, size_t n_rows, size_t n_columns, double level);
