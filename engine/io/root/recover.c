/* A sampler that is killed leaves its last autosave, and after it baskets that no tree lists. */
#include "io/root/tree.h"

/* The baskets of one branch that were found in the file. */
typedef struct
{
  GHashTable *by_index; /* Of PltRootKey. */
  int64_t last_index;
} Found;

/* ROOT reuses the room of old autosaves, so the order in the file is only roughly that of the
 * entries. It is close enough to restore the high bits of an index. */
static void
add_found (Found *found, const PltRootKey *key)
{
  found->last_index += (int16_t) (key->cycle - found->last_index);
  g_hash_table_insert (found->by_index, GSIZE_TO_POINTER (found->last_index), (void *) key);
}

static void
sort_into_branches (const PltRootTree *tree, Found *found)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  const PltRootKey *tree_key = &tree->record.key;

  for (size_t i = 0; i < tree->branches->len; i++)
    {
      found[i].by_index = g_hash_table_new (NULL, NULL);
      g_hash_table_insert (by_name, g_array_index (tree->branches, PltRootBranch, i).name,
                           &found[i]);
    }
  for (size_t i = 0; i < tree->file->baskets->len; i++)
    {
      const PltRootKey *key = &g_array_index (tree->file->baskets, PltRootKey, i);
      Found *owner = g_hash_table_lookup (by_name, key->name);

      if (owner != NULL && g_str_equal (key->title, tree_key->name))
        add_found (owner, key);
    }
}

static void
drop_lost_baskets (PltRootBranch *branch, int64_t file_size)
{
  for (size_t i = 0; i < branch->baskets->len; i++)
    {
      const PltRootBasket *basket = &g_array_index (branch->baskets, PltRootBasket, i);

      if (basket->seek > file_size - basket->n_bytes)
        g_array_set_size (branch->baskets, i);
    }
}

static void
add_later_baskets (PltRootBranch *branch, const Found *found)
{
  GArray *baskets = branch->baskets;
  size_t index = baskets->len;
  const PltRootKey *key;

  /* An embedded basket may since have been filled and written. */
  if (index > 0 && g_array_index (baskets, PltRootBasket, index - 1).embedded != NULL)
    index--;

  while ((key = g_hash_table_lookup (found->by_index, GSIZE_TO_POINTER (index))) != NULL)
    {
      g_array_set_size (baskets, index++);

      const PltRootBasket basket = { plt_root_branch_count (branch), key->n_entries, key->seek,
                                     key->n_bytes, NULL };
      g_array_append_val (baskets, basket);
    }
}

void
plt_root_tree_recover (PltRootTree *tree)
{
  g_autofree Found *found = g_new0 (Found, tree->branches->len);

  sort_into_branches (tree, found);
  for (size_t i = 0; i < tree->branches->len; i++)
    {
      PltRootBranch *branch = &g_array_index (tree->branches, PltRootBranch, i);

      drop_lost_baskets (branch, tree->file->size);
      add_later_baskets (branch, &found[i]);
      g_hash_table_unref (found[i].by_index);

      const size_t n_entries = plt_root_branch_count (branch);
      tree->n_entries = i == 0 ? n_entries : MIN (tree->n_entries, n_entries);
    }
}
