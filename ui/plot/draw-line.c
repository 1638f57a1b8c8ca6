#include "plot/draw-line.h"

#include "plot/draw-looks.h"
#include "plot/draw-shapes.h"
#include "plot/ink.h"
#include "plot/polyline.h"

#define LONGEST_STROKE 400 /* In segments; cairo is quadratic in those that cross. */
#define SCRIBBLE_TURNS 70
#define SCRIBBLE_TRAVEL 3   /* Up and down, in heights of the frame. */
#define LONGEST_PATH 10000  /* In samples, for cairo. */
#define LONGEST_DASHED 1000 /* Ink has no dashes, but nobody could see them in more. */
#define SCRIBBLE_OPACITY 0.7
#define FAINT_OPACITY 0.3
#define FAINT_GREY_OPACITY 0.65

/* The samples of one column of pixels, as positions on the page. */
typedef struct
{
  double x, first, last;
  PltRange reach;
  bool follows_gap;
} Column;

typedef struct
{
  PltCanvas *canvas;
  PltBox bounds;
  PltInk *ink; /* Takes the segments in place of cairo; or NULL. */
  PltXY position;
  size_t n_points;                   /* Since the last gap. */
  size_t n_segments;                 /* Since the last stroke. */
  PltXY pending[LONGEST_STROKE + 1]; /* Joined up to @position, and not yet in the path. */
  size_t n_pending;
} Pen;

static void
add_pending (Pen *pen)
{
  plt_add_polyline (pen->canvas, pen->pending, pen->n_pending);
  pen->n_pending = 0;
}

/* Narrows @shares to the part of a segment that lies between two edges (Liang and Barsky). */
static void
clip_between (PltRange *shares, double from, double to, double low, double high)
{
  if (from == to)
    {
      if (from < low || from > high)
        *shares = PLT_EMPTY_RANGE;
      return;
    }

  const PltRange inside =
      plt_range_between ((low - from) / (to - from), (high - from) / (to - from));
  *shares = (PltRange){ MAX (shares->low, inside.low), MIN (shares->high, inside.high) };
}

static void
add_segment (Pen *pen, PltXY to)
{
  const PltXY from = pen->position, step = { to.x - from.x, to.y - from.y };
  cairo_t *cr = pen->canvas->cr;
  PltRange shares = { 0, 1 };

  clip_between (&shares, from.x, to.x, pen->bounds.left, pen->bounds.right);
  clip_between (&shares, from.y, to.y, pen->bounds.top, pen->bounds.bottom);
  if (plt_range_is_empty (shares))
    {
      add_pending (pen);
      return;
    }

  const PltXY start = { from.x + shares.low * step.x, from.y + shares.low * step.y };
  const PltXY end = { from.x + shares.high * step.x, from.y + shares.high * step.y };
  if (pen->ink != NULL)
    {
      plt_ink_add (pen->ink, start, end);
      return;
    }
  if (pen->n_pending == 0)
    pen->pending[pen->n_pending++] = start;
  pen->pending[pen->n_pending++] = end;
  if (++pen->n_segments == LONGEST_STROKE || shares.high < 1)
    add_pending (pen);
  if (pen->n_segments == LONGEST_STROKE)
    {
      cairo_stroke (cr);
      pen->n_segments = 0;
    }
}

static void
draw_to (Pen *pen, PltXY point)
{
  const double distance = fabs (point.x - pen->position.x) + fabs (point.y - pen->position.y);

  if (pen->n_points > 0 && distance * pen->canvas->resolution < 0.5)
    return;
  if (pen->n_points++ > 0)
    add_segment (pen, point);
  pen->position = point;
}

/* Ends a stretch of line. One that is a single point becomes a dot. */
static void
lift (Pen *pen)
{
  cairo_t *cr = pen->canvas->cr;

  add_pending (pen);
  if (pen->n_points == 1 && plt_box_holds (pen->bounds, pen->position))
    {
      cairo_stroke (cr);
      cairo_arc (cr, pen->position.x, pen->position.y, 1.4 * cairo_get_line_width (cr), 0,
                 2 * G_PI);
      cairo_fill (cr);
    }
  pen->n_points = 0;
}

static void
stroke_samples (Pen *pen, const PltFrame *frame, const PltSeries *series)
{
  for (size_t i = 0; i < series->n_points; i++)
    if (plt_frame_can_show (frame, series, i))
      draw_to (pen, plt_frame_sample (frame, series, i));
    else
      lift (pen);
}

