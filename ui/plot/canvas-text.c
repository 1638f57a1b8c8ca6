#include "plot/canvas-text.h"

#define MAX_KEPT_SIZES 1024

struct PltTypesetter
{
  PangoLayout *layout;
  GHashTable *sizes; /* The PltXY of each text and style that was measured lately. */
};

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

PltTypesetter *
plt_typesetter_new (void)
{
  PltTypesetter *typesetter = g_new (PltTypesetter, 1);

  typesetter->layout = new_layout ();
  pango_layout_set_wrap (typesetter->layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_auto_dir (typesetter->layout, false);
  typesetter->sizes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return typesetter;
}

void
plt_typesetter_free (PltTypesetter *typesetter)
{
  g_object_unref (typesetter->layout);
  g_hash_table_unref (typesetter->sizes);
  g_free (typesetter);
}

/* Leaves @text in the layout. Returns: its size. */
static PltXY
lay_out (PltCanvas *canvas, const char *text, PltTextStyle style)
{
  PangoLayout *layout = canvas->typesetter->layout;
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
  const PltXY *kept = g_hash_table_lookup (canvas->typesetter->sizes, key);
  if (kept != NULL)
    return *kept;

  const PltXY size = lay_out (canvas, text, style);
  if (g_hash_table_size (canvas->typesetter->sizes) == MAX_KEPT_SIZES)
    g_hash_table_remove_all (canvas->typesetter->sizes);
  g_hash_table_insert (canvas->typesetter->sizes, g_steal_pointer (&key),
                       g_memdup2 (&size, sizeof size));
  return size;
}

void
plt_canvas_write (PltCanvas *canvas, const char *text, PltXY place, PltTextStyle style)
{
  if (text == NULL)
    return;

  const PltXY size = lay_out (canvas, text, style);
  const double baseline =
      pango_units_to_double (pango_layout_get_baseline (canvas->typesetter->layout));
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
  pango_cairo_show_layout (cr, canvas->typesetter->layout);
  cairo_new_path (cr);
  cairo_restore (cr);
}
