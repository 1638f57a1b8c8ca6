/* Takes runs out of the list and puts them in. Neighbours go together, since every change of the
 * list costs its views some work, and there may be thousands. */
#include "history/run-store-private.h"

/* Returns: (transfer none): the entry, which the store keeps. */
static PltRunEntry *
nth_entry (PltRunStore *self, guint position)
{
  g_autoptr (PltRunEntry) entry = g_list_model_get_item (G_LIST_MODEL (self->entries), position);

  return entry;
}

void
plt_run_store_hide (PltRunStore *self, const GPtrArray *entries)
{
  g_autoptr (GHashTable) unwanted = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < entries->len; i++)
    g_hash_table_add (unwanted, entries->pdata[i]);
  for (guint end = g_list_model_get_n_items (G_LIST_MODEL (self->entries));
       end > 0 && g_hash_table_size (unwanted) > 0;)
    {
      guint start = end;

      while (start > 0 && g_hash_table_remove (unwanted, nth_entry (self, start - 1)))
        start--;
      if (start < end)
        g_list_store_splice (self->entries, start, end - start, NULL, 0);
      end = MIN (start, end - 1);
    }
}

static int
compare_newest_first (const void *a, const void *b)
{
  return plt_run_entry_compare_newest_first (*(void *const *) a, *(void *const *) b, NULL);
}

void
plt_run_store_restore (PltRunStore *self, const GPtrArray *entries)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  g_ptr_array_extend (sorted, (GPtrArray *) entries, NULL, NULL);
  g_ptr_array_sort (sorted, compare_newest_first);
  for (guint start = 0, position = 0; start < sorted->len;)
    {
      PltRunEntry *next = nth_entry (self, position);
      guint end = start;

      while (end < sorted->len
             && (next == NULL || plt_run_entry_id (sorted->pdata[end]) > plt_run_entry_id (next)))
        end++;
      if (start < end)
        g_list_store_splice (self->entries, position, 0, sorted->pdata + start, end - start);
      position += end - start + 1;
      start = end;
    }
}
