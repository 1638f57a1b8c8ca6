#include "plot/readout.h"

#include "base/format.h"
#include "plot/draw-looks.h"
#include "plot/math-text.h"
#include "plot/navigate.h"

#include <glib/gi18n.h>

#define DIGITS 6
#define MOST_COMPARED 20000 /* Samples of one series, for one move of the pointer. */
#define MOST_DESCRIBED 8

/* In ems. */
#define REACH 0.5
#define RING_RADIUS 0.35
#define LABEL_PADDING 0.45

/* A bar counts as near wherever the pointer is on it. */
static double
distance_to_sample (const PltFrame *frame, const PltSeries *series, size_t i, PltXY point)
{
  const double at = plt_sample (&series->at, i) + series->shift;
  const PltXY end = plt_frame_sample (frame, series, i);
  const PltXY base = plt_series_has_base (series) ? plt_frame_point (frame, series->at_axis, at,
                                                                     plt_sample (&series->base, i))
                                                  : end;

  if (!plt_frame_can_show (frame, series, i))
    return INFINITY;
  return hypot (point.x - CLAMP (point.x, MIN (base.x, end.x), MAX (base.x, end.x)),
                point.y - CLAMP (point.y, MIN (base.y, end.y), MAX (base.y, end.y)));
}

/* Narrows the samples from @first up to @end to those worth comparing with @point. */
static void
narrow_search (const PltFrame *frame, const PltSeries *series, PltXY point, size_t *first,
               size_t *end)
{
  const PltScale *scale = &frame->axes[series->at_axis].scale;
  const double at = series->at_axis == PLT_AXIS_X ? point.x : point.y;
  const PltRange near =
      plt_range_between (plt_scale_value (scale, at - 3), plt_scale_value (scale, at + 3));

  *first = plt_series_find (series, near.low - series->shift);
  *first -= *first > 0;
  *end = MIN (plt_series_find (series, near.high - series->shift) + 1, series->n_points);
}

static PltReadout
find_sample (const PltLayout *layout, const PltFrame *frame, PltXY point)
{
  PltReadout nearest = { .frame = (size_t) (frame - layout->frames) };
  double least = INFINITY;

  for (size_t layer = 0; layer < frame->panel->series->len; layer++)
    {
      const PltSeries *series = plt_panel_series (frame->panel, layer);
      size_t first = 0, end = series->n_points;

      if (plt_view_state_is_hidden (layout->state, series->name))
        continue;
      if (series->is_ordered)
        narrow_search (frame, series, point, &first, &end);

      /* Thinning would lose the spike that the user is pointing at. */
      const size_t stride = series->is_ordered ? 1 : end / MOST_COMPARED + 1;
      for (size_t i = first; i < end; i += stride)
        {
          const double distance = distance_to_sample (frame, series, i, point);

          if (isfinite (distance) && distance <= least)
            {
              least = distance;
              nearest = (PltReadout){ true, nearest.frame, layer, i };
            }
        }
    }
  return nearest;
}

PltReadout
plt_readout_find (const PltLayout *layout, PltXY point)
{
  const PltFrame *frame = plt_layout_find_frame (layout, point, 0);

  if (frame == NULL)
    return (PltReadout){ 0 };
  if (!plt_panel_has_map (frame->panel))
    return find_sample (layout, frame, point);

  const double row = round (plt_scale_value (&frame->axes[PLT_AXIS_Y].scale, point.y));
  const double column = round (plt_scale_value (&frame->axes[PLT_AXIS_X].scale, point.x));
  return (PltReadout){ true, (size_t) (frame - layout->frames), (size_t) MAX (row, 0),
                       (size_t) MAX (column, 0) };
}

static size_t
count_layers (const PltPanel *panel)
{
  return plt_panel_has_map (panel) ? panel->map.grid.n_rows : panel->series->len;
}

static size_t
count_samples (const PltLayout *layout, const PltPanel *panel, size_t layer)
{
  if (plt_panel_has_map (panel))
    return panel->map.grid.n_columns;

  const PltSeries *series = plt_panel_series (panel, layer);
  return plt_view_state_is_hidden (layout->state, series->name) ? 0 : series->n_points;
}

