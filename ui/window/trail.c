#include "window/trail.h"

#define LONGEST_TRAIL 50

void
plt_place_free (PltPlace *place)
{
  g_ptr_array_unref (place->entries);
  g_free (place->tab);
  g_clear_pointer (&place->picks, json_object_unref);
  g_free (place);
}

static bool
is_at (const PltPlace *place, GtkWidget *page, const GPtrArray *entries, const char *tab)
{
  return place != NULL && place->picks == NULL && place->page == page
         && g_strcmp0 (place->tab, tab) == 0 && place->entries->len == entries->len
         && (entries->len == 0
             || memcmp (place->entries->pdata, entries->pdata, entries->len * sizeof (void *))
                    == 0);
}

void
plt_trail_arrive (GQueue *trail, GtkWidget *page, const GPtrArray *entries, const char *tab)
{
  if (is_at (g_queue_peek_tail (trail), page, entries, tab))
    return;

  const PltPlace place = { page, g_ptr_array_new_with_free_func (g_object_unref), g_strdup (tab),
                           NULL };
  for (guint i = 0; i < entries->len; i++)
    g_ptr_array_add (place.entries, g_object_ref (entries->pdata[i]));
  g_queue_push_tail (trail, g_memdup2 (&place, sizeof place));
  if (trail->length > LONGEST_TRAIL)
    plt_place_free (g_queue_pop_head (trail));
}

void
plt_trail_leave (GQueue *trail, JsonObject *picks)
{
  PltPlace *place = g_queue_peek_tail (trail);

  g_clear_pointer (&place->picks, json_object_unref);
  place->picks = picks;
}
