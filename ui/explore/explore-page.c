#include "explore/explore-page.h"

#include "explore/explore-layout.h"
#include "explore/panes.h"
#include "explore/scrubber.h"
#include "widgets/widgets.h"

struct _PltExplorePage
{
  AdwBin parent_instance;

  PltListTabs *lists;
  PltPanes *panes;
};

G_DEFINE_FINAL_TYPE (PltExplorePage, plt_explore_page, ADW_TYPE_BIN)

/* A table among the plots is the longer one, so it comes first. */
bool
plt_explore_page_focus_search (PltExplorePage *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));
  const bool is_searching_pane =
      GTK_IS_TEXT (focus) && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->panes));

  return (!is_searching_pane && plt_panes_focus_search (self->panes))
         || plt_list_tabs_focus_search (self->lists);
}

GtkWidget *
plt_explore_page_new (PltExploration *exploration, PltFigureSource *source, GtkWidget *summary,
                      GtkWidget *controls)
{
  GtkWidget *column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", column, NULL);
  GtkScrolledWindow *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand",
                    TRUE, "child", viewport, NULL);
  GtkBox *page = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  PltExplorePage *self = g_object_new (PLT_TYPE_EXPLORE_PAGE, "child", page, NULL);

  /* The scrubber stays in sight while a narrow window scrolls. */
  gtk_box_append (page, GTK_WIDGET (scroller));
  gtk_box_append (page, plt_scrubber_new (exploration));

  self->lists = plt_list_tabs_new (exploration, controls);
  self->panes = plt_panes_new (exploration, source);
  gtk_widget_add_css_class (column, "explore");
  gtk_box_append (GTK_BOX (column), summary);
  gtk_box_append (GTK_BOX (column), plt_explore_layout_new (self->lists, GTK_WIDGET (self->panes)));
  plt_connect (gtk_scrolled_window_get_vadjustment (scroller), "value-changed",
               plt_figure_source_changed, source);
  plt_connect (gtk_scrolled_window_get_vadjustment (scroller), "changed", plt_figure_source_changed,
               source);
  return GTK_WIDGET (self);
}

static void
plt_explore_page_class_init (PltExplorePageClass *klass)
{
}

static void
plt_explore_page_init (PltExplorePage *self)
{
}