/* Returns: the panel of @readout, or NULL if the figure has no such sample. */
static const PltPanel *
find_panel (const PltLayout *layout, PltReadout readout)
{
  if (!readout.is_set || readout.frame >= layout->n_frames)
    return NULL;

  const PltPanel *panel = layout->frames[readout.frame].panel;
  return readout.layer < count_layers (panel)
                 && readout.index < count_samples (layout, panel, readout.layer)
             ? panel
             : NULL;
}

PltReadout
plt_readout_step (const PltLayout *layout, PltReadout readout, int64_t n_samples, int64_t n_layers)
{
  const PltPanel *panel = find_panel (layout, readout);

  if (panel == NULL)
    return (PltReadout){ 0 };

  const int64_t n = (int64_t) count_layers (panel);
  do
    readout.layer = (size_t) ((((int64_t) readout.layer + n_layers) % n + n) % n);
  while (count_samples (layout, panel, readout.layer) == 0);

  const int64_t last = (int64_t) count_samples (layout, panel, readout.layer) - 1;
  readout.index = (size_t) CLAMP ((int64_t) readout.index + n_samples, 0, last);
  return readout;
}

bool
plt_readout_to_hit (const PltLayout *layout, PltReadout readout, PltHit *hit)
{
  const PltPanel *panel = find_panel (layout, readout);

  if (panel == NULL)
    return false;
  *hit = (PltHit){ readout.frame,          NULL, readout.index, (double) readout.index,
                   (double) readout.layer, NULL };
  if (plt_panel_has_map (panel))
    return true;

  const PltSeries *series = plt_panel_series (panel, readout.layer);
  const double at = plt_sample (&series->at, readout.index);
  const double value = plt_sample (&series->value, readout.index);
  hit->series = series->name;
  hit->subject = series->subject;
  hit->x = series->at_axis == PLT_AXIS_X ? at : value;
  hit->y = series->at_axis == PLT_AXIS_X ? value : at;
  return true;
}

bool
plt_readout_is_at (const PltLayout *layout, PltReadout readout, PltXY point, double reach)
{
  const PltPanel *panel = find_panel (layout, readout);

  return panel != NULL
         && (plt_panel_has_map (panel)
             || distance_to_sample (&layout->frames[readout.frame],
                                    plt_panel_series (panel, readout.layer), readout.index, point)
                    <= reach);
}

static void
start_line (GString *text, const char *title)
{
  g_string_append_printf (text, "%s%s%s", text->len > 0 ? "\n" : "", title != NULL ? title : "",
                          title != NULL ? ": " : "");
}

static void
add_value (GString *text, const PltAxis *axis, double value)
{
  const char *label = plt_axis_label (axis, value);

  start_line (text, axis->title);
  g_string_append (text, label != NULL ? label : plt_format_rounded (value, DIGITS).text);
}

static void
describe_sample (GString *text, const PltPanel *panel, const PltSeries *series, size_t i)
{
  const PltAxis *values = &panel->axes[plt_other_axis (series->at_axis)];
  const double value = plt_sample (&series->value, i);
  g_autofree char *name = plt_series_full_name (series);

  g_string_append (text, name);
  add_value (text, &panel->axes[series->at_axis], plt_sample (&series->at, i));
  if (!plt_series_has_intervals (series))
    {
      add_value (text, values, value);
      return;
    }
  start_line (text, values->title);
  g_string_append_printf (text, _ ("%s to %s"),
                          plt_format_rounded (plt_sample (&series->base, i), DIGITS).text,
                          plt_format_rounded (value, DIGITS).text);
}

static void
describe_cell (GString *text, const PltPanel *panel, size_t row, size_t column)
{
  const PltHeatMap *map = &panel->map;
  const size_t n_channels = plt_map_n_channels (map);
  const double *values = map->grid.values + (row * map->grid.n_columns + column) * n_channels;

  add_value (text, &panel->axes[PLT_AXIS_Y], (double) row);
  add_value (text, &panel->axes[PLT_AXIS_X], (double) column);
  start_line (text, map->name);
  for (size_t i = 0; i < n_channels; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "",
                            plt_format_rounded (values[i], DIGITS).text);
}

