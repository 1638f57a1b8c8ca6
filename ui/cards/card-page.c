#include "cards/card-page.h"

#include "cards/card-feed.h"
#include "cards/card-grid.h"
#include "widgets/allocation.h"
#include "widgets/widgets.h"

struct _PltCardPage
{
  GtkBox parent_instance;

  GtkScrolledWindow *scroller;
  GtkBox *column;
  GtkLabel *placeholder;

  PltFigureSource *source;
  PltCardFeed *feed;
  GPtrArray *cards, *sections; /* Borrowed. A section is a box that ends with a grid. */
};

G_DEFINE_FINAL_TYPE (PltCardPage, plt_card_page, GTK_TYPE_BOX)

static void
hide_what_is_empty (PltCardPage *self)
{
  const char *absence = plt_card_feed_explain_absence (self->feed);

  for (guint i = 0; i < self->sections->len; i++)
    gtk_widget_set_visible (self->sections->pdata[i],
                            plt_first_shown (gtk_widget_get_last_child (self->sections->pdata[i]))
                                != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), absence != NULL);
  gtk_label_set_text (self->placeholder, absence != NULL ? absence : "");
}

void
plt_card_page_add_section (PltCardPage *self, GtkWidget *heading, const GPtrArray *specs)
{
  GtkWidget *section =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                    gtk_box_get_spacing (self->column), "visible", FALSE, NULL);
  PltCardGrid *grid = g_object_new (PLT_TYPE_CARD_GRID, "vexpand", TRUE, NULL);

  if (heading != NULL)
    gtk_box_append (GTK_BOX (section), heading);
  gtk_box_append (GTK_BOX (section), GTK_WIDGET (grid));
  gtk_box_append (self->column, section);
  g_ptr_array_add (self->sections, section);
  for (guint i = 0; i < specs->len; i++)
    {
      const PltFigureSpec *spec = specs->pdata[i];
      GtkWidget *card = GTK_WIDGET (plt_figure_card_new (self->source, spec, PLT_CARD_FLOWS));

      gtk_widget_set_hexpand (card, FALSE);
      plt_card_grid_append (grid, card);
      g_ptr_array_add (self->cards, card);
    }
  plt_card_feed_set_cards (self->feed, self->cards);
}

PltCardPage *
plt_card_page_new (PltFigureSource *source)
{
  PltCardPage *self = g_object_new (PLT_TYPE_CARD_PAGE, NULL);
  GtkAdjustment *position = gtk_scrolled_window_get_vadjustment (self->scroller);

  self->source = g_object_ref (source);
  self->feed = plt_card_feed_new (GTK_WIDGET (self), source);
  plt_connect (self->feed, "moved", hide_what_is_empty, self);
  plt_connect (position, "value-changed", plt_card_feed_wake, self->feed);
  plt_connect (position, "changed", plt_card_feed_wake, self->feed);
  return self;
}

static void
plt_card_page_dispose (GObject *object)
{
  PltCardPage *self = PLT_CARD_PAGE (object);

  g_clear_object (&self->feed);
  g_clear_object (&self->source);
  g_clear_pointer (&self->cards, g_ptr_array_unref);
  g_clear_pointer (&self->sections, g_ptr_array_unref);
  G_OBJECT_CLASS (plt_card_page_parent_class)->dispose (object);
}

static void
plt_card_page_class_init (PltCardPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_card_page_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("card-page"));
  gtk_widget_class_bind_template_child (widget_class, PltCardPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, PltCardPage, column);
  gtk_widget_class_bind_template_child (widget_class, PltCardPage, placeholder);
}

static void
plt_card_page_init (PltCardPage *self)
{
  self->cards = g_ptr_array_new ();
  self->sections = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
