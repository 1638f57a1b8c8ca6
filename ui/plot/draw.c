#include "plot/draw.h"

#include "plot/draw-layers.h"
#include "plot/draw-looks.h"
#include "plot/draw-map.h"

#include <glib/gi18n.h>

typedef enum
{
  SIDE_BOTTOM,
  SIDE_LEFT,
  SIDE_RIGHT,
} Side;

/* The point at @position along a side of @box, and @distance outside it. */
static PltXY
beside (PltBox box, Side side, double position, double distance)
{
  if (side == SIDE_BOTTOM)
    return (PltXY){ position, box.bottom + distance };
  return (PltXY){ side == SIDE_LEFT ? box.left - distance : box.right + distance, position };
}

static bool
is_on_scale (const PltScale *scale, double position)
{
  return fabs (position - (scale->start + scale->end) / 2) <= plt_scale_length (scale) / 2 + 0.01;
}

static void
draw_ticks (PltCanvas *canvas, const PltAxisLayout *axis, PltBox box, Side side, bool has_strokes)
{
  PltTextStyle style = axis->ticks.style;

  style.anchor = side == SIDE_BOTTOM && !style.upright ? (PltXY){ 0.5, 0 }
                                                       : (PltXY){ side != SIDE_RIGHT, 0.5 };
  for (size_t i = 0; i < axis->ticks.ticks->len; i++)
    {
      const PltTick *tick = plt_ticks_get (&axis->ticks, i);
      const double position = plt_scale_position (&axis->scale, tick->value);
      const double length = PLT_TICK_LENGTH * canvas->em * (tick->label != NULL ? 1 : 0.5);

      if (!is_on_scale (&axis->scale, position))
        continue;
      plt_canvas_set_colour (canvas, canvas->theme->axis, 1);
      if (has_strokes)
        plt_canvas_rule (canvas, beside (box, side, position, canvas->hairline / 2),
                         beside (box, side, position, length));
      plt_canvas_set_colour (canvas, canvas->theme->text, 1);
      if (axis->has_labels)
        plt_canvas_write (canvas, tick->label,
                          beside (box, side, position, PLT_LABEL_GAP * canvas->em), style);
    }
}

static void
draw_caption (PltCanvas *canvas, const PltAxisLayout *axis, PltBox box, Side side)
{
  const double middle = (axis->caption_extent.low + axis->caption_extent.high) / 2;
  PltTextStyle style = plt_caption_style (canvas, axis);

  style.upright = side != SIDE_BOTTOM;
  style.anchor.y = side == SIDE_LEFT;
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  plt_canvas_write (canvas, axis->caption, beside (box, side, middle, axis->caption_distance),
                    style);
}

static void
draw_axis (PltCanvas *canvas, const PltFrame *frame, PltAxisId id)
{
  const PltAxisLayout *axis = &frame->axes[id];
  const PltAxis *model = &frame->panel->axes[id];
  const Side side = id == PLT_AXIS_X ? SIDE_BOTTOM : SIDE_LEFT;
  const double outside = canvas->hairline / 2; /* So as not to cover data. */
  const bool names_all = model->labels != NULL && axis->ticks.ticks->len == model->labels->len;

  plt_canvas_set_colour (canvas, canvas->theme->axis, 1);
  if (!plt_panel_has_map (frame->panel) && !model->no_ticks)
    plt_canvas_rule (canvas, beside (frame->box, side, axis->scale.start, outside),
                     beside (frame->box, side, axis->scale.end, outside));
  draw_ticks (canvas, axis, frame->box, side, !names_all);
  draw_caption (canvas, axis, frame->box, side);
}

/* Draws a hairline across the frame where @axis has @value. */
static void
draw_across (PltCanvas *canvas, const PltFrame *frame, PltAxisId axis, double value)
{
  const PltBox box = frame->box;
  const double at = plt_scale_position (&frame->axes[axis].scale, value);

  if (!is_on_scale (&frame->axes[axis].scale, at))
    return;
  if (axis == PLT_AXIS_X)
    plt_canvas_rule (canvas, (PltXY){ at, box.top }, (PltXY){ at, box.bottom });
  else
    plt_canvas_rule (canvas, (PltXY){ box.left, at }, (PltXY){ box.right, at });
}

