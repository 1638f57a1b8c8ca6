/* A row is an object only while a view shows it, so 50,000 items cost an array of indices. */
#include "run/item-list.h"

#include "widgets/widgets.h"

#define ITEM_KEY "item"

struct _PltItemList
{
  GObject parent_instance;

  PltRunEntry *entry;
  const PltItems *items;
  uint64_t revision; /* Of the entry, when it was last ordered. */
  GArray *order;     /* Every item's index, as size_t. */
  GArray *listed;    /* Those that match the search. */
  GArray *names;     /* A hash of each listed name, to tell which rows have changed. */
  char *search;

  size_t selected_item;
  guint selected_position;
  bool has_pick;
  bool is_updating; /* Views move their selections meanwhile, which is not the user picking. */
};

static void init_list_model (GListModelInterface *iface);
static void init_selection_model (GtkSelectionModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (PltItemList, plt_item_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          init_selection_model))

static guint picked_signal, refreshed_signal;

static size_t
item_at (const GArray *items, guint position)
{
  return g_array_index (items, size_t, position);
}

/* Returns: the run, if it still has @item. */
static const PltRun *
run_with (PltItemList *self, size_t item)
{
  const PltRun *run = plt_run_entry_get_run (self->entry);

  return run != NULL && item < self->items->count (run) ? run : NULL;
}

static const char *
item_name (PltItemList *self, size_t item)
{
  const PltRun *run = run_with (self, item);

  return run != NULL ? self->items->name (run, item) : "";
}

static void
select_position (PltItemList *self, guint position)
{
  const guint earlier = self->selected_position;
  const size_t earlier_item = self->selected_item;

  self->selected_position = position;
  if (position != GTK_INVALID_LIST_POSITION)
    self->selected_item = item_at (self->listed, position);
  if (earlier != position && earlier < self->listed->len)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), earlier, 1);
  if (earlier != position && position < self->listed->len)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), position, 1);
  if (self->selected_item != earlier_item)
    g_signal_emit (self, picked_signal, 0);
}

static guint
position_to_select (PltItemList *self)
{
  const PltRun *run = run_with (self, 0);
  const bool has_preference = !self->has_pick && run != NULL && self->items->preferred != NULL;
  const size_t wanted = has_preference ? self->items->preferred (run) : self->selected_item;

  for (guint i = 0; (self->has_pick || has_preference) && i < self->listed->len; i++)
    if (item_at (self->listed, i) == wanted)
      return i;
  return self->listed->len > 0 ? 0 : GTK_INVALID_LIST_POSITION;
}

static void
list_matches (PltItemList *self)
{
  self->listed = g_array_new (FALSE, FALSE, sizeof (size_t));
  self->names = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < self->order->len; i++)
    {
      const size_t item = item_at (self->order, i);
      const char *name = item_name (self, item);
      const guint hash = g_str_hash (name);

      if (self->search != NULL && strcasestr (name, self->search) == NULL)
        continue;
      g_array_append_val (self->listed, item);
      g_array_append_val (self->names, hash);
    }
}

static void
relist (PltItemList *self)
{
  g_autoptr (GArray) earlier = self->listed;
  g_autoptr (GArray) earlier_names = self->names;
  guint n_same = 0;

  list_matches (self);
  while (n_same < MIN (earlier->len, self->listed->len)
         && item_at (earlier, n_same) == item_at (self->listed, n_same)
         && g_array_index (earlier_names, guint, n_same)
                == g_array_index (self->names, guint, n_same))
    n_same++;

  self->is_updating = true;
  if (n_same < MAX (earlier->len, self->listed->len))
    g_list_model_items_changed (G_LIST_MODEL (self), n_same, earlier->len - n_same,
                                self->listed->len - n_same);
  select_position (self, position_to_select (self));
  g_signal_emit (self, refreshed_signal, 0);
  self->is_updating = false;
}

