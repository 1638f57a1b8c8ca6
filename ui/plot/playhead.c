#include "plot/playhead.h"

#include "plot/draw-looks.h"
#include "plot/navigate.h"

/* In ems. */
#define DOT_RADIUS 0.36
#define HALO_WIDTH 0.24

bool
plt_figure_has_playhead (const PltFigure *figure)
{
  for (size_t p = 0; p < figure->panels->len; p++)
    {
      const PltPanel *panel = plt_figure_panel (figure, p);

      if (panel->playhead_spacing > 0)
        return true;
      for (size_t i = 0; i < panel->series->len; i++)
        if (plt_panel_series (panel, i)->is_played)
          return true;
    }
  return false;
}

static double
place_line (const PltFrame *frame, size_t step)
{
  const PltPanel *panel = frame->panel;

  return plt_scale_position (&frame->axes[PLT_AXIS_X].scale,
                             panel->playhead_first + (double) step * panel->playhead_spacing);
}

static bool
has_dot (const PltLayout *layout, const PltSeries *series)
{
  return series->is_played && series->n_points > 0
         && !plt_view_state_is_hidden (layout->state, series->name);
}

static void
draw_line (const PltFrame *frame, PltCanvas *canvas, size_t step)
{
  const double x = place_line (frame, step);

  if (!(x >= frame->box.left && x <= frame->box.right))
    return;
  cairo_move_to (canvas->cr, x, frame->box.top);
  cairo_line_to (canvas->cr, x, frame->box.bottom);
  plt_canvas_set_colour (canvas, canvas->theme->background, 0.7);
  cairo_set_line_width (canvas->cr, HALO_WIDTH * canvas->em);
  cairo_stroke_preserve (canvas->cr);
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  cairo_set_line_width (canvas->cr, 1.5 * canvas->hairline);
  cairo_stroke (canvas->cr);
}

/* A sequence that has ended keeps its dot at its last step. */
static void
draw_dot (const PltFrame *frame, PltCanvas *canvas, const PltSeries *series, size_t step)
{
  const size_t i = MIN (step, series->n_points - 1);
  const PltXY place = plt_frame_sample (frame, series, i);

  if (!plt_frame_can_show (frame, series, i)
      || !plt_box_holds (plt_box_grow (frame->box, canvas->hairline), place))
    return;
  plt_add_marker (canvas, (PltLook){ 0 }, place, DOT_RADIUS * canvas->em);
  plt_canvas_set_colour (canvas, canvas->theme->background, 1);
  cairo_set_line_width (canvas->cr, HALO_WIDTH * canvas->em);
  cairo_stroke_preserve (canvas->cr);
  plt_use_pen (canvas, (PltLook){ .colour = series->look.colour }, 1);
  cairo_fill (canvas->cr);
}

void
plt_playhead_draw (const PltLayout *layout, PltCanvas *canvas, size_t step)
{
  for (const PltFrame *frame = layout->frames; frame < layout->frames + layout->n_frames; frame++)
    {
      if (frame->panel->playhead_spacing > 0)
        draw_line (frame, canvas, step);
      for (size_t i = 0; i < frame->panel->series->len; i++)
        {
          const PltSeries *series = plt_panel_series (frame->panel, i);

          if (!has_dot (layout, series))
            continue;
          cairo_save (canvas->cr);
          draw_dot (frame, canvas, series, step);
          cairo_restore (canvas->cr);
        }
    }
}

bool
plt_playhead_is_at (const PltLayout *layout, size_t step, PltXY point, double reach)
{
  const PltFrame *frame = plt_layout_find_frame (layout, point, reach);

  if (frame == NULL)
    return false;
  if (frame->panel->playhead_spacing > 0)
    return fabs (point.x - place_line (frame, step)) <= reach;
  for (size_t i = 0; i < frame->panel->series->len; i++)
    {
      const PltSeries *series = plt_panel_series (frame->panel, i);

      if (!has_dot (layout, series))
        continue;

      const PltXY dot = plt_frame_sample (frame, series, MIN (step, series->n_points - 1));
      if (hypot (point.x - dot.x, point.y - dot.y) <= reach)
        return true;
    }
  return false;
}

/* A played line may run along one that is not, as an output does along its target. */
static ptrdiff_t
find_nearest_step (const PltLayout *layout, const PltFrame *frame, PltXY point)
{
  ptrdiff_t step = -1;
  double least = INFINITY;

  for (size_t s = 0; s < frame->panel->series->len; s++)
    {
      const PltSeries *series = plt_panel_series (frame->panel, s);
      const size_t n_points = has_dot (layout, series) ? series->n_points : 0;

      for (size_t i = 0; i < n_points; i++)
        {
          const PltXY place = plt_frame_sample (frame, series, i);
          const double distance = hypot (point.x - place.x, point.y - place.y);

          if (distance < least)
            {
              least = distance;
              step = (ptrdiff_t) i;
            }
        }
    }
  return step;
}

ptrdiff_t
plt_playhead_find (const PltLayout *layout, PltXY point)
{
  const PltFrame *frame = plt_layout_find_frame (layout, point, 0);

  if (frame == NULL)
    return -1;

  const PltPanel *panel = frame->panel;
  if (panel->playhead_spacing > 0)
    {
      const double x = plt_scale_value (&frame->axes[PLT_AXIS_X].scale, point.x);

      return (ptrdiff_t) CLAMP (round ((x - panel->playhead_first) / panel->playhead_spacing), 0,
                                (double) G_MAXINT32);
    }
  return find_nearest_step (layout, frame, point);
}
