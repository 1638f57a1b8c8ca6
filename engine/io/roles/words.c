/* Tells a column of words from one of measurements that has marks in place of many numbers. */
#include "io/bytes/name-words.h"
#include "io/bytes/parse-number.h"
#include "io/roles/decision.h"

#include <math.h>

#define WORD_SAMPLE 200

/* A laboratory has a word or two of its own for "too little to measure". */
#define MAX_UNKNOWN_MARKS 2
#define MIN_NUMBERS_AMONG_MARKS 3

/* <0.5, > 100, <LOD, n.d., #DIV/0!; or 1,311.7, a number in another notation than the table's. */
static bool
marks_a_measurement (const char *text)
{
  const char *rest = text + strspn (text, "<>= ");
  double unused = 0;

  if (g_str_has_prefix (text, "≤") || g_str_has_prefix (text, "≥")
      || plt_parse_any_number (rest, rest + strlen (rest), &unused))
    return true;
  return plt_name_is (rest, "nd|n d|n a|nq|n q|bd|bdl|b d l|bql|blq|lod|loq|lloq|dl|mdl|"
                            "not detected|undetected|undetermined|below lod|trace")
         || (*text == '#' && strchr ("!?", text[strlen (text) - 1]) != NULL);
}

/* -, --, ., ?, — */
static bool
is_dash (const char *text)
{
  return text[strspn (text, "-.?*")] == '\0' || g_str_equal (text, "–") || g_str_equal (text, "—");
}

bool
plt_column_holds_words (const PltDecision *decision, size_t column)
{
  const PltColumnViews *views = decision->views;
  const PltColumn *cells = &views->columns[column];
  const size_t n_filled = views->n_rows - cells->n_missing, n_numbers = n_filled - cells->n_words;

  if (cells->n_words == 0 || cells->numbers == NULL || decision->options.roles == PLT_ROLES_PLAIN)
    return 2 * cells->n_words > n_filled;
  if (2 * cells->n_words <= n_filled)
    return false;

  g_autoptr (GHashTable) words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  size_t n_seen = 0, n_marks = 0;
  for (size_t row = 0; row < views->n_rows && n_seen < WORD_SAMPLE; row++)
    {
      g_autofree char *text =
          isnan (cells->numbers[row]) ? plt_column_views_text (views, row, column) : NULL;

      if (text == NULL || plt_means_missing (text, text + strlen (text)))
        continue;
      n_seen++;
      if (marks_a_measurement (text) || (n_numbers > 0 && is_dash (text)))
        n_marks++;
      else
        g_hash_table_add (words, g_steal_pointer (&text));
    }
  if (decision->facts[column].hints != 0 && n_marks < n_seen)
    return true;
  return n_marks < n_seen
         && (g_hash_table_size (words) > MAX_UNKNOWN_MARKS || n_numbers < MIN_NUMBERS_AMONG_MARKS);
}
