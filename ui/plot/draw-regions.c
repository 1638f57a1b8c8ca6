#include "plot/draw-regions.h"

#include "plot/draw-looks.h"

#define N_CORNERS 4

/* The part of a square that is inside the region, in units of bins. */
typedef struct
{
  PltXY points[2 * N_CORNERS];
  bool is_on_contour[2 * N_CORNERS];
  size_t n_points, n_inside;
} Piece;

typedef struct
{
  PltCanvas *canvas;
  const PltFrame *frame;
  const PltRegions *regions;
  double level;
} Contour;

/* Zero around the grid, so that every contour closes. */
static double
density_at (const PltRaster *grid, PltXY bin)
{
  if (bin.x < 0 || bin.y < 0 || bin.x >= (double) grid->n_columns || bin.y >= (double) grid->n_rows)
    return 0;

  const double density = grid->values[(size_t) bin.y * grid->n_columns + (size_t) bin.x];
  return isfinite (density) ? density : 0;
}

static Piece
cut_square (const Contour *contour, double x, double y)
{
  const PltXY corners[N_CORNERS] = { { x, y }, { x + 1, y }, { x + 1, y + 1 }, { x, y + 1 } };
  Piece piece = { 0 };

  for (size_t i = 0; i < N_CORNERS; i++)
    {
      const PltXY from = corners[i], to = corners[(i + 1) % N_CORNERS];
      const double here = density_at (&contour->regions->grid, from) - contour->level;
      const double there = density_at (&contour->regions->grid, to) - contour->level;

      if (here >= 0)
        {
          piece.points[piece.n_points++] = from;
          piece.n_inside++;
        }
      if ((here >= 0) != (there >= 0))
        {
          const double share = here / (here - there);

          piece.is_on_contour[piece.n_points] = true;
          piece.points[piece.n_points++] =
              (PltXY){ from.x + share * (to.x - from.x), from.y + share * (to.y - from.y) };
        }
    }
  return piece;
}

static void
add_polyline (const Contour *contour, const PltXY *bins, size_t n_points)
{
  cairo_new_sub_path (contour->canvas->cr);
  for (size_t i = 0; i < n_points; i++)
    {
      const double x = plt_regions_centre (contour->regions, PLT_AXIS_X, bins[i].x);
      const double y = plt_regions_centre (contour->regions, PLT_AXIS_Y, bins[i].y);
      const PltXY point =
          plt_frame_confine (contour->frame, plt_frame_point (contour->frame, PLT_AXIS_X, x, y));

      cairo_line_to (contour->canvas->cr, point.x, point.y);
    }
}

/* Whole squares that follow one another become one rectangle. */
static void
add_area_of_row (const Contour *contour, double y)
{
  double run = 0;

  for (int64_t column = -1; column < (int64_t) contour->regions->grid.n_columns; column++)
    {
      const double x = (double) column;
      const Piece piece = cut_square (contour, x, y);

      if (piece.n_inside == N_CORNERS)
        {
          run++;
          continue;
        }
      if (run > 0)
        add_polyline (contour,
                      (PltXY[]){ { x - run, y }, { x, y }, { x, y + 1 }, { x - run, y + 1 } },
                      N_CORNERS);
      run = 0;
      add_polyline (contour, piece.points, piece.n_points);
    }
}

static void
add_outline_of_row (const Contour *contour, double y)
{
  for (int64_t column = -1; column < (int64_t) contour->regions->grid.n_columns; column++)
    {
      const Piece piece = cut_square (contour, (double) column, y);

      for (size_t i = 0; i < piece.n_points; i++)
        {
          const size_t next = (i + 1) % piece.n_points;

          if (piece.is_on_contour[i] && piece.is_on_contour[next])
            add_polyline (contour, (PltXY[]){ piece.points[i], piece.points[next] }, 2);
        }
    }
}

void
plt_draw_region (PltCanvas *canvas, const PltFrame *frame, const PltRegions *regions, size_t level)
{
  const Contour contour = { canvas, frame, regions, regions->levels[level] };
  const int64_t n_rows = (int64_t) regions->grid.n_rows;
  const uint32_t colour = plt_theme_colour (canvas->theme, regions->colour);
  const double opacity = plt_region_look (regions, level).opacity;

  if (!(contour.level > 0))
    return;

  /* Opaque, to match the legend over the outer regions, unless another density must show too. */
  for (int64_t row = -1; row < n_rows; row++)
    add_area_of_row (&contour, (double) row);
  if (frame->panel->regions->len > 1)
    plt_canvas_set_colour (canvas, colour, opacity / 2);
  else
    plt_canvas_set_colour (canvas, plt_mix_colours (canvas->theme->background, colour, opacity), 1);
  cairo_fill (canvas->cr);

  for (int64_t row = -1; row < n_rows; row++)
    add_outline_of_row (&contour, (double) row);
  plt_use_pen (canvas, (PltLook){ .colour = regions->colour, .faint = true }, 1);
  cairo_stroke (canvas->cr);
}
