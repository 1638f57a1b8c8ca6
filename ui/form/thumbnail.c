#include "form/thumbnail.h"

#include "plot/theme.h"

#include <adwaita.h>
#include <math.h>

#define N_CURVES 3
#define MARGIN_PX 2

static void
trace_column (cairo_t *cr, const PltMatrix *matrix, size_t column, double width, double height)
{
  double low = INFINITY, high = -INFINITY;

  for (size_t row = 0; row < matrix->n_rows; row++)
    {
      low = fmin (low, plt_matrix_row (matrix, row)[column]);
      high = fmax (high, plt_matrix_row (matrix, row)[column]);
    }
  for (size_t row = 0; row < matrix->n_rows; row++)
    {
      const double below_top = high - plt_matrix_row (matrix, row)[column];
      const double depth = below_top == 0 && high == low ? 0.5 : below_top / (high - low);

      if (isfinite (depth))
        cairo_line_to (cr, width * ((double) row + 0.5) / (double) matrix->n_rows,
                       MARGIN_PX + depth * (height - 2 * MARGIN_PX));
      else
        cairo_new_sub_path (cr);
    }
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const PltMatrix *matrix = data;
  AdwStyleManager *style = adw_style_manager_get_default ();
  const PltTheme *theme = plt_theme_get (adw_style_manager_get_dark (style),
                                         adw_style_manager_get_high_contrast (style));

  cairo_set_line_width (cr, theme->line_weight);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  for (size_t column = 0; column < MIN (matrix->n_columns, N_CURVES); column++)
    {
      const uint32_t rgb = plt_theme_colour (theme, (int32_t) column);

      cairo_set_source_rgb (cr, (rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                            (rgb & 0xff) / 255.0);
      trace_column (cr, matrix, column, width, height);
      cairo_stroke (cr);
    }
}

void
plt_show_thumbnail (GtkDrawingArea *area, const PltMatrix *matrix)
{
  PltMatrix *copy = matrix != NULL ? plt_matrix_new_like (matrix) : NULL;

  if (copy != NULL)
    plt_matrix_append (copy, matrix);
  gtk_drawing_area_set_draw_func (area, copy != NULL ? draw : NULL, copy,
                                  (GDestroyNotify) plt_matrix_free);
}
