#include "plot/canvas-text.h"

#include "error.h"

#include <glib/gi18n.h>

#define THINNEST_LINE_PT 0.5
#define HAIRLINES_IN_EM 16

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
                            .line_weight = theme->line_weight,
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
  g_autoptr (PangoFontDescription) wanted = pango_font_description_from_string ("Sans 10");
  g_autoptr (PangoFont) font = pango_font_map_load_font (fonts, context, wanted);

  g_object_unref (context);
  if (font == NULL)
    g_set_error_literal (
        error, PLT_ERROR, PLT_ERROR_OUTPUT,
        _ ("Figures cannot be drawn, because no font was found. Install fontconfig "
           "and the font DejaVu Sans (on Debian, fonts-dejavu-core)."));
  return font != NULL;
}

static int
compare_names (const void *a, const void *b)
{
  return g_ascii_strcasecmp (*(const char *const *) a, *(const char *const *) b);
}

GStrv
plt_canvas_list_fonts (void)
{
  g_autofree PangoFontFamily **families = NULL;
  int n_families = 0;

  pango_font_map_list_families (pango_cairo_font_map_get_default (), &families, &n_families);

  GStrv names = g_new0 (char *, (size_t) n_families + 1);
  for (int i = 0; i < n_families; i++)
    names[i] = g_strdup (pango_font_family_get_name (families[i]));
  qsort (names, (size_t) n_families, sizeof *names, compare_names);
  return names;
}

PltCanvas *
plt_canvas_new_in_style (const PltFigureStyle *style)
{
  const PltFigureStyle whole = plt_figure_style_complete (style);
  const PltCanvas model = { .theme = plt_theme_get (false, false),
                            .line_weight = whole.line_weight,
                            .em = whole.font_size,
                            .resolution = whole.dpi / PLT_POINTS_PER_INCH,
                            .hairline =
                                fmax (whole.font_size / HAIRLINES_IN_EM, THINNEST_LINE_PT) };

  return new_canvas (&model, whole.font);
}

PltCanvas *
plt_canvas_new_for_paper (void)
{
  return plt_canvas_new_in_style (NULL);
}

void
plt_canvas_use_pixels (PltCanvas *canvas, double resolution)
{
  canvas->resolution = resolution;
  canvas->has_pixels = canvas->hairline * resolution >= 1;
}

cairo_surface_t *
plt_canvas_new_image (const PltCanvas *canvas, PltXY size)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) lround (size.x * canvas->resolution),
                                  (int) lround (size.y * canvas->resolution));

  /* Blending reads first, and a fresh page that is read before it is written faults twice. */
  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    memset (cairo_image_surface_get_data (image), 0,
            (size_t) cairo_image_surface_get_stride (image)
                * (size_t) cairo_image_surface_get_height (image));
  return image;
}

void
plt_canvas_begin (PltCanvas *canvas, cairo_surface_t *surface)
{
  canvas->cr = cairo_create (surface);
  plt_canvas_set_colour (canvas, canvas->theme->background, 1);
  if (!canvas->is_screen)
    cairo_paint (canvas->cr);
  if (cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_IMAGE)
    cairo_scale (canvas->cr, canvas->resolution, canvas->resolution);
}

void
plt_canvas_end (PltCanvas *canvas)
{
  cairo_surface_flush (cairo_get_target (canvas->cr));
  g_clear_pointer (&canvas->cr, cairo_destroy);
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
