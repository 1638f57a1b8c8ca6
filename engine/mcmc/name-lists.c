#include "mcmc/name-lists.h"

#include "error.h"

#include <glib/gi18n.h>
#include <math.h>

GStrv
plt_split_name_list (const char *text)
{
  g_autoptr (GStrvBuilder) items = g_strv_builder_new ();

  while (text != NULL && *text != '\0')
    {
      size_t length = 0;

      for (int32_t depth = 0; strchr (depth > 0 ? "\n" : ",\n", text[length]) == NULL; length++)
        depth += (strchr ("[({", text[length]) != NULL) - (strchr ("])}", text[length]) != NULL);

      g_autofree char *item = g_strstrip (g_strndup (text, length));
      if (item[0] != '\0')
        g_strv_builder_add (items, item);
      text += length + (text[length] != '\0');
    }
  return g_strv_builder_end (items);
}

char *
plt_name_list_item (const char *name)
{
  g_autofree char *followed = g_strconcat (name, ",x", NULL);
  g_auto (GStrv) items = plt_split_name_list (followed);

  return g_strcmp0 (items[0], name) == 0 ? g_strdup (name)
                                         : g_strdelimit (g_strdup (name), ", [({])}", '?');
}

static bool
parse_range (const char *item, guint64 *first, guint64 *last)
{
  g_auto (GStrv) ends = g_strsplit (item, "-", 2);

  return g_ascii_string_to_unsigned (ends[0], 10, 1, G_MAXUINT32, first, NULL)
         && g_ascii_string_to_unsigned (ends[ends[1] != NULL], 10, *first, G_MAXUINT32, last, NULL);
}

bool
plt_accepts_chain_numbers (const char *text, GError **error)
{
  g_auto (GStrv) items = plt_split_name_list (text);
  guint64 first, last;

  for (char **item = items; *item != NULL; item++)
    if (!parse_range (*item, &first, &last))
      {
        g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                             _ ("Give chain numbers from 1, such as 2 or 1,3-5."));
        return false;
      }
  return true;
}

size_t
plt_chain_numbers_last (const char *text)
{
  g_auto (GStrv) items = plt_split_name_list (text);
  guint64 first, last, greatest = 0;

  for (char **item = items; *item != NULL && parse_range (*item, &first, &last); item++)
    greatest = MAX (greatest, last);
  return greatest;
}

bool *
plt_chain_numbers_mark (const char *text, size_t n_chains)
{
  g_auto (GStrv) items = plt_split_name_list (text);
  bool *is_named = g_new0 (bool, n_chains);
  guint64 first, last;

  for (char **item = items; *item != NULL && parse_range (*item, &first, &last); item++)
    memset (is_named + first - 1, true, last - first + 1);
  return is_named;
}

static double
parse_bound (char *text, double if_empty)
{
  char *end = NULL;
  const double bound = g_ascii_strtod (g_strstrip (text), &end);

  return *text == '\0' ? if_empty : *end == '\0' ? bound : NAN;
}

char *
plt_parse_bounds (const char *item, double *lower, double *upper)
{
  const char *equals = strrchr (item, '=');
  g_auto (GStrv) ends = g_strsplit (equals != NULL ? equals + 1 : "", ":", -1);

  if (equals == item || g_strv_length (ends) != 2)
    return NULL;
  *lower = parse_bound (ends[0], -INFINITY);
  *upper = parse_bound (ends[1], INFINITY);
  return *lower < *upper ? g_strstrip (g_strndup (item, (size_t) (equals - item))) : NULL;
}

bool
plt_accepts_bounds (const char *text, GError **error)
{
  g_auto (GStrv) items = plt_split_name_list (text);
  double lower = 0, upper = 0;

  for (char **item = items; *item != NULL; item++)
    {
      g_autofree char *name = plt_parse_bounds (*item, &lower, &upper);

      if (name != NULL)
        continue;
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("“%s” is not a name with a lower and a greater upper bound. Write p=0:1, or "
                      "tau=0: for one bound."),
                   *item);
      return false;
    }
  return true;
}

bool
plt_accepts_counts (const char *text, GError **error)
{
  g_auto (GStrv) items = plt_split_name_list (text);

  for (char **item = items; *item != NULL; item++)
    if (!g_ascii_string_to_unsigned (*item, 10, 0, G_MAXINT64, NULL, NULL))
      {
        g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                             _ ("Give a whole number, or one for each chain, such as 500,2000."));
        return false;
      }
  return true;
}