/* Reduces the samples from @first up to @end. Returns: whether the line goes on from them. */
static bool
add_column (GArray *columns, const PltFrame *frame, const PltSeries *series, size_t first,
            size_t end, bool follows_gap)
{
  const PltScale *y = &frame->axes[PLT_AXIS_Y].scale;
  const PltExtent extent = plt_series_extent (series, first, end);
  const PltRange values = plt_extent_range (&extent, y->logarithmic);
  const bool has_first = plt_frame_can_show (frame, series, first);
  const bool has_last = plt_frame_can_show (frame, series, end - 1);
  const double at = plt_sample (&series->at, first + (end - first) / 2);

  if (plt_range_is_empty (values) || !plt_can_show (at, frame->axes[PLT_AXIS_X].scale.logarithmic))
    return false;

  const Column column = {
    .x = plt_scale_position (&frame->axes[PLT_AXIS_X].scale, at),
    .first = plt_scale_position (y, has_first ? plt_series_end (series, first) : values.low),
    .last = plt_scale_position (y, has_last ? plt_series_end (series, end - 1) : values.high),
    .reach =
        plt_range_between (plt_scale_position (y, values.low), plt_scale_position (y, values.high)),
    .follows_gap = follows_gap || !has_first,
  };
  g_array_append_val (columns, column);
  return has_last;
}

/* Returns: how many of the @n_pixels lie wholly before @value, less one for rounding. */
static size_t
count_empty_pixels (const PltScale *x, double value, double resolution, size_t n_pixels)
{
  const double place = (plt_scale_position (x, value) - x->start) * resolution;

  return (size_t) fmax (fmin (place, (double) n_pixels) - 1, 0);
}

/* Returns: (transfer full): the columns of an ordered line, @resolution of them in a unit of
 * length, with one sample beyond each side. */
static GArray *
reduce_to_columns (const PltFrame *frame, const PltSeries *series, double resolution)
{
  const PltScale *x = &frame->axes[PLT_AXIS_X].scale;
  const size_t n_pixels = (size_t) ceil (plt_scale_length (x) * resolution);
  GArray *columns = g_array_new (false, false, sizeof (Column));
  size_t first = plt_series_find (series, x->range.low);
  bool is_joined = first > 0 && add_column (columns, frame, series, first - 1, first, true);

  for (size_t pixel = 1; pixel <= n_pixels && first < series->n_points; pixel++)
    {
      const double edge = pixel < n_pixels
                              ? plt_scale_value (x, x->start + (double) pixel / resolution)
                              : nextafter (x->range.high, INFINITY);
      if (plt_sample (&series->at, first) >= edge)
        continue;

      const size_t end = plt_series_find (series, edge);
      is_joined = add_column (columns, frame, series, first, end, !is_joined);
      first = end;
      if (first < series->n_points && series->n_points < n_pixels)
        pixel = MAX (pixel,
                     count_empty_pixels (x, plt_sample (&series->at, first), resolution, n_pixels));
    }
  if (first < series->n_points)
    add_column (columns, frame, series, first, first + 1, !is_joined);
  return columns;
}

/* Whether the line is a scribble, which would hide others: it turns often, and goes far. */
static bool
is_scribble (const GArray *columns, const PltFrame *frame)
{
  const double height = frame->box.bottom - frame->box.top;
  double travel = 0, heading = 0;
  size_t n_turns = 0;

  for (size_t i = 1; i < columns->len; i++)
    {
      const Column *column = &g_array_index (columns, Column, i);
      const double step = column->follows_gap ? 0 : column->first - column[-1].last;
      const double spread = plt_range_length (column->reach);

      travel += MIN (fabs (step) + spread, height);
      n_turns += step * heading < 0 || spread > fabs (column->last - column->first);
      heading = step;
    }
  return n_turns > SCRIBBLE_TURNS && travel > SCRIBBLE_TRAVEL * height;
}

static void
stroke_columns (Pen *pen, const GArray *columns)
{
  for (size_t i = 0; i < columns->len; i++)
    {
      const Column *column = &g_array_index (columns, Column, i);
      const bool descends = column->first <= column->last;

      if (column->follows_gap)
        lift (pen);
      draw_to (pen, (PltXY){ column->x, descends ? column->reach.low : column->reach.high });
      draw_to (pen, (PltXY){ column->x, descends ? column->reach.high : column->reach.low });
    }
}

/* Returns: (transfer full): NULL for a line that is not ordered. */
static GArray *
reduce_if_ordered (const PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  return series->is_ordered ? reduce_to_columns (frame, series, canvas->resolution) : NULL;
}

