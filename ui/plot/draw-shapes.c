#include "plot/draw-shapes.h"

#include "plot/draw-looks.h"
#include "plot/ink.h"

#define MOST_TINTED_HISTOGRAMS 2 /* More tints mix to mud. */
#define NARROW_BAR 8
#define MOST_MARKERS 2000 /* More are drawn as an image. */

void
plt_draw_markers (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  const double crowding =
      series->look.faint ? 1 : CLAMP (log10 ((double) series->n_points / 60) / 1.5, 0, 1);
  const double radius = PLT_MARKER_RADIUS * canvas->em
                        * (series->look.faint && series->n_points < 100 ? 0.6 : 1 - 0.6 * crowding),
               opacity = 1 - 0.55 * crowding;
  g_autoptr (PltInk) ink =
      series->n_points > MOST_MARKERS ? plt_ink_new (canvas, frame->box, 1.6 * radius) : NULL;

  plt_use_pen (canvas, series->look, opacity);
  for (size_t i = 0; i < series->n_points; i++)
    {
      const PltXY point = plt_frame_sample (frame, series, i);

      if (!plt_frame_can_show (frame, series, i)
          || !plt_box_holds (plt_box_grow (frame->box, radius), point))
        continue;
      if (ink != NULL)
        plt_ink_add (ink, point, point);
      else
        {
          plt_add_marker (canvas, series->look, point, radius);
          cairo_fill (canvas->cr);
        }
    }
  if (ink != NULL)
    plt_ink_paint (ink, canvas, plt_theme_colour (canvas->theme, series->look.colour), opacity,
                   true);
}

/* The point at @value, and @across widths from the middle of sample @i. */
static PltXY
place (const PltFrame *frame, const PltSeries *series, size_t i, double across, double value)
{
  const double at = plt_sample (&series->at, i) + series->shift + across * series->width;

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

/* Narrow bars would come out uneven if their sides were moved onto whole pixels. */
static void
add_bar (PltCanvas *canvas, PltXY from, PltXY to, PltAxisId at_axis)
{
  const bool snaps_x = at_axis == PLT_AXIS_Y || fabs (to.x - from.x) > NARROW_BAR;
  const bool snaps_y = at_axis == PLT_AXIS_X || fabs (to.y - from.y) > NARROW_BAR;

  plt_canvas_add_box (canvas, (PltBox){ snaps_x ? plt_canvas_snap (canvas, from.x) : from.x,
                                        snaps_y ? plt_canvas_snap (canvas, from.y) : from.y,
                                        snaps_x ? plt_canvas_snap (canvas, to.x) : to.x,
                                        snaps_y ? plt_canvas_snap (canvas, to.y) : to.y });
}

/* Returns: the end of the run of samples from @first that lie within a pixel of it or, for a
 * stack in vectors, within a hairline. */
static size_t
end_of_pixel (const PltCanvas *canvas, const PltFrame *frame, const PltSeries *series, size_t first)
{
  const PltScale *scale = &frame->axes[series->at_axis].scale;
  const double reach =
      series->stacked && !canvas->has_pixels ? canvas->hairline : 1 / canvas->resolution;
  const double onwards = copysign (reach, scale->end - scale->start);
  const double edge = plt_scale_value (
      scale, plt_scale_position (scale, plt_sample (&series->at, first)) + onwards);
  const size_t end = series->is_ordered ? plt_series_find (series, edge) : 0;

  return MAX (end, first + 1);
}

/* Returns: the base and the end that stand for the samples from @first up to @end, or NaN. They are
 * the means in a stack, so that it stays whole, and otherwise the extremes. */
static PltRange
merge_samples (const PltFrame *frame, const PltSeries *series, size_t first, size_t end)
{
  PltRange sum = { 0, 0 }, extremes = PLT_EMPTY_RANGE;
  double count = 0;

  for (size_t i = first; i < end; i++)
    if (has_both_ends (frame, series, i))
      {
        const PltRange ends = { plt_sample (&series->base, i), plt_series_end (series, i) };

        sum = (PltRange){ sum.low + ends.low, sum.high + ends.high };
        extremes = plt_range_join (extremes, plt_range_between (ends.low, ends.high));
        count++;
      }
  if (count == 0)
    return (PltRange){ NAN, NAN };
  return series->stacked ? (PltRange){ sum.low / count, sum.high / count } : extremes;
}

static void
draw_bars (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  for (size_t first = 0, end; first < series->n_points; first = end)
    {
      end = end_of_pixel (canvas, frame, series, first);

      const PltRange ends = merge_samples (frame, series, first, end);
      if (!isnan (ends.low) && ends.low != ends.high)
        add_bar (canvas, place (frame, series, first, -0.5, ends.low),
                 place (frame, series, end - 1, 0.5, ends.high), series->at_axis);
    }
  plt_canvas_set_colour (canvas, plt_theme_bar_colour (canvas->theme, series->look.colour), 1);
  cairo_fill (canvas->cr);
}

static void
draw_histogram (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  if (series->n_points == 0)
    return;
  line_to (canvas, place (frame, series, 0, -0.5, 0));
  for (size_t i = 0; i < series->n_points; i++)
    {
      const double height = plt_frame_can_show (frame, series, i) ? plt_series_end (series, i) : 0;

      line_to (canvas, place (frame, series, i, -0.5, height));
      line_to (canvas, place (frame, series, i, 0.5, height));
    }
  line_to (canvas, place (frame, series, series->n_points - 1, 0.5, 0));
  if (frame->panel->series->len <= MOST_TINTED_HISTOGRAMS)
    {
      plt_use_pen (canvas, series->look, PLT_TINT / sqrt (frame->panel->series->len));
      cairo_fill_preserve (canvas->cr);
    }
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
        line_to (canvas, place (frame, series, i, 0, plt_sample (&series->base, i)));
        line_to (canvas, place (frame, series, i, 0, plt_series_end (series, i)));
      }
  cairo_stroke (canvas->cr);
}

void
plt_draw_shapes (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  static void (*const draw[]) (PltCanvas *, const PltFrame *, const PltSeries *) = {
    [PLT_SHAPE_POINTS] = plt_draw_markers,
    [PLT_SHAPE_BARS] = draw_bars,
    [PLT_SHAPE_HISTOGRAM] = draw_histogram,
    [PLT_SHAPE_INTERVALS] = draw_intervals,
  };

  draw[series->look.shape](canvas, frame, series);
}
