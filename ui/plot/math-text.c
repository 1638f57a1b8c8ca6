#include "plot/math-text.h"

#include "base/tex.h"

/* Stands before and after each formula. */
static const char *
get_mark (void)
{
  static char *mark;

  if (g_once_init_enter (&mark))
    g_once_init_leave (&mark, g_uuid_string_random ());
  return mark;
}

bool
plt_math_is_marked (const char *text)
{
  return text != NULL && strstr (text, get_mark ()) != NULL;
}

GStrv
plt_math_split (const char *text)
{
  GStrv parts = g_strsplit (text, get_mark (), -1);
  const guint n_parts = g_strv_length (parts);

  if (n_parts % 2 == 1)
    return parts;

  /* The text is empty, or was cut short within a formula. */
  g_autofree char *unmarked = g_strjoinv ("", parts);
  g_strfreev (parts);
  return g_strdupv ((char *[]){ unmarked, NULL });
}

/* Returns: the dollar sign that ends the formula at @start, or NULL. "$5 to $10" has two prices. */
static const char *
find_closing_dollar (const char *start)
{
  for (const char *at = start; *at != '\0'; at++)
    if (*at == '$')
      return at == start || (g_ascii_isdigit (*start) && g_ascii_isdigit (at[1])) ? NULL : at;
    else if (*at == '\\' && at[1] != '\0')
      at++;
  return NULL;
}

char *
plt_math_from_typed (const char *typed)
{
  if (typed == NULL)
    return NULL;

  g_autofree char *valid = g_utf8_make_valid (typed, -1);
  GString *text = g_string_new (NULL);
  for (const char *at = valid; *at != '\0'; at++)
    {
      const char *end = *at == '$' ? find_closing_dollar (at + 1) : NULL;

      if (end != NULL)
        {
          g_string_append (text, get_mark ());
          g_string_append_len (text, at + 1, end - at - 1);
          g_string_append (text, get_mark ());
          at = end;
          continue;
        }
      at += g_str_has_prefix (at, "\\$");
      g_string_append_c (text, *at);
    }
  return g_string_free (text, false);
}

char *
plt_math_from_tex (const char *tex)
{
  if (tex == NULL)
    return NULL;

  g_autofree char *typed = plt_math_from_typed (tex);
  if (*tex == '\0' || plt_math_is_marked (typed))
    return g_steal_pointer (&typed);

  g_autofree char *valid = g_utf8_make_valid (tex, -1);
  return g_strconcat (get_mark (), valid, get_mark (), NULL);
}

bool
plt_math_check (const char *typed, GError **error)
{
  g_autofree char *text = plt_math_from_typed (typed != NULL ? typed : "");
  g_auto (GStrv) parts = plt_math_split (text);
  GError *fault = NULL;

  for (size_t i = 1; parts[i] != NULL && fault == NULL; i += 2)
    g_ptr_array_unref (plt_tex_parse (parts[i], &fault));
  if (fault == NULL)
    return true;
  g_propagate_error (error, fault);
  return false;
}

/* Returns: (transfer full): @text with each part converted by one of the two functions. */
static char *
convert (const char *text, char *(*convert_plain) (const char *),
         char *(*convert_tex) (const char *) )
{
  if (text == NULL)
    return NULL;

  g_auto (GStrv) parts = plt_math_split (text);
  for (size_t i = 0; parts[i] != NULL; i++)
    {
      g_autofree char *part = parts[i];

      parts[i] = i % 2 == 0 ? convert_plain (part) : convert_tex (part);
    }
  return g_strjoinv ("", parts);
}

char *
plt_math_to_plain (const char *text)
{
  return convert (text, g_strdup, plt_tex_to_text);
}

static char *
escape_dollars (const char *plain)
{
  GString *text = g_string_new (plain);

  g_string_replace (text, "$", "\\$", 0);
  return g_string_free (text, false);
}

static char *
put_between_dollars (const char *tex)
{
  return g_strconcat ("$", tex, "$", NULL);
}

char *
plt_math_to_typed (const char *text)
{
  return convert (text, escape_dollars, put_between_dollars);
}
