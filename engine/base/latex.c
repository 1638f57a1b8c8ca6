#include "base/latex.h"

#include "base/tex-symbols.h"

/* Commands that labels may use, but that LaTeX lacks or has only in text. */
static const struct
{
  const char *text, *latex;
} substitutes[] = {
  { "Α", "A" },
  { "Β", "B" },
  { "Ε", "E" },
  { "Ζ", "Z" },
  { "Η", "H" },
  { "Ι", "I" },
  { "Κ", "K" },
  { "Μ", "M" },
  { "Ν", "N" },
  { "Ο", "O" },
  { "Ρ", "P" },
  { "Τ", "T" },
  { "Χ", "X" },
  { "ο", "o" },
  { "µ", "\\mu " },
  { "²", "{{}^2}" },
  { "³", "{{}^3}" },
  { "−", "-" },
  { "′", "{}'" },
  { "°", "{}^\\circ " },
  { "Å", "\\mbox{\\AA}" },
  { "‰", "\\mbox{\\textperthousand}" },
  { "≲", "\\stackrel{<}{\\sim}" },
  { "≳", "\\stackrel{>}{\\sim}" },
};

static void
append_ascii (GString *latex, char c, bool in_formula)
{
  static const char specials[] = "\\^~<>|`";
  static const char *const names[] = { "backslash", "asciicircum", "asciitilde", "less",
                                       "greater",   "bar",         "asciigrave" };
  const char *special = strchr (specials, c);

  if (strchr ("#$%&_{}", c) != NULL)
    g_string_append_printf (latex, "\\%c", c);
  else if (special != NULL && !(in_formula && strchr ("<>|", c) != NULL))
    g_string_append_printf (latex, in_formula ? "\\mbox{\\text%s}" : "\\text%s{}",
                            names[special - specials]);
  else if (c == ' ' || g_ascii_iscntrl (c))
    g_string_append (latex, in_formula ? "\\ " : " ");
  else if (c == '\'' && in_formula)
    g_string_append (latex, "{}'");
  else
    g_string_append_c (latex, c);
}

/* Returns: (transfer full): the mathematics for a character that is not ASCII, or NULL. */
static char *
find_mathematics (gunichar c)
{
  char text[8] = { 0 };
  gunichar plain[G_UNICHAR_MAX_DECOMPOSITION_LENGTH] = { 0 };

  g_unichar_to_utf8 (c, text);
  for (size_t i = 0; i < G_N_ELEMENTS (substitutes); i++)
    if (g_str_equal (substitutes[i].text, text))
      return g_strdup (substitutes[i].latex);

  const PltTexSymbol *symbol = plt_tex_find_command (text);
  if (symbol != NULL && symbol->kind != PLT_ATOM_ACCENT)
    return g_strdup_printf ("\\%s ", symbol->name);
  g_unichar_fully_decompose (c, true, plain, G_N_ELEMENTS (plain));
  if (plain[0] != c && plt_tex_calligraphic (plain[0]) == c)
    return g_strdup_printf ("\\mathcal{%c}", (char) plain[0]);
  if (plain[0] != c && plt_tex_double_struck (plain[0]) == c)
    return g_strdup_printf ("\\mathbf{%c}", (char) plain[0]);
  return NULL;
}

/* LaTeX's usual fonts have the letters of Latin-1, but for Icelandic's. */
static bool
is_usual_letter (gunichar c)
{
  return c >= 0xc0 && c <= 0xff && g_unichar_isalpha (c) && g_utf8_strchr ("ÐðÞþ", -1, c) == NULL;
}

static void
append_characters (GString *latex, const char *text, bool in_formula)
{
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);
      g_autofree char *mathematics = c >= 0x80 ? find_mathematics (c) : NULL;

      if (c < 0x80)
        append_ascii (latex, *at, in_formula);
      else if (is_usual_letter (c))
        g_string_append_printf (latex, in_formula ? "\\mbox{%.2s}" : "%.2s", at);
      else if (mathematics != NULL)
        g_string_append_printf (latex, in_formula ? "%s" : "\\ensuremath{%s}", mathematics);
      else
        g_string_append_printf (latex, "\\mbox{[U+%04X]}", c);
    }
}

void
plt_latex_append_text (GString *latex, const char *text)
{
  append_characters (latex, text, false);
}

static void append_atoms (GString *latex, const char *before, const GPtrArray *atoms);

static void
append_nucleus (GString *latex, const PltAtom *atom)
{
  const bool is_word = g_ascii_isalpha (atom->text[0]);

  if (atom->kind == PLT_ATOM_SPACE)
    g_string_append_printf (latex, "\\mkern%dmu ", (int) (18.01 * atom->width));
  else if (atom->kind == PLT_ATOM_ROOT)
    append_atoms (latex, "\\sqrt", atom->body);
  else if (atom->kind == PLT_ATOM_ACCENT)
    {
      g_string_append_printf (latex, "\\%s", plt_tex_find_command (atom->text)->name);
      append_atoms (latex, "", atom->body);
    }
  else if (atom->body != NULL)
    append_atoms (latex, "", atom->body);
  else if (atom->kind == PLT_ATOM_FUNCTION && is_word)
    g_string_append_printf (latex, "\\%s ", atom->text);
  else if (atom->text[0] == '\0' || (is_word && !atom->italic) || atom->bold)
    {
      g_string_append (latex, atom->bold ? "\\mathbf{" : is_word ? "\\mathrm{" : "{");
      append_characters (latex, atom->text, true);
      g_string_append_c (latex, '}');
    }
  else
    append_characters (latex, atom->text, true);
}

static void
append_atoms (GString *latex, const char *before, const GPtrArray *atoms)
{
  if (atoms == NULL)
    return;
  g_string_append_printf (latex, "%s{", before);
  for (size_t i = 0; i < atoms->len; i++)
    {
      const PltAtom *atom = atoms->pdata[i];

      append_nucleus (latex, atom);
      if (atom->superscript != NULL
          && (g_str_has_suffix (latex->str, "'") || g_str_has_suffix (latex->str, "^\\circ ")))
        g_string_append (latex, "{}");
      append_atoms (latex, "_", atom->subscript);
      append_atoms (latex, "^", atom->superscript);
    }
  g_string_append_c (latex, '}');
}

bool
plt_latex_append_formula (GString *latex, const char *tex)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (GPtrArray) atoms = plt_tex_parse (tex, &fault);

  if (fault != NULL)
    return false;
  append_atoms (latex, "$", atoms);
  g_string_append_c (latex, '$');
  return true;
}
