#include "cards/enlarged.h"

#include "cards/card-feed.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ACTION "win.enlarge-plot"

static GtkWidget *
header_new (const char *title, const char *subtitle)
{
  GtkWidget *header = g_object_new (ADW_TYPE_HEADER_BAR, "title-widget",
                                    adw_window_title_new (title, subtitle), NULL);
  GtkWidget *back = plt_icon_button_new ("go-previous-symbolic", _ ("Back to All Plots"));

  gtk_actionable_set_action_name (GTK_ACTIONABLE (back), ACTION);
  adw_header_bar_pack_start (ADW_HEADER_BAR (header), back);
  return header;
}

static void
focus_plot_once (GtkWidget *card)
{
  g_signal_handlers_disconnect_by_func (card, focus_plot_once, NULL);
  gtk_widget_child_focus (card, GTK_DIR_TAB_FORWARD);
}

GtkWidget *
plt_enlarged_new (PltFigureCard *original, const char *subtitle)
{
  PltFigureSource *source = plt_figure_card_get_source (original);
  const PltFigureSourceClass *methods = PLT_FIGURE_SOURCE_GET_CLASS (source);
  const PltFigureSpec *spec = plt_figure_card_get_spec (original);
  GtkWidget *page = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *card = GTK_WIDGET (plt_figure_card_new (source, spec, PLT_CARD_ENLARGED));
  GtkWidget *scrubber = methods->new_scrubber != NULL ? methods->new_scrubber (source) : NULL;
  GtkEventController *keys = gtk_shortcut_controller_new ();
  PltCardFeed *feed = plt_card_feed_new (page, source);
  g_autoptr (GPtrArray) cards = g_ptr_array_new ();

  gtk_widget_add_css_class (page, "enlarged");
  gtk_box_append (GTK_BOX (page), header_new (_ (spec->label), subtitle));
  gtk_box_append (GTK_BOX (page),
                  g_object_new (ADW_TYPE_BIN, "child", card, "vexpand", TRUE, NULL));
  if (scrubber != NULL)
    gtk_box_append (GTK_BOX (page), scrubber);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0), gtk_named_action_new (ACTION)));
  gtk_shortcut_controller_set_scope (GTK_SHORTCUT_CONTROLLER (keys), GTK_SHORTCUT_SCOPE_MANAGED);
  gtk_widget_add_controller (page, keys);
  g_signal_connect_after (card, "map", G_CALLBACK (focus_plot_once), NULL);

  g_ptr_array_add (cards, card);
  plt_card_feed_set_cards (feed, cards);
  g_object_set_data_full (G_OBJECT (page), "feed", feed, g_object_unref);
  return page;
}
