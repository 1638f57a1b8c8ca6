#include "plot/paragraph.h"

#include "plot/math-text.h"

#define PLACEHOLDER 'x' /* Lines break round a formula as round a letter. */
#define SHRINKING 0.1
#define N_SHRINKINGS 5

/* In ems: how far a formula may reach out of its line before the line grows. Ordinary scripts then
 * leave neighbouring titles on one baseline. */
#define OVERSHOOT 0.2

static void
draw_shape (cairo_t *cr, PangoAttrShape *shape, gboolean only_path, void *piece_layout)
{
  PltXY origin;

  cairo_get_current_point (cr, &origin.x, &origin.y);
  plt_formula_draw_pieces (shape->data, piece_layout, cr, origin);
  plt_formula_draw_rules (shape->data, cr, origin);
}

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

  PangoLayout *layout = pango_layout_new (context);
  pango_layout_set_auto_dir (layout, false);
  g_object_unref (context);
  return layout;
}

void
plt_paragraph_init (PltParagraph *paragraph)
{
  *paragraph = (PltParagraph){ new_layout (), new_layout (),
                               g_ptr_array_new_with_free_func ((GDestroyNotify) plt_formula_free) };
  pango_layout_set_wrap (paragraph->layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (paragraph->layout,
                              PANGO_ELLIPSIZE_MIDDLE); /* Names differ at their ends. */
  pango_layout_set_single_paragraph_mode (paragraph->piece_layout, true);
  pango_cairo_context_set_shape_renderer (pango_layout_get_context (paragraph->layout), draw_shape,
                                          paragraph->piece_layout, NULL);
}

void
plt_paragraph_clear (PltParagraph *paragraph)
{
  g_object_unref (paragraph->layout);
  g_object_unref (paragraph->piece_layout);
  g_ptr_array_unref (paragraph->formulas);
}

/* Returns: (transfer full): the attribute that gives a character the size of the formula. */
static PangoAttribute *
add_formula (PltParagraph *paragraph, const char *tex, double size, bool bold)
{
  PangoLayout *pieces = paragraph->piece_layout;
  PangoRectangle line;

  pango_layout_set_font_description (pieces, pango_layout_get_font_description (paragraph->layout));
  pango_layout_set_text (pieces, "0", -1);
  pango_layout_line_get_extents (pango_layout_get_line_readonly (pieces, 0), NULL, &line);

  PltFormula *formula = plt_formula_new (tex, pieces, size, bold);
  const int ascent = pango_units_from_double (formula->ascent);
  const int descent = pango_units_from_double (formula->descent);
  const int overshoot = pango_units_from_double (OVERSHOOT * size);
  const PangoRectangle ink = { 0, -ascent, pango_units_from_double (formula->width),
                               ascent + descent };
  const int top = MIN (line.y, overshoot - ascent);
  const int bottom = MAX (line.y + line.height, descent - overshoot);

  g_ptr_array_add (paragraph->formulas, formula);
  return pango_attr_shape_new_with_data (&ink, &(PangoRectangle){ 0, top, ink.width, bottom - top },
                                         formula, NULL, NULL);
}

/* Pango widens an ellipsis until its line is full, which leaves a gap that an SVG would not have.
 */
static void
narrow_ellipses (PangoLayout *layout)
{
  for (const GSList *line = pango_layout_get_lines (layout); line != NULL; line = line->next)
    for (const GSList *link = ((PangoLayoutLine *) line->data)->runs; link != NULL;
         link = link->next)
      {
        const PangoGlyphItem *run = link->data;
        const PangoAnalysis *analysis = &run->item->analysis;
        PangoRectangle logical;

        if (!(analysis->flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS) || run->glyphs->num_glyphs == 0)
          continue;

        PangoGlyphInfo *last = &run->glyphs->glyphs[run->glyphs->num_glyphs - 1];
        pango_font_get_glyph_extents (analysis->font, last->glyph, NULL, &logical);
        last->geometry.width = MIN (last->geometry.width, logical.width);
      }
}

/* A command that is copied from a report must have its flags whole. */
static void
keep_flags_whole (PangoAttrList *attributes, const char *text)
{
  for (const char *at = strstr (text, " --"); at != NULL; at = strstr (at + 1, " --"))
    {
      PangoAttribute *unbroken = pango_attr_allow_breaks_new (false);

      unbroken->start_index = (guint) (at + 1 - text);
      unbroken->end_index = unbroken->start_index + (guint) strspn (at + 1, "-" G_CSET_a_2_z);
      pango_attr_list_insert (attributes, unbroken);
    }
}

/* A name such as Norm_Param or BinnedSpline breaks between its parts, if it then still fits. */
static void
break_between_parts (PangoLayout *layout)
{
  g_autoptr (PangoAttrList) loose = pango_attr_list_ref (pango_layout_get_attributes (layout));
  g_autoptr (PangoAttrList) tight = pango_attr_list_copy (loose);
  const char *text = pango_layout_get_text (layout);
  const int n_lines = pango_layout_get_line_count (layout);
  int width = 0;

  for (const char *at = text; *at != '\0';)
    {
      const char *end = at + strspn (at, G_CSET_A_2_Z);

      end += strspn (end, G_CSET_a_2_z);
      end += strspn (end, G_CSET_DIGITS);
      end += strspn (end, "_.");
      if (end > at)
        {
          PangoAttribute *unbroken = pango_attr_allow_breaks_new (false);

          unbroken->start_index = (guint) (at - text);
          unbroken->end_index = (guint) (end - text);
          pango_attr_list_insert (tight, unbroken);
        }
      at = MAX (end, at + 1);
    }
  pango_layout_set_attributes (layout, tight);
  pango_layout_get_size (layout, &width, NULL);
  if (pango_layout_is_ellipsized (layout) || width > pango_layout_get_width (layout)
      || pango_layout_get_line_count (layout) > n_lines)
    pango_layout_set_attributes (layout, loose);
}

static PltXY
lay_out (PltParagraph *paragraph, const char *text, PangoFontDescription *font, double size)
{
  const bool bold = pango_font_description_get_weight (font) == PANGO_WEIGHT_BOLD;
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GString) characters = g_string_new (NULL);
  g_auto (GStrv) parts = plt_math_split (text);
  PangoRectangle extents;

  pango_font_description_set_absolute_size (font, size * PANGO_SCALE);
  pango_layout_set_font_description (paragraph->layout, font);
  g_ptr_array_set_size (paragraph->formulas, 0);

  /* A hyphen at a break would become part of a path or a name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (false));
  g_string_append (characters, parts[0]);
  for (size_t i = 1; parts[i] != NULL; i += 2)
    {
      PangoAttribute *shape = add_formula (paragraph, parts[i], size, bold);

      shape->start_index = (guint) characters->len;
      shape->end_index = shape->start_index + 1;
      pango_attr_list_insert (attributes, shape);
      g_string_append_printf (characters, "%c%s", PLACEHOLDER, parts[i + 1]);
    }
  keep_flags_whole (attributes, characters->str);
  pango_layout_set_attributes (paragraph->layout, attributes);
  pango_layout_set_text (paragraph->layout, characters->str, -1);
  if (pango_layout_is_ellipsized (paragraph->layout))
    narrow_ellipses (paragraph->layout);
  else if (pango_layout_get_line_count (paragraph->layout) == 2)
    break_between_parts (paragraph->layout);
  pango_layout_get_extents (paragraph->layout, NULL, &extents);
  return (PltXY){ pango_units_to_double (extents.width), pango_units_to_double (extents.height) };
}

PltXY
plt_paragraph_set (PltParagraph *paragraph, const char *text, const PangoFontDescription *font,
                   double em, PltTextStyle style)
{
  g_autoptr (PangoFontDescription) own_font = pango_font_description_copy (font);
  const double size = em * (style.scale > 0 ? style.scale : 1);
  const int width = style.max_width > 0 ? pango_units_from_double (style.max_width) + 1 : -1;
  PangoLayout *layout = paragraph->layout;

  pango_font_description_set_weight (own_font,
                                     style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_single_paragraph_mode (layout, style.max_lines == 0);
  pango_layout_set_height (layout, -MAX (style.max_lines, 1));
  pango_layout_set_alignment (layout,
                              style.anchor.x == 0.5 ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);
  pango_layout_set_width (layout, width);
  if (!plt_math_is_marked (text))
    return lay_out (paragraph, text, own_font, size);

  for (int step = 0; step <= N_SHRINKINGS; step++)
    {
      const PltXY extent = lay_out (paragraph, text, own_font, size * (1 - step * SHRINKING));

      if (width < 0
          || (!pango_layout_is_ellipsized (layout) && pango_units_from_double (extent.x) <= width))
        return extent;
    }

  g_autofree char *plain = plt_math_to_plain (text);
  return lay_out (paragraph, plain, own_font, size);
}

void
plt_paragraph_draw (const PltParagraph *paragraph, cairo_t *cr)
{
  cairo_move_to (cr, 0, 0);
  pango_cairo_show_layout (cr, paragraph->layout);
  cairo_new_path (cr);
}

const PltFormula *
plt_paragraph_run_formula (const PangoGlyphItem *run)
{
  for (const GSList *link = run->item->analysis.extra_attrs; link != NULL; link = link->next)
    if (((PangoAttribute *) link->data)->klass->type == PANGO_ATTR_SHAPE)
      return ((PangoAttrShape *) link->data)->data;
  return NULL;
}
