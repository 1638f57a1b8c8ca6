#include "form/sparkline.h"

#include "base/format.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN_PX 2
#define LINE_WIDTH_PX 1.25
#define DIGITS 4
#define DROPPED_OPACITY 0.25f

typedef struct
{
  double low, high; /* Of the finite values; low > high if there are none. */
  size_t n_values;
  bool has_dropped;
  struct
  {
    double value;
    bool is_dropped;
  } points[];
} Sparkline;

static void
trace (const Sparkline *line, bool skips_dropped, cairo_t *cr, int width, int height)
{
  const double step = (double) (width - 2 * MARGIN_PX) / (double) MAX (line->n_values - 1, 1);

  for (size_t i = 0; i < line->n_values; i++)
    {
      const double value = line->points[i].value;
      const double depth =
          line->high > line->low ? (line->high - value) / (line->high - line->low) : 0.5;
      const double x = MARGIN_PX + step * (double) i;
      const double y = MARGIN_PX + depth * (height - 2 * MARGIN_PX);

      if (!isfinite (value) || (skips_dropped && line->points[i].is_dropped))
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

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Sparkline *line = data;
  GdkRGBA colour;

  gtk_style_context_get_color (gtk_widget_get_style_context (GTK_WIDGET (area)), &colour);
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_set_line_width (cr, LINE_WIDTH_PX);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  trace (line, true, cr, width, height);
  if (!line->has_dropped)
    return;
  colour.alpha *= DROPPED_OPACITY;
  gdk_cairo_set_source_rgba (cr, &colour);
  trace (line, false, cr, width, height);
}

void
plt_show_sparkline (GtkDrawingArea *area, const double *values, const bool *is_dropped,
                    size_t n_values)
{
  Sparkline *line = g_malloc (sizeof *line + n_values * sizeof *line->points);

  *line = (Sparkline){ INFINITY, -INFINITY, n_values, false };
  for (size_t i = 0; i < n_values; i++)
    {
      line->points[i].value = values[i];
      line->points[i].is_dropped = is_dropped[i];
      line->has_dropped |= is_dropped[i];
      if (!isfinite (values[i]))
        continue;
      line->low = fmin (line->low, values[i]);
      line->high = fmax (line->high, values[i]);
    }

  g_autofree char *label = g_strdup_printf (_ ("A sample of the values, from %s to %s"),
                                            plt_format_rounded (line->low, DIGITS).text,
                                            plt_format_rounded (line->high, DIGITS).text);
  plt_set_accessible_label (area, line->low <= line->high ? label : _ ("No values to plot"));
  gtk_drawing_area_set_draw_func (area, draw, line, g_free);
}
