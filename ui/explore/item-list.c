#include "explore/item-list.h"

#include "explore/item-search.h"
#include "widgets/widgets.h"

struct _PltItemList
{
  GObject parent_instance;

  PltExploration *exploration;
  size_t index;
  const PltList *spec;

  uint64_t revision, earlier_picks; /* Of the entry and the lists before it, when last ordered. */
  GArray *order;                    /* Every item's index, as size_t. */
  GArray *listed;                   /* Those that match the search. */
  char *search;                     /* Folded, or NULL. */
  ptrdiff_t sorted_column;
  bool is_descending;
};

static void init_list_model (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (PltItemList, plt_item_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model))

static guint refreshed_signal;

static bool
matches (PltItemList *self, const PltSelection *selection, size_t item)
{
  return self->search == NULL
         || plt_search_matches (self->search, self->spec->name (selection, item))
         || (self->spec->id != NULL
             && plt_search_matches (self->search, self->spec->id (selection, item)));
}

static void
relist (PltItemList *self)
{
  const PltSelection *selection = plt_exploration_get_selection (self->exploration);
  const guint n_before = self->listed->len;

  g_array_set_size (self->listed, 0);
  for (guint i = 0; i < self->order->len; i++)
    if (matches (self, selection, g_array_index (self->order, size_t, i)))
      g_array_append_val (self->listed, g_array_index (self->order, size_t, i));

  const guint n_kept = MIN (n_before, self->listed->len);
  if (n_before != self->listed->len)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, n_before - n_kept,
                                self->listed->len - n_kept);
  g_signal_emit (self, refreshed_signal, 0);
}

static int
compare_texts (const void *a, const void *b, void *texts)
{
  return g_ascii_strcasecmp (((char **) texts)[*(const size_t *) a],
                             ((char **) texts)[*(const size_t *) b]);
}

static int
compare_texts_backwards (const void *a, const void *b, void *texts)
{
  return compare_texts (b, a, texts);
}

static void
sort_by_column (PltItemList *self, const PltSelection *selection, size_t column)
{
  const size_t n_items = self->order->len;

  if (self->spec->columns[column].is_number)
    {
      g_autofree double *scores = g_new (double, n_items);

      for (size_t item = 0; item < n_items; item++)
        scores[item] = (self->is_descending ? 1 : -1) * self->spec->value (selection, item, column);
      plt_sort_items (self->order, scores);
      return;
    }

  g_auto (GStrv) texts = g_new0 (char *, n_items + 1);
  for (size_t item = 0; item < n_items; item++)
    texts[item] = self->spec->cell (selection, item, column);
  g_array_sort_with_data (self->order,
                          self->is_descending ? compare_texts_backwards : compare_texts, texts);
}

static void
reorder (PltItemList *self)
{
  const PltSelection *selection = plt_exploration_get_selection (self->exploration);

  g_array_unref (self->order);
  self->order = selection != NULL ? plt_list_order (self->spec, selection)
                                  : g_array_new (FALSE, FALSE, sizeof (size_t));
  if (selection != NULL && self->sorted_column >= 0)
    sort_by_column (self, selection, (size_t) self->sorted_column);
  relist (self);
}

static void
follow_exploration (PltItemList *self)
{
  const uint64_t revision =
      plt_run_entry_get_revision (plt_exploration_get_entry (self->exploration));
  const uint64_t earlier_picks = plt_exploration_hash_picks (self->exploration, self->index);
  const bool is_loaded = plt_exploration_get_selection (self->exploration) != NULL;

  if (is_loaded && revision == self->revision && earlier_picks == self->earlier_picks)
    return;
  self->revision = is_loaded ? revision : 0;
  self->earlier_picks = earlier_picks;
  reorder (self);
}

void
plt_item_list_search (PltItemList *self, const char *text)
{
  g_autofree char *folded = g_strstrip (plt_search_fold (text));

  follow_exploration (self);
  g_free (self->search);
  self->search = *folded != '\0' ? g_steal_pointer (&folded) : NULL;
  relist (self);
}

void
plt_item_list_sort (PltItemList *self, ptrdiff_t column, bool is_descending)
{
  const PltSelection *selection = plt_exploration_get_selection (self->exploration);

  self->sorted_column = column;
  self->is_descending = is_descending;
  if (selection == NULL || column < 0 || self->order->len != self->spec->count (selection))
    {
      reorder (self);
      return;
    }
  sort_by_column (self, selection, (size_t) column);
  relist (self);
}

size_t
plt_item_list_count_all (PltItemList *self)
{
  return self->order->len;
}

/* Views may ask before the list has heard that the run has changed. */
ptrdiff_t
plt_item_list_item_at (PltItemList *self, guint position)
{
  const PltSelection *selection = plt_exploration_get_selection (self->exploration);

  if (selection == NULL || position >= self->listed->len)
    return -1;

  const size_t item = g_array_index (self->listed, size_t, position);
  return item < self->spec->count (selection) ? (ptrdiff_t) item : -1;
}

ptrdiff_t
plt_item_list_position_of (PltItemList *self, size_t item)
{
  for (guint i = 0; i < self->listed->len; i++)
    if (g_array_index (self->listed, size_t, i) == item)
      return i;
  return -1;
}

const PltPicks *
plt_item_list_get_picks (PltItemList *self)
{
  static const PltPicks none;
  const PltSelection *selection = plt_exploration_get_selection (self->exploration);

  return selection != NULL ? &selection->picks[self->index] : &none;
}

PltExploration *
plt_item_list_get_exploration (PltItemList *self)
{
  return self->exploration;
}

size_t
plt_item_list_get_index (PltItemList *self)
{
  return self->index;
}

const PltList *
plt_item_list_get_spec (PltItemList *self)
{
  return self->spec;
}

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return PLT_ITEM_LIST (model)->listed->len;
}

static void *
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
init_list_model (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

PltItemList *
plt_item_list_new (PltExploration *exploration, size_t index)
{
  PltItemList *self = g_object_new (PLT_TYPE_ITEM_LIST, NULL);

  self->exploration = g_object_ref (exploration);
  self->index = index;
  self->spec = plt_exploration_get_presenter (exploration)->lists[index];
  plt_connect (exploration, "changed", follow_exploration, self);
  follow_exploration (self);
  return self;
}

static void
plt_item_list_finalize (GObject *object)
{
  PltItemList *self = PLT_ITEM_LIST (object);

  g_object_unref (self->exploration);
  g_array_unref (self->order);
  g_array_unref (self->listed);
  g_free (self->search);
  G_OBJECT_CLASS (plt_item_list_parent_class)->finalize (object);
}

static void
plt_item_list_class_init (PltItemListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_item_list_finalize;
  refreshed_signal = plt_signal_new (klass, "refreshed");
}

static void
plt_item_list_init (PltItemList *self)
{
  self->order = g_array_new (FALSE, FALSE, sizeof (size_t));
  self->listed = g_array_new (FALSE, FALSE, sizeof (size_t));
  self->sorted_column = -1;
}
