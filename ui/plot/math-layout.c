#include "plot/math-layout.h"

#include "base/tex.h"

/* In ems of the text beside them. */
#define THIN_SPACE (3 / 18.0)
#define MEDIUM_SPACE (4 / 18.0)
#define THICK_SPACE (5 / 18.0)
#define SCRIPT_SIZE 0.72
#define SMALLEST_SIZE 0.56 /* Of the whole formula's. */
#define SUPERSCRIPT_RISE 0.38
#define SUBSCRIPT_DROP 0.18
#define SCRIPT_GAP 0.12 /* Between two that are stacked. */
#define SCRIPT_SPACE 0.04
#define RULE_WIDTH 0.06
#define CLEARANCE 0.1 /* Under a rule or an accent. */
#define ITALIC_SLANT 0.19

typedef struct
{
  PangoLayout *layout;
  double size, smallest;
  bool bold;
  bool is_script; /* Has no space round its operators. */
} Style;

static PltFormula *set_list (const GPtrArray *list, Style style);

static void
clear_piece (void *piece)
{
  g_free (((PltMathPiece *) piece)->text);
}

static PltFormula *
new_box (void)
{
  PltFormula *box = g_new0 (PltFormula, 1);

  box->pieces = g_array_new (false, false, sizeof (PltMathPiece));
  g_array_set_clear_func (box->pieces, clear_piece);
  box->rules = g_array_new (false, false, sizeof (PltBox));
  return box;
}

void
plt_formula_free (PltFormula *formula)
{
  g_array_unref (formula->pieces);
  g_array_unref (formula->rules);
  g_free (formula);
}

static void
add_rule (PltFormula *box, PltBox rule)
{
  g_array_append_val (box->rules, rule);
  box->ascent = MAX (box->ascent, -rule.top);
}

/* Copies @part into @box at @place, and leaves the width of @box as it is. */
static void
insert (PltFormula *box, const PltFormula *part, PltXY place)
{
  for (guint i = 0; i < part->pieces->len; i++)
    {
      PltMathPiece piece = g_array_index (part->pieces, PltMathPiece, i);

      piece.text = g_strdup (piece.text);
      piece.place = (PltXY){ piece.place.x + place.x, piece.place.y + place.y };
      g_array_append_val (box->pieces, piece);
    }
  for (guint i = 0; i < part->rules->len; i++)
    {
      const PltBox rule = g_array_index (part->rules, PltBox, i);

      add_rule (box, (PltBox){ rule.left + place.x, rule.top + place.y, rule.right + place.x,
                               rule.bottom + place.y });
    }
  box->ascent = MAX (box->ascent, part->ascent - place.y);
  box->descent = MAX (box->descent, part->descent + place.y);
}

