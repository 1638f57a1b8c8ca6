#include "explore/item-search.h"

#include <glib.h>
#include <string.h>

#define SMALL_ALPHA 0x3b1

/* In Unicode's order, which has both forms of sigma. */
static const char *const greek[] = {
  "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",   "theta", "iota",
  "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",    "rho",   "sigma",
  "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega",
};

char *
plt_search_fold (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *plain = g_utf8_normalize (valid, -1, G_NORMALIZE_NFKD);
  GString *folded = g_string_new (NULL);

  for (const char *p = plain; *p != '\0'; p = g_utf8_next_char (p))
    {
      const gunichar letter = g_unichar_tolower (g_utf8_get_char (p));

      if (letter >= SMALL_ALPHA && letter - SMALL_ALPHA < G_N_ELEMENTS (greek))
        g_string_append (folded, greek[letter - SMALL_ALPHA]);
      else if (!g_unichar_ismark (letter))
        g_string_append_unichar (folded, letter);
    }
  return g_string_free (folded, FALSE);
}

bool
plt_search_matches (const char *folded, const char *name)
{
  if (g_str_is_ascii (name))
    return strcasestr (name, folded) != NULL;

  g_autofree char *folded_name = plt_search_fold (name);
  return strstr (folded_name, folded) != NULL;
}
