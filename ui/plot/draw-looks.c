#include "plot/draw-looks.h"

#define LINE_WIDTH 0.135 /* In ems. */
#define BROAD_WIDTH 3.2  /* In widths of the line. */
#define BROAD_OPACITY 0.3
#define N_DASHES 4
#define DIAMOND 3

PltDash
plt_look_dash (PltLook look)
{
  if (look.dash != PLT_DASH_USUAL)
    return look.dash;
  return PLT_DASH_SOLID + (plt_palette_round (look.colour) + look.dashed) % N_DASHES;
}

static int32_t
find_marker (PltLook look)
{
  if (look.marker > 0)
    return look.marker - 1;
  return look.colour == PLT_COLOUR_ALERT ? DIAMOND : MAX (look.colour, 0);
}

PltLook
plt_look_recolour (PltLook look, uint32_t rgb)
{
  look.dash = plt_look_dash (look);
  look.marker = find_marker (look) + 1;
  look.colour = PLT_COLOUR_RGB (rgb);
  return look;
}

void
plt_use_pen (PltCanvas *canvas, PltLook look, double opacity)
{
  /* In widths of the line: solid, dashed, dotted, and dash-dot. */
  static const double patterns[N_DASHES][4] = {
    { 0 }, { 4, 2.5, 4, 2.5 }, { 1, 1.6, 1, 1.6 }, { 6, 2, 1, 2 }
  };
  const size_t pattern = plt_look_dash (look) - PLT_DASH_SOLID;
  const double usual = LINE_WIDTH * canvas->em * canvas->line_weight;
  const double width = look.faint ? canvas->hairline : look.broad ? BROAD_WIDTH * usual : usual;
  double dashes[G_N_ELEMENTS (patterns[0])];

  for (size_t i = 0; i < G_N_ELEMENTS (dashes); i++)
    dashes[i] = patterns[pattern][i] * usual;
  plt_canvas_set_colour (canvas, plt_theme_colour (canvas->theme, look.colour),
                         look.broad ? BROAD_OPACITY * opacity : opacity);
  cairo_set_line_width (canvas->cr, width);
  cairo_set_line_join (canvas->cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_dash (canvas->cr, dashes, pattern > 0 && !look.faint ? G_N_ELEMENTS (dashes) : 0, 0);
}

void
plt_add_marker (PltCanvas *canvas, PltLook look, PltXY centre, double radius)
{
  /* A circle, then polygons that look as large: square, triangle, diamond, triangle on its tip. */
  static const struct
  {
    int32_t n_corners;
    double turn, size;
  } shapes[] = { { 0, 0, 1 }, { 4, 0.5, 1.25 }, { 3, 0, 1.4 }, { 4, 0, 1.3 }, { 3, 0.5, 1.4 } };
  const size_t shape = (size_t) find_marker (look) % G_N_ELEMENTS (shapes);

  cairo_new_sub_path (canvas->cr);
  if (shapes[shape].n_corners == 0)
    cairo_arc (canvas->cr, centre.x, centre.y, radius, 0, 2 * G_PI);
  for (int32_t i = 0; i < shapes[shape].n_corners; i++)
    {
      const double angle = 2 * G_PI * (i + shapes[shape].turn) / shapes[shape].n_corners;

      cairo_line_to (canvas->cr, centre.x + shapes[shape].size * radius * sin (angle),
                     centre.y - shapes[shape].size * radius * cos (angle));
    }
  cairo_close_path (canvas->cr);
}

static void
draw_square_swatch (PltCanvas *canvas, PltLook look, PltXY centre)
{
  const PltXY middle = { plt_canvas_snap (canvas, centre.x), plt_canvas_snap (canvas, centre.y) };

  plt_canvas_add_box (canvas, plt_box_grow ((PltBox){ middle.x, middle.y, middle.x, middle.y },
                                            plt_canvas_snap (canvas, 0.42 * canvas->em)));
  plt_use_pen (canvas, look, look.shape == PLT_SHAPE_AREA ? look.opacity : PLT_TINT);
  if (look.shape == PLT_SHAPE_BARS)
    plt_canvas_set_colour (canvas, plt_theme_bar_colour (canvas->theme, look.colour), 1);
  cairo_fill_preserve (canvas->cr);
  look.faint = look.shape == PLT_SHAPE_AREA;
  plt_use_pen (canvas, look, look.faint ? 0.6 : 1);
  if (look.faint || look.shape == PLT_SHAPE_HISTOGRAM)
    cairo_stroke (canvas->cr);
  cairo_new_path (canvas->cr);
}

void
plt_draw_swatch (PltCanvas *canvas, PltLook look, PltBox box)
{
  const PltXY centre = { (box.left + box.right) / 2, (box.top + box.bottom) / 2 };
  const bool is_stroke = look.shape == PLT_SHAPE_LINE || look.shape == PLT_SHAPE_INTERVALS;

  if (!is_stroke && look.shape != PLT_SHAPE_POINTS)
    {
      draw_square_swatch (canvas, look, centre);
      return;
    }
  plt_use_pen (canvas, look, look.faint ? 0.7 : 1);
  if (is_stroke)
    {
      cairo_move_to (canvas->cr, box.left, centre.y);
      cairo_line_to (canvas->cr, box.right, centre.y);
      cairo_stroke (canvas->cr);
    }
  if (!is_stroke || look.marked)
    {
      plt_add_marker (canvas, look, centre, PLT_MARKER_RADIUS * canvas->em);
      cairo_fill (canvas->cr);
    }
}

PltLook
plt_region_look (const PltRegions *regions, size_t level)
{
  const double outwards = (double) level / (double) MAX (regions->n_levels - 1, 1);

  return (PltLook){ PLT_SHAPE_AREA, regions->colour, .opacity = 0.75 * pow (0.2, outwards) };
}
