#include "plot/navigate.h"

#include "plot/axis-range.h"

const PltFrame *
plt_layout_find_frame (const PltLayout *layout, PltXY point, double reach)
{
  for (size_t i = 0; i < layout->n_frames; i++)
    if (plt_box_holds (plt_box_grow (layout->frames[i].box, reach), point))
      return &layout->frames[i];
  return NULL;
}

/* Returns: @wanted, slid back within @whole; or the empty range if it is as long. */
static PltRange
keep_within (const PltScale *whole, PltRange wanted)
{
  const double from = plt_scale_position (whole, wanted.low);
  const double to = plt_scale_position (whole, wanted.high);
  const double slide = from < 0 ? -from : MIN (1 - to, 0);

  if (to - from > 1 - 1e-6)
    return PLT_EMPTY_RANGE;
  return slide == 0 ? wanted : plt_scale_part (whole, from + slide, to + slide);
}

void
plt_layout_zoom_between (const PltLayout *layout, const PltFrame *frame, PltAxisId axis,
                         double from, double to)
{
  const size_t index = (size_t) (frame - layout->frames);
  const PltScale *scale = &frame->axes[axis].scale;
  const PltScale whole = plt_axis_whole_scale (layout->figure, layout->state, index, axis);
  const PltRange wanted =
      plt_scale_part (scale, plt_scale_share (scale, from), plt_scale_share (scale, to));

  plt_view_state_set_zoom (layout->state, layout->figure, index, axis,
                           keep_within (&whole, wanted));
}

static bool
is_zoomed (const PltLayout *layout, const PltFrame *frame, PltAxisId axis)
{
  return !plt_range_is_empty (
      plt_view_state_get_zoom (layout->state, (size_t) (frame - layout->frames), axis));
}

/* Whether every series of @panel has its values on @axis, one for each position. */
static bool
holds_values (const PltPanel *panel, PltAxisId axis)
{
  bool holds = panel->series->len > 0 && panel->regions->len == 0 && !panel->keep_aspect
               && !plt_panel_has_map (panel);

  for (size_t i = 0; i < panel->series->len; i++)
    holds &=
        plt_panel_series (panel, i)->is_ordered && plt_panel_series (panel, i)->at_axis != axis;
  return holds;
}

void
plt_layout_zoom (const PltLayout *layout, const PltFrame *frame, PltXY fixed, double factor)
{
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    {
      const PltScale *scale = &frame->axes[axis].scale;
      const double at = axis == PLT_AXIS_X ? fixed.x : fixed.y;

      if (!holds_values (frame->panel, axis) || is_zoomed (layout, frame, axis))
        plt_layout_zoom_between (layout, frame, axis, at + (scale->start - at) / factor,
                                 at + (scale->end - at) / factor);
    }
}

void
plt_layout_pan (const PltLayout *layout, const PltFrame *frame, PltXY shift)
{
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    {
      const PltScale *scale = &frame->axes[axis].scale;
      const double distance = axis == PLT_AXIS_X ? shift.x : shift.y;

      if (distance != 0 && is_zoomed (layout, frame, axis))
        plt_layout_zoom_between (layout, frame, axis, scale->start - distance,
                                 scale->end - distance);
    }
}

const PltMark *
plt_frame_draggable_span (const PltFrame *frame)
{
  for (size_t i = 0; i < frame->panel->marks->len; i++)
    if (plt_panel_mark (frame->panel, i)->is_draggable)
      return plt_panel_mark (frame->panel, i);
  return NULL;
}

PltScale
plt_frame_data_scale (const PltFrame *frame)
{
  PltRange extent = PLT_EMPTY_RANGE;

  for (size_t i = 0; i < frame->panel->series->len; i++)
    extent = plt_range_join (extent, plt_panel_series (frame->panel, i)->extent[PLT_AXIS_X].finite);
  return (PltScale){ plt_usable_range (extent, false), false, 0, 1 };
}
