/* Closed intervals of numbers, and rectangles on the page. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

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

static inline bool
plt_range_holds (PltRange range, double value)
{
  return value >= range.low && value <= range.high;
}

static inline double
plt_range_length (PltRange range)
{
  return range.high - range.low;
}

static inline PltRange
plt_range_between (double a, double b)
{
  return (PltRange){ MIN (a, b), MAX (a, b) };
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

typedef struct
{
  double x, y;
} PltXY;

typedef struct
{
  double left, top, right, bottom;
} PltBox;

static inline bool
plt_box_holds (PltBox box, PltXY point)
{
  return point.x >= box.left && point.x <= box.right && point.y >= box.top && point.y <= box.bottom;
}

static inline PltBox
plt_box_grow (PltBox box, double margin)
{
  return (PltBox){ box.left - margin, box.top - margin, box.right + margin, box.bottom + margin };
}

static inline PltBox
plt_box_move (PltBox box, PltXY by)
{
  return (PltBox){ box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y };
}

static inline PltBox
plt_box_join (PltBox a, PltBox b)
{
  return (PltBox){ MIN (a.left, b.left), MIN (a.top, b.top), MAX (a.right, b.right),
                   MAX (a.bottom, b.bottom) };
}
