#include "prepare/nearest-name.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_COMPARED 64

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
