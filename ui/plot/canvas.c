#include "plot/canvas.h"

#include "error.h"

#include <glib/gi18n.h>

#define PAPER_FAMILY "Sans"
#define PAPER_TEXT_PT 8
#define PAPER_HAIRLINE_PT 0.5
#define MAX_KEPT_SIZES 1024

/* Unhinted text measures the same at any scale, so a preview has the layout of the file. */
static PangoLayout *
new_layout (void)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (context, false);

  /* A hyphen at a break would become part of a path or a name. */
  PangoLayout *layout = pango_layout_new (context);
  PangoAttrList *attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (false));
  pango_layout_set_attributes (layout, attributes);
  pango_attr_list_unref (attributes);
  g_object_unref (context);
  return layout;
}

static PltCanvas *
new_canvas (const PltCanvas *model, const char *family)
{
  PltCanvas *canvas = g_memdup2 (model, sizeof *model);

  canvas->layout = new_layout ();
  pango_layout_set_wrap (canvas->layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_auto_dir (canvas->layout, false);
  canvas->font = pango_font_description_new ();
  pango_font_description_set_family (canvas->font, family);
  canvas->sizes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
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
  g_object_unref (canvas->layout);
  g_hash_table_unref (canvas->sizes);
  g_free (canvas);
}

/* Leaves @text in the layout. Returns: its size. */
static PltXY
lay_out (PltCanvas *canvas, const char *text, PltTextStyle style)
{
  PangoLayout *layout = canvas->layout;
  PangoRectangle extents;

  pango_font_description_set_absolute_size (
      canvas->font, canvas->em * (style.scale > 0 ? style.scale : 1) * PANGO_SCALE);
  pango_font_description_set_weight (canvas->font,
                                     style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (layout, canvas->font);
  pango_layout_set_single_paragraph_mode (layout, style.max_lines == 0);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE); /* Names differ at their ends. */
  pango_layout_set_height (layout, -MAX (style.max_lines, 1));
  pango_layout_set_alignment (layout,
                              style.anchor.x == 0.5 ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);
  pango_layout_set_width (layout,
                          style.max_width > 0 ? pango_units_from_double (style.max_width) + 1 : -1);
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_extents (layout, NULL, &extents);
  return (PltXY){ pango_units_to_double (extents.width), pango_units_to_double (extents.height) };
}

/* Shaping is slow, and choosing the ticks and margins tries the same labels again and again. */
PltXY
plt_canvas_measure (PltCanvas *canvas, const char *text, PltTextStyle style)
{
  if (text == NULL)
    return (PltXY){ 0, 0 };

  g_autofree char *key = g_strdup_printf ("%a %d %a %d %s", style.scale, style.bold,
                                          style.max_width, style.max_lines, text);
  const PltXY *kept = g_hash_table_lookup (canvas->sizes, key);
  if (kept != NULL)
    return *kept;

  const PltXY size = lay_out (canvas, text, style);
  if (g_hash_table_size (canvas->sizes) == MAX_KEPT_SIZES)
    g_hash_table_remove_all (canvas->sizes);
  g_hash_table_insert (canvas->sizes, g_steal_pointer (&key), g_memdup2 (&size, sizeof size));
  return size;
}

void
plt_canvas_write (PltCanvas *canvas, const char *text, PltXY place, PltTextStyle style)
{
  if (text == NULL)
    return;

  const PltXY size = lay_out (canvas, text, style);
  const double baseline = pango_units_to_double (pango_layout_get_baseline (canvas->layout));
  const bool is_centred = style.anchor.x == 0.5 && style.max_width > 0;
  const double along = -style.anchor.x * (is_centred ? style.max_width : size.x);
  const double down = baseline - style.anchor.y * size.y;
  cairo_t *cr = canvas->cr;

  cairo_save (cr);
  cairo_translate (cr, plt_canvas_snap (canvas, place.x + (style.upright ? down : along)),
                   plt_canvas_snap (canvas, place.y + (style.upright ? -along : down)));
  if (style.upright)
    cairo_transform (cr, &(cairo_matrix_t){ .yx = -1, .xy = 1 });
  cairo_move_to (cr, 0, -baseline);
  pango_cairo_show_layout (cr, canvas->layout);
  cairo_new_path (cr);
  cairo_restore (cr);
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
