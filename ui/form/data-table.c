#include "form/data-table.h"

#include "form/column-view.h"
#include "widgets/allocation.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

/* Widths are in heights of a row, so that they follow the font. */
#define NARROWEST_COLUMN 4.6
#define WIDEST_COLUMN 9
#define NUMBERS_WIDTH 1.5
#define ROW_PADDING_PX 6

#define FEWEST_ROWS 7
#define ONE_LINE_NAME_CHARS 12
#define VIEWS_PER_FRAME 1
#define ROWS_PER_CLICK 3
#define STRIPE_OPACITY 0.03f

struct _PltDataTable
{
  GtkWidget parent_instance;

  GtkWidget *corner;
  GtkLabel *row_numbers;
  GPtrArray *views; /* PltColumnView, in the order of the columns in sight. */
  GtkWidget *column_bar, *row_bar;
  GtkAdjustment *columns, *rows; /* Their values are the first column and row in sight. */

  PltDataSource *source;
  GtkRequisition size; /* As last allocated. */
  PltColumnLayout layout;
  size_t first_column, n_shown; /* What the first views hold now. */
  size_t cursor;                /* The column that has, or would take, the focus. */
  bool is_cursor_due, is_focus_due;
  guint updating; /* The tick callback, or 0. */
};

G_DEFINE_FINAL_TYPE (PltDataTable, plt_data_table, GTK_TYPE_WIDGET)

static const PltColumnReport *
report_of (PltDataTable *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);

  return preview != NULL && preview->columns->n_columns > 0 ? preview->columns : NULL;
}

static size_t
count_rows (PltDataTable *self)
{
  return report_of (self) != NULL ? plt_column_report_n_cells (report_of (self)) : 0;
}

static int32_t
measure_heading (PltDataTable *self)
{
  return plt_column_view_measure_heading (self->views->pdata[0]);
}

static int32_t
measure_numbers (PltDataTable *self)
{
  return (int32_t) (NUMBERS_WIDTH * self->layout.row_height);
}

/* Returns: the room for the cells, at the table's present size. */
static GtkRequisition
find_room (PltDataTable *self)
{
  const int width = gtk_widget_get_width (GTK_WIDGET (self)) - measure_numbers (self);
  const int height = gtk_widget_get_height (GTK_WIDGET (self)) - measure_heading (self);

  return (GtkRequisition){ MAX (width - plt_least_width (self->row_bar), 0),
                           MAX (height - plt_natural_height (self->column_bar, -1), 0) };
}

/* Returns: the first that is in sight, once @n_shown of @n_all are. */
static size_t
fit_adjustment (GtkAdjustment *adjustment, GtkWidget *bar, size_t n_all, size_t n_shown)
{
  gtk_adjustment_configure (adjustment, gtk_adjustment_get_value (adjustment), 0, (double) n_all, 1,
                            (double) n_shown, (double) n_shown);
  gtk_widget_set_child_visible (bar, n_shown < n_all);
  return (size_t) lround (gtk_adjustment_get_value (adjustment));
}

static void
show_row_numbers (PltDataTable *self)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (size_t i = 0; i < self->layout.n_rows; i++)
    g_string_append_printf (lines, i > 0 ? "\n%zu" : "%zu", self->layout.first_row + i + 1);
  plt_label_set_rows (self->row_numbers, lines->str, report_of (self), self->layout);
}

static void
add_view (PltDataTable *self)
{
  PltColumnView *view = plt_column_view_new (self->source);

  g_ptr_array_add (self->views, view);
  gtk_widget_insert_before (GTK_WIDGET (view), GTK_WIDGET (self), self->column_bar);
}

static void
show_columns (PltDataTable *self)
{
  for (size_t i = 0; i < self->views->len; i++)
    {
      gtk_widget_set_visible (self->views->pdata[i], i < self->n_shown);
      if (i < self->n_shown)
        plt_column_view_show (self->views->pdata[i], self->first_column + i, self->layout);
    }
}

static bool
focus_cursor (PltDataTable *self)
{
  const size_t n_views = MIN (self->n_shown, self->views->len);

  if (n_views == 0)
    return false;
  self->cursor = CLAMP (self->cursor, self->first_column, self->first_column + n_views - 1);

  GtkWidget *button =
      plt_column_view_get_button (self->views->pdata[self->cursor - self->first_column]);
  if (!gtk_widget_get_visible (button))
    return gtk_widget_grab_focus (GTK_WIDGET (self));
  return gtk_widget_get_focus_child (button) != NULL
         || gtk_widget_child_focus (button, GTK_DIR_TAB_FORWARD);
}

