#include "plot/draw-regions.h"

#include "base/contours.h"
#include "plot/draw-looks.h"
#include "plot/polyline.h"

static void
add_contours (PltCanvas *canvas, const PltFrame *frame, const PltRegions *regions, double level)
{
  const PltRaster *grid = &regions->grid;
  g_autoptr (GPtrArray) contours =
      plt_trace_contours (grid->values, grid->n_rows, grid->n_columns, level);

  for (size_t i = 0; i < contours->len; i++)
    {
      const GArray *contour = contours->pdata[i];
      g_autofree PltXY *points = g_new (PltXY, contour->len);

      for (size_t j = 0; j < contour->len; j++)
        {
          const PltGridPoint bin = g_array_index (contour, PltGridPoint, j);
          const double x = plt_regions_centre (regions, PLT_AXIS_X, bin.column);
          const double y = plt_regions_centre (regions, PLT_AXIS_Y, bin.row);

          points[j] = plt_frame_confine (frame, plt_frame_point (frame, PLT_AXIS_X, x, y));
        }
      plt_add_polyline (canvas, points, contour->len);
      cairo_close_path (canvas->cr);
    }
}

void
plt_draw_region (PltCanvas *canvas, const PltFrame *frame, const PltRegions *regions, size_t level)
{
  const uint32_t colour = plt_theme_colour (canvas->theme, regions->colour);
  const double opacity = plt_region_look (regions, level).opacity;

  if (!(regions->levels[level] > 0))
    return;
  add_contours (canvas, frame, regions, regions->levels[level]);

  /* Tints over each other would be mud, so a further density is outlined: the inner, the bolder. */
  const bool is_first = regions == plt_panel_regions (frame->panel, 0);
  plt_canvas_set_colour (canvas, plt_mix_colours (canvas->theme->background, colour, opacity), 1);
  if (is_first)
    cairo_fill_preserve (canvas->cr);
  plt_use_pen (canvas, (PltLook){ .colour = regions->colour, .faint = is_first || level > 0 }, 1);
  cairo_stroke (canvas->cr);
}
