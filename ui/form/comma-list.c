#include "form/comma-list.h"

#include <glib.h>

/* Returns: where the item of @name starts, or NULL. */
static const char *
find_item (const char *list, const char *name)
{
  for (const char *item = list; item != NULL; item = strchr (item, ','))
    {
      item += strspn (item, ", ");
      if (!g_str_has_prefix (item, name))
        continue;

      const char *after = item + strlen (name);
      if (strchr (",=", after[strspn (after, " ")]) != NULL)
        return item;
    }
  return NULL;
}

bool
plt_comma_list_has (const char *list, const char *name)
{
  return find_item (list, name) != NULL;
}

char *
plt_comma_list_toggle (const char *list, const char *name, const char *suffix)
{
  const char *item = find_item (list, name);
  GString *text = g_string_new (list);

  if (item != NULL)
    {
      const char *end = item + strlen (name);

      end += strcspn (end, ",");
      g_string_erase (text, item - list, end + strspn (end, ", ") - item);
    }
  while (text->len > 0 && strchr (", ", text->str[text->len - 1]) != NULL)
    g_string_truncate (text, text->len - 1);
  if (item == NULL)
    g_string_append_printf (text, "%s%s%s", text->len > 0 ? "," : "", name, suffix);
  return g_string_free (text, text->len == 0);
}