/* Returns: whether all the columns that fit have their views. */
static bool
update (PltDataTable *self)
{
  const PltColumnReport *report = report_of (self);
  const GtkRequisition room = find_room (self);
  const size_t n_fitting = (size_t) (room.width / (NARROWEST_COLUMN * self->layout.row_height));

  /* A column that was sought stays in sight as the table narrows. */
  self->is_cursor_due |= n_fitting < self->n_shown && self->cursor >= self->first_column
                         && self->cursor < self->first_column + self->n_shown;
  self->n_shown = CLAMP (n_fitting, 1, report->n_columns);
  self->layout.n_rows = MIN ((size_t) (room.height / self->layout.row_height), count_rows (self));
  self->layout.first_row =
      fit_adjustment (self->rows, self->row_bar, count_rows (self), self->layout.n_rows);
  self->first_column =
      fit_adjustment (self->columns, self->column_bar, report->n_columns, self->n_shown);
  if (self->is_cursor_due && room.width > 0)
    {
      self->cursor = MIN (self->cursor, report->n_columns - 1);
      self->first_column = CLAMP (
          self->first_column, self->cursor - MIN (self->cursor, self->n_shown - 1), self->cursor);
      gtk_adjustment_set_value (self->columns, (double) self->first_column);
      self->is_cursor_due = false;
    }
  for (int32_t i = 0; i < VIEWS_PER_FRAME && self->views->len < self->n_shown; i++)
    add_view (self);
  show_row_numbers (self);
  show_columns (self);
  plt_data_source_want_cells (self->source, self->first_column);
  plt_data_source_want_cells (self->source, self->first_column + self->n_shown - 1);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  return self->views->len >= self->n_shown;
}

static gboolean
on_frame (GtkWidget *table, GdkFrameClock *clock, void *data)
{
  PltDataTable *self = PLT_DATA_TABLE (table);

  if (report_of (self) != NULL && !update (self))
    return G_SOURCE_CONTINUE;
  if (self->is_focus_due && report_of (self) != NULL)
    focus_cursor (self);
  self->is_focus_due = false;
  self->updating = 0;
  return G_SOURCE_REMOVE;
}

static void
plan_update (PltDataTable *self)
{
  if (self->updating == 0)
    self->updating = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_frame, NULL, NULL);
}

void
plt_data_table_go_to (PltDataTable *self, size_t column, bool takes_focus)
{
  self->cursor = column;
  self->is_cursor_due = true;
  self->is_focus_due = takes_focus;
  plan_update (self);
}

static void
on_source_changed (PltDataTable *self)
{
  const PltColumnReport *report = report_of (self);
  g_autoptr (PangoLayout) sample = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");

  gtk_widget_set_visible (GTK_WIDGET (self), report != NULL);
  if (report == NULL)
    {
      self->n_shown = self->cursor = 0;
      gtk_adjustment_set_value (self->columns, 0);
      gtk_adjustment_set_value (self->rows, 0);
      show_columns (self);
      return;
    }
  pango_layout_get_pixel_size (sample, NULL, &self->layout.row_height);
  self->layout.row_height += ROW_PADDING_PX;
  self->layout.n_name_lines = 1;
  for (size_t i = 0; i < report->n_columns && self->layout.n_name_lines == 1; i++)
    self->layout.n_name_lines += g_utf8_strlen (report->names[i], -1) > ONE_LINE_NAME_CHARS;

  /* No view may be left with a column that has gone. */
  self->n_shown = CLAMP (self->n_shown, 1, report->n_columns);
  self->first_column = MIN (self->first_column, report->n_columns - self->n_shown);
  show_columns (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  plan_update (self);
}

/* Returns: whether it moved, or else the page may scroll. */
static bool
move (GtkAdjustment *adjustment, double by)
{
  const double before = gtk_adjustment_get_value (adjustment);

  gtk_adjustment_set_value (adjustment, before + by);
  return gtk_adjustment_get_value (adjustment) != before;
}

static gboolean
on_scroll (GtkEventControllerScroll *controller, double dx, double dy, PltDataTable *self)
{
  const bool is_sideways =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller))
      & GDK_SHIFT_MASK;
  const bool is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  const double rows_per_unit = is_wheel ? ROWS_PER_CLICK : 1.0 / self->layout.row_height;
  const double columns_per_unit = is_wheel ? 1 : rows_per_unit / NARROWEST_COLUMN;

  if (is_sideways || fabs (dx) > fabs (dy))
    return move (self->columns, (dx + dy) * columns_per_unit);
  return move (self->rows, dy * rows_per_unit);
}

