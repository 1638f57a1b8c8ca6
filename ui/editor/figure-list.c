#include "editor/figure-list.h"

#include "editor/words.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TALLEST_PX 170
#define ENTRY_KEY "plateau-entry"

struct _PltFigureList
{
  GtkBox parent_instance;

  GtkListBox *list;
  GListModel *entries;
  const void *current; /* The entry that is marked, only to be compared; or NULL. */
};

G_DEFINE_FINAL_TYPE (PltFigureList, plt_figure_list, GTK_TYPE_BOX)

static void
update_row (GtkListBoxRow *row, PltFigureEntry *entry)
{
  GtkWidget *box = gtk_list_box_row_get_child (row);
  g_autofree char *count = plt_word_panel_count (plt_figure_entry_get_recipe (entry));

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (box)),
                      plt_figure_entry_get_name (entry));
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)), count);
  plt_set_accessible_label (row, plt_figure_entry_get_name (entry));
}

static GtkWidget *
row_new (void *entry, void *list)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE,
                                               "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                                               1, "single-line-mode", TRUE, NULL));
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "css-classes",
                                (const char *[]){ "caption", "dim-label", NULL }, NULL));
  g_object_set_data_full (G_OBJECT (row), ENTRY_KEY, g_object_ref (entry), g_object_unref);
  plt_set_css_class (row, "current", entry == PLT_FIGURE_LIST (list)->current);
  plt_connect (entry, "changed", update_row, row);
  update_row (GTK_LIST_BOX_ROW (row), entry);
  return row;
}

static void
on_activated (GtkWidget *list, GObject *row)
{
  gtk_widget_activate_action (list, "win.show-figure", "s",
                              plt_figure_entry_get_key (g_object_get_data (row, ENTRY_KEY)));
}

static void
update_visibility (PltFigureList *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), g_list_model_get_n_items (self->entries) > 0);
}

void
plt_figure_list_set_store (PltFigureList *self, PltFigureStore *store)
{
  self->entries = plt_figure_store_get_entries (store);
  gtk_list_box_bind_model (self->list, self->entries, row_new, self, NULL);
  plt_connect (self->entries, "items-changed", update_visibility, self);
  update_visibility (self);
}

/* The list's own selection would follow the focus, and so mark a figure that is not shown. */
void
plt_figure_list_select (PltFigureList *self, PltFigureEntry *entry)
{
  GtkListBoxRow *row;

  self->current = entry;
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    plt_set_css_class (GTK_WIDGET (row), "current",
                       g_object_get_data (G_OBJECT (row), ENTRY_KEY) == entry);
}

static void
plt_figure_list_class_init (PltFigureListClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "figurelist");
}

static void
plt_figure_list_init (PltFigureList *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  plt_set_accessible_label (self->list, _ ("Your Figures"));
  g_signal_connect (self->list, "row-activated", G_CALLBACK (on_activated), NULL);

  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", self->list, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (plt_label_new (_ ("Your Figures"), "heading")));
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                "propagate-natural-height", TRUE, "max-content-height", TALLEST_PX,
                                "child", viewport, NULL));
}
