/* Marching squares. A square has the centres of four bins as its corners, and side i runs from
 * corner i to the next. Each contour is followed from square to square until it closes. */
#include "base/contours.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define N_SIDES 4

typedef struct
{
  int64_t x, y;
} Bin;

typedef struct
{
  int64_t n_columns; /* Of the two grids below, which have a border of one bin. */
  double *excess;    /* Of the density over the level. The border closes every contour. */
  uint8_t *followed; /* For each square, a bit for each side that a contour has left from. */
} Contours;

static const Bin corners[N_SIDES] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } };
static const Bin neighbours[N_SIDES] = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } };

/* Returns: (transfer full): the grid of Contours.excess. */
static double *
find_excess (const double *values, size_t n_rows, size_t n_columns, double level)
{
  const size_t n_bins = (n_columns + 2) * (n_rows + 2);
  double *excess = g_new (double, n_bins);

  for (size_t i = 0; i < n_bins; i++)
    excess[i] = -level;
  for (size_t row = 0; row < n_rows; row++)
    for (size_t column = 0; column < n_columns; column++)
      {
        const double density = values[row * n_columns + column];

        excess[(row + 1) * (n_columns + 2) + column + 1] += isfinite (density) ? density : 0;
      }
  return excess;
}

static double
excess_at (const Contours *contours, Bin square, size_t corner)
{
  const Bin offset = corners[corner % N_SIDES];

  return contours->excess[(square.y + offset.y) * contours->n_columns + square.x + offset.x];
}

/* Whether the side runs out of the region, at a place that no contour has passed yet. */
static bool
is_open_exit (const Contours *contours, Bin square, size_t side)
{
  return excess_at (contours, square, side) >= 0 && excess_at (contours, square, side + 1) < 0
         && !(contours->followed[square.y * contours->n_columns + square.x] & 1 << side);
}

/* Returns: where the side meets the level. */
static PltGridPoint
find_crossing (const Contours *contours, Bin square, size_t side)
{
  const double here = excess_at (contours, square, side);
  const double share = here / (here - excess_at (contours, square, side + 1));
  const Bin from = corners[side], to = corners[(side + 1) % N_SIDES];

  return (PltGridPoint){ (double) (square.x + from.x - 1) + share * (double) (to.x - from.x),
                         (double) (square.y + from.y - 1) + share * (double) (to.y - from.y) };
}

/* All contours keep the region on one hand, so a hole winds the other way. */
static GArray *
follow (const Contours *contours, Bin square, size_t side)
{
  GArray *points = g_array_new (false, false, sizeof (PltGridPoint));

  while (is_open_exit (contours, square, side))
    {
      const PltGridPoint point = find_crossing (contours, square, side);

      g_array_append_val (points, point);
      contours->followed[square.y * contours->n_columns + square.x] |= (uint8_t) (1 << side);

      /* The next side that runs back in is an exit of the square beyond it. */
      do
        side = (side + 1) % N_SIDES;
      while (excess_at (contours, square, side + 1) < 0);
      square = (Bin){ square.x + neighbours[side].x, square.y + neighbours[side].y };
      side = (side + 2) % N_SIDES;
    }
  return points;
}

GPtrArray *
plt_trace_contours (const double *values, size_t n_rows, size_t n_columns, double level)
{
  g_autofree double *excess = find_excess (values, n_rows, n_columns, level);
  g_autofree uint8_t *followed = g_malloc0_n (n_rows + 2, n_columns + 2);
  const Contours contours = { (int64_t) n_columns + 2, excess, followed };
  GPtrArray *all = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  /* Every contour leaves from some square's first side. */
  for (Bin square = { 0, 0 }; square.y <= (int64_t) n_rows; square.y++)
    for (square.x = 0; square.x <= (int64_t) n_columns; square.x++)
      if (is_open_exit (&contours, square, 0))
        g_ptr_array_add (all, follow (&contours, square, 0));
  return all;
}