/* Returns: where the focus is within the table, in a column's menu too; or NULL. */
static GtkWidget *
find_focus (PltDataTable *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  return focus != NULL
                 && (focus == GTK_WIDGET (self)
                     || gtk_widget_is_ancestor (focus, GTK_WIDGET (self)))
             ? focus
             : NULL;
}

static bool
is_in_menu (PltDataTable *self)
{
  GtkWidget *focus = find_focus (self);

  return focus != NULL && gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) != NULL;
}

/* Without roles there is nothing in a column to take the focus, so the table itself scrolls. */
static void
move_cursor (PltDataTable *self, ptrdiff_t by)
{
  const ptrdiff_t last = (ptrdiff_t) report_of (self)->n_columns - 1;
  guint view = 0;

  if (!plt_data_source_get_preview (self->source)->has_roles)
    {
      move (self->columns, (double) by);
      return;
    }
  if (!self->is_focus_due
      && g_ptr_array_find (self->views, gtk_widget_get_focus_child (GTK_WIDGET (self)), &view))
    self->cursor = self->first_column + view;
  plt_data_table_go_to (self, (size_t) CLAMP ((ptrdiff_t) self->cursor + by, 0, last), true);
}

static gboolean
on_key (PltDataTable *self, guint key, guint code, GdkModifierType modifiers)
{
  if (is_in_menu (self) || report_of (self) == NULL
      || (modifiers & gtk_accelerator_get_default_mod_mask ()))
    return GDK_EVENT_PROPAGATE;

  const ptrdiff_t page = (ptrdiff_t) self->n_shown, all = (ptrdiff_t) report_of (self)->n_columns;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_cursor (self, key == GDK_KEY_Left ? -1 : 1);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_cursor (self, key == GDK_KEY_Page_Up ? -page : page);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_cursor (self, key == GDK_KEY_Home ? -all : all);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move (self->rows, key == GDK_KEY_Up ? -1 : 1);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
plt_data_table_focus (GtkWidget *table, GtkDirectionType direction)
{
  PltDataTable *self = PLT_DATA_TABLE (table);

  if (is_in_menu (self))
    return gtk_widget_child_focus (gtk_widget_get_focus_child (table), direction);
  return find_focus (self) == NULL && focus_cursor (self);
}

static void
plt_data_table_measure (GtkWidget *table, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  PltDataTable *self = PLT_DATA_TABLE (table);
  const int frame = measure_heading (self) + plt_natural_height (self->column_bar, -1);
  const int n_rows = (int) count_rows (self), row_height = self->layout.row_height;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = *natural = measure_numbers (self) + (int) (NARROWEST_COLUMN * row_height)
                            + plt_least_width (self->row_bar);
      return;
    }
  *minimum = frame + MIN (n_rows, FEWEST_ROWS) * row_height;
  *natural = frame + n_rows * row_height;
}

/* What does not fit is cut off, until the next update has fewer rows or columns. */
static void
place (GtkWidget *child, int x, int y, int width, int height)
{
  const int wide_enough = MAX (width, plt_least_width (child));
  int least_height = 0;

  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, wide_enough, &least_height, NULL, NULL,
                      NULL);
  gtk_widget_size_allocate (child,
                            &(GtkAllocation){ x, y, wide_enough, MAX (height, least_height) }, -1);
}

