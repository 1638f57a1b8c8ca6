#include "history/entry-list.h"

PltRunEntry *
plt_entry_list_peek (GListModel *list, guint position)
{
  g_autoptr (PltRunEntry) entry = g_list_model_get_item (list, position);

  return entry;
}

void
plt_entry_list_remove (GListStore *list, const GPtrArray *entries)
{
  g_autoptr (GHashTable) unwanted = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < entries->len; i++)
    g_hash_table_add (unwanted, entries->pdata[i]);
  for (guint end = g_list_model_get_n_items (G_LIST_MODEL (list));
       end > 0 && g_hash_table_size (unwanted) > 0;)
    {
      guint start = end;

      while (
          start > 0
          && g_hash_table_remove (unwanted, plt_entry_list_peek (G_LIST_MODEL (list), start - 1)))
        start--;
      if (start < end)
        g_list_store_splice (list, start, end - start, NULL, 0);
      end = MIN (start, end - 1);
    }
}

static int
compare_newest_first (const void *a, const void *b)
{
  return plt_run_entry_compare_newest_first (*(void *const *) a, *(void *const *) b, NULL);
}

void
plt_entry_list_insert (GListStore *list, const GPtrArray *entries)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  g_ptr_array_extend (sorted, (GPtrArray *) entries, NULL, NULL);
  g_ptr_array_sort (sorted, compare_newest_first);
  for (guint start = 0, position = 0; start < sorted->len;)
    {
      PltRunEntry *next = plt_entry_list_peek (G_LIST_MODEL (list), position);
      guint end = start;

      while (end < sorted->len
             && (next == NULL || compare_newest_first (&sorted->pdata[end], &next) < 0))
        end++;
      if (start < end)
        g_list_store_splice (list, position, 0, sorted->pdata + start, end - start);
      position += end - start + 1;
      start = end;
    }
}
