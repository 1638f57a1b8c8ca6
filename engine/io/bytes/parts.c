#include "io/bytes/parts.h"

static _Thread_local GPtrArray *collected;

static void
free_parts (void *data)
{
  PltParts *parts = data;

  g_free (parts->key);
  g_strfreev (parts->names);
  g_free (parts->chosen);
  g_free (parts);
}

GPtrArray *
plt_parts_list_new (void)
{
  return g_ptr_array_new_with_free_func (free_parts);
}

void
plt_collect_parts (GPtrArray *list)
{
  collected = list;
}

/* Returns: the new note, or NULL if none is wanted. */
static PltParts *
add_note (const char *key, const char *const *names, size_t n_names)
{
  if (collected == NULL || n_names == 0 || plt_parts_find (collected, key) != NULL)
    return NULL;

  PltParts *parts = g_new (PltParts, 1);
  *parts = (PltParts){ .key = g_strdup (key), .names = g_new0 (char *, n_names + 1) };
  for (size_t i = 0; i < n_names; i++)
    parts->names[i] = g_strdup (names[i]);
  g_ptr_array_add (collected, parts);
  return parts;
}

void
plt_note_parts (const char *key, const char *const *names, size_t n_names, const char *chosen)
{
  PltParts *parts = add_note (key, names, n_names);

  if (parts != NULL && chosen != NULL
      && g_strv_contains ((const char *const *) parts->names, chosen))
    parts->chosen = g_strdup (chosen);
}

void
plt_note_listable_parts (const char *key, const char *const *names, size_t n_names)
{
  plt_note_settable_parts (key, names, n_names, NULL);
}

void
plt_note_settable_parts (const char *key, const char *const *names, size_t n_names,
                         const char *suffix)
{
  PltParts *parts = add_note (key, names, n_names);

  if (parts == NULL)
    return;
  parts->is_list = true;
  parts->suffix = suffix;
}

const PltParts *
plt_parts_find (const GPtrArray *list, const char *key)
{
  for (guint i = 0; i < list->len; i++)
    if (g_str_equal (((const PltParts *) list->pdata[i])->key, key))
      return list->pdata[i];
  return NULL;
}
