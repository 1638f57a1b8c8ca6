#include "explore/gallery.h"

#include "cards/card-page.h"
#include "explore/item-menu.h"

/* Returns: (transfer container): the PltFigureSpec of each figure that is, or is not, @per_item. */
static GPtrArray *
list_specs (PltExploration *exploration, bool per_item)
{
  GPtrArray *specs = g_ptr_array_new ();

  for (const PltFigureSpec *spec = plt_exploration_get_presenter (exploration)->figures;
       spec->key != NULL; spec++)
    if (spec->per_item == per_item)
      g_ptr_array_add (specs, (void *) spec);
  return specs;
}

GtkWidget *
plt_gallery_new (PltExploration *exploration, PltFigureSource *source)
{
  g_autoptr (GPtrArray) of_run = list_specs (exploration, false);
  g_autoptr (GPtrArray) of_item = list_specs (exploration, true);
  PltCardPage *page = plt_card_page_new (source);

  plt_card_page_add_section (page, NULL, of_run);
  plt_card_page_add_section (page, plt_item_menu_new (exploration), of_item);
  return GTK_WIDGET (page);
}