char *
plt_readout_describe (const PltLayout *layout, PltReadout readout)
{
  const PltPanel *panel = find_panel (layout, readout);

  if (panel == NULL)
    return NULL;

  g_autoptr (GString) text = g_string_new (NULL);
  if (plt_panel_has_map (panel))
    describe_cell (text, panel, readout.layer, readout.index);
  else
    describe_sample (text, panel, plt_panel_series (panel, readout.layer), readout.index);
  return plt_math_to_plain (text->str);
}

static void
draw_label (const PltLayout *layout, PltCanvas *canvas, const char *text, PltXY place)
{
  const double padding = LABEL_PADDING * canvas->em, offset = 2.5 * padding;
  const PltTextStyle style = { .max_width = layout->width - 4 * padding, .max_lines = 4 };
  const PltXY size = plt_canvas_measure (canvas, text, style);
  const bool fits_right = place.x + offset + size.x + padding < layout->width;
  const bool fits_above = place.y - offset - size.y - padding > 0;
  const PltXY corner = { fits_right ? place.x + offset : MAX (place.x - offset - size.x, padding),
                         fits_above ? place.y - offset - size.y : place.y + offset };

  plt_canvas_add_box (
      canvas, plt_box_grow ((PltBox){ corner.x, corner.y, corner.x + size.x, corner.y + size.y },
                            padding / 2));
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  cairo_set_line_width (canvas->cr, padding);
  cairo_stroke_preserve (canvas->cr);
  cairo_fill (canvas->cr);
  plt_canvas_set_colour (canvas, canvas->theme->background, 1);
  plt_canvas_write (canvas, text, corner, style);
}

void
plt_readout_draw (const PltLayout *layout, PltCanvas *canvas, PltReadout readout)
{
  g_autofree char *text = plt_readout_describe (layout, readout);

  if (text == NULL)
    return;

  const PltFrame *frame = &layout->frames[readout.frame];
  const PltXY place =
      plt_panel_has_map (frame->panel)
          ? plt_frame_point (frame, PLT_AXIS_X, (double) readout.index, (double) readout.layer)
          : plt_frame_sample (frame, plt_panel_series (frame->panel, readout.layer), readout.index);
  if (!plt_box_holds (plt_box_grow (frame->box, REACH * canvas->em), place))
    return;

  cairo_save (canvas->cr);
  plt_add_marker (canvas, (PltLook){ 0 }, place, RING_RADIUS * canvas->em);
  plt_canvas_set_colour (canvas, canvas->theme->background, 1);
  cairo_set_line_width (canvas->cr, 0.3 * canvas->em);
  cairo_stroke_preserve (canvas->cr);
  plt_use_pen (canvas, (PltLook){ 0 }, 1);
  plt_canvas_set_colour (canvas, canvas->theme->text, 1);
  cairo_stroke (canvas->cr);
  draw_label (layout, canvas, text, place);
  cairo_restore (canvas->cr);
}

static void
describe_panel (GString *text, const PltPanel *panel)
{
  const char *x = panel->axes[PLT_AXIS_X].title, *y = panel->axes[PLT_AXIS_Y].title;

  if (panel->title != NULL)
    g_string_append_printf (text, "%s. ", panel->title);
  if (x != NULL && y != NULL)
    g_string_append_printf (text, _ ("%s against %s. "), y, x);
  if (plt_panel_has_map (panel))
    g_string_append_printf (text, _ ("Rows: %zu, columns: %zu. "), panel->map.grid.n_rows,
                            panel->map.grid.n_columns);
  for (size_t i = 0; i < MIN (panel->series->len, MOST_DESCRIBED); i++)
    {
      const PltSeries *series = plt_panel_series (panel, i);

      if (series->look.shape == PLT_SHAPE_LINE && series->name != NULL && series->n_points > 0)
        g_string_append_printf (
            text, _ ("%s ends at %s. "), series->name,
            plt_format_rounded (plt_series_end (series, series->n_points - 1), 4).text);
      else if (series->look.shape == PLT_SHAPE_POINTS && series->name != NULL
               && series->n_points == 1)
        g_string_append_printf (text, _ ("%s is marked. "), series->name);
    }
}

char *
plt_figure_describe (const PltFigure *figure)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = 0; i < MIN (figure->panels->len, MOST_DESCRIBED); i++)
    describe_panel (text, plt_figure_panel (figure, i));
  g_string_append (text, figure->note != NULL ? figure->note : "");
  return g_strchomp (plt_math_to_plain (text->str));
}
