#include "explore/list-tabs.h"

#include "explore/item-table.h"
#include "io/bytes/json.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MEMORY_KEY "lists"
#define WHOLE_KEY "whole"
#define WHOLE_MARGIN_PX 12
#define CONTROLS_WIDTH_PX 320 /* Under the whole table. */

struct _PltListTabs
{
  GtkBox parent_instance;

  PltExploration *exploration;
  GtkWidget *card, *tab_bar, *controls;
  GtkToggleButton *tabs[PLT_MAX_LISTS];
  PltItemTable *tables[PLT_MAX_LISTS]; /* Each is made when it first comes to the front. */
  GtkToggleButton *wideners[PLT_MAX_LISTS];
  size_t front;
  bool is_following;
  bool owes_search; /* It was asked for before the run was in memory. */
};

G_DEFINE_FINAL_TYPE (PltListTabs, plt_list_tabs, GTK_TYPE_BOX)

static const PltList *
nth_list (PltListTabs *self, size_t index)
{
  return index < PLT_MAX_LISTS ? plt_exploration_get_presenter (self->exploration)->lists[index]
                               : NULL;
}

static bool
is_whole (PltListTabs *self)
{
  return plt_json_is_true (plt_exploration_get_memory (self->exploration, MEMORY_KEY), WHOLE_KEY);
}

static bool
has_more_columns (const PltList *list)
{
  for (const PltItemColumn *column = list->columns + 1; column->heading != NULL; column++)
    if (!column->is_brief)
      return true;
  return false;
}

static void
show_front_table (PltListTabs *self)
{
  GtkWidget *widener = GTK_WIDGET (self->wideners[self->front]);

  for (size_t i = 0; i < PLT_MAX_LISTS; i++)
    if (self->tables[i] != NULL)
      gtk_widget_set_visible (GTK_WIDGET (self->tables[i]), i == self->front);
  plt_item_table_set_whole (self->tables[self->front], is_whole (self));
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (widener), is_whole (self));
  g_object_set (self->controls, "halign", is_whole (self) ? GTK_ALIGN_START : GTK_ALIGN_FILL,
                "width-request", is_whole (self) ? CONTROLS_WIDTH_PX : -1, NULL);
  gtk_button_set_icon_name (GTK_BUTTON (widener),
                            is_whole (self) ? "go-first-symbolic" : "go-last-symbolic");
}

