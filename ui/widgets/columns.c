#include "widgets/columns.h"

#include "widgets/widgets.h"

typedef struct
{
  GtkColumnViewColumn *column;
  GCompareDataFunc compare;
  void *data;
} Ordering;

GtkWidget *
plt_columns_get_last_heading (GtkColumnView *view)
{
  return gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (view)));
}

GtkColumnViewColumn *
plt_columns_append (GtkColumnView *view, const char *heading, GtkListItemFactory *factory,
                    bool is_number)
{
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (heading, factory);

  gtk_column_view_column_set_expand (column, TRUE);
  gtk_column_view_append_column (view, column);
  if (!is_number)
    return column;

  /* The arrow of sorting goes before the text, which then ends where the numbers do.
   */
  GtkWidget *box = gtk_widget_get_first_child (plt_columns_get_last_heading (view));
  gtk_widget_set_halign (box, GTK_ALIGN_END);
  g_object_set (gtk_widget_get_first_child (box), "justify", GTK_JUSTIFY_RIGHT, NULL);
  gtk_box_reorder_child_after (GTK_BOX (box), gtk_widget_get_last_child (box), NULL);
  return column;
}

GtkWidget *
plt_columns_get_rows (GtkColumnView *view)
{
  return gtk_widget_get_last_child (GTK_WIDGET (view));
}

/* GTK does not tell which column it sorts by. So its sorter is given itself to compare, and the
 * column that is asked signs it. */
static int
compare_rows (const void *a, const void *b, void *data)
{
  const Ordering *ordering = data;

  if (!GTK_IS_SORTER ((void *) a))
    return ordering->compare != NULL ? ordering->compare (a, b, ordering->data) : 0;
  g_object_set_data ((GObject *) a, "sorted-column", ordering->column);
  return GTK_ORDERING_SMALLER;
}

GtkColumnViewColumn *
plt_columns_find_sorted (GtkSorter *sorter, bool *is_descending)
{
  g_autoptr (GObject) other = g_object_new (G_TYPE_OBJECT, NULL);

  *is_descending = gtk_sorter_compare (sorter, sorter, other) == GTK_ORDERING_LARGER;
  return g_object_steal_data (G_OBJECT (sorter), "sorted-column");
}

static gboolean
sort_by_key (GtkWidget *heading, GVariant *arguments, void *column)
{
  GtkColumnView *view = gtk_column_view_column_get_column_view (column);
  bool is_descending = false;
  const bool reverses =
      plt_columns_find_sorted (gtk_column_view_get_sorter (view), &is_descending) == column
      && !is_descending;

  gtk_column_view_sort_by_column (view, column,
                                  reverses ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  return TRUE;
}

void
plt_capture_keys (GtkWidget *widget, const char *keys, GtkShortcutFunc act, void *data)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (controller),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys),
                        gtk_callback_action_new (act, data, NULL)));
  gtk_widget_add_controller (widget, controller);
}

static gboolean
tab_past_rows (GtkWidget *rows, GVariant *arguments, void *data)
{
  const GtkDirectionType direction = GPOINTER_TO_INT (data);
  GtkWidget *row = gtk_widget_get_focus_child (rows);

  if (row != NULL && direction == GTK_DIR_TAB_FORWARD && gtk_widget_child_focus (row, direction))
    return TRUE;
  gtk_widget_set_can_focus (rows, FALSE);
  g_signal_emit_by_name (gtk_widget_get_root (rows), "move-focus", direction);
  gtk_widget_set_can_focus (rows, TRUE);
  return TRUE;
}

void
plt_make_one_tab_stop (GtkWidget *rows)
{
  plt_capture_keys (rows, "Tab", tab_past_rows, GINT_TO_POINTER (GTK_DIR_TAB_FORWARD));
  plt_capture_keys (rows, "<Shift>Tab", tab_past_rows, GINT_TO_POINTER (GTK_DIR_TAB_BACKWARD));
}

