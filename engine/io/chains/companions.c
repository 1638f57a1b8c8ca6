#include "io/chains/companions.h"

#include "io/bytes/bounds.h"
#include "io/bytes/parse-number.h"
#include "io/bytes/text.h"
#include "io/chains/cobaya.h"
#include "io/chains/names.h"

#include <glib/gi18n.h>
#include <math.h>

#define BLANKS " \t\r"

/* N stands for no bound. */
static bool
parse_bound (const char *word, double none, double *bound)
{
  *bound = none;
  return word != NULL
         && (g_ascii_strcasecmp (word, "N") == 0 || g_ascii_strcasecmp (word, "None") == 0
             || (plt_parse_number (word, word + strlen (word), (PltNotation){ '.', false }, bound)
                 && !isnan (*bound)));
}

/* A line is a name, the lower and the upper bound, and perhaps a word for "periodic". */
static bool
parse_ranges (PltCompanions *companions, char *text, GError **error)
{
  for (size_t line = 1; text != NULL; line++)
    {
      char *rest = NULL;
      const char *name = strtok_r (g_strdelimit (strsep (&text, "\n"), "#", '\0'), BLANKS, &rest);
      PltVariable variable = { 0 };

      if (name == NULL)
        continue;
      if (!parse_bound (strtok_r (NULL, BLANKS, &rest), -INFINITY, &variable.bounds.lower)
          || !parse_bound (strtok_r (NULL, BLANKS, &rest), INFINITY, &variable.bounds.upper)
          || variable.bounds.lower > variable.bounds.upper)
        return plt_refuse_input (error,
                                 _ ("line %zu should be a name, its lower bound and its upper "
                                    "bound, with N for none. Correct it, or move the file away."),
                                 line);

      const char *mark = strtok_r (NULL, BLANKS, &rest);
      variable.is_periodic = mark != NULL && strchr ("pPtT", mark[0]) != NULL;
      variable.name = g_strndup (name, strcspn (name, "*"));
      g_array_append_val (companions->variables, variable);
    }
  return true;
}

/* Samples that are "uncorrelated" were thinned after their burn-in. */
static bool
parse_properties (PltCompanions *companions, char *text, GError **error)
{
  while (text != NULL)
    {
      char *value = strsep (&text, "\n");
      const char *key = g_strstrip (strsep (&value, "="));

      if (value == NULL)
        continue;
      g_strstrip (value);
      if (g_ascii_strcasecmp (key, "sampler") == 0)
        {
          companions->is_nested |= g_ascii_strncasecmp (value, "nested", strlen ("nested")) == 0;
          companions->lacks_burn_in |=
              g_ascii_strncasecmp (value, "uncorrelated", strlen ("uncorrelated")) == 0;
        }
      else if (g_ascii_strcasecmp (key, "burn_removed") == 0)
        companions->lacks_burn_in |= g_ascii_toupper (value[value[0] == '.']) == 'T';
      else if (g_ascii_strcasecmp (key, "temperature") == 0)
        companions->temperature = g_ascii_strtod (value, NULL);
    }
  return true;
}

/* A parser may write over its text. */
typedef bool (*Parser) (PltCompanions *companions, char *text, GError **error);

static bool
read_companion (PltCompanions *companions, const char *path, Parser parse,
                const PltReading *reading, GError **error)
{
  const size_t max_bytes = (size_t) PLT_MAX_COMPANION_MIB << 20;
  g_autoptr (GBytes) head =
      plt_file_load_part (path, 0, max_bytes + 1, reading->cancellable, error);
  g_auto (PltText) text = { 0 };

  if (head == NULL || g_bytes_get_size (head) == 0)
    return head != NULL;
  if (g_bytes_get_size (head) > max_bytes)
    return plt_refuse_input (error,
                             _ ("it is over %d MiB long, which is too much for a run’s settings. "
                                "Move it away."),
                             PLT_MAX_COMPANION_MIB);
  if (!plt_text_load (&text, path, plt_reading_encoding (reading), reading->cancellable, error)
      || !parse (companions, text.bytes, error))
    return false;
  return (companions->temperature > 0 && isfinite (companions->temperature))
         || plt_refuse_input (error, _ ("the temperature should be a number above 0. Correct it."));
}

/* What a later file says overrules an earlier. */
bool
plt_companions_read (PltCompanions *companions, const PltChainFile *file, GError **error)
{
  static const struct
  {
    char *(*find) (const char *path);
    Parser parse;
  } kinds[] = {
    { plt_find_cobaya_settings, plt_cobaya_parse },
    { plt_find_ranges, parse_ranges },
    { plt_find_properties, parse_properties },
  };

  *companions = (PltCompanions){ plt_variables_new (), .temperature = 1 };
  for (size_t i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *path = kinds[i].find (file->path);

      if (path != NULL && !read_companion (companions, path, kinds[i].parse, file->reading, error))
        {
          g_autofree char *name = g_filename_display_basename (path);

          g_prefix_error (error, "%s: ", name);
          return false;
        }
    }
  return true;
}

void
plt_companions_clear (PltCompanions *companions)
{
  g_clear_pointer (&companions->variables, g_array_unref);
}