static void
on_widener_toggled (PltListTabs *self, GtkToggleButton *widener)
{
  if (gtk_toggle_button_get_active (widener) == is_whole (self))
    return;
  json_object_set_boolean_member (plt_exploration_get_memory (self->exploration, MEMORY_KEY),
                                  WHOLE_KEY, gtk_toggle_button_get_active (widener));
  plt_exploration_save_soon (self->exploration);
  show_front_table (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
add_table (PltListTabs *self, size_t index)
{
  GtkWidget *widener = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "has-frame", FALSE, "visible",
                                     has_more_columns (nth_list (self, index)), NULL);

  self->tables[index] = plt_item_table_new (self->exploration, index);
  self->wideners[index] = GTK_TOGGLE_BUTTON (widener);
  plt_label_icon_button (widener, _ ("Whole Table"));
  plt_connect (widener, "toggled", on_widener_toggled, self);
  plt_item_table_add_button (self->tables[index], widener);
  gtk_box_append (GTK_BOX (self->card), GTK_WIDGET (self->tables[index]));
}

/* A list of one item offers no choice, unless it is what the plots are of. */
static bool
is_offered (PltListTabs *self, const PltSelection *selection, size_t index)
{
  const PltList *list = nth_list (self, index);
  const size_t n_items = selection != NULL && !list->is_pane ? list->count (selection) : 0;

  return n_items > 1 || (n_items == 1 && (index > 0 || nth_list (self, 1) == NULL));
}

static void
follow_exploration (PltListTabs *self)
{
  const PltSelection *selection = plt_exploration_get_selection (self->exploration);
  size_t n_offered = 0;

  self->is_following = true;
  for (size_t i = 0; nth_list (self, i) != NULL; i++)
    {
      const bool is_tab = is_offered (self, selection, i);

      n_offered += is_tab;
      gtk_widget_set_visible (GTK_WIDGET (self->tabs[i]),
                              is_tab || (selection != NULL && i == selection->front));
    }
  gtk_widget_set_visible (self->card, n_offered > 0);
  gtk_widget_set_visible (
      self->tab_bar,
      n_offered > 1 || (n_offered > 0 && !is_offered (self, selection, selection->front)));
  gtk_widget_set_visible (GTK_WIDGET (self),
                          n_offered > 0 || gtk_widget_get_visible (self->controls));
  if (n_offered > 0)
    {
      self->front = selection->front;
      if (self->tables[self->front] == NULL)
        add_table (self, self->front);
      gtk_toggle_button_set_active (self->tabs[self->front], TRUE);
      show_front_table (self);
    }
  self->is_following = false;
  if (self->owes_search)
    plt_list_tabs_focus_search (self);
}

static void
on_tab_toggled (PltListTabs *self)
{
  for (size_t i = 0; !self->is_following && nth_list (self, i) != NULL; i++)
    if (i != self->front && gtk_toggle_button_get_active (self->tabs[i]))
      plt_exploration_set_front (self->exploration, i);
}

int
plt_list_tabs_get_whole_width (PltListTabs *self)
{
  return plt_list_tabs_has_list (self) && is_whole (self)
             ? plt_item_table_get_whole_width (self->tables[self->front]) + WHOLE_MARGIN_PX
             : 0;
}

bool
plt_list_tabs_has_list (PltListTabs *self)
{
  return gtk_widget_get_visible (self->card);
}

bool
plt_list_tabs_focus_search (PltListTabs *self)
{
  self->owes_search = plt_exploration_get_selection (self->exploration) == NULL;
  return self->owes_search
         || (plt_list_tabs_has_list (self)
             && plt_item_table_focus_search (self->tables[self->front]));
}

PltListTabs *
plt_list_tabs_new (PltExploration *exploration, GtkWidget *controls)
{
  PltListTabs *self = g_object_new (PLT_TYPE_LIST_TABS, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "spacing", 8, NULL);

  self->exploration = g_object_ref (exploration);
  self->controls = controls;
  for (size_t i = 0; nth_list (self, i) != NULL; i++)
    {
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", _ (nth_list (self, i)->title),
                                       "ellipsize", PANGO_ELLIPSIZE_END, NULL);

      self->tabs[i] = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", label, "has-frame", FALSE,
                                    "hexpand", TRUE, "group", i > 0 ? self->tabs[0] : NULL, NULL);
      plt_set_accessible_label (self->tabs[i], _ (nth_list (self, i)->title));
      plt_connect (self->tabs[i], "toggled", on_tab_toggled, self);
      gtk_box_append (GTK_BOX (self->tab_bar), GTK_WIDGET (self->tabs[i]));
    }
  gtk_box_append (GTK_BOX (self), controls);
  plt_connect (exploration, "changed", follow_exploration, self);
  plt_connect (controls, "notify::visible", follow_exploration, self);
  follow_exploration (self);
  return self;
}

static void
plt_list_tabs_finalize (GObject *object)
{
  g_object_unref (PLT_LIST_TABS (object)->exploration);
  G_OBJECT_CLASS (plt_list_tabs_parent_class)->finalize (object);
}

static void
plt_list_tabs_class_init (PltListTabsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_list_tabs_finalize;
}

static void
plt_list_tabs_init (PltListTabs *self)
{
  self->card = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "vexpand", TRUE,
                             "overflow", GTK_OVERFLOW_HIDDEN, "css-classes",
                             (const char *[]){ "card", "table", NULL }, NULL);
  self->tab_bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  gtk_widget_add_css_class (self->tab_bar, "list-tabs");
  gtk_box_append (GTK_BOX (self->card), self->tab_bar);
  gtk_box_append (GTK_BOX (self), self->card);
}
