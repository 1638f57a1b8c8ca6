#include "run/item-menu.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define SEARCH_FROM_ITEMS 12

static PltItemList *
list_of (GtkDropDown *menu)
{
  return PLT_ITEM_LIST (gtk_drop_down_get_model (menu));
}

static void
follow_list (GtkDropDown *menu)
{
  const size_t n_items = plt_item_list_count_all (list_of (menu));

  gtk_drop_down_set_selected (menu, plt_item_list_get_selected_position (list_of (menu)));
  gtk_drop_down_set_enable_search (menu, n_items >= SEARCH_FROM_ITEMS);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (menu)), n_items > 1);
}

static void
on_selected (GtkDropDown *menu)
{
  gtk_selection_model_select_item (GTK_SELECTION_MODEL (list_of (menu)),
                                   gtk_drop_down_get_selected (menu), TRUE);
}

GtkWidget *
plt_item_menu_new (PltItemList *list)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkLabel *label = plt_label_new (_ (plt_item_list_get_items (list)->label), "heading");
  GtkWidget *menu =
      gtk_drop_down_new (g_object_ref (G_LIST_MODEL (list)),
                         gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string"));

  plt_shorten_drop_down (GTK_DROP_DOWN (menu));
  gtk_label_set_mnemonic_widget (label, menu);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (label));
  gtk_box_append (GTK_BOX (box), menu);
  follow_list (GTK_DROP_DOWN (menu));
  plt_connect (list, "refreshed", follow_list, menu);
  plt_connect (list, "picked", follow_list, menu);
  g_signal_connect (menu, "notify::selected", G_CALLBACK (on_selected), NULL);
  return box;
}
