#include "explore/pick-model.h"

#include "widgets/widgets.h"

struct _PltPickModel
{
  GObject parent_instance;

  PltItemList *list;
  GListModel *rows;
};

static void init_list_model (GListModelInterface *iface);
static void init_selection_model (GtkSelectionModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (PltPickModel, plt_pick_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          init_selection_model))

static guint overflowed_signal;

static GType
get_row_type (GListModel *model)
{
  return g_list_model_get_item_type (PLT_PICK_MODEL (model)->rows);
}

static guint
count_rows (GListModel *model)
{
  return g_list_model_get_n_items (PLT_PICK_MODEL (model)->rows);
}

static void *
get_row (GListModel *model, guint position)
{
  return g_list_model_get_item (PLT_PICK_MODEL (model)->rows, position);
}

static void
init_list_model (GListModelInterface *iface)
{
  iface->get_item_type = get_row_type;
  iface->get_n_items = count_rows;
  iface->get_item = get_row;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  PltItemList *list = PLT_PICK_MODEL (model)->list;
  const ptrdiff_t item = plt_item_list_item_at (list, position);

  return item >= 0 && plt_picks_find (plt_item_list_get_picks (list), (size_t) item) >= 0;
}

static void
announce (PltPickModel *self)
{
  if (count_rows (G_LIST_MODEL (self)) > 0)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), 0,
                                           count_rows (G_LIST_MODEL (self)));
}

static void
commit (PltPickModel *self, const PltPicks *picks)
{
  if (picks->n_items > 0)
    plt_exploration_pick (plt_item_list_get_exploration (self->list),
                          plt_item_list_get_index (self->list), picks);
}

static gboolean
select_range (GtkSelectionModel *model, guint position, guint n_rows, gboolean unselects_rest)
{
  PltPickModel *self = PLT_PICK_MODEL (model);
  const size_t most = plt_item_list_get_spec (self->list)->most_picks;
  PltPicks picks =
      unselects_rest || most <= 1 ? (PltPicks){ 0 } : *plt_item_list_get_picks (self->list);
  bool has_overflowed = false;

  for (guint i = position; i < position + n_rows && !has_overflowed; i++)
    {
      const ptrdiff_t item = plt_item_list_item_at (self->list, i);

      if (item < 0 || plt_picks_find (&picks, (size_t) item) >= 0)
        continue;
      has_overflowed = picks.n_items == MAX (most, 1);
      if (!has_overflowed)
        plt_picks_add (&picks, (size_t) item);
    }
  commit (self, &picks);
  if (has_overflowed && most > 1)
    g_signal_emit (self, overflowed_signal, 0);
  return TRUE;
}

static gboolean
select_item (GtkSelectionModel *model, guint position, gboolean unselects_rest)
{
  return select_range (model, position, 1, unselects_rest);
}

static gboolean
select_all (GtkSelectionModel *model)
{
  PltItemList *list = PLT_PICK_MODEL (model)->list;

  return plt_item_list_get_spec (list)->most_picks > 1
         && select_range (model, 0, g_list_model_get_n_items (G_LIST_MODEL (list)), TRUE);
}

static gboolean
unselect_range (GtkSelectionModel *model, guint position, guint n_rows)
{
  PltPickModel *self = PLT_PICK_MODEL (model);
  PltPicks picks = *plt_item_list_get_picks (self->list);

  for (guint i = position; i < position + n_rows; i++)
    plt_picks_remove (&picks, (size_t) plt_item_list_item_at (self->list, i));
  commit (self, &picks);
  return TRUE;
}

static gboolean
unselect_item (GtkSelectionModel *model, guint position)
{
  return unselect_range (model, position, 1);
}

static void
init_selection_model (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->select_item = select_item;
  iface->select_range = select_range;
  iface->select_all = select_all;
  iface->unselect_item = unselect_item;
  iface->unselect_range = unselect_range;
}

PltPickModel *
plt_pick_model_new (PltItemList *list, GListModel *rows)
{
  PltPickModel *self = g_object_new (PLT_TYPE_PICK_MODEL, NULL);

  self->list = g_object_ref (list);
  self->rows = g_object_ref (rows);
  plt_connect (rows, "items-changed", g_list_model_items_changed, self);
  plt_connect (list, "refreshed", announce, self);
  plt_connect (plt_item_list_get_exploration (list), "changed", announce, self);
  return self;
}

static void
plt_pick_model_finalize (GObject *object)
{
  g_object_unref (PLT_PICK_MODEL (object)->rows);
  g_object_unref (PLT_PICK_MODEL (object)->list);
  G_OBJECT_CLASS (plt_pick_model_parent_class)->finalize (object);
}

static void
plt_pick_model_class_init (PltPickModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_pick_model_finalize;
  overflowed_signal = plt_signal_new (klass, "overflowed");
}

static void
plt_pick_model_init (PltPickModel *self)
{
}
