#include "plot/svg-text.h"

typedef struct
{
  GString *xml;
  cairo_t *cr;
  double size;
  bool bold;
  PltXY lag; /* From where the last piece of a formula ended to where the line goes on. */
} Writer;

typedef struct
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
} Number;

static Number
format (double value)
{
  Number number;

  g_ascii_formatd (number.text, sizeof number.text, "%.9g", round (value * 1e4) / 1e4 + 0.0);
  return number;
}

/* XML cannot hold most control characters, even as references. */
static void
put_escaped (GString *xml, const char *text, size_t n_bytes)
{
  g_autoptr (GString) allowed = g_string_new (NULL);

  for (const char *at = text; at < text + n_bytes; at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);
      const bool is_barred = g_unichar_iscntrl (c) || c == 0xfffe || c == 0xffff;

      g_string_append_unichar (allowed, g_unichar_isspace (c) && is_barred ? ' '
                                        : is_barred                        ? 0xfffd
                                                                           : c);
    }

  g_autofree char *escaped = g_markup_escape_text (allowed->str, -1);
  g_string_append (xml, escaped);
}

static void
put_length (GString *xml, const char *name, double length)
{
  if (fabs (length) > 1e-3)
    g_string_append_printf (xml, " %s=\"%s\"", name, format (length).text);
}

/* Places are relative, so that what follows an edit, or a change of font, moves with it. */
static void
open_span (Writer *writer, PltXY offset)
{
  g_string_append (writer->xml, "<tspan");
  put_length (writer->xml, "dx", writer->lag.x + offset.x);
  put_length (writer->xml, "dy", writer->lag.y + offset.y);
  writer->lag = (PltXY){ 0, 0 };
}

static void
close_span (Writer *writer, const char *text, size_t n_bytes)
{
  g_string_append_c (writer->xml, '>');
  put_escaped (writer->xml, text, n_bytes);
  g_string_append (writer->xml, "</tspan>");
}

static void
put_formula (Writer *writer, const PltFormula *formula)
{
  PltXY pen = { 0, 0 };

  for (guint i = 0; i < formula->pieces->len; i++)
    {
      const PltMathPiece *piece = &g_array_index (formula->pieces, PltMathPiece, i);

      open_span (writer, (PltXY){ piece->place.x - pen.x, piece->place.y - pen.y });
      if (fabs (piece->size - writer->size) > 1e-2)
        put_length (writer->xml, "font-size", piece->size);
      if (piece->italic)
        g_string_append (writer->xml, " font-style=\"italic\"");
      if (piece->bold && !writer->bold)
        g_string_append (writer->xml, " font-weight=\"bold\"");
      close_span (writer, piece->text, strlen (piece->text));
      pen = (PltXY){ piece->place.x + piece->width, piece->place.y };
    }
  writer->lag = (PltXY){ writer->lag.x + formula->width - pen.x, writer->lag.y - pen.y };
}

static void
put_plain (Writer *writer, const char *text, size_t n_bytes)
{
  if (n_bytes == 0 || (writer->lag.x == 0 && writer->lag.y == 0))
    {
      put_escaped (writer->xml, text, n_bytes);
      return;
    }
  open_span (writer, (PltXY){ 0, 0 });
  close_span (writer, text, n_bytes);
}

static int
compare_offsets (const void *a, const void *b)
{
  return ((const PangoGlyphItem *) a)->item->offset - ((const PangoGlyphItem *) b)->item->offset;
}

/* Writes the characters in their logical order, which the reader lays out again. @start is the left
 * end of the baseline. */
static void
put_line (Writer *writer, PangoLayoutLine *line, PltXY start)
{
  const char *text = pango_layout_get_text (line->layout);
  g_autoptr (GSList) runs = g_slist_sort (g_slist_copy (line->runs), compare_offsets);
  int done = line->start_index, end = done + line->length;

  writer->lag = (PltXY){ 0, 0 };
  for (const GSList *link = runs; link != NULL; link = link->next)
    {
      const PangoItem *item = ((PangoGlyphItem *) link->data)->item;
      const PltFormula *formula = plt_paragraph_run_formula (link->data);
      int x = 0;

      if (formula == NULL && !(item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS))
        continue;
      put_plain (writer, text + done, (size_t) (item->offset - done));
      done = item->offset + item->length;
      if (formula == NULL)
        {
          g_string_append (writer->xml, "…");
          continue;
        }
      put_formula (writer, formula);
      pango_layout_line_index_to_x (line, item->offset, false, &x);
      plt_formula_draw_rules (formula, writer->cr,
                              (PltXY){ start.x + pango_units_to_double (x), start.y });
    }

  /* The blank at a break takes no room. */
  end -= end > done && text[end] != '\0' && text[end - 1] == ' ';
  put_plain (writer, text + done, (size_t) MAX (end - done, 0));
}

