/* From TeX to plain text, and from ROOT's notation to TeX. */
#include "base/tex-symbols.h"

static void put_list (GString *text, const GPtrArray *list);

static char *
list_to_text (const GPtrArray *list)
{
  GString *text = g_string_new (NULL);

  put_list (text, list);
  return g_string_free (text, false);
}

/* Whether @text is more than letters and digits, so that its end would not be clear. */
static bool
needs_brackets (const char *text)
{
  return *text != '\0' && strpbrk (g_utf8_next_char (text), "+-/=") != NULL;
}

static void
put_operand (GString *text, const char *sign, const char *operand)
{
  g_string_append_printf (text, needs_brackets (operand) ? "%s(%s)" : "%s%s", sign, operand);
}

static void
put_superscript (GString *text, const GPtrArray *list)
{
  static const char *const digits[] = { "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹" };
  g_autofree char *script = list_to_text (list);

  if (g_str_equal (script, "∘") || g_str_equal (script, "′"))
    g_string_append (text, g_str_equal (script, "∘") ? "°" : script);
  else if (script[strspn (script, "-" G_CSET_DIGITS)] != '\0')
    put_operand (text, "^", script);
  else
    for (const char *at = script; *at != '\0'; at++)
      g_string_append (text, *at == '-' ? "⁻" : digits[*at - '0']);
}

static void
put_scripts (GString *text, const PltAtom *atom)
{
  g_autofree char *subscript = atom->subscript != NULL ? list_to_text (atom->subscript) : NULL;

  if (atom->superscript != NULL && atom->superscript_first)
    put_superscript (text, atom->superscript);
  if (subscript != NULL)
    put_operand (text, "_", subscript);
  if (atom->superscript != NULL && !atom->superscript_first)
    put_superscript (text, atom->superscript);
}

/* A raised digit is set off well enough without a thin space. */
static bool
shows_space (const GString *text, double width)
{
  const gunichar last =
      text->len > 0 ? g_utf8_get_char (g_utf8_prev_char (text->str + text->len)) : ' ';

  return last != ' ' && width > 0
         && (width > 0.3 || g_unichar_type (last) != G_UNICODE_OTHER_NUMBER);
}

/* The text is a name that is also typed, on the command line, so it keeps to a keyboard's minus
 * and to ordinary letters where they mean the same. */
static void
put_characters (GString *text, const char *characters)
{
  for (const char *at = characters; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      for (gunichar letter = 'A'; character > 0x7f && letter <= 'Z'; letter++)
        if (character == plt_tex_calligraphic (letter))
          character = letter;
      g_string_append_unichar (text, character == 0x2212 ? '-' : character);
    }
}

static void
put_list (GString *text, const GPtrArray *list)
{
  for (guint i = 0; i < list->len; i++)
    {
      const PltAtom *atom = list->pdata[i];
      g_autofree char *body = atom->body != NULL ? list_to_text (atom->body) : g_strdup ("");

      if (atom->kind == PLT_ATOM_SPACE && shows_space (text, atom->width))
        g_string_append_c (text, ' ');
      if (atom->kind == PLT_ATOM_ROOT)
        put_operand (text, atom->text, body);
      else
        {
          g_string_append (text, body);
          put_characters (text, atom->text);
        }
      put_scripts (text, atom);
    }
}

char *
plt_tex_to_text (const char *tex)
{
  g_autoptr (GPtrArray) list = plt_tex_parse (tex, NULL);

  return list_to_text (list);
}

/* In ROOT, letters are upright, blanks count, and a script always has braces. */
char *
plt_tex_from_root (const char *label)
{
  GString *tex = g_string_new ("\\mathrm{");
  bool has_notation = false;

  for (const char *at = label; *at != '\0'; at++)
    {
      const bool is_command = *at == '#' && g_ascii_isalpha (at[1]);
      const bool is_script = strchr ("^_", *at) != NULL && at[1] == '{';

      has_notation |= is_command || is_script;
      if (is_command || is_script)
        g_string_append_c (tex, is_command ? '\\' : *at);
      else if (*at == '\\')
        g_string_append (tex, "\\backslash ");
      else if (*at == '-' && at > label && g_ascii_isalnum (at[-1]))
        g_string_append (tex, "\\text{-}");
      else
        g_string_append_printf (tex, "%s%c", strchr (" _^$#", *at) != NULL ? "\\" : "", *at);
    }
  g_string_append_c (tex, '}');

  /* A name such as "Bin #one" is no formula. */
  g_autoptr (GError) fault = NULL;
  g_ptr_array_unref (plt_tex_parse (tex->str, &fault));
  return g_string_free (tex, !has_notation || fault != NULL);
}
