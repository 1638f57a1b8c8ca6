#include "io/roles/column-list.h"

#include <stdint.h>
#include <string.h>

/* A longer stretch of columns is written as a range. */
#define MAX_NAMED_IN_A_ROW 8

typedef bool (*NameTest) (const char *item, const char *name);

static bool
is_same (const char *item, const char *name)
{
  return strcmp (item, name) == 0;
}

static bool
is_same_in_any_case (const char *item, const char *name)
{
  return g_ascii_strcasecmp (item, name) == 0;
}

static bool
fits_pattern (const char *item, const char *name)
{
  return g_pattern_match_simple (item, name);
}

/* @is_listed may be NULL. Returns: how many columns pass. */
static size_t
mark_names (const char *item, NameTest test, PltColumnNames columns, bool *is_listed)
{
  size_t n_found = 0;

  for (size_t column = 0; columns.names != NULL && column < columns.n_columns; column++)
    if (test (item, columns.names[column]))
      {
        n_found++;
        if (is_listed != NULL)
          is_listed[column] = true;
      }
  return n_found;
}

static bool
mark_range (const char *item, size_t n_columns, bool *is_listed)
{
  g_auto (GStrv) ends = g_strsplit (item + (*item == '#'), ":", 2);
  uint64_t first = 0, last = 0;

  if (ends[0] == NULL || n_columns == 0
      || !g_ascii_string_to_unsigned (g_strstrip (ends[0]), 10, 1, n_columns, &first, NULL)
      || !g_ascii_string_to_unsigned (g_strstrip (ends[1] ?: ends[0]), 10, first, n_columns, &last,
                                      NULL))
    return false;
  memset (is_listed + first - 1, true, last - first + 1);
  return true;
}

static bool
mark_item (const char *item, PltColumnNames columns, bool *is_listed)
{
  return (*item == '#' && mark_range (item, columns.n_columns, is_listed))
         || mark_names (item, is_same, columns, is_listed) > 0
         || mark_names (item, is_same_in_any_case, columns, is_listed) > 0
         || mark_range (item, columns.n_columns, is_listed)
         || mark_names (item, fits_pattern, columns, is_listed) > 0;
}

/* Moves @cursor past the item and its comma. A comma in brackets, as in theta[1,2], is a part of
 * the name. Returns: (transfer full): the item, without its quotes. */
static char *
take_item (const char **cursor, bool *is_quoted)
{
  const char *c = *cursor + strspn (*cursor, " ");
  GString *item = g_string_new (NULL);

  *is_quoted = *c == '"';
  for (c += *is_quoted; *is_quoted && *c != '\0'; c++)
    {
      if (*c == '"' && *++c != '"')
        break;
      g_string_append_c (item, *c);
    }
  for (bool is_in_brackets = false; *c != '\0' && (*c != ',' || is_in_brackets); c++)
    {
      is_in_brackets = *c == '[' ? strchr (c, ']') != NULL : is_in_brackets && *c != ']';
      g_string_append_c (item, *c);
    }
  *cursor = c + (*c == ',');
  return g_strchomp (g_string_free (item, false));
}

char *
plt_column_list_mark (const char *list, PltColumnNames columns, bool *is_listed)
{
  g_autofree char *unknown = NULL;

  if (list == NULL
      || (strchr (list, ',') != NULL && mark_names (list, is_same, columns, is_listed) > 0))
    return NULL;
  while (*list != '\0')
    {
      bool is_quoted = false;
      g_autofree char *item = take_item (&list, &is_quoted);
      const bool is_found = is_quoted ? mark_names (item, is_same, columns, is_listed) > 0
                                      : *item == '\0' || mark_item (item, columns, is_listed);

      if (!is_found && unknown == NULL)
        unknown = g_steal_pointer (&item);
    }
  return g_steal_pointer (&unknown);
}

char *
plt_column_list_mark_labels (const char *list, PltColumnNames columns, bool *is_listed)
{
  uint64_t count = 0;

  if (list == NULL || !g_ascii_string_to_unsigned (list, 10, 0, UINT64_MAX, &count, NULL))
    return plt_column_list_mark (list, columns, is_listed);
  memset (is_listed, true, MIN (count, columns.n_columns));
  return NULL;
}

char *
plt_column_list_item (PltColumnNames columns, size_t column)
{
  const char *name = columns.names != NULL ? columns.names[column] : "";

  if (*name == '\0' || strchr (name, '\n') != NULL || strstr (name, "⟧") != NULL
      || mark_names (name, is_same, columns, NULL) > 1)
    return g_strdup_printf ("#%zu", column + 1);
  if (strpbrk (name, ",\"[#") == NULL && name[strspn (name, G_CSET_DIGITS)] != '\0')
    return g_strdup (name);

  g_autoptr (GString) escaped = g_string_new (name);
  g_string_replace (escaped, "\"", "\"\"", 0);
  return g_strdup_printf ("\"%s\"", escaped->str);
}

char *
plt_column_list_write (PltColumnNames columns, const bool *is_listed)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (size_t column = 0; column < columns.n_columns; column++)
    {
      size_t end = column;

      while (end < columns.n_columns && is_listed[end])
        end++;
      if (end == column)
        continue;

      const bool is_range = end - column > MAX_NAMED_IN_A_ROW;
      g_autofree char *item = is_range ? g_strdup_printf ("#%zu:%zu", column + 1, end)
                                       : plt_column_list_item (columns, column);
      g_string_append_printf (list, list->len > 0 ? ",%s" : "%s", item);
      column = is_range ? end : column;
    }
  return list->len > 0 ? g_strdup (list->str) : NULL;
}

bool
plt_column_list_is_none (const char *list, PltColumnNames columns)
{
  return g_strcmp0 (list, "none") == 0 && mark_names (list, is_same, columns, NULL) == 0;
}
