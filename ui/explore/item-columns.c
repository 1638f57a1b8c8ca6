#include "explore/item-columns.h"

#include "widgets/columns.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define NARROWEST_NAME_CHARS 6
#define WIDEST_TEXT_CHARS 32
#define LIST_KEY "list"
#define COLUMN_KEY "column"
#define LABEL_KEY "label"
#define CHECK_KEY "check"
#define FLAG_KEY "flag"

static size_t
column_of (void *object)
{
  return GPOINTER_TO_SIZE (g_object_get_data (object, COLUMN_KEY));
}

/* The first column of words after the name says what is wrong. */
static void
show_concern (GtkWidget *flag, const PltList *spec, const PltSelection *selection, size_t item)
{
  size_t column = 1;

  gtk_widget_set_visible (flag, spec->concern (selection, item) > 0);
  while (spec->columns[column].heading != NULL && spec->columns[column].is_number)
    column++;
  if (!gtk_widget_get_visible (flag) || spec->columns[column].heading == NULL)
    return;

  g_autofree char *finding = spec->cell (selection, item, column);
  if (g_strcmp0 (finding, gtk_widget_get_tooltip_text (flag)) != 0)
    g_object_set (flag, "tooltip-text", finding, NULL);
  plt_set_accessible_label (flag, finding);
}

static void
fill_cell (GtkListItem *cell)
{
  PltItemList *list = g_object_get_data (G_OBJECT (cell), LIST_KEY);
  const ptrdiff_t item = plt_item_list_item_at (list, gtk_list_item_get_position (cell));

  if (item < 0 || gtk_list_item_get_item (cell) == NULL)
    return;

  const PltList *spec = plt_item_list_get_spec (list);
  const PltSelection *selection =
      plt_exploration_get_selection (plt_item_list_get_exploration (list));
  g_autofree char *text = spec->cell (selection, (size_t) item, column_of (cell));
  GtkLabel *label = g_object_get_data (G_OBJECT (cell), LABEL_KEY);
  GtkWidget *flag = g_object_get_data (G_OBJECT (cell), FLAG_KEY);
  GtkWidget *check = g_object_get_data (G_OBJECT (cell), CHECK_KEY);

  if (g_strcmp0 (text, gtk_label_get_text (label)) != 0)
    {
      gtk_label_set_text (label, text);
      if (column_of (cell) == 0)
        plt_columns_name_row (cell, text);
      if (check != NULL)
        plt_set_accessible_label (check, text);
    }
  if (flag != NULL)
    show_concern (flag, spec, selection, (size_t) item);
}

static gboolean
show_whole_text (GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

/* A name has a check box before it if several can be picked, and may be flagged. */
static GtkWidget *
name_cell_new (GtkListItem *cell, const PltList *spec, GtkWidget *label)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 5);

  if (spec->most_picks > 1)
    {
      GtkWidget *check = plt_columns_check_new (cell);

      gtk_box_append (GTK_BOX (box), check);
      g_object_set_data (G_OBJECT (cell), CHECK_KEY, gtk_widget_get_first_child (check));
    }
  gtk_box_append (GTK_BOX (box), label);
  if (spec->concern == NULL)
    return box;

  GtkWidget *flag =
      g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic", "visible", FALSE, NULL);
  gtk_widget_add_css_class (flag, "warning");
  plt_set_accessible_label (flag, _ ("Warning"));
  gtk_box_append (GTK_BOX (box), flag);
  g_object_set_data (G_OBJECT (cell), FLAG_KEY, flag);
  return box;
}

static void
set_up_cell (GObject *factory, GtkListItem *cell, PltItemList *list)
{
  const PltList *spec = plt_item_list_get_spec (list);
  const size_t column = column_of (factory);
  const bool is_number = spec->columns[column].is_number;
  GtkWidget *label = GTK_WIDGET (plt_label_new (NULL, is_number ? "numeric" : NULL));

  g_object_set (label, "hexpand", TRUE, "single-line-mode", TRUE, NULL);
  if (is_number && column > 0)
    gtk_label_set_xalign (GTK_LABEL (label), 1);
  else if (!is_number)
    {
      g_object_set (label, "ellipsize", column == 0 ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END,
                    "width-chars", NARROWEST_NAME_CHARS, "max-width-chars", WIDEST_TEXT_CHARS,
                    "has-tooltip", TRUE, NULL);
      g_signal_connect (label, "query-tooltip", G_CALLBACK (show_whole_text), NULL);
    }
  gtk_list_item_set_child (cell, column == 0 ? name_cell_new (cell, spec, label) : label);
  g_object_set_data (G_OBJECT (cell), LABEL_KEY, label);
  g_object_set_data (G_OBJECT (cell), LIST_KEY, list);
  g_object_set_data (G_OBJECT (cell), COLUMN_KEY, GSIZE_TO_POINTER (column));
  plt_connect (list, "refreshed", fill_cell, cell);
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *cell)
{
  fill_cell (cell);
}

static void
on_sorter_changed (PltItemList *list, GtkSorterChange change, GtkSorter *sorter)
{
  bool is_descending = false;
  GtkColumnViewColumn *column = plt_columns_find_sorted (sorter, &is_descending);

  plt_item_list_sort (list, column != NULL ? (ptrdiff_t) column_of (column) : -1, is_descending);
}

void
plt_item_columns_connect_sorting (GtkColumnView *view, PltItemList *list)
{
  plt_connect (gtk_column_view_get_sorter (view), "changed", on_sorter_changed, list);
}

void
plt_item_columns_append (GtkColumnView *view, PltItemList *list, size_t index)
{
  const PltList *spec = plt_item_list_get_spec (list);
  const bool is_number = spec->columns[index].is_number;
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_object_set_data (G_OBJECT (factory), COLUMN_KEY, GSIZE_TO_POINTER (index));
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), list);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), NULL);

  GtkColumnViewColumn *column =
      plt_columns_append (view, _ (spec->columns[index].heading), factory, is_number && index > 0);
  g_object_set_data (G_OBJECT (column), COLUMN_KEY, GSIZE_TO_POINTER (index));
  gtk_column_view_column_set_expand (column, index == 0);
  if (!is_number || spec->value != NULL)
    plt_columns_let_last_sort (view, NULL, NULL);
}