static void
follow_entry (PltItemList *self)
{
  const PltRun *run = plt_run_entry_get_run (self->entry);

  if (run == NULL || plt_run_entry_get_revision (self->entry) == self->revision)
    return;
  self->revision = plt_run_entry_get_revision (self->entry);
  g_array_unref (self->order);
  self->order = plt_presenter_order_items (run);
  relist (self);
}

void
plt_item_list_search (PltItemList *self, const char *text)
{
  g_free (self->search);
  self->search = g_strstrip (g_strdup (text));
  relist (self);
}

const PltItems *
plt_item_list_get_items (PltItemList *self)
{
  return self->items;
}

size_t
plt_item_list_count_all (PltItemList *self)
{
  return self->order->len;
}

size_t
plt_item_list_get_selected_item (PltItemList *self)
{
  return self->selected_item;
}

guint
plt_item_list_get_selected_position (PltItemList *self)
{
  return self->selected_position;
}

char *
plt_item_list_dup_cell (PltItemList *self, GObject *row, size_t column)
{
  const size_t item = GPOINTER_TO_SIZE (g_object_get_data (row, ITEM_KEY));
  const PltRun *run = run_with (self, item);

  return run != NULL ? self->items->cell (run, item, column) : g_strdup ("");
}

bool
plt_item_list_fills_column (PltItemList *self, size_t column)
{
  const PltRun *run = run_with (self, 0);

  return run == NULL || self->items->fills == NULL || self->items->fills (run, column);
}

bool
plt_item_list_is_flagged (PltItemList *self, GObject *row)
{
  const size_t item = GPOINTER_TO_SIZE (g_object_get_data (row, ITEM_KEY));
  const PltRun *run = run_with (self, item);

  return run != NULL && self->items->concern != NULL && self->items->concern (run, item) > 0;
}

static GType
get_item_type (GListModel *model)
{
  return GTK_TYPE_STRING_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return PLT_ITEM_LIST (model)->listed->len;
}

static void *
get_item (GListModel *model, guint position)
{
  PltItemList *self = PLT_ITEM_LIST (model);

  if (position >= self->listed->len)
    return NULL;

  const size_t item = item_at (self->listed, position);
  GtkStringObject *row = gtk_string_object_new (item_name (self, item));
  g_object_set_data (G_OBJECT (row), ITEM_KEY, GSIZE_TO_POINTER (item));
  return row;
}

static void
init_list_model (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return position == PLT_ITEM_LIST (model)->selected_position;
}

static gboolean
select_item (GtkSelectionModel *model, guint position, gboolean unselects_others)
{
  PltItemList *self = PLT_ITEM_LIST (model);

  if (self->is_updating || position >= self->listed->len || position == self->selected_position)
    return TRUE;
  self->has_pick = true;
  select_position (self, position);
  return TRUE;
}

static void
init_selection_model (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->select_item = select_item;
}

PltItemList *
plt_item_list_new (PltRunEntry *entry)
{
  const PltItems *items = plt_presenter_for (plt_run_entry_get_record (entry)->kind)->items;

  if (items == NULL)
    return NULL;

  PltItemList *self = g_object_new (PLT_TYPE_ITEM_LIST, NULL);
  self->entry = g_object_ref (entry);
  self->items = items;
  plt_connect (entry, "changed", follow_entry, self);
  follow_entry (self);
  return self;
}

static void
plt_item_list_finalize (GObject *object)
{
  PltItemList *self = PLT_ITEM_LIST (object);

  g_object_unref (self->entry);
  g_array_unref (self->order);
  g_array_unref (self->listed);
  g_array_unref (self->names);
  g_free (self->search);
  G_OBJECT_CLASS (plt_item_list_parent_class)->finalize (object);
}

static void
plt_item_list_class_init (PltItemListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_item_list_finalize;
  picked_signal = plt_signal_new (klass, "picked");
  refreshed_signal = plt_signal_new (klass, "refreshed");
}

static void
plt_item_list_init (PltItemList *self)
{
  self->order = g_array_new (FALSE, FALSE, sizeof (size_t));
  self->selected_position = GTK_INVALID_LIST_POSITION;
  list_matches (self);
}
