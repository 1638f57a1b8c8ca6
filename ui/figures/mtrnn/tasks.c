#include "figures/mtrnn/tasks.h"

#include <string.h>

#define SEPARATORS "_-. #()[]/"

static bool
is_separator (char character)
{
  return character != '\0' && strchr (SEPARATORS, character) != NULL;
}

char *
plt_task_of (const PltMatrix *sequences, size_t sequence)
{
  const char *name = plt_matrix_label (sequences, sequence);
  size_t end = strlen (name);

  while (end > 0 && !g_ascii_isdigit (name[end - 1]))
    end--;

  size_t start = end;
  while (start > 0 && g_ascii_isdigit (name[start - 1]))
    start--;
  while (start > 0 && is_separator (name[start - 1]))
    start--;

  const char *rest = name + end, *next_word = rest + strspn (rest, SEPARATORS);
  return g_strdup_printf ("%.*s%s", (int) start, name,
                          start == 0 || *next_word == '\0' ? next_word : rest);
}

PltSequenceGroups
plt_group_sequences (const PltMatrix *sequences)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  PltSequenceGroups groups = { .names = g_ptr_array_new_with_free_func (g_free),
                               .group_of = g_new (size_t, sequences->n_rows) };

  for (size_t s = 0; s < sequences->n_rows; s++)
    {
      g_autofree char *task = plt_task_of (sequences, s);
      const char *name = *task != '\0' ? task : plt_matrix_label (sequences, s);

      if (!g_hash_table_contains (places, name))
        {
          char *copy = g_strdup (name);

          g_hash_table_insert (places, copy, GSIZE_TO_POINTER (groups.names->len));
          g_ptr_array_add (groups.names, copy);
        }
      groups.group_of[s] = GPOINTER_TO_SIZE (g_hash_table_lookup (places, name));
    }

  groups.are_tasks = groups.names->len > 1 && groups.names->len < sequences->n_rows;
  if (groups.are_tasks)
    return groups;
  g_ptr_array_set_size (groups.names, 0);
  for (size_t s = 0; s < sequences->n_rows; s++)
    {
      g_ptr_array_add (groups.names, g_strdup (plt_matrix_label (sequences, s)));
      groups.group_of[s] = s;
    }
  return groups;
}

void
plt_sequence_groups_clear (PltSequenceGroups *groups)
{
  g_clear_pointer (&groups->names, g_ptr_array_unref);
  g_clear_pointer (&groups->group_of, g_free);
}