static void
draw_grid (PltCanvas *canvas, const PltFrame *frame)
{
  plt_canvas_set_colour (canvas, canvas->theme->text, canvas->theme->grid_opacity);
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    {
      const PltTicks *ticks = &frame->axes[axis].ticks;

      for (size_t i = 0; frame->panel->axes[axis].labels == NULL && i < ticks->ticks->len; i++)
        if (plt_ticks_get (ticks, i)->label != NULL)
          draw_across (canvas, frame, axis, plt_ticks_get (ticks, i)->value);
    }
}

/* Returns: the part of the frame that @mark covers, which may be inside out. */
static PltBox
find_mark_box (const PltCanvas *canvas, const PltFrame *frame, const PltMark *mark)
{
  const PltScale *scale = &frame->axes[mark->axis].scale;
  const PltRange ends =
      plt_range_between (plt_canvas_snap (canvas, plt_scale_position (scale, mark->range.low)),
                         plt_canvas_snap (canvas, plt_scale_position (scale, mark->range.high)));
  PltBox box = frame->box;

  if (mark->axis == PLT_AXIS_X)
    return (PltBox){ MAX (box.left, ends.low), box.top, MIN (box.right, ends.high), box.bottom };
  return (PltBox){ box.left, MAX (box.top, ends.low), box.right, MIN (box.bottom, ends.high) };
}

static void
draw_span (PltCanvas *canvas, const PltFrame *frame, const PltMark *span)
{
  const PltBox box = find_mark_box (canvas, frame, span);

  if (box.left >= box.right || box.top >= box.bottom)
    return;
  plt_use_pen (canvas, PLT_SPAN_LOOK, PLT_SPAN_LOOK.opacity);
  plt_canvas_add_box (canvas, box);
  cairo_fill (canvas->cr);
}

