#include "io/chains/tex.h"

#include <glib.h>
#include <stdbool.h>

#define CAPITAL_ALPHA 0x391
#define SMALL_ALPHA 0x3b1

/* In Unicode's order. */
static const char *const greek[] = {
  "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",   "theta", "iota",
  "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",    "rho",   "varsigma",
  "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega",
};
static const char *const fonts[] = { "rm", "mathrm", "text", "textrm", "cal", "mathcal", NULL };

/* Returns: the end of the command, whose name starts at @at. */
static const char *
put_command (GString *text, const char *at)
{
  g_autofree char *name = g_strndup (at, strspn (at, G_CSET_a_2_z G_CSET_A_2_Z));

  if (name[0] == '\0')
    return at + (*at != '\0' && strchr (",;!", *at) != NULL); /* A thin space. */
  for (size_t i = 0; i < G_N_ELEMENTS (greek); i++)
    if (g_ascii_strcasecmp (name, greek[i]) == 0)
      {
        g_string_append_unichar (text, (g_ascii_isupper (*name) ? CAPITAL_ALPHA : SMALL_ALPHA) + i);
        return at + strlen (name);
      }
  if (!g_strv_contains (fonts, name))
    g_string_append (text, name);
  return at + strlen (name);
}

/* Returns: the end of the exponent at @at if it is a whole number; else @at. */
static const char *
put_exponent (GString *text, const char *at)
{
  static const char *const digits[] = { "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹" };
  const char *start = at + (*at == '{');
  const size_t length = *at == '{' ? strspn (start, "-" G_CSET_DIGITS) : g_ascii_isdigit (*at);

  if (length == 0 || (*at == '{' && start[length] != '}'))
    {
      g_string_append_c (text, '^');
      return at;
    }
  for (size_t i = 0; i < length; i++)
    g_string_append (text, start[i] == '-' ? "⁻" : digits[start[i] - '0']);
  return start + length;
}

char *
plt_tex_to_text (const char *tex)
{
  GString *text = g_string_new (NULL);

  while (*tex != '\0')
    {
      const char c = *tex++;

      if (c == '\\')
        tex = put_command (text, tex);
      else if (c == '^')
        tex = put_exponent (text, tex);
      else if (strchr ("{}$ \t", c) == NULL)
        g_string_append_c (text, c);
    }
  return g_string_free (text, false);
}