void
plt_columns_let_last_sort (GtkColumnView *view, GCompareDataFunc compare, void *data)
{
  GListModel *columns = gtk_column_view_get_columns (view);
  g_autoptr (GtkColumnViewColumn) column =
      g_list_model_get_item (columns, g_list_model_get_n_items (columns) - 1);
  GtkWidget *heading = plt_columns_get_last_heading (view);
  const Ordering ordering = { column, compare, data };
  g_autoptr (GtkCustomSorter) sorter =
      gtk_custom_sorter_new (compare_rows, g_memdup2 (&ordering, sizeof ordering), g_free);

  gtk_column_view_column_set_sorter (column, GTK_SORTER (sorter));
  gtk_widget_set_can_focus (gtk_widget_get_parent (heading), TRUE);
  gtk_widget_set_focusable (heading, TRUE);
  plt_set_accessible_label (heading, gtk_column_view_column_get_title (column));
  plt_capture_keys (heading, "space|Return", sort_by_key, column);
}

/* Left to GTK 4.8.3, such a click leaves the selection as it was. */
static void
on_rows_pressed (GtkEventController *click, int n_presses, double x, double y, GtkWidget *rows)
{
  const GdkModifierType held = gtk_event_controller_get_current_event_state (click);
  GtkWidget *row = gtk_widget_pick (rows, x, y, GTK_PICK_DEFAULT);

  while (row != NULL && gtk_widget_get_parent (row) != rows)
    row = gtk_widget_get_parent (row);
  if (row == NULL || !(held & GDK_CONTROL_MASK))
    return;
  gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (row);
  gtk_widget_activate_action (row, "listitem.select", "(bb)", TRUE, (held & GDK_SHIFT_MASK) != 0);
}

void
plt_columns_mend_ctrl_click (GtkColumnView *view)
{
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());

  gtk_event_controller_set_propagation_phase (click, GTK_PHASE_CAPTURE);
  g_signal_connect (click, "pressed", G_CALLBACK (on_rows_pressed), plt_columns_get_rows (view));
  gtk_widget_add_controller (plt_columns_get_rows (view), click);
}

/* By a screen reader, since the pointer does not reach the box itself. The model may refuse. */
static void
on_check_toggled (GtkListItem *cell, GtkWidget *check)
{
  if (gtk_list_item_get_item (cell) == NULL
      || gtk_check_button_get_active (GTK_CHECK_BUTTON (check))
             == gtk_list_item_get_selected (cell))
    return;
  gtk_widget_activate_action (check, "list.select-item", "(ubb)", gtk_list_item_get_position (cell),
                              TRUE, FALSE);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (check), gtk_list_item_get_selected (cell));
}

/* A click is as one with Ctrl, to which Shift adds the rows between. */
static void
on_check_pressed (GtkListItem *cell, int n_presses, double x, double y, GtkEventController *click)
{
  const gboolean extends =
      (gtk_event_controller_get_current_event_state (click) & GDK_SHIFT_MASK) != 0;

  gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_activate_action (gtk_list_item_get_child (cell), "list.select-item", "(ubb)",
                              gtk_list_item_get_position (cell), TRUE, extends);
}

GtkWidget *
plt_columns_check_new (GtkListItem *cell)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "can-focus", FALSE, "can-target", FALSE, NULL);
  GtkGesture *click = gtk_gesture_click_new ();

  g_object_bind_property (cell, "selected", check, "active", G_BINDING_SYNC_CREATE);
  plt_connect (check, "toggled", on_check_toggled, cell);
  plt_connect (click, "pressed", on_check_pressed, cell);
  gtk_widget_add_controller (box, GTK_EVENT_CONTROLLER (click));
  gtk_box_append (GTK_BOX (box), check);
  return box;
}

void
plt_columns_name_row (GtkListItem *cell, const char *name)
{
  plt_set_accessible_label (
      gtk_widget_get_parent (gtk_widget_get_parent (gtk_list_item_get_child (cell))), name);
}

void
plt_columns_trim (GtkColumnView *view)
{
  GListModel *columns = gtk_column_view_get_columns (view);

  while (g_list_model_get_n_items (columns) > 1)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, 1);

      gtk_column_view_remove_column (view, column);
    }
}