static void
draw_handle (PltCanvas *canvas, const PltFrame *frame, const PltMark *span)
{
  const PltScale *scale = &frame->axes[PLT_AXIS_X].scale;
  const double edge = CLAMP (span->range.high, scale->range.low, INFINITY);
  const double x = plt_scale_position (scale, edge),
               middle = (frame->box.top + frame->box.bottom) / 2;

  if (!is_on_scale (scale, x))
    return;
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  draw_across (canvas, frame, PLT_AXIS_X, edge);
  cairo_save (canvas->cr);
  cairo_set_dash (canvas->cr, NULL, 0, 0);
  cairo_set_line_cap (canvas->cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_width (canvas->cr, 0.5 * canvas->em);
  cairo_move_to (canvas->cr, x, middle - 0.8 * canvas->em);
  cairo_line_to (canvas->cr, x, middle + 0.8 * canvas->em);
  cairo_stroke (canvas->cr);
  cairo_restore (canvas->cr);
}

static void
draw_heading (PltCanvas *canvas, const PltFrame *frame, const PltMark *heading)
{
  const double em = canvas->em, inset = plt_canvas_snap (canvas, 0.1 * em);
  const PltBox box = find_mark_box (canvas, frame, heading);
  const double top = plt_canvas_snap (canvas, box.top - PLT_HEADING_BAND_HEIGHT * em);

  if (box.right - box.left < 3 * inset)
    return;
  plt_canvas_set_colour (canvas, plt_theme_bar_colour (canvas->theme, heading->colour), 1);
  plt_canvas_add_box (canvas,
                      (PltBox){ box.left + inset, top, box.right - inset, box.top - 2 * inset });
  cairo_fill (canvas->cr);
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  if (box.right - box.left > 1.5 * em)
    plt_canvas_write (canvas, heading->name, (PltXY){ (box.left + box.right) / 2, top },
                      (PltTextStyle){ .max_width = box.right - box.left, .anchor = { 0.5, 1 } });
  else if (box.left <= frame->box.left + 1) /* The first has the margin to spill into. */
    plt_canvas_write (canvas, heading->name, (PltXY){ box.right, top },
                      (PltTextStyle){ .max_width = 2 * em, .anchor = { 1, 1 } });
}

static void
draw_marks (PltCanvas *canvas, const PltFrame *frame, const PltViewState *state, bool over_data)
{
  for (size_t i = 0; i < frame->panel->marks->len; i++)
    {
      const PltMark *mark = plt_panel_mark (frame->panel, i);

      if (mark->kind == PLT_MARK_SPAN && plt_view_state_is_hidden (state, mark->name))
        continue;
      plt_canvas_set_colour (canvas, canvas->theme->axis, 1);
      if (mark->kind == PLT_MARK_RULE && over_data == plt_panel_has_map (frame->panel))
        draw_across (canvas, frame, mark->axis, mark->range.low);
      else if (mark->kind == PLT_MARK_SPAN && !over_data)
        draw_span (canvas, frame, mark);
      else if (mark->kind == PLT_MARK_HEADING && over_data && frame->heading_height > 0)
        draw_heading (canvas, frame, mark);
      else if (mark->is_draggable && canvas->is_screen)
        draw_handle (canvas, frame, mark);
    }
}

static bool
is_blank (const PltPanel *panel)
{
  for (size_t i = 0; i < panel->series->len; i++)
    {
      const PltSeries *series = plt_panel_series (panel, i);

      if (!plt_range_is_empty (series->extent[plt_other_axis (series->at_axis)].finite))
        return false;
    }
  return !plt_panel_has_map (panel) && panel->regions->len == 0;
}

static void
draw_frame (PltCanvas *canvas, const PltFrame *frame, PltViewState *state)
{
  const PltBox box = frame->box;
  const double middle = (box.left + box.right) / 2;

  if (plt_panel_has_map (frame->panel))
    plt_draw_map (canvas, frame);
  else if (!state->style.hides_grid)
    draw_grid (canvas, frame);
  draw_marks (canvas, frame, state, false);
  plt_draw_layers (canvas, frame, state);
  draw_axis (canvas, frame, PLT_AXIS_X);
  draw_axis (canvas, frame, PLT_AXIS_Y);
  draw_marks (canvas, frame, state, true);

  PltTextStyle style = { .max_width = frame->title_width, .anchor = { 0.5, 1 } };
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  plt_canvas_write (canvas, frame->panel->title,
                    (PltXY){ middle, box.top - frame->heading_height - 0.25 * canvas->em }, style);
  style.anchor.y = 0.5;
  plt_canvas_set_colour (canvas, canvas->theme->small_print, 1);
  if (is_blank (frame->panel))
    plt_canvas_write (canvas, _ ("No data"), (PltXY){ middle, (box.top + box.bottom) / 2 }, style);
}

/* It stands in the place of the plot, and says why there is none. */
static void
draw_lone_note (const PltLayout *layout, PltCanvas *canvas)
{
  const PltBox content = layout->content;
  const double top = fmax (content.top, layout->title_box.bottom);
  PltTextStyle style = PLT_NOTE_STYLE (content.right - content.left);

  style.scale = 1;
  style.anchor = (PltXY){ 0.5, 0.5 };
  if (plt_canvas_measure (canvas, layout->note, style).y > content.bottom - top)
    style.scale = PLT_NOTE_STYLE (0).scale;
  plt_canvas_write (canvas, layout->note,
                    (PltXY){ (content.left + content.right) / 2, (top + content.bottom) / 2 },
                    style);
}

void
plt_layout_draw (const PltLayout *layout, PltCanvas *canvas)
{
  const PltBox content = layout->content;

  cairo_save (canvas->cr);
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  plt_canvas_write (canvas, layout->state->letter, (PltXY){ content.left, content.top },
                    PLT_LETTER_STYLE);
  plt_canvas_write (canvas, layout->title, (PltXY){ layout->title_box.left, layout->title_box.top },
                    layout->title_style);
  for (size_t i = 0; i < layout->n_frames; i++)
    draw_frame (canvas, &layout->frames[i], layout->state);
  plt_legend_draw (&layout->legend, canvas, layout->state);
  for (const PltColourBar *bar = layout->bars; bar < layout->bars + layout->n_bars; bar++)
    {
      plt_draw_colour_scale (canvas, layout->state->style.colour_map, bar->axis.scale.range,
                             bar->box);
      draw_ticks (canvas, &bar->axis, bar->box, SIDE_RIGHT, true);
      draw_caption (canvas, &bar->axis, bar->box, SIDE_RIGHT);
    }
  plt_canvas_set_colour (canvas, canvas->theme->small_print, 1);
  if (layout->n_frames == 0 && canvas->is_screen)
    draw_lone_note (layout, canvas);
  else
    plt_canvas_write (canvas, layout->note, (PltXY){ layout->note_box.left, layout->note_box.top },
                      PLT_NOTE_STYLE (content.right - layout->note_box.left));
  cairo_restore (canvas->cr);
}

cairo_surface_t *
plt_layout_paint (const PltLayout *layout, PltCanvas *canvas)
{
  cairo_surface_t *image = plt_canvas_new_image (canvas, (PltXY){ layout->width, layout->height });

  plt_canvas_begin (canvas, image);
  plt_layout_draw (layout, canvas);
  plt_canvas_end (canvas);
  return image;
}
