#include "base/nearest-name.h"

#include "base/format.h"

#include <glib/gi18n.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_COMPARED 64
#define MAX_LISTED_BYTES 100

static bool
are_alike (char a, char b)
{
  return g_ascii_tolower (a) == g_ascii_tolower (b);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours. */
static size_t
count_edits (const char *a, const char *b)
{
  const size_t n_a = strnlen (a, MAX_COMPARED), n_b = strnlen (b, MAX_COMPARED);
  size_t edits[MAX_COMPARED + 1][MAX_COMPARED + 1];

  for (size_t i = 0; i <= n_a; i++)
    for (size_t j = 0; j <= n_b; j++)
      {
        size_t least = MAX (i, j);

        if (i > 0 && j > 0)
          least = MIN (MIN (edits[i - 1][j], edits[i][j - 1]) + 1,
                       edits[i - 1][j - 1] + !are_alike (a[i - 1], b[j - 1]));
        if (i > 1 && j > 1 && are_alike (a[i - 1], b[j - 2]) && are_alike (a[i - 2], b[j - 1]))
          least = MIN (least, edits[i - 2][j - 2] + 1);
        edits[i][j] = least;
      }
  return edits[n_a][n_b];
}

const char *
plt_nearest_name (const char *typed, const char *const *names)
{
  const char *nearest = NULL;
  size_t fewest = SIZE_MAX;

  for (; *names != NULL; names++)
    {
      const size_t n_edits = count_edits (typed, *names);
      const bool is_near =
          2 * n_edits <= MAX (strlen (typed), strlen (*names)) || g_str_has_prefix (*names, typed);

      if (is_near && n_edits < fewest)
        {
          nearest = *names;
          fewest = n_edits;
        }
    }
  return nearest;
}

char *
plt_suggest_names (const char *typed, const char *const *names, size_t n_names)
{
  g_autofree const char **ended = g_new0 (const char *, n_names + 1);
  g_autoptr (GString) list = g_string_new (NULL);
  size_t n_listed = 0;

  for (size_t i = 0; i < n_names; i++)
    ended[i] = names[i];
  for (; n_listed < n_names && list->len < MAX_LISTED_BYTES; n_listed++)
    g_string_append_printf (list, list->len > 0 ? ", %.*s" : "%.*s", MAX_LISTED_BYTES,
                            names[n_listed]);
  if (n_listed < n_names)
    g_string_append_printf (list, _ (" and %s more"), plt_format_count (n_names - n_listed).text);

  const char *nearest = plt_nearest_name (typed, ended);
  g_autofree char *text =
      nearest != NULL && *nearest != '\0'
          ? g_strdup_printf (_ ("Did you mean “%s”? Give one of %s."), nearest, list->str)
          : g_strdup_printf (_ ("Give one of %s."), list->str);
  return g_strdelimit (g_utf8_make_valid (text, -1), "\r\n", ' ');
}