/* @columns and @ink may be NULL. */
static void
trace (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series, const GArray *columns,
       PltInk *ink)
{
  Pen pen = { .canvas = canvas, .bounds = plt_box_grow (frame->box, canvas->em), .ink = ink };

  if (columns != NULL)
    stroke_columns (&pen, columns);
  else
    stroke_samples (&pen, frame, series);
  lift (&pen);
  cairo_stroke (canvas->cr);
}

static void
mark_divergence (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series)
{
  const double arm = 0.32 * canvas->em;
  size_t end = series->n_points;

  while (end > 0 && !plt_frame_can_show (frame, series, end - 1))
    end--;
  if (end == 0)
    return;

  const PltXY centre = plt_frame_confine (frame, plt_frame_sample (frame, series, end - 1));
  plt_use_pen (canvas, (PltLook){ .colour = PLT_COLOUR_ALERT }, 1);
  for (int32_t slope = -1; slope <= 1; slope += 2)
    {
      cairo_move_to (canvas->cr, centre.x - arm, centre.y - slope * arm);
      cairo_rel_line_to (canvas->cr, 2 * arm, 2 * slope * arm);
    }
  cairo_stroke (canvas->cr);
}

void
plt_draw_line (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series, PltLook look)
{
  if (series->n_points == 0)
    return;

  g_autoptr (GArray) columns = reduce_if_ordered (canvas, frame, series);
  const bool scribbles =
      columns != NULL ? is_scribble (columns, frame) : series->n_points > LONGEST_PATH;
  const double faint = look.colour == PLT_COLOUR_NEUTRAL ? FAINT_GREY_OPACITY : FAINT_OPACITY;
  const double opacity = look.faint                                   ? faint
                         : scribbles && frame->panel->series->len > 1 ? SCRIBBLE_OPACITY
                                                                      : 1;
  const double thin = canvas->hairline * fmax (canvas->line_weight, 1);
  const bool shows_dashes =
      plt_look_dash (look) != PLT_DASH_SOLID && series->n_points <= LONGEST_DASHED;
  const bool is_inked = scribbles && !shows_dashes && (canvas->has_pixels || columns == NULL);
  g_autoptr (PltInk) ink = is_inked ? plt_ink_new (canvas, frame->box, thin) : NULL;

  plt_use_pen (canvas, look, opacity);
  if (scribbles)
    cairo_set_line_width (canvas->cr, thin);

  /* Strokes that are closer than their width cover each other. */
  if (scribbles && columns != NULL && !canvas->has_pixels)
    {
      g_array_unref (columns);
      columns = reduce_to_columns (frame, series, fmin (1 / thin, canvas->resolution));
    }
  trace (canvas, frame, series, columns, ink);
  if (ink != NULL)
    plt_ink_paint (ink, canvas, plt_theme_colour (canvas->theme, look.colour), opacity, false);

  if (look.marked)
    plt_draw_markers (canvas, frame, series);
  if (series->diverged || isinf (plt_series_end (series, series->n_points - 1)))
    mark_divergence (canvas, frame, series);
}

/* Moves the lines that have the colour of the first from @lines into an image. */
static void
draw_one_colour (PltCanvas *canvas, const PltFrame *frame, GQueue *lines, double opacity)
{
  const PltLook look = ((const PltSeries *) g_queue_peek_head (lines))->look;
  const uint32_t rgb = plt_theme_colour (canvas->theme, look.colour);
  g_autoptr (PltInk) ink = plt_ink_new (canvas, frame->box, canvas->hairline);

  plt_use_pen (canvas, look, opacity);
  for (guint n_left = lines->length; n_left > 0; n_left--)
    {
      PltSeries *series = g_queue_pop_head (lines);

      if (plt_theme_colour (canvas->theme, series->look.colour) != rgb)
        {
          g_queue_push_tail (lines, series);
          continue;
        }

      g_autoptr (GArray) columns = reduce_if_ordered (canvas, frame, series);
      trace (canvas, frame, series, columns, ink);
    }
  plt_ink_paint (ink, canvas, rgb, opacity, true);
}

void
plt_draw_dense_lines (PltCanvas *canvas, const PltFrame *frame, GQueue *lines)
{
  const double opacity = CLAMP (1.2 / sqrt (lines->length), 0.05, FAINT_OPACITY);

  while (!g_queue_is_empty (lines))
    draw_one_colour (canvas, frame, lines, opacity);
}
