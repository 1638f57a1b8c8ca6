#include "explore/item-table.h"

#include "base/format.h"
#include "explore/item-columns.h"
#include "explore/item-prompt.h"
#include "explore/pick-model.h"
#include "widgets/allocation.h"
#include "widgets/columns.h"
#include "widgets/gradual-list.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ROWS_AFTER_NEW_COLUMNS 10

struct _PltItemTable
{
  GtkBox parent_instance;

  GtkBox *search_bar;
  GtkSearchEntry *search;
  GtkWidget *rename;
  GtkLabel *caption, *remark;
  GtkScrolledWindow *scroller;
  GtkColumnView *view;

  PltItemList *list;
  GtkSliceListModel *rows;
  bool is_whole;
  uint64_t columns; /* A bit for each that is shown. */
  bool owes_scroll; /* To the first pick, once it has a row. */
};

G_DEFINE_FINAL_TYPE (PltItemTable, plt_item_table, GTK_TYPE_BOX)

static uint64_t
choose_columns (PltItemTable *self)
{
  const PltList *spec = plt_item_list_get_spec (self->list);
  const PltSelection *selection =
      plt_exploration_get_selection (plt_item_list_get_exploration (self->list));
  uint64_t columns = 0;

  for (size_t i = 1; plt_item_list_count_all (self->list) > 0 && spec->columns[i].heading != NULL;
       i++)
    if ((self->is_whole || spec->columns[i].is_brief)
        && (spec->fills == NULL || spec->fills (selection, i)))
      columns |= UINT64_C (1) << i;
  return columns;
}

/* The rows come back over several frames, since each now has more cells to make. */
static void
update_columns (PltItemTable *self)
{
  const uint64_t columns = choose_columns (self);

  if (columns == self->columns)
    return;
  self->columns = columns;
  self->owes_scroll = true;
  gtk_slice_list_model_set_size (self->rows, ROWS_AFTER_NEW_COLUMNS);
  plt_columns_trim (self->view);
  for (size_t i = 1; columns >> i != 0; i++)
    if (columns >> i & 1)
      plt_item_columns_append (self->view, self->list, i);
}

static void
update_remark (PltItemTable *self)
{
  const size_t n_all = plt_item_list_count_all (self->list);
  const size_t n_listed = g_list_model_get_n_items (G_LIST_MODEL (self->list));
  g_autofree char *count = g_strdup_printf (_ ("%s of %s"), plt_format_count (n_listed).text,
                                            plt_format_count (n_all).text);

  gtk_label_set_text (self->remark, n_listed > 0 ? count : _ ("No such name"));
  gtk_widget_set_visible (GTK_WIDGET (self->remark), n_listed < n_all);
  gtk_widget_set_vexpand (GTK_WIDGET (self->remark), n_listed == 0);
  gtk_widget_set_visible (GTK_WIDGET (self->scroller), n_listed > 0 || n_all == 0);
}

static void
update_caption (PltItemTable *self)
{
  const PltList *spec = plt_item_list_get_spec (self->list);
  const PltSelection *selection =
      plt_exploration_get_selection (plt_item_list_get_exploration (self->list));
  g_autofree char *text = spec->caption != NULL && selection != NULL && spec->count (selection) > 0
                              ? spec->caption (selection)
                              : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->caption), text != NULL);
  gtk_label_set_text (self->caption, text ?: "");
}

static gboolean
scroll_to_pick (GtkWidget *table, GdkFrameClock *clock, void *data)
{
  PltItemTable *self = PLT_ITEM_TABLE (table);
  const PltPicks *picks = plt_item_list_get_picks (self->list);
  const ptrdiff_t position =
      picks->n_items > 0 ? plt_item_list_position_of (self->list, picks->items[0]) : -1;

  if (!self->owes_scroll || position < 0
      || position >= g_list_model_get_n_items (G_LIST_MODEL (self->rows)))
    return G_SOURCE_REMOVE;
  if (gtk_widget_get_height (plt_columns_get_rows (self->view)) == 0)
    return G_SOURCE_CONTINUE;
  self->owes_scroll = false;
  gtk_widget_activate_action (plt_columns_get_rows (self->view), "list.scroll-to-item", "u",
                              (guint) position);
  return G_SOURCE_REMOVE;
}

static void
scroll_if_owed (PltItemTable *self)
{
  if (self->owes_scroll && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_pick, NULL, NULL);
}

static void
reveal_pick (PltItemTable *self)
{
  self->owes_scroll = true;
  scroll_if_owed (self);
}

static void
on_refreshed (PltItemTable *self)
{
  update_columns (self);
  update_caption (self);
  update_remark (self);
}

static void
scroll_to_top (PltItemTable *self)
{
  self->owes_scroll = false;
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static void
on_search_changed (PltItemTable *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->search));

  plt_item_list_search (self->list, text);
  scroll_to_top (self);
  if (*text == '\0')
    reveal_pick (self);
}

/* Return picks the first match, and with Shift adds it to the picks. */
static void
pick_first_match (PltItemTable *self, bool keeps_others)
{
  plt_item_list_search (self->list, gtk_editable_get_text (GTK_EDITABLE (self->search)));
  gtk_selection_model_select_item (gtk_column_view_get_model (self->view), 0, !keeps_others);
  gtk_editable_select_region (GTK_EDITABLE (self->search), 0, -1);
}