static void
load_piece (PangoLayout *layout, const PltMathPiece *piece)
{
  g_autoptr (PangoFontDescription) font =
      pango_font_description_copy (pango_layout_get_font_description (layout));

  pango_font_description_set_absolute_size (font, piece->size * PANGO_SCALE);
  pango_font_description_set_style (font, piece->italic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
  pango_font_description_set_weight (font, piece->bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_text (layout, piece->text, -1);
}

/* Sets @ink, which may be NULL, to the box that the text covers. */
static PltFormula *
set_text (const char *text, bool italic, Style style, PltBox *ink)
{
  PltMathPiece piece = { g_strdup (text), .size = style.size, .italic = italic,
                         .bold = style.bold };
  PltFormula *box = new_box ();
  PangoRectangle inked, logical;

  load_piece (style.layout, &piece);
  if (pango_layout_get_unknown_glyphs_count (style.layout) > 0)
    {
      /* Few fonts have every calligraphic letter. */
      g_free (piece.text);
      piece.text = g_utf8_normalize (text, -1, G_NORMALIZE_ALL_COMPOSE);
      piece.italic |= !g_str_equal (piece.text, text);
      load_piece (style.layout, &piece);
    }
  pango_layout_line_get_extents (pango_layout_get_line_readonly (style.layout, 0), &inked,
                                 &logical);

  const PltBox covered = { pango_units_to_double (inked.x), pango_units_to_double (inked.y),
                           pango_units_to_double (inked.x + inked.width),
                           pango_units_to_double (inked.y + inked.height) };
  box->width = piece.width = pango_units_to_double (logical.width);
  box->ascent = MAX (-covered.top, 0);
  box->descent = MAX (covered.bottom, 0);
  g_array_append_val (box->pieces, piece);
  if (ink != NULL)
    *ink = covered;
  return box;
}

static PltFormula *
set_root (const PltAtom *atom, Style style)
{
  g_autoptr (PltFormula) body = set_list (atom->body, style);
  const double em = style.size, top = -MAX (body->ascent, 0.6 * em) - (CLEARANCE + RULE_WIDTH) * em;
  PltBox ink;

  /* The sign grows until it reaches from the rule to the baseline. */
  plt_formula_free (set_text (atom->text, false, style, &ink));
  style.size *= CLAMP (-top / MAX (ink.bottom - ink.top, 0.1 * em), 1, 1.6);

  g_autoptr (PltFormula) sign = set_text (atom->text, false, style, &ink);
  PltFormula *box = new_box ();
  insert (box, sign, (PltXY){ 0, top - ink.top });
  insert (box, body, (PltXY){ ink.right, 0 });
  box->width = ink.right + body->width + SCRIPT_SPACE * em;
  add_rule (box, (PltBox){ ink.right - RULE_WIDTH * em, top, box->width, top + RULE_WIDTH * em });
  return box;
}

/* Returns: an accent as a character of its own, or NULL for one that is a rule. */
static const char *
find_accent_sign (const char *combining, bool is_over_one_letter)
{
  static const char *const signs[][2] = {
    { PLT_TEX_HAT, "ˆ" },      { PLT_TEX_TILDE, "˜" }, { PLT_TEX_DOT, "˙" },
    { PLT_TEX_TWO_DOTS, "¨" }, { PLT_TEX_ARROW, "→" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (signs); i++)
    if (g_str_equal (signs[i][0], combining))
      return signs[i][1];
  return is_over_one_letter && g_str_equal (combining, PLT_TEX_BAR) ? "¯" : NULL;
}

/* Fonts place combining characters poorly over Greek and italic letters. */
static PltFormula *
set_accent (const PltAtom *atom, Style style)
{
  PltFormula *box = set_list (atom->body, style);
  const PltMathPiece *first = box->pieces->len > 0 ? (PltMathPiece *) box->pieces->data : NULL;
  const char *sign =
      find_accent_sign (atom->text, box->pieces->len == 1 && g_utf8_strlen (first->text, -1) == 1);
  const double em = style.size, bottom = -box->ascent - CLEARANCE * em;
  const double lean = first != NULL && first->italic ? ITALIC_SLANT * (-bottom - 0.4 * em) : 0;
  PltBox ink;

  if (sign == NULL)
    {
      add_rule (box,
                (PltBox){ lean + 0.04 * em, bottom - RULE_WIDTH * em, box->width + lean, bottom });
      return box;
    }
  style.size *= g_str_equal (atom->text, PLT_TEX_ARROW) ? SMALLEST_SIZE : 1;

  g_autoptr (PltFormula) accent = set_text (sign, false, style, &ink);
  insert (box, accent,
          (PltXY){ (box->width - ink.left - ink.right) / 2 + lean, bottom - ink.bottom });
  return box;
}

static bool
is_only (const GPtrArray *list, const char *text)
{
  return list->len == 1 && g_str_equal (((PltAtom *) list->pdata[0])->text, text);
}

/* @overhang is how far the ink of @box leans out beyond its width. */
static void
add_scripts (PltFormula *box, const PltAtom *atom, Style style, double overhang)
{
  const double em = style.size;
  const bool is_prime = atom->superscript != NULL && is_only (atom->superscript, "′");
  Style small = style;

  small.size = MAX (SCRIPT_SIZE * em, style.smallest);
  small.is_script = true;

  /* A font's prime is already small and raised. */
  g_autoptr (PltFormula) below = set_list (atom->subscript, small);
  g_autoptr (PltFormula) above = set_list (atom->superscript, is_prime ? style : small);
  double rise = is_prime ? 0 : MAX (SUPERSCRIPT_RISE * em, box->ascent - 0.5 * em);
  double drop = MAX (SUBSCRIPT_DROP * em, below->ascent - 0.45 * em);
  if (atom->subscript != NULL && atom->superscript != NULL && !is_prime)
    {
      const double gap = (rise - above->descent) - (below->ascent - drop);
      const double lacking = MAX (SCRIPT_GAP * em - gap, 0);

      rise += 0.4 * lacking;
      drop += 0.6 * lacking;
    }

  const PltXY high = { box->width + overhang + 0.5 * SCRIPT_SPACE * em, -rise };
  if (atom->superscript_first)
    insert (box, above, high);
  if (atom->subscript != NULL)
    insert (box, below, (PltXY){ box->width, drop });
  if (atom->superscript != NULL && !atom->superscript_first)
    insert (box, above, high);
  box->width = MAX (box->width + below->width, high.x + above->width) + SCRIPT_SPACE * em;
}

static PltFormula *
set_atom (const PltAtom *atom, Style style)
{
  PltBox ink = { 0 };
  PltFormula *box = NULL;

  style.bold |= atom->bold;
  if (atom->kind == PLT_ATOM_ROOT)
    box = set_root (atom, style);
  else if (atom->kind == PLT_ATOM_ACCENT)
    box = set_accent (atom, style);
  else if (atom->text[0] == '\0')
    box = set_list (atom->body, style);
  else
    box = set_text (atom->text, atom->italic, style, &ink);

  const double overhang = MAX (ink.right - box->width, 0);
  if (atom->subscript != NULL || atom->superscript != NULL)
    add_scripts (box, atom, style, overhang);
  else
    box->width += overhang + atom->width * style.size;
  return box;
}

/* A sign with nothing to work on at one side, as in -1 and M_\odot, is ordinary. */
static PltAtomKind
find_class (const PltAtom *atom, PltAtomKind before, bool is_last)
{
  const bool has_left_operand = before == PLT_ATOM_ORDINARY || before == PLT_ATOM_CLOSE;

  if (atom->kind > PLT_ATOM_SPACE
      || (atom->kind == PLT_ATOM_BINARY && (is_last || !has_left_operand)))
    return PLT_ATOM_ORDINARY;
  return atom->kind;
}

/* In ems. */
static double
space_between (PltAtomKind left, PltAtomKind right, bool is_script)
{
  if (left == PLT_ATOM_OPEN || right == PLT_ATOM_CLOSE || right == PLT_ATOM_PUNCTUATION)
    return 0;
  if (left == PLT_ATOM_RELATION || right == PLT_ATOM_RELATION)
    return is_script || left == right ? 0 : THICK_SPACE;
  if (left == PLT_ATOM_BINARY || right == PLT_ATOM_BINARY)
    return is_script ? 0 : MEDIUM_SPACE;
  if (left == PLT_ATOM_PUNCTUATION)
    return is_script ? 0 : THIN_SPACE;
  return right == PLT_ATOM_FUNCTION || (left == PLT_ATOM_FUNCTION && right != PLT_ATOM_OPEN)
             ? THIN_SPACE
             : 0;
}

/* TeX would run "A 100 143" and {\rm km s} together, which no one means. */
static bool
is_separate_word (const PltAtom *before, const PltAtom *atom)
{
  return atom->follows_blank && !atom->italic && g_ascii_isalnum (atom->text[0])
         && g_ascii_isalnum (before->text[0]);
}

/* @list may be NULL. */
static PltFormula *
set_list (const GPtrArray *list, Style style)
{
  PltFormula *box = new_box ();
  PltAtomKind before = PLT_ATOM_OPEN;

  for (guint i = 0; list != NULL && i < list->len; i++)
    {
      const PltAtom *atom = list->pdata[i];
      g_autoptr (PltFormula) part = set_atom (atom, style);

      if (atom->kind != PLT_ATOM_SPACE)
        {
          const PltAtomKind class = find_class (atom, before, i + 1 == list->len);
          const double least =
              i > 0 && is_separate_word (list->pdata[i - 1], atom) ? THICK_SPACE : 0;

          box->width += style.size * MAX (space_between (before, class, style.is_script), least);
          before = class;
        }
      insert (box, part, (PltXY){ box->width, 0 });
      box->width += part->width;
    }
  return box;
}

PltFormula *
plt_formula_new (const char *tex, PangoLayout *layout, double size, bool bold)
{
  g_autoptr (GPtrArray) list = plt_tex_parse (tex, NULL);
  PltFormula *formula = set_list (list, (Style){ layout, size, SMALLEST_SIZE * size, bold, false });

  formula->width = MAX (formula->width, 0);
  return formula;
}

void
plt_formula_draw_pieces (const PltFormula *formula, PangoLayout *layout, cairo_t *cr, PltXY origin)
{
  for (guint i = 0; i < formula->pieces->len; i++)
    {
      const PltMathPiece *piece = &g_array_index (formula->pieces, PltMathPiece, i);

      load_piece (layout, piece);
      cairo_move_to (cr, origin.x + piece->place.x, origin.y + piece->place.y);
      pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (layout, 0));
    }
}

void
plt_formula_draw_rules (const PltFormula *formula, cairo_t *cr, PltXY origin)
{
  cairo_new_path (cr);
  for (guint i = 0; i < formula->rules->len; i++)
    {
      const PltBox rule = g_array_index (formula->rules, PltBox, i);

      cairo_rectangle (cr, origin.x + rule.left, origin.y + rule.top, rule.right - rule.left,
                       rule.bottom - rule.top);
      cairo_fill (cr);
    }
}
