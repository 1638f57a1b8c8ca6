#include "run/figure-page.h"

#include "figures/comparison.h"
#include "run/card-grid.h"
#include "run/figure-card.h"
#include "run/item-menu.h"
#include "run/item-table.h"
#include "widgets/allocation.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define LOOK_AHEAD_PX 300
#define FRAME_MS 20

struct _PltFigurePage
{
  GtkBox parent_instance;

  GtkScrolledWindow *scroller;
  GtkBox *column;
  PltCardGrid *grid;
  GtkLabel *placeholder;
  PltItemTable *table; /* Or NULL. */

  GPtrArray *entries;
  GPtrArray *cards;
  guint next_card; /* They take turns, so that a live run's first figure cannot starve the rest. */
  int64_t build_started_us; /* 0 while no figure is being built. */
  guint rest_source;
};

G_DEFINE_FINAL_TYPE (PltFigurePage, plt_figure_page, GTK_TYPE_BOX)

/* Whether at least part of @card lies within @margin_px of what the page shows. */
static bool
is_in_sight (PltFigurePage *self, GtkWidget *card, float margin_px)
{
  GtkWidget *scroller = GTK_WIDGET (self->scroller);
  graphene_rect_t bounds;

  return gtk_widget_compute_bounds (card, scroller, &bounds)
         && bounds.origin.y + bounds.size.height > -margin_px
         && bounds.origin.y < (float) gtk_widget_get_height (scroller) + margin_px;
}

/* Only building can tell whether a hidden card has got a figure. */
static bool
needs_building (PltFigurePage *self, GtkWidget *card)
{
  return plt_figure_card_is_outdated (PLT_FIGURE_CARD (card))
         && (!gtk_widget_get_visible (card) || is_in_sight (self, card, LOOK_AHEAD_PX));
}

static const char *
why_no_figures (PltFigurePage *self)
{
  bool is_loading = self->build_started_us != 0;

  for (guint i = 0; i < self->entries->len; i++)
    {
      PltRunEntry *entry = self->entries->pdata[i];

      if (plt_run_entry_get_load_error (entry) != NULL)
        return plt_run_entry_get_load_error (entry);
      is_loading |= plt_run_entry_get_run (entry) == NULL;
    }
  if (!plt_run_entries_are_over (self->entries))
    return _ ("Plots appear here as the run produces them");
  return is_loading ? _ ("Loading…") : _ ("There are no plots for this page");
}

static void
update_placeholder (PltFigurePage *self)
{
  const bool has_figures = plt_first_shown (GTK_WIDGET (self->grid)) != NULL;

  gtk_widget_set_vexpand (
      GTK_WIDGET (self->grid),
      has_figures && (self->table == NULL || !gtk_widget_get_visible (GTK_WIDGET (self->table))));
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), !has_figures);
  gtk_label_set_text (self->placeholder, has_figures ? "" : why_no_figures (self));
}

static void
build_next (PltFigurePage *self)
{
  if (self->build_started_us != 0 || self->rest_source != 0
      || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  for (guint i = 0; i < self->cards->len && self->build_started_us == 0; i++)
    {
      GtkWidget *card = self->cards->pdata[self->next_card];

      self->next_card = (self->next_card + 1) % self->cards->len;
      if (!needs_building (self, card))
        continue;
      self->build_started_us = g_get_monotonic_time ();
      plt_figure_card_build (PLT_FIGURE_CARD (card));
    }
  update_placeholder (self);
}

static gboolean
on_rested (void *page)
{
  PLT_FIGURE_PAGE (page)->rest_source = 0;
  build_next (page);
  return G_SOURCE_REMOVE;
}

/* The priority lets GTK lay out and draw first. */
static void
build_next_after (PltFigurePage *self, guint rest_ms)
{
  if (self->rest_source == 0)
    self->rest_source =
        g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, rest_ms, on_rested, self, NULL);
}

/* While the run computes, its figures rest for as long as they took to build and to draw. */
static gboolean
on_card_drawn (void *page)
{
  PltFigurePage *self = page;
  const int64_t spent_ms = (g_get_monotonic_time () - self->build_started_us) / 1000 - FRAME_MS;

  self->rest_source = 0;
  self->build_started_us = 0;
  build_next_after (self, plt_run_entries_are_over (self->entries) ? 0 : (guint) MAX (0, spent_ms));
  return G_SOURCE_REMOVE;
}

/* Each figure gets a frame of its own to be drawn in, which keeps the frames short. */
static void
on_card_built (PltFigurePage *self, GtkWidget *card)
{
  g_clear_handle_id (&self->rest_source, g_source_remove);
  self->rest_source =
      g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, gtk_widget_get_visible (card) ? FRAME_MS : 0,
                          on_card_drawn, self, NULL);
  update_placeholder (self);
}

static void
on_view_moved (PltFigurePage *self)
{
  build_next_after (self, 0);
}

static GtkWidget *
current_card (PltFigurePage *self)
{
  GtkWidget *focused = gtk_widget_get_focus_child (GTK_WIDGET (self->grid));
  GtkWidget *first = NULL;

  if (focused != NULL && is_in_sight (self, focused, 0))
    return focused;
  for (guint i = 0; i < self->cards->len; i++)
    {
      GtkWidget *card = self->cards->pdata[i];

      if (gtk_widget_get_visible (card) && is_in_sight (self, card, 0))
        return card;
      if (gtk_widget_get_visible (card) && first == NULL)
        first = card;
    }
  return first;
}

