#include "explore/panes.h"

#include "cards/card-feed.h"
#include "explore/item-table.h"
#include "explore/pane-grid.h"
#include "widgets/allocation.h"
#include "widgets/widgets.h"

struct _PltPanes
{
  GtkBox parent_instance;

  PltExploration *exploration;
  PltFigureSource *source;
  PltCardFeed *feed;
  PltPaneGrid *grid;
  GtkLabel *placeholder;
  PltArrangement arrangement;
};

G_DEFINE_FINAL_TYPE (PltPanes, plt_panes, GTK_TYPE_BOX)

static const PltKind *
get_kind (PltPanes *self)
{
  return plt_run_entry_get_record (plt_exploration_get_entry (self->exploration))->kind;
}

static GtkWidget *
pane_new (PltPanes *self, const char *key)
{
  const PltFigureSpec *spec = plt_presenter_find_figure (get_kind (self), key);

  if (spec != NULL)
    return GTK_WIDGET (plt_figure_card_new (self->source, spec, PLT_CARD_FITS));

  const ptrdiff_t list = plt_presenter_find_list (get_kind (self), key);
  g_assert (list >= 0);

  PltItemTable *table = plt_item_table_new (self->exploration, (size_t) list);
  plt_item_table_set_whole (table, true);
  gtk_widget_add_css_class (GTK_WIDGET (table), "card");
  gtk_widget_add_css_class (GTK_WIDGET (table), "table");
  return GTK_WIDGET (table);
}

static bool
are_alike (const PltArrangement *a, const PltArrangement *b)
{
  bool is_same = a->in_columns == b->in_columns;

  for (size_t i = 0; i < PLT_MAX_BANDS; i++)
    for (size_t p = 0; p < PLT_MAX_PANES; p++)
      is_same &= a->bands[i].share == b->bands[i].share
                 && a->bands[i].panes[p].share == b->bands[i].panes[p].share
                 && g_strcmp0 (a->bands[i].panes[p].key, b->bands[i].panes[p].key) == 0;
  return is_same;
}

/* The feed gets the largest card first. */
static void
rearrange (PltPanes *self)
{
  g_autoptr (GPtrArray) cards = g_ptr_array_new ();
  double largest = 0;

  for (const PltBand *band = self->arrangement.bands;
       band < self->arrangement.bands + PLT_MAX_BANDS; band++)
    {
      double total = 0;

      for (size_t p = 0; p < PLT_MAX_PANES && band->panes[p].key != NULL; p++)
        total += band->panes[p].share ?: 1;
      for (size_t p = 0; p < PLT_MAX_PANES && band->panes[p].key != NULL; p++)
        {
          const char *key = band->panes[p].key;
          const double area = (band->share ?: 1) * (band->panes[p].share ?: 1) / total;

          if (plt_pane_grid_find (self->grid, key) == NULL)
            plt_pane_grid_add (self->grid, key, pane_new (self, key));
          if (!PLT_IS_FIGURE_CARD (plt_pane_grid_find (self->grid, key)))
            continue;
          g_ptr_array_insert (cards, area > largest ? 0 : -1, plt_pane_grid_find (self->grid, key));
          largest = MAX (largest, area);
        }
    }
  plt_card_feed_set_cards (self->feed, cards);
  plt_pane_grid_arrange (self->grid, &self->arrangement);
}

static void
update_placeholder (PltPanes *self)
{
  const bool is_loaded = plt_exploration_get_selection (self->exploration) != NULL;
  const char *absence = is_loaded ? plt_card_feed_explain_absence (self->feed)
                                  : plt_figure_source_explain_absence (self->source, true);

  gtk_widget_set_visible (GTK_WIDGET (self->grid), absence == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), absence != NULL);
  gtk_label_set_text (self->placeholder, absence != NULL ? absence : "");
}

static void
follow_exploration (PltPanes *self)
{
  const PltSelection *selection = plt_exploration_get_selection (self->exploration);
  const PltArrangement wanted =
      selection != NULL ? plt_exploration_get_presenter (self->exploration)->arrange (selection)
                        : (PltArrangement){ 0 };

  if (!are_alike (&wanted, &self->arrangement))
    {
      self->arrangement = wanted;
      rearrange (self);
    }
  update_placeholder (self);
}

bool
plt_panes_focus_search (PltPanes *self)
{
  for (GtkWidget *pane = plt_first_shown (GTK_WIDGET (self->grid)); pane != NULL;
       pane = plt_next_shown (pane))
    if (PLT_IS_ITEM_TABLE (pane))
      return plt_item_table_focus_search (PLT_ITEM_TABLE (pane));
  return false;
}

PltPanes *
plt_panes_new (PltExploration *exploration, PltFigureSource *source)
{
  PltPanes *self = g_object_new (PLT_TYPE_PANES, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->exploration = g_object_ref (exploration);
  self->source = g_object_ref (source);
  self->feed = plt_card_feed_new (GTK_WIDGET (self), source);
  plt_connect (exploration, "changed", follow_exploration, self);
  plt_connect (self->feed, "moved", update_placeholder, self);
  follow_exploration (self);
  return self;
}

static void
plt_panes_dispose (GObject *object)
{
  PltPanes *self = PLT_PANES (object);

  g_clear_object (&self->feed);
  g_clear_object (&self->source);
  g_clear_object (&self->exploration);
  G_OBJECT_CLASS (plt_panes_parent_class)->dispose (object);
}

static void
plt_panes_class_init (PltPanesClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_panes_dispose;
}

static void
plt_panes_init (PltPanes *self)
{
  self->grid = g_object_new (PLT_TYPE_PANE_GRID, "vexpand", TRUE, NULL);
  self->placeholder = plt_wrapping_label_new (NULL, "dim-label");
  g_object_set (self->placeholder, "vexpand", TRUE, "xalign", 0.5, "yalign", 0.5, "justify",
                GTK_JUSTIFY_CENTER, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->grid));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->placeholder));
}
