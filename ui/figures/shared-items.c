#include "figures/shared-items.h"

struct PltSharedItems
{
  GPtrArray *list;
  GHashTable *by_id;
};

static void
free_item (void *data)
{
  g_autofree PltSharedItem *item = data;

  g_free (item->id);
  g_free (item->name);
}

PltSharedItems *
plt_shared_items_new (void)
{
  PltSharedItems *items = g_new (PltSharedItems, 1);

  *items = (PltSharedItems){ g_ptr_array_new_with_free_func (free_item),
                             g_hash_table_new (g_str_hash, g_str_equal) };
  return items;
}

void
plt_shared_items_free (PltSharedItems *items)
{
  g_hash_table_unref (items->by_id);
  g_ptr_array_unref (items->list);
  g_free (items);
}

void
plt_shared_items_add (PltSharedItems *items, const PltRun *run)
{
  const PltList *list = plt_presenter_for (run->record->kind)->lists[0];
  const PltSelection *selection = PLT_NO_PICKS (run);
  g_autoptr (GArray) order = plt_presenter_prioritise_items (run);

  for (size_t i = 0; i < order->len; i++)
    {
      const size_t index = g_array_index (order, size_t, i);
      const char *id = plt_list_id (list, selection, index);
      PltSharedItem *item = g_hash_table_lookup (items->by_id, id);

      if (item == NULL)
        {
          item = g_new (PltSharedItem, 1);
          *item = (PltSharedItem){ g_strdup (id), g_strdup (list->name (selection, index)), 0 };
          g_ptr_array_add (items->list, item);
          g_hash_table_insert (items->by_id, item->id, item);
        }
      else if (!g_str_equal (item->name, list->name (selection, index)))
        {
          /* One run's label must not pass for another's. */
          g_free (item->name);
          item->name = g_strdup (id);
        }
      item->n_runs++;
    }
}

static int
compare_most_shared_first (const void *a, const void *b)
{
  const size_t first = (*(PltSharedItem *const *) a)->n_runs,
               second = (*(PltSharedItem *const *) b)->n_runs;

  return (first < second) - (first > second);
}

GPtrArray *
plt_shared_items_list (const PltSharedItems *items)
{
  GPtrArray *sorted = g_ptr_array_new ();

  g_ptr_array_extend (sorted, items->list, NULL, NULL);
  g_ptr_array_sort (sorted, compare_most_shared_first);
  return sorted;
}

GArray *
plt_order_shared_items (const PltRun *const *runs, size_t n_runs)
{
  g_autoptr (PltSharedItems) items = plt_shared_items_new ();
  const PltList *list = plt_presenter_for (runs[0]->record->kind)->lists[0];
  const PltSelection *first = PLT_NO_PICKS (runs[0]);
  GArray *order = plt_presenter_prioritise_items (runs[0]);
  g_autofree double *counts = g_new (double, order->len);

  if (n_runs == 1)
    return order;
  for (size_t i = 0; i < n_runs; i++)
    plt_shared_items_add (items, runs[i]);
  for (size_t i = 0; i < order->len; i++)
    counts[i] = (double) ((PltSharedItem *) g_hash_table_lookup (items->by_id,
                                                                 plt_list_id (list, first, i)))
                    ->n_runs;
  plt_sort_items (order, counts);
  return order;
}