bool
plt_figure_page_export (PltFigurePage *self)
{
  GtkWidget *card = current_card (self);

  if (card != NULL)
    plt_figure_card_export (PLT_FIGURE_CARD (card));
  return card != NULL;
}

bool
plt_figure_page_is_busy (PltFigurePage *self)
{
  return self->build_started_us != 0 || self->rest_source != 0;
}

bool
plt_figure_page_focus_search (PltFigurePage *self)
{
  return self->table != NULL && plt_item_table_focus_search (self->table);
}

void
plt_figure_page_prepend (PltFigurePage *self, GtkWidget *widget)
{
  gtk_box_prepend (self->column, widget);
}

/* Returns: (transfer container): the PltFigureSpec of each figure on @page. */
static GPtrArray *
list_specs (const PltKind *kind, PltPage page)
{
  GPtrArray *specs = g_ptr_array_new ();

  for (const PltFigureSpec *spec = plt_presenter_for (kind)->figures; spec->key != NULL; spec++)
    if (spec->page == page)
      g_ptr_array_add (specs, (void *) spec);
  return specs;
}

/* Takes @entries. Returns: whether any of the figures is of an item. */
static bool
add_cards (PltFigurePage *self, GPtrArray *entries, const GPtrArray *specs, PltItemList *items)
{
  bool has_item_figures = false;

  self->entries = entries;
  for (guint i = 0; i < specs->len; i++)
    {
      const PltFigureSpec *spec = specs->pdata[i];
      PltFigureCard *card = plt_figure_card_new (entries, spec, items);

      has_item_figures |= spec->per_item;
      g_ptr_array_add (self->cards, card);
      plt_card_grid_append (self->grid, GTK_WIDGET (card));
      plt_connect (card, "built", on_card_built, self);
      plt_connect (card, "outdated", build_next, self);
    }
  for (guint i = 0; i < entries->len; i++)
    plt_connect (entries->pdata[i], "changed", build_next, self);
  if (items != NULL)
    plt_connect (items, "picked", build_next, self);
  return has_item_figures;
}

/* The overview has room for a table, which comes first if plots depend on it. Elsewhere a drop-down
 * list stays in place above the plots. */
PltFigurePage *
plt_figure_page_new (PltRunEntry *entry, PltPage page, PltItemList *items)
{
  PltFigurePage *self = g_object_new (PLT_TYPE_FIGURE_PAGE, NULL);
  GPtrArray *entries = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) specs = list_specs (plt_run_entry_get_record (entry)->kind, page);

  g_ptr_array_add (entries, g_object_ref (entry));

  const bool has_item_figures = add_cards (self, entries, specs, items);
  if (page == PLT_PAGE_OVERVIEW && items != NULL
      && plt_item_list_get_items (items)->columns != NULL)
    {
      self->table = PLT_ITEM_TABLE (plt_item_table_new (items));
      gtk_box_insert_child_after (self->column, GTK_WIDGET (self->table),
                                  has_item_figures ? NULL : GTK_WIDGET (self->grid));
    }
  else if (has_item_figures)
    {
      GtkWidget *menu = plt_item_menu_new (items);

      plt_set_css_class (menu, "pinned", page != PLT_PAGE_OVERVIEW);
      gtk_box_prepend (page == PLT_PAGE_OVERVIEW ? self->column : GTK_BOX (self), menu);
    }
  return self;
}

PltFigurePage *
plt_figure_page_new_compared (GPtrArray *entries)
{
  PltFigurePage *self = g_object_new (PLT_TYPE_FIGURE_PAGE, NULL);
  g_autoptr (PltItemList) items = plt_item_list_new (entries->pdata[0]);
  g_autoptr (GPtrArray) specs =
      plt_comparison_specs (plt_run_entry_get_record (entries->pdata[0])->kind);

  if (add_cards (self, g_ptr_array_ref (entries), specs, items))
    gtk_box_prepend (self->column, plt_item_menu_new (items));
  return self;
}

static void
plt_figure_page_dispose (GObject *object)
{
  PltFigurePage *self = PLT_FIGURE_PAGE (object);

  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_clear_pointer (&self->cards, g_ptr_array_unref);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  G_OBJECT_CLASS (plt_figure_page_parent_class)->dispose (object);
}

static void
plt_figure_page_class_init (PltFigurePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_figure_page_dispose;

  g_type_ensure (PLT_TYPE_CARD_GRID);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("figure-page"));
  gtk_widget_class_bind_template_child (widget_class, PltFigurePage, scroller);
  gtk_widget_class_bind_template_child (widget_class, PltFigurePage, column);
  gtk_widget_class_bind_template_child (widget_class, PltFigurePage, grid);
  gtk_widget_class_bind_template_child (widget_class, PltFigurePage, placeholder);
}

static void
plt_figure_page_init (PltFigurePage *self)
{
  self->cards = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));

  GtkAdjustment *position = gtk_scrolled_window_get_vadjustment (self->scroller);
  plt_connect (position, "value-changed", on_view_moved, self);
  plt_connect (position, "changed", on_view_moved, self);
  g_signal_connect_after (self, "map", G_CALLBACK (build_next), NULL);
}
