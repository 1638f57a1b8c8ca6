#include "run/item-table.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define SEARCH_FROM_ITEMS 7 /* Fewer fit without scrolling. */
#define WIDEST_TEXT_CHARS 32
#define LIST_KEY "list"
#define COLUMN_KEY "column"

struct _PltItemTable
{
  GtkBox parent_instance;

  GtkWidget *search_bar;
  GtkSearchEntry *search;
  GtkLabel *count;
  GtkScrolledWindow *scroller;
  GtkColumnView *view;
};

G_DEFINE_FINAL_TYPE (PltItemTable, plt_item_table, GTK_TYPE_BOX)

static PltItemList *
list_of (PltItemTable *self)
{
  return PLT_ITEM_LIST (gtk_column_view_get_model (self->view));
}

/* A cell is a label; in the first column, it follows an icon that flags the row. */
static void
fill_cell (GtkListItem *cell)
{
  PltItemList *list = g_object_get_data (G_OBJECT (cell), LIST_KEY);
  const size_t column = GPOINTER_TO_SIZE (g_object_get_data (G_OBJECT (cell), COLUMN_KEY));
  GObject *row = gtk_list_item_get_item (cell);
  GtkWidget *child = gtk_list_item_get_child (cell);

  if (row == NULL)
    return;

  g_autofree char *text = plt_item_list_dup_cell (list, row, column);
  GtkLabel *label = GTK_LABEL (column == 0 ? gtk_widget_get_last_child (child) : child);
  if (g_strcmp0 (text, gtk_label_get_text (label)) != 0)
    plt_label_set_cell (label, text);
  if (column == 0)
    gtk_widget_set_child_visible (gtk_widget_get_first_child (child),
                                  plt_item_list_is_flagged (list, row));
}

static GtkWidget *
after_flag (GtkLabel *label)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *flag = gtk_image_new_from_icon_name ("dialog-warning-symbolic");

  gtk_widget_add_css_class (flag, "warning");
  plt_set_accessible_label (flag, _ ("Warning"));
  gtk_box_append (GTK_BOX (box), flag);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (label));
  return box;
}

static void
set_up_cell (GObject *factory, GtkListItem *cell, PltItemList *list)
{
  const size_t column = GPOINTER_TO_SIZE (g_object_get_data (factory, COLUMN_KEY));
  const bool is_number = plt_item_list_get_items (list)->columns[column].is_number;
  GtkLabel *label = plt_label_new (NULL, is_number ? "numeric" : NULL);

  if (is_number)
    g_object_set (label, "xalign", 1.0, "hexpand", TRUE, NULL);
  else
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", WIDEST_TEXT_CHARS,
                  NULL);
  gtk_list_item_set_child (cell, column == 0 ? after_flag (label) : GTK_WIDGET (label));
  g_object_set_data (G_OBJECT (cell), LIST_KEY, list);
  g_object_set_data (G_OBJECT (cell), COLUMN_KEY, GSIZE_TO_POINTER (column));
  plt_connect (list, "refreshed", fill_cell, cell);
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *cell)
{
  fill_cell (cell);
}

static void
add_column (PltItemTable *self, size_t index)
{
  const PltItemColumn *spec = &plt_item_list_get_items (list_of (self))->columns[index];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_object_set_data (G_OBJECT (factory), COLUMN_KEY, GSIZE_TO_POINTER (index));
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), list_of (self));
  g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), NULL);
  plt_append_column (self->view, _ (spec->heading), factory, spec->is_number);
}

static void
update_count (PltItemTable *self)
{
  const size_t n_all = plt_item_list_count_all (list_of (self));
  const size_t n_listed = g_list_model_get_n_items (G_LIST_MODEL (list_of (self)));
  g_autofree char *text = n_listed < n_all
                              ? g_strdup_printf (_ ("%zu of %zu rows"), n_listed, n_all)
                              : g_strdup_printf (ngettext ("%zu row", "%zu rows", n_all), n_all);

  gtk_label_set_text (self->count, text);
  gtk_widget_set_visible (GTK_WIDGET (self), n_all > 1);
  gtk_widget_set_visible (self->search_bar, n_all >= SEARCH_FROM_ITEMS || n_listed < n_all);
}

static void
hide_empty_columns (PltItemTable *self)
{
  GListModel *columns = gtk_column_view_get_columns (self->view);

  for (guint i = 0; i < g_list_model_get_n_items (columns); i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);

      gtk_column_view_column_set_visible (column, plt_item_list_fills_column (list_of (self), i));
    }
}

static void
on_search_changed (PltItemTable *self)
{
  plt_item_list_search (list_of (self), gtk_editable_get_text (GTK_EDITABLE (self->search)));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

bool
plt_item_table_focus_search (PltItemTable *self)
{
  return gtk_widget_get_mapped (self->search_bar)
         && gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

GtkWidget *
plt_item_table_new (PltItemList *list)
{
  PltItemTable *self = g_object_new (PLT_TYPE_ITEM_TABLE, NULL);

  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (list));
  for (size_t i = 0; plt_item_list_get_items (list)->columns[i].heading != NULL; i++)
    add_column (self, i);
  plt_connect (list, "refreshed", update_count, self);
  plt_connect (list, "refreshed", hide_empty_columns, self);
  update_count (self);
  hide_empty_columns (self);
  return GTK_WIDGET (self);
}

static void
plt_item_table_class_init (PltItemTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("item-table"));
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, search_bar);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, search);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, count);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, scroller);
  gtk_widget_class_bind_template_child (widget_class, PltItemTable, view);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
}

static void
plt_item_table_init (PltItemTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
