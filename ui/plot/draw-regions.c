/* Marching squares. A square has the centres of four bins as its corners, and side i runs from
 * corner i to the next. Each contour is followed from square to square until it closes. */
#include "plot/draw-regions.h"

#include "plot/draw-looks.h"
#include "plot/polyline.h"

#define N_SIDES 4

typedef struct
{
  int64_t x, y;
} Bin;

typedef struct
{
  PltCanvas *canvas;
  const PltFrame *frame;
  const PltRegions *regions;
  int64_t n_columns; /* Of the two grids below, which have a border of one bin. */
  double *excess;    /* Of the density over the level. The border closes every contour. */
  uint8_t *followed; /* For each square, a bit for each side that a contour has left from. */
} Contours;

static const Bin corners[N_SIDES] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } };
static const Bin neighbours[N_SIDES] = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } };

/* Returns: (transfer full): the grid of Contours.excess. */
static double *
find_excess (const PltRaster *grid, double level)
{
  const size_t n_columns = grid->n_columns + 2, n_bins = n_columns * (grid->n_rows + 2);
  double *excess = g_new (double, n_bins);

  for (size_t i = 0; i < n_bins; i++)
    excess[i] = -level;
  for (size_t row = 0; row < grid->n_rows; row++)
    for (size_t column = 0; column < grid->n_columns; column++)
      {
        const double density = grid->values[row * grid->n_columns + column];

        excess[(row + 1) * n_columns + column + 1] += isfinite (density) ? density : 0;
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

/* Returns: where the side meets the level, on the page. */
static PltXY
find_crossing (const Contours *contours, Bin square, size_t side)
{
  const double here = excess_at (contours, square, side);
  const double share = here / (here - excess_at (contours, square, side + 1));
  const Bin from = corners[side], to = corners[(side + 1) % N_SIDES];
  const PltXY bin = { (double) (square.x + from.x - 1) + share * (double) (to.x - from.x),
                      (double) (square.y + from.y - 1) + share * (double) (to.y - from.y) };
  const double x = plt_regions_centre (contours->regions, PLT_AXIS_X, bin.x);
  const double y = plt_regions_centre (contours->regions, PLT_AXIS_Y, bin.y);

  return plt_frame_confine (contours->frame, plt_frame_point (contours->frame, PLT_AXIS_X, x, y));
}

/* All contours keep the region on one hand, so a hole winds the other way and is not filled. */
static void
add_contour (const Contours *contours, Bin square, size_t side)
{
  g_autoptr (GArray) points = g_array_new (false, false, sizeof (PltXY));

  while (is_open_exit (contours, square, side))
    {
      const PltXY point = find_crossing (contours, square, side);

      g_array_append_val (points, point);
      contours->followed[square.y * contours->n_columns + square.x] |= (uint8_t) (1 << side);

      /* The next side that runs back in is an exit of the square beyond it. */
      do
        side = (side + 1) % N_SIDES;
      while (excess_at (contours, square, side + 1) < 0);
      square = (Bin){ square.x + neighbours[side].x, square.y + neighbours[side].y };
      side = (side + 2) % N_SIDES;
    }
  plt_add_polyline (contours->canvas, (const PltXY *) points->data, points->len);
  cairo_close_path (contours->canvas->cr);
}

static void
add_contours (PltCanvas *canvas, const PltFrame *frame, const PltRegions *regions, double level)
{
  const int64_t n_columns = (int64_t) regions->grid.n_columns + 2;
  const int64_t n_rows = (int64_t) regions->grid.n_rows + 2;
  g_autofree double *excess = find_excess (&regions->grid, level);
  g_autofree uint8_t *followed = g_malloc0_n ((size_t) n_rows, (size_t) n_columns);
  const Contours contours = { canvas, frame, regions, n_columns, excess, followed };

  /* Every contour leaves from some square's first side. */
  for (Bin square = { 0, 0 }; square.y + 1 < n_rows; square.y++)
    for (square.x = 0; square.x + 1 < n_columns; square.x++)
      if (is_open_exit (&contours, square, 0))
        add_contour (&contours, square, 0);
}

void
plt_draw_region (PltCanvas *canvas, const PltFrame *frame, const PltRegions *regions, size_t level)
{
  const uint32_t colour = plt_theme_colour (canvas->theme, regions->colour);
  const double opacity = plt_region_look (regions, level).opacity;

  if (!(regions->levels[level] > 0))
    return;
  add_contours (canvas, frame, regions, regions->levels[level]);

  /* Tints over each other would be mud, so a further density is outlined: the inner, the bolder. */
  const bool is_first = regions == plt_panel_regions (frame->panel, 0);
  plt_canvas_set_colour (canvas, plt_mix_colours (canvas->theme->background, colour, opacity), 1);
  if (is_first)
    cairo_fill_preserve (canvas->cr);
  plt_use_pen (canvas, (PltLook){ .colour = regions->colour, .faint = is_first || level > 0 }, 1);
  cairo_stroke (canvas->cr);
}