static void
plt_data_table_size_allocate (GtkWidget *table, int width, int height, int baseline)
{
  PltDataTable *self = PLT_DATA_TABLE (table);
  const GtkRequisition room = find_room (self);
  const int left = measure_numbers (self), top = measure_heading (self);
  const int n_shown = (int) MAX (self->n_shown, 1);
  const int full_width = gtk_widget_get_child_visible (self->row_bar) ? room.width : width - left;
  const int span = MIN (full_width, n_shown * WIDEST_COLUMN * self->layout.row_height);

  place (self->corner, 0, 0, width, top);
  place (GTK_WIDGET (self->row_numbers), 0, top, left, room.height);
  for (int i = 0; i < MIN (n_shown, (int) self->views->len); i++)
    place (self->views->pdata[i], left + span * i / n_shown, 0,
           span * (i + 1) / n_shown - span * i / n_shown, height);
  place (self->column_bar, left, top + room.height, room.width, 0);
  place (self->row_bar, left + room.width, top, 0, room.height);
  if (width != self->size.width || height != self->size.height)
    plan_update (self);
  self->size = (GtkRequisition){ width, height };
}

static void
plt_data_table_snapshot (GtkWidget *table, GtkSnapshot *snapshot)
{
  PltDataTable *self = PLT_DATA_TABLE (table);
  const float top = (float) gtk_widget_get_allocated_height (self->corner);
  const float width = (float) gtk_widget_get_width (table), step = (float) self->layout.row_height;
  GdkRGBA stripe;

  gtk_style_context_get_color (gtk_widget_get_style_context (table), &stripe);
  stripe.alpha = STRIPE_OPACITY;
  for (size_t i = (self->layout.first_row + 1) % 2; i < self->layout.n_rows; i += 2)
    gtk_snapshot_append_color (snapshot, &stripe,
                               &GRAPHENE_RECT_INIT (0, top + (float) i * step, width, step));
  GTK_WIDGET_CLASS (plt_data_table_parent_class)->snapshot (table, snapshot);
}

PltDataTable *
plt_data_table_new (PltDataSource *source)
{
  PltDataTable *self =
      g_object_new (PLT_TYPE_DATA_TABLE, "overflow", GTK_OVERFLOW_HIDDEN, "focusable", TRUE, NULL);

  self->source = source;
  add_view (self);
  plt_connect (source, "changed", on_source_changed, self);
  on_source_changed (self);
  return self;
}

static void
plt_data_table_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  g_clear_pointer (&PLT_DATA_TABLE (object)->views, g_ptr_array_unref);
  G_OBJECT_CLASS (plt_data_table_parent_class)->dispose (object);
}

static void
plt_data_table_class_init (PltDataTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_data_table_dispose;
  widget_class->measure = plt_data_table_measure;
  widget_class->size_allocate = plt_data_table_size_allocate;
  widget_class->snapshot = plt_data_table_snapshot;
  widget_class->focus = plt_data_table_focus;
  gtk_widget_class_set_css_name (widget_class, "datatable");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static GtkWidget *
add_scrollbar (PltDataTable *self, GtkOrientation orientation, GtkAdjustment **adjustment)
{
  GtkWidget *bar = gtk_scrollbar_new (orientation, NULL);

  *adjustment = gtk_scrollbar_get_adjustment (GTK_SCROLLBAR (bar));
  plt_connect (*adjustment, "value-changed", plan_update, self);
  gtk_widget_set_direction (bar, GTK_TEXT_DIR_LTR);
  gtk_widget_set_parent (bar, GTK_WIDGET (self));
  return bar;
}

static void
plt_data_table_init (PltDataTable *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *wheel =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);

  self->views = g_ptr_array_new ();
  self->corner = g_object_new (ADW_TYPE_BIN, "css-name", "corner", NULL);
  self->row_numbers = plt_label_new (NULL, "row-numbers");
  g_object_set (self->row_numbers, "xalign", 1.0, "yalign", 0.0, "justify", GTK_JUSTIFY_RIGHT,
                NULL);
  gtk_widget_set_parent (self->corner, GTK_WIDGET (self));
  gtk_widget_set_parent (GTK_WIDGET (self->row_numbers), GTK_WIDGET (self));
  self->column_bar = add_scrollbar (self, GTK_ORIENTATION_HORIZONTAL, &self->columns);
  self->row_bar = add_scrollbar (self, GTK_ORIENTATION_VERTICAL, &self->rows);
  plt_connect (keys, "key-pressed", on_key, self);
  g_signal_connect (wheel, "scroll", G_CALLBACK (on_scroll), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), wheel);
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  plt_set_accessible_label (self, _ ("The first rows of the data"));
}
