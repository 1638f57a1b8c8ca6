#include "mtrnn/train/param-lists.h"

#include "base/nearest-name.h"
#include "error.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdint.h>

static GStrv
split (const char *text)
{
  GStrv items = g_strsplit (text, ",", -1);

  for (size_t i = 0; items[i] != NULL; i++)
    g_strstrip (items[i]);
  return items;
}

static bool
match (const char *pattern, const char *const *names, bool *flags, GError **error)
{
  bool found = false;

  for (size_t i = 0; names[i] != NULL; i++)
    if (g_pattern_match_simple (pattern, names[i]))
      found = flags[i] = true;
  if (found)
    return true;

  g_autofree char *choices = plt_suggest_names (pattern, names, g_strv_length ((GStrv) names));
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("Nothing in the data is called “%s”. %s"),
               pattern, choices);
  return false;
}

bool
plt_names_match (const char *text, const char *const *names, bool *flags, GError **error)
{
  g_auto (GStrv) patterns = split (text);

  for (size_t i = 0; patterns[i] != NULL; i++)
    if (!match (patterns[i], names, flags, error))
      return false;
  return true;
}

/* Leaves only the name in @item. */
static bool
take_share (char *item, double *share, GError **error)
{
  char *sign = strrchr (item, '='), *end = NULL;

  *share = sign != NULL ? g_ascii_strtod (sign + 1, &end) : NAN;
  if (!(*share >= 0 && *share <= 1) || end == sign + 1 || *end != '\0')
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                           _ ("Give channels with shares from 0 to 1, such as x=1,y=0.5."));
      return false;
    }
  *sign = '\0';
  g_strchomp (item);
  return true;
}

bool
plt_feedback_parse (const char *text, const char *const *channel_names, double *feedback,
                    GError **error)
{
  const size_t n_channels = channel_names != NULL ? g_strv_length ((GStrv) channel_names) : 0;
  g_auto (GStrv) items = split (text);

  for (size_t i = 0; items[i] != NULL; i++)
    {
      g_autofree bool *flags = g_new0 (bool, n_channels);
      double share = 0;

      if (!take_share (items[i], &share, error)
          || (n_channels > 0 && !match (items[i], channel_names, flags, error)))
        return false;
      for (size_t c = 0; c < n_channels; c++)
        if (flags[c])
          feedback[c] = share;
    }
  return true;
}

bool
plt_feedback_accepts (const char *text, GError **error)
{
  return plt_feedback_parse (text, NULL, NULL, error);
}

GArray *
plt_sizes_parse (const char *text, GError **error)
{
  g_autoptr (GArray) sizes = g_array_new (false, false, sizeof (size_t));
  g_auto (GStrv) items = split (text);
  uint64_t number = 0;

  while (items[sizes->len] != NULL
         && g_ascii_string_to_unsigned (items[sizes->len], 10, 2, INT32_MAX, &number, NULL))
    g_array_append_vals (sizes, &(size_t){ number }, 1);
  if (sizes->len > 0 && items[sizes->len] == NULL)
    return g_steal_pointer (&sizes);
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("Give whole numbers from 2, such as 5,9,7."));
  return NULL;
}
