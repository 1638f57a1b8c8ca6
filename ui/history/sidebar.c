#include "history/sidebar.h"

#include "history/run-row.h"
#include "widgets/gradual-list.h"
#include "widgets/widgets.h"

struct _PltSidebar
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkListView *list;
  GtkSingleSelection *selection;
  GListStore *entries;
  bool is_selecting;
};

G_DEFINE_FINAL_TYPE (PltSidebar, plt_sidebar, ADW_TYPE_BIN)

static guint picked_signal;

static void
set_up_row (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (PLT_TYPE_RUN_ROW, NULL));
}

static void
bind_row (GtkListItemFactory *factory, GtkListItem *item)
{
  plt_run_row_set_entry (PLT_RUN_ROW (gtk_list_item_get_child (item)),
                         gtk_list_item_get_item (item));
}

static void
unbind_row (GtkListItemFactory *factory, GtkListItem *item)
{
  plt_run_row_set_entry (PLT_RUN_ROW (gtk_list_item_get_child (item)), NULL);
}

static void
on_selection_changed (PltSidebar *self)
{
  PltRunEntry *entry = gtk_single_selection_get_selected_item (self->selection);

  if (!self->is_selecting && entry != NULL)
    g_signal_emit (self, picked_signal, 0, entry);
}

static void
on_activated (GtkWidget *sidebar)
{
  gtk_widget_activate_action (sidebar, "win.show-content", NULL);
}

static void
on_entries_changed (PltSidebar *self)
{
  const bool is_empty = g_list_model_get_n_items (G_LIST_MODEL (self->selection)) == 0;

  gtk_stack_set_visible_child_name (self->stack, is_empty ? "empty" : "list");
}

void
plt_sidebar_set_entries (PltSidebar *self, GListModel *entries)
{
  g_autoptr (GtkSliceListModel) slice = gtk_slice_list_model_new (g_object_ref (entries), 0, 0);

  self->entries = G_LIST_STORE (entries);
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (slice));
  plt_feed_gradually (GTK_WIDGET (self), slice);
}

void
plt_sidebar_select (PltSidebar *self, PltRunEntry *entry)
{
  guint position = 0;
  const bool is_listed = entry != NULL && g_list_store_find (self->entries, entry, &position)
                         && position < g_list_model_get_n_items (G_LIST_MODEL (self->selection));

  self->is_selecting = true;
  gtk_single_selection_set_selected (self->selection,
                                     is_listed ? position : GTK_INVALID_LIST_POSITION);
  self->is_selecting = false;
  if (is_listed)
    gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
}

static void
plt_sidebar_class_init (PltSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  picked_signal = plt_signal_new_with (klass, "picked", PLT_TYPE_RUN_ENTRY);

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("sidebar"));
  gtk_widget_class_bind_template_child (widget_class, PltSidebar, stack);
  gtk_widget_class_bind_template_child (widget_class, PltSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, PltSidebar, selection);
  gtk_widget_class_bind_template_callback (widget_class, set_up_row);
  gtk_widget_class_bind_template_callback (widget_class, bind_row);
  gtk_widget_class_bind_template_callback (widget_class, unbind_row);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_entries_changed);
}

static void
plt_sidebar_init (PltSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
