/* Draws markers, bars, histograms, intervals and bands, and their samples in a legend. */
#include "plot/draw.h"

/* In ems. */
#define LINE_WIDTH 0.135
#define MARKER_RADIUS 0.27

void
plt_use_pen (PltCanvas *canvas, PltLook look, double opacity)
{
  /* In widths of the line: solid, dashed, dotted, and dash-dot. */
  static const double patterns[][4] = {
    { 0 }, { 4, 2.5, 4, 2.5 }, { 1, 1.6, 1, 1.6 }, { 6, 2, 1, 2 }
  };
  const size_t pattern =
      (size_t) (plt_palette_round (look.colour) + look.dashed) % G_N_ELEMENTS (patterns);
  const double usual = LINE_WIDTH * canvas->em * canvas->theme->line_weight;
  const double width = look.faint ? canvas->hairline : look.thick ? 2.6 * usual : usual;
  double dashes[G_N_ELEMENTS (patterns[0])];

  for (size_t i = 0; i < G_N_ELEMENTS (dashes); i++)
    dashes[i] = patterns[pattern][i] * usual;
  plt_canvas_set_colour (canvas, plt_theme_colour (canvas->theme, look.colour), opacity);
  cairo_set_line_width (canvas->cr, width);
  cairo_set_line_join (canvas->cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_dash (canvas->cr, dashes, pattern > 0 && !look.faint ? G_N_ELEMENTS (dashes) : 0, 0);
}

void
plt_add_marker (PltCanvas *canvas, int32_t colour, PltXY centre, double radius)
{
  /* A circle, then polygons that look as large: square, triangle, diamond, triangle on its tip. */
  static const struct
  {
    int32_t n_corners;
    double turn, size;
  } shapes[] = { { 0, 0, 1 }, { 4, 0.5, 1.25 }, { 3, 0, 1.4 }, { 4, 0, 1.3 }, { 3, 0.5, 1.4 } };
  const size_t shape =
      colour == PLT_COLOUR_ALERT ? 3 : (size_t) MAX (colour, 0) % G_N_ELEMENTS (shapes);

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

/* A marker that falls where one already is would add nothing, so a cloud costs its area. */
void
plt_draw_markers (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  const double crowding = CLAMP (log10 ((double) series->n_points / 60) / 1.5, 0, 1);
  const double radius =
      MARKER_RADIUS * canvas->em * (series->look.faint ? 0.4 : 1 - 0.6 * crowding);
  const PltBox bounds = plt_box_grow (frame->box, radius);
  const double pitch = radius * (0.25 + crowding);
  const size_t n_across = (size_t) ((bounds.right - bounds.left) / pitch) + 1;
  const size_t n_down = (size_t) ((bounds.bottom - bounds.top) / pitch) + 1;
  g_autofree bool *is_taken = g_new0 (bool, n_across *n_down);

  plt_use_pen (canvas, series->look, series->look.faint ? 0.35 : 1 - 0.4 * crowding);
  for (size_t i = 0; i < series->n_points; i++)
    {
      const PltXY point = plt_frame_sample (frame, series, i);

      if (!plt_frame_can_show (frame, series, i) || !plt_box_holds (bounds, point))
        continue;

      const size_t cell = (size_t) ((point.y - bounds.top) / pitch) * n_across
                          + (size_t) ((point.x - bounds.left) / pitch);
      if (is_taken[cell])
        continue;
      is_taken[cell] = true;
      plt_add_marker (canvas, series->look.colour, point, radius);
      cairo_fill (canvas->cr);
    }
}

/* The point @across widths from the middle of sample @i, at its end or its base. */
static PltXY
corner (const PltFrame *frame, const PltSeries *series, size_t i, double across, bool at_end)
{
  const double at = plt_sample (&series->at, i) + series->shift + across * series->width;
  const double value = at_end ? plt_series_end (series, i) : plt_sample (&series->base, i);

  return plt_frame_confine (frame, plt_frame_point (frame, series->at_axis, at, value));
}

static bool
has_both_ends (const PltFrame *frame, const PltSeries *series, size_t i)
{
  return plt_frame_can_show (frame, series, i) && isfinite (plt_sample (&series->base, i));
}

static void
line_to (PltCanvas *canvas, PltXY point)
{
  cairo_line_to (canvas->cr, point.x, point.y);
}

static void
draw_bars (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  for (size_t i = 0; i < series->n_points; i++)
    if (has_both_ends (frame, series, i))
      {
        const PltXY a = corner (frame, series, i, -0.5, false);
        const PltXY b = corner (frame, series, i, 0.5, true);
        PltBox box = { a.x, plt_canvas_snap (canvas, a.y), b.x, plt_canvas_snap (canvas, b.y) };

        /* Narrow bars would come out uneven on whole pixels. */
        if (series->at_axis == PLT_AXIS_Y || b.x - a.x > 8)
          {
            box.left = plt_canvas_snap (canvas, box.left);
            box.right = plt_canvas_snap (canvas, box.right);
          }
        else if (fabs (a.y - b.y) < 1e-9)
          continue;
        if (series->at_axis == PLT_AXIS_Y && fabs (b.y - a.y) <= 8)
          box = (PltBox){ box.left, a.y, box.right, b.y };
        plt_canvas_add_box (canvas, box);
      }
  plt_canvas_set_colour (canvas, plt_theme_bar_colour (canvas->theme, series->look.colour), 1);
  cairo_fill (canvas->cr);
}

static void
draw_histogram (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  if (series->n_points == 0)
    return;
  line_to (canvas, corner (frame, series, 0, -0.5, false));
  for (size_t i = 0; i < series->n_points; i++)
    {
      line_to (canvas, corner (frame, series, i, -0.5, plt_frame_can_show (frame, series, i)));
      line_to (canvas, corner (frame, series, i, 0.5, plt_frame_can_show (frame, series, i)));
    }
  line_to (canvas, corner (frame, series, series->n_points - 1, 0.5, false));
  plt_use_pen (canvas, series->look, PLT_TINT / sqrt (frame->panel->series->len));
  cairo_fill_preserve (canvas->cr);
  plt_use_pen (canvas, series->look, 1);
  cairo_stroke (canvas->cr);
}

static void
draw_intervals (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  plt_use_pen (canvas, series->look, 1);
  for (size_t i = 0; i < series->n_points; i++)
    if (has_both_ends (frame, series, i))
      {
        cairo_new_sub_path (canvas->cr);
        line_to (canvas, corner (frame, series, i, 0, false));
        line_to (canvas, corner (frame, series, i, 0, true));
      }
  cairo_stroke (canvas->cr);
}

/* Adds one edge of a band, from sample @from to sample @to, a point for each pixel at most. */
static void
add_edge (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series, size_t from, size_t to,
          bool at_end)
{
  PltXY last = { INFINITY, INFINITY };

  for (size_t i = from;; i = from < to ? i + 1 : i - 1)
    {
      const PltXY point = corner (frame, series, i, 0, at_end);

      if (i == to || (fabs (point.x - last.x) + fabs (point.y - last.y)) * canvas->resolution >= 1)
        line_to (canvas, last = point);
      if (i == to)
        return;
    }
}

static void
draw_band (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  for (size_t first = 0, end = 0; first < series->n_points; first = ++end)
    {
      while (end < series->n_points && has_both_ends (frame, series, end))
        end++;
      if (end == first)
        continue;
      cairo_new_sub_path (canvas->cr);
      add_edge (canvas, frame, series, first, end - 1, true);
      add_edge (canvas, frame, series, end - 1, first, false);
    }
  plt_use_pen (canvas, series->look, PLT_TINT);
  cairo_fill (canvas->cr);
}

void
plt_draw_shapes (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  static void (*const draw[]) (PltCanvas *, const PltFrame *, const PltSeries *) = {
    [PLT_SHAPE_POINTS] = plt_draw_markers,  [PLT_SHAPE_BARS] = draw_bars,
    [PLT_SHAPE_HISTOGRAM] = draw_histogram, [PLT_SHAPE_INTERVALS] = draw_intervals,
    [PLT_SHAPE_BAND] = draw_band,
  };

  draw[series->look.shape](canvas, frame, series);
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
  plt_use_pen (canvas, look, 1);
  if (look.shape == PLT_SHAPE_HISTOGRAM)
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
      plt_add_marker (canvas, look.colour, centre, MARKER_RADIUS * canvas->em);
      cairo_fill (canvas->cr);
    }
}
