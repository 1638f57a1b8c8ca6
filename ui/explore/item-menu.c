#include "explore/item-menu.h"

#include "widgets/name-picker.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define WIDEST_NAME_CHARS 40

static const PltList *
first_list (PltExploration *exploration)
{
  return plt_exploration_get_presenter (exploration)->lists[0];
}

static void
on_picked (PltExploration *exploration, guint item)
{
  const PltSelection *selection = plt_exploration_get_selection (exploration);

  if (selection != NULL && item < first_list (exploration)->count (selection))
    plt_exploration_pick (exploration, 0, &(PltPicks){ 1, { item } });
}

static void
give_picker (GtkMenuButton *button, void *exploration)
{
  const PltSelection *selection = plt_exploration_get_selection (exploration);
  const size_t n_items = first_list (exploration)->count (selection);
  g_autofree const char **names = g_new0 (const char *, n_items + 1);
  g_autofree bool *is_ticked = g_new0 (bool, n_items + 1);

  for (size_t item = 0; item < n_items; item++)
    names[item] = first_list (exploration)->name (selection, item);
  is_ticked[plt_selection_first (selection, 0)] = true;

  GtkWidget *picker = plt_name_picker_new (names, is_ticked);
  plt_connect (picker, "picked", on_picked, exploration);
  gtk_menu_button_set_popover (button, picker);
}

static void
show_pick (GtkMenuButton *button, PltExploration *exploration)
{
  const PltSelection *selection = plt_exploration_get_selection (exploration);
  const PltList *list = first_list (exploration);
  const bool has_choice = selection != NULL && list->count (selection) > 1;

  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (button)), has_choice);
  if (!has_choice)
    return;

  const char *name = list->name (selection, plt_selection_first (selection, 0));
  gtk_label_set_text (GTK_LABEL (gtk_menu_button_get_child (button)), name);
  plt_label_menu_button (button, _ (list->label), name);
}

GtkWidget *
plt_item_menu_new (PltExploration *exploration)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *name = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                  "max-width-chars", WIDEST_NAME_CHARS, NULL);
  GtkMenuButton *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "child", name, "always-show-arrow", TRUE, NULL);

  gtk_box_append (GTK_BOX (box),
                  GTK_WIDGET (plt_label_new (_ (first_list (exploration)->label), "heading")));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (button));
  gtk_menu_button_set_create_popup_func (button, give_picker, g_object_ref (exploration),
                                         g_object_unref);
  plt_connect (exploration, "changed", show_pick, button);
  show_pick (button, exploration);
  return box;
}
