#include "form/sparkline.h"

#include "base/format.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN_PX 2
#define LINE_WIDTH_PX 1.25
#define DIGITS 4
#define FAINT_OPACITY 0.25f

typedef struct
{
  double value;
  PltValueSpan span;
  bool is_dropped;
} Point;

typedef struct
{
  PltValueSpan scale;
  size_t n_points;
  Point points[PLT_REPORT_SAMPLES];
} Sparkline;

static double
find_y (const Sparkline *line, double value, int height)
{
  const PltValueSpan scale = line->scale;
  const double depth =
      scale.high > scale.low ? (scale.high - value) / (scale.high - scale.low) : 0.5;

  return MARGIN_PX + depth * (height - 2 * MARGIN_PX);
}

static void
fill_band (const Sparkline *line, cairo_t *cr, double step, int height)
{
  for (size_t i = 0; i < line->n_points; i++)
    {
      const PltValueSpan span = line->points[i].span;
      const double top = find_y (line, span.high, height);

      if (span.low < span.high)
        cairo_rectangle (cr, MARGIN_PX + step * (double) i, top, step,
                         find_y (line, span.low, height) - top);
    }
  cairo_fill (cr);
}

static void
stroke_line (const Sparkline *line, bool skips_dropped, cairo_t *cr, double step, int height)
{
  for (size_t i = 0; i < line->n_points; i++)
    {
      const Point point = line->points[i];
      const double x = MARGIN_PX + step * (double) i, y = find_y (line, point.value, height);

      if (!isfinite (point.value) || (skips_dropped && point.is_dropped))
        {
          cairo_new_sub_path (cr);
          continue;
        }

      /* A value between two gaps is then a dot. */
      if (!cairo_has_current_point (cr))
        cairo_move_to (cr, x, y);
      cairo_line_to (cr, x, y);
    }
  cairo_stroke (cr);
}

static bool
has_dropped (const Sparkline *line)
{
  for (size_t i = 0; i < line->n_points; i++)
    if (line->points[i].is_dropped)
      return true;
  return false;
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Sparkline *line = data;
  const double step = (double) (width - 2 * MARGIN_PX) / (double) MAX (line->n_points - 1, 1);
  GdkRGBA colour;

  gtk_style_context_get_color (gtk_widget_get_style_context (GTK_WIDGET (area)), &colour);
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_set_line_width (cr, LINE_WIDTH_PX);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  stroke_line (line, true, cr, step, height);
  colour.alpha *= FAINT_OPACITY;
  gdk_cairo_set_source_rgba (cr, &colour);
  fill_band (line, cr, step, height);
  if (has_dropped (line))
    stroke_line (line, false, cr, step, height);
}

void
plt_show_sparkline (GtkDrawingArea *area, const PltColumnReport *report, size_t column)
{
  const PltReportedColumn *reported = &report->columns[column];
  const size_t first = plt_column_report_n_cells (report);
  Sparkline *line = g_new (Sparkline, 1);

  line->scale = PLT_EMPTY_SPAN;
  line->n_points = reported->numbers != NULL ? plt_column_report_n_samples (report) : 0;
  for (size_t i = 0; i < line->n_points; i++)
    {
      const Point point = { reported->numbers[first + i],
                            reported->spans != NULL ? reported->spans[i] : PLT_EMPTY_SPAN,
                            report->is_dropped[first + i] };

      line->points[i] = point;
      plt_value_span_add (&line->scale, point.value);
      plt_value_span_add (&line->scale, point.span.low);
      plt_value_span_add (&line->scale, point.span.high);
    }

  g_autofree char *label = g_strdup_printf (_ ("A plot of the values, from %s to %s"),
                                            plt_format_rounded (line->scale.low, DIGITS).text,
                                            plt_format_rounded (line->scale.high, DIGITS).text);
  plt_set_accessible_label (area,
                            line->scale.low <= line->scale.high ? label : _ ("No values to plot"));
  gtk_drawing_area_set_draw_func (area, draw, line, g_free);
}