/* Names the font that was found, since "Sans" is another on another machine. */
static void
put_font (Writer *writer, PangoLayout *layout)
{
  g_autoptr (PangoFont) font = pango_context_load_font (pango_layout_get_context (layout),
                                                        pango_layout_get_font_description (layout));
  g_autoptr (PangoFontDescription) found = pango_font_describe (font);
  g_autofree char *family =
      g_strdelimit (g_strdup (pango_font_description_get_family (found)), "'\\", ' ');
  const bool has_serifs = g_regex_match_simple ("^(?!.*Sans).*(Serif|Times|Roman)", family, 0, 0);

  g_string_append (writer->xml, " font-family=\"'");
  put_escaped (writer->xml, family, strlen (family));
  g_string_append_printf (writer->xml, "', %s\"", has_serifs ? "serif" : "sans-serif");
  put_length (writer->xml, "font-size", writer->size);
  if (writer->bold)
    g_string_append (writer->xml, " font-weight=\"bold\"");
}

static void
put_colour_and_transform (Writer *writer)
{
  double red = 0, green = 0, blue = 0, opacity = 1;
  cairo_matrix_t m;

  cairo_pattern_get_rgba (cairo_get_source (writer->cr), &red, &green, &blue, &opacity);
  g_string_append_printf (writer->xml, " fill=\"#%02lx%02lx%02lx\"", lround (255 * red),
                          lround (255 * green), lround (255 * blue));
  if (opacity < 1)
    g_string_append_printf (writer->xml, " fill-opacity=\"%s\"", format (opacity).text);
  cairo_get_matrix (writer->cr, &m);
  g_string_append_printf (writer->xml, " transform=\"matrix(%s %s %s %s %s %s)\"",
                          format (m.xx).text, format (m.yx).text, format (m.xy).text,
                          format (m.yy).text, format (m.x0).text, format (m.y0).text);
}

char *
plt_svg_text_new (const PltParagraph *paragraph, double anchor, cairo_t *cr)
{
  PangoLayout *layout = paragraph->layout;
  const PangoFontDescription *font = pango_layout_get_font_description (layout);
  Writer writer = { g_string_new ("<text xml:space=\"preserve\""),
                    cr,
                    pango_units_to_double (pango_font_description_get_size (font)),
                    pango_font_description_get_weight (font) == PANGO_WEIGHT_BOLD,
                    { 0, 0 } };
  const bool is_one_line = pango_layout_get_line_count (layout) == 1;

  /* Readers differ on the width of a line with stacked scripts. Lines that are not centred share
   * their left ends. */
  if (paragraph->formulas->len > 0 || (anchor != 0.5 && (anchor != 1 || !is_one_line)))
    anchor = 0;
  put_font (&writer, layout);
  put_colour_and_transform (&writer);
  if (anchor > 0)
    g_string_append_printf (writer.xml, " text-anchor=\"%s\"", anchor == 1 ? "end" : "middle");

  g_autoptr (PangoLayoutIter) lines = pango_layout_get_iter (layout);
  g_string_append (writer.xml, is_one_line ? "" : ">");
  do
    {
      PangoRectangle extents;

      pango_layout_iter_get_line_extents (lines, NULL, &extents);

      const PltXY start = { pango_units_to_double (extents.x),
                            pango_units_to_double (pango_layout_iter_get_baseline (lines)) };
      g_string_append_printf (
          writer.xml, "%s x=\"%s\" y=\"%s\">", is_one_line ? "" : "<tspan",
          format (start.x + anchor * pango_units_to_double (extents.width)).text,
          format (start.y).text);
      put_line (&writer, pango_layout_iter_get_line_readonly (lines), start);
      g_string_append (writer.xml, is_one_line ? "" : "</tspan>");
    }
  while (pango_layout_iter_next_line (lines));
  g_string_append (writer.xml, "</text>");
  return g_string_free (writer.xml, false);
}
