#include "io/containers/array-set.h"

#include "io/bytes/parts.h"

#include <glib/gi18n.h>

static bool
add_matches (const PltArrayFile *file, const char *pattern, GPtrArray *set)
{
  bool has_match = false;

  for (size_t i = 0; i < file->arrays->len; i++)
    {
      PltNamedArray *array = &g_array_index (file->arrays, PltNamedArray, i);

      if (!g_pattern_match_simple (pattern, array->name))
        continue;
      has_match = true;
      if (!g_ptr_array_find (set, array, NULL))
        g_ptr_array_add (set, array);
    }
  return has_match;
}

GPtrArray *
plt_array_set_new (const PltArrayFile *file, const char *list)
{
  g_auto (GStrv) items = g_strsplit (list ?: "*", ",", 0);
  GPtrArray *set = g_ptr_array_new ();
  bool is_set = list == NULL || strpbrk (list, ",*?") != NULL;

  for (GStrv item = items; is_set && *item != NULL; item++)
    is_set = add_matches (file, g_strstrip (*item), set);
  if (!is_set)
    g_ptr_array_set_size (set, 0);
  return set;
}

char *
plt_named_array_stem (const PltNamedArray *array)
{
  GString *stem = g_string_new (NULL);

  for (const char *c = array->name; *c != '\0'; c++)
    if (!g_ascii_isdigit (*c))
      g_string_append_c (stem, *c);
  return g_string_free (stem, false);
}

bool
plt_array_set_is_numbered (const GPtrArray *set)
{
  g_autofree char *first = set->len > 1 ? plt_named_array_stem (set->pdata[0]) : NULL;

  for (size_t i = 1; i < set->len; i++)
    {
      g_autofree char *stem = plt_named_array_stem (set->pdata[i]);

      if (!g_str_equal (stem, first))
        return false;
    }
  return first != NULL;
}

void
plt_array_set_announce (const PltArrayFile *file, const GPtrArray *set, bool has_listed)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (size_t i = 0; i < file->arrays->len; i++)
    {
      const PltNamedArray *array = &g_array_index (file->arrays, PltNamedArray, i);

      g_ptr_array_add (names, array->name);
      if (!g_ptr_array_find ((GPtrArray *) set, array, NULL))
        g_ptr_array_add (others, array->name);
    }
  plt_note_listable_parts ("array", (const char *const *) names->pdata, names->len);

  g_autofree char *file_name = g_filename_display_basename (file->path);
  g_autofree char *list = plt_list_names (others);
  if (others->len > 0 && !has_listed)
    plt_reading_notice (file->reading, _ ("%s: left out the arrays that are unlike the rest: %s."),
                        file_name, list);
}