static gboolean
on_search_key (PltItemTable *self, guint key, guint code, GdkModifierType modifiers)
{
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    pick_first_match (self, modifiers & GDK_SHIFT_MASK);
  else if (key == GDK_KEY_Down)
    gtk_widget_child_focus (plt_columns_get_rows (self->view), GTK_DIR_DOWN);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
clear_search (PltItemTable *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
}

static void
on_overflowed (PltItemTable *self)
{
  g_autofree char *text = g_strdup_printf (_ ("At most %zu can be shown together"),
                                           plt_item_list_get_spec (self->list)->most_picks);

  plt_show_toast (GTK_WIDGET (self), text);
}

static gboolean
rename_pick (GtkWidget *table, GVariant *arguments, void *data)
{
  PltItemTable *self = PLT_ITEM_TABLE (table);
  const PltPicks *picks = plt_item_list_get_picks (self->list);

  if (plt_item_list_get_spec (self->list)->alias_key == NULL || picks->n_items == 0)
    return GDK_EVENT_PROPAGATE;
  plt_ask_to_rename_item (GTK_WINDOW (gtk_widget_get_root (table)), self->list,
                          picks->items[picks->n_items - 1]);
  return GDK_EVENT_STOP;
}

static void
on_rename_clicked (GtkWidget *table)
{
  rename_pick (table, NULL, NULL);
}

void
plt_item_table_set_whole (PltItemTable *self, bool is_whole)
{
  self->is_whole = is_whole;
  update_columns (self);
}

void
plt_item_table_add_button (PltItemTable *self, GtkWidget *button)
{
  gtk_box_append (self->search_bar, button);
}

bool
plt_item_table_focus_search (PltItemTable *self)
{
  return gtk_widget_get_mapped (GTK_WIDGET (self))
         && gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

int
plt_item_table_get_whole_width (PltItemTable *self)
{
  return plt_natural_width (GTK_WIDGET (self->view));
}

static void
name_parts (PltItemTable *self, const PltList *spec)
{
  g_autofree char *title = g_utf8_strdown (_ (spec->title), -1);
  g_autofree char *search = g_strdup_printf (_ ("Search %s"), title);
  g_autofree char *rename = g_strdup_printf (_ ("Rename %s"), _ (spec->label));

  g_object_set (self->search, "placeholder-text", spec->is_pane ? search : _ ("Search"), NULL);
  plt_set_accessible_label (self->search, search);
  plt_set_accessible_label (self->view, _ (spec->title));
  plt_label_icon_button (self->rename, rename);
  gtk_widget_set_visible (self->rename, spec->alias_key != NULL);
}

PltItemTable *
plt_item_table_new (PltExploration *exploration, size_t list)
{
  PltItemTable *self = g_object_new (PLT_TYPE_ITEM_TABLE, NULL);

  self->list = plt_item_list_new (exploration, list);
  self->rows = gtk_slice_list_model_new (g_object_ref (G_LIST_MODEL (self->list)), 0, 0);

  g_autoptr (PltPickModel) picks = plt_pick_model_new (self->list, G_LIST_MODEL (self->rows));
  name_parts (self, plt_item_list_get_spec (self->list));
  plt_item_columns_append (self->view, self->list, 0);
  plt_item_columns_connect_sorting (self->view, self->list);
  plt_feed_gradually (GTK_WIDGET (self->view), self->rows);
  on_refreshed (self);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (picks));

  self->owes_scroll = true;
  plt_connect (self->list, "refreshed", on_refreshed, self);
  plt_connect (self->rows, "items-changed", scroll_if_owed, self);
  plt_connect (picks, "overflowed", on_overflowed, self);
  plt_connect (exploration, "arrived", reveal_pick, self);
  plt_connect (gtk_column_view_get_sorter (self->view), "changed", scroll_to_top, self);
  return self;
}

/* A view that loses its columns announces another order. */
static void
plt_item_table_dispose (GObject *object)
{
  PltItemTable *self = PLT_ITEM_TABLE (object);

  if (gtk_widget_get_first_child (GTK_WIDGET (self)) != NULL)
    {
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self->list);
    }
  G_OBJECT_CLASS (plt_item_table_parent_class)->dispose (object);
}

static void
plt_item_table_finalize (GObject *object)
{
  g_object_unref (PLT_ITEM_TABLE (object)->rows);
  g_object_unref (PLT_ITEM_TABLE (object)->list);
  G_OBJECT_CLASS (plt_item_table_parent_class)->finalize (object);
}

static void
plt_item_table_class_init (PltItemTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_item_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = plt_item_table_finalize;
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F2, 0, rename_pick, NULL);

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("item-table"));
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, caption);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, search_bar);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, search);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, rename);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, remark);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, scroller);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, view);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_key);
  gtk_widget_class_bind_template_callback (widget_class, clear_search);
  gtk_widget_class_bind_template_callback (widget_class, on_rename_clicked);
}

static void
plt_item_table_init (PltItemTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  plt_make_one_tab_stop (plt_columns_get_rows (self->view));
  plt_columns_mend_ctrl_click (self->view);
  g_signal_connect_after (self, "map", G_CALLBACK (scroll_if_owed), NULL);
}
