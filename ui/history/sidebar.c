#include "history/sidebar.h"

#include "history/run-row.h"
#include "history/sweep-row.h"
#include "widgets/columns.h"
#include "widgets/gradual-list.h"
#include "widgets/widgets.h"

struct _PltSidebar
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkListView *list;
  GtkSingleSelection *selection;
  PltOutline *outline;
  gpointer awaited; /* To be marked once it has a row; or NULL. */
  guint awaiting_tick;
  bool is_selecting;
};

G_DEFINE_FINAL_TYPE (PltSidebar, plt_sidebar, ADW_TYPE_BIN)

static guint picked_signal;

static PltSweepEntry *
sweep_of (PltSidebar *self, gpointer entry)
{
  return PLT_IS_RUN_ENTRY (entry)
             ? plt_outline_find_sweep (self->outline, plt_run_entry_get_record (entry)->sweep)
             : entry;
}

/* The list's own activation takes a double click. */
static void
on_row_clicked (GtkWidget *row)
{
  gtk_widget_activate_action (row, "win.show-content", NULL);
}

static void
set_row (GtkListItem *item, GtkWidget *row)
{
  GtkGesture *click = gtk_gesture_click_new ();

  plt_connect (click, "released", on_row_clicked, row);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (click));
  gtk_list_item_set_child (item, row);
}

static void
bind_row (PltSidebar *self, GtkListItem *item)
{
  gpointer entry = gtk_list_item_get_item (item);

  if (PLT_IS_SWEEP_ENTRY (entry))
    {
      set_row (item, plt_sweep_row_new (self->outline, entry));
      return;
    }
  if (!PLT_IS_RUN_ROW (gtk_list_item_get_child (item)))
    set_row (item, g_object_new (PLT_TYPE_RUN_ROW, NULL));
  plt_run_row_set_entry (PLT_RUN_ROW (gtk_list_item_get_child (item)), entry,
                         sweep_of (self, entry));
}

static void
unbind_row (GtkListItemFactory *factory, GtkListItem *item)
{
  if (PLT_IS_RUN_ROW (gtk_list_item_get_child (item)))
    plt_run_row_set_entry (PLT_RUN_ROW (gtk_list_item_get_child (item)), NULL, NULL);
  else
    gtk_list_item_set_child (item, NULL);
}

static void
on_selection_changed (PltSidebar *self)
{
  gpointer entry = gtk_single_selection_get_selected_item (self->selection);

  if (self->is_selecting || entry == NULL)
    return;
  if (PLT_IS_SWEEP_ENTRY (entry))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-sweep", "s",
                                plt_sweep_entry_get_uuid (entry));
  else
    g_signal_emit (self, picked_signal, 0, entry);
}

/* Right opens the sweep that is marked, and Left closes it from any of its runs too. */
static gboolean
fold_by_key (GtkWidget *sidebar, GVariant *arguments, void *is_opening)
{
  PltSidebar *self = PLT_SIDEBAR (sidebar);
  gpointer entry = gtk_single_selection_get_selected_item (self->selection);
  PltSweepEntry *sweep = sweep_of (self, entry);
  const bool is_open = GPOINTER_TO_INT (is_opening);
  guint position = 0;

  if (sweep == NULL || plt_outline_is_open (self->outline, sweep) == is_open)
    return FALSE;
  if (entry != sweep && g_list_store_find (plt_outline_get_rows (self->outline), sweep, &position))
    gtk_single_selection_set_selected (self->selection, position);
  plt_outline_set_open (self->outline, sweep, is_open);
  return TRUE;
}

static void
on_activated (GtkWidget *sidebar)
{
  gtk_widget_activate_action (sidebar, "win.show-content", NULL);
}

static void
mark_awaited (PltSidebar *self)
{
  guint position = 0;
  const bool is_listed =
      self->awaited != NULL
      && g_list_store_find (plt_outline_get_rows (self->outline), self->awaited, &position)
      && position < g_list_model_get_n_items (G_LIST_MODEL (self->selection));

  self->is_selecting = true;
  gtk_single_selection_set_selected (self->selection,
                                     is_listed ? position : GTK_INVALID_LIST_POSITION);
  self->is_selecting = false;
  if (!is_listed)
    return;
  self->awaited = NULL;
  gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
}

static gboolean
on_frame_after_change (GtkWidget *sidebar, GdkFrameClock *clock, void *data)
{
  PltSidebar *self = PLT_SIDEBAR (sidebar);

  self->awaiting_tick = 0;
  if (self->awaited != NULL)
    mark_awaited (self);
  return G_SOURCE_REMOVE;
}

static void
on_entries_changed (PltSidebar *self)
{
  const bool is_empty = g_list_model_get_n_items (G_LIST_MODEL (self->selection)) == 0;

  gtk_stack_set_visible_child_name (self->stack, is_empty ? "empty" : "list");
  if (self->awaited != NULL && self->awaiting_tick == 0)
    self->awaiting_tick =
        gtk_widget_add_tick_callback (GTK_WIDGET (self), on_frame_after_change, NULL, NULL);
}

void
plt_sidebar_set_outline (PltSidebar *self, PltOutline *outline)
{
  g_autoptr (GtkSliceListModel) slice =
      gtk_slice_list_model_new (g_object_ref (G_LIST_MODEL (plt_outline_get_rows (outline))), 0, 0);

  self->outline = outline;
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (slice));
  plt_feed_gradually (GTK_WIDGET (self), slice);
}

void
plt_sidebar_select (PltSidebar *self, gpointer entry)
{
  PltSweepEntry *sweep = sweep_of (self, entry);

  if (sweep != NULL && sweep != entry)
    plt_outline_set_open (self->outline, sweep, true);
  self->awaited = entry;
  mark_awaited (self);
}

static void
plt_sidebar_class_init (PltSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  picked_signal = plt_signal_new_with (klass, "picked", PLT_TYPE_RUN_ENTRY);

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("sidebar"));
  gtk_widget_class_bind_template_child (widget_class, PltSidebar, stack);
  gtk_widget_class_bind_template_child (widget_class, PltSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, PltSidebar, selection);
  gtk_widget_class_bind_template_callback (widget_class, bind_row);
  gtk_widget_class_bind_template_callback (widget_class, unbind_row);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_entries_changed);
}

static void
plt_sidebar_init (PltSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  plt_make_one_tab_stop (GTK_WIDGET (self->list));

  /* The list would take these keys for itself. */
  plt_capture_keys (GTK_WIDGET (self), "Left", fold_by_key, GINT_TO_POINTER (false));
  plt_capture_keys (GTK_WIDGET (self), "Right", fold_by_key, GINT_TO_POINTER (true));
}
