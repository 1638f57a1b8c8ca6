#include "plot/canvas-text.h"

#include "error.h"

#include <glib/gi18n.h>

#define PAPER_FAMILY "Sans"
#define PAPER_TEXT_PT 8
#define PAPER_HAIRLINE_PT 0.5

static PltCanvas *
new_canvas (const PltCanvas *model, const char *family)
{
  PltCanvas *canvas = g_memdup2 (model, sizeof *model);

  canvas->typesetter = plt_typesetter_new ();
  canvas->font = pango_font_description_new ();
  pango_font_description_set_family (canvas->font, family);
  canvas->line_height = plt_canvas_measure (canvas, "0", (PltTextStyle){ 0 }).y;
  return canvas;
}

PltCanvas *
plt_canvas_new_for_screen (const PltTheme *theme, const char *family, double em, double resolution)
{
  const PltCanvas model = { .theme = theme,
                            .em = em,
                            .resolution = resolution,
                            .hairline = 1,
                            .has_pixels = true,
                            .is_screen = true };

  return new_canvas (&model, family);
}

bool
plt_canvas_require_font (GError **error)
{
  PangoFontMap *fonts = pango_cairo_font_map_get_default ();
  PangoContext *context = pango_font_map_create_context (fonts);
  g_autoptr (PangoFontDescription) wanted = pango_font_description_from_string (PAPER_FAMILY " 10");
  g_autoptr (PangoFont) font = pango_font_map_load_font (fonts, context, wanted);

  g_object_unref (context);
  if (font == NULL)
    g_set_error_literal (
        error, PLT_ERROR, PLT_ERROR_OUTPUT,
        _ ("Figures cannot be drawn, because no font was found. Install fontconfig "
           "and the font DejaVu Sans (on Debian, fonts-dejavu-core)."));
  return font != NULL;
}

PltCanvas *
plt_canvas_new_for_paper (void)
{
  const PltCanvas model = { .theme = plt_theme_get (false, false),
                            .em = PAPER_TEXT_PT,
                            .resolution = PLT_PRINT_RESOLUTION,
                            .hairline = PAPER_HAIRLINE_PT };

  return new_canvas (&model, PAPER_FAMILY);
}

void
plt_canvas_free (PltCanvas *canvas)
{
  pango_font_description_free (canvas->font);
  plt_typesetter_free (canvas->typesetter);
  g_free (canvas);
}

void
plt_canvas_set_colour (PltCanvas *canvas, uint32_t rgb, double opacity)
{
  cairo_set_source_rgba (canvas->cr, (rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                         (rgb & 0xff) / 255.0, opacity);
}

double
plt_canvas_snap (const PltCanvas *canvas, double position)
{
  return canvas->has_pixels ? round (position * canvas->resolution) / canvas->resolution : position;
}

void
plt_canvas_add_box (PltCanvas *canvas, PltBox box)
{
  cairo_rectangle (canvas->cr, box.left, box.top, box.right - box.left, box.bottom - box.top);
}

void
plt_canvas_rule (PltCanvas *canvas, PltXY from, PltXY to)
{
  const double width = canvas->hairline;

  cairo_rectangle (canvas->cr, plt_canvas_snap (canvas, MIN (from.x, to.x) - width / 2),
                   plt_canvas_snap (canvas, MIN (from.y, to.y) - width / 2),
                   plt_canvas_snap (canvas, fabs (to.x - from.x) + width),
                   plt_canvas_snap (canvas, fabs (to.y - from.y) + width));
  cairo_fill (canvas->cr);
}

void
plt_canvas_paint (PltCanvas *canvas, cairo_surface_t *image, PltBox box)
{
  cairo_t *cr = canvas->cr;

  cairo_surface_mark_dirty (image);
  cairo_save (cr);
  cairo_translate (cr, box.left, box.top);
  cairo_scale (cr, (box.right - box.left) / cairo_image_surface_get_width (image),
               (box.bottom - box.top) / cairo_image_surface_get_height (image));
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_paint (cr);
  cairo_restore (cr);
  cairo_surface_destroy (image);
}
