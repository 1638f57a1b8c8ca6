#include "compare/compare-layout.h"

#include "widgets/allocation.h"

#define GAP_PX 10
#define NARROWEST_PANE_PX 380
#define LOWEST_PANE_PX 290
#define STACKED_PANE_PX 460
#define LEAST_TABLE_ROWS 4
#define TABLE_SHARE 0.45

struct _PltCompareLayout
{
  GtkWidget parent_instance;

  PltRunTable *table;
};

G_DEFINE_FINAL_TYPE (PltCompareLayout, plt_compare_layout, GTK_TYPE_WIDGET)

static int
count_panes (PltCompareLayout *self)
{
  int n_panes = 0;

  for (GtkWidget *pane = plt_next_shown (GTK_WIDGET (self->table)); pane != NULL;
       pane = plt_next_shown (pane))
    n_panes++;
  return n_panes;
}

static bool
is_stacked (PltCompareLayout *self, int width)
{
  return count_panes (self) > 1 && width < 2 * NARROWEST_PANE_PX + GAP_PX;
}

static int
height_of_rows (PltCompareLayout *self, guint most_rows)
{
  int least = 0;

  gtk_widget_measure (GTK_WIDGET (self->table), GTK_ORIENTATION_VERTICAL, -1, &least, NULL, NULL,
                      NULL);
  return MAX (least,
              plt_run_table_measure (self->table,
                                     MIN (most_rows, g_list_model_get_n_items (
                                                         plt_run_table_get_sorted (self->table)))));
}

static int
least_below_table (PltCompareLayout *self, int width)
{
  if (is_stacked (self, width))
    return count_panes (self) * (GAP_PX + STACKED_PANE_PX);
  return count_panes (self) > 0 ? GAP_PX + LOWEST_PANE_PX : 0;
}

static void
plt_compare_layout_measure (GtkWidget *widget, GtkOrientation orientation, int for_size,
                            int *minimum, int *natural, int *minimum_baseline,
                            int *natural_baseline)
{
  PltCompareLayout *self = PLT_COMPARE_LAYOUT (widget);
  const int width = for_size >= 0 ? for_size : G_MAXINT;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = plt_widest_child_minimum (widget);
  else
    *minimum = *natural =
        height_of_rows (self, (is_stacked (self, width) ? 2 : 1) * LEAST_TABLE_ROWS)
        + least_below_table (self, width);
}

static void
plt_compare_layout_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PltCompareLayout *self = PLT_COMPARE_LAYOUT (widget);
  const int n_panes = count_panes (self);
  const bool stacks = is_stacked (self, width);
  const int share =
      n_panes > 0 ? MAX ((int) (TABLE_SHARE * height), height_of_rows (self, LEAST_TABLE_ROWS))
                  : height;
  const int table_height =
      MIN (MIN (height_of_rows (self, G_MAXUINT), share), height - least_below_table (self, width));
  const int n_across = stacks ? 1 : MAX (n_panes, 1), n_down = stacks ? n_panes : 1;
  const bool is_mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  GtkAllocation place = { .width = (width + GAP_PX) / n_across - GAP_PX,
                          .height = (height - table_height) / n_down - GAP_PX };
  int index = 0;

  gtk_widget_size_allocate (GTK_WIDGET (self->table), &(GtkAllocation){ 0, 0, width, table_height },
                            -1);
  for (GtkWidget *pane = plt_next_shown (GTK_WIDGET (self->table)); pane != NULL;
       pane = plt_next_shown (pane), index++)
    {
      const int column = index % n_across;

      place.x = (is_mirrored ? n_across - 1 - column : column) * (place.width + GAP_PX);
      place.y = table_height + GAP_PX + index / n_across * (place.height + GAP_PX);
      gtk_widget_size_allocate (pane, &place, -1);
    }
}

GtkWidget *
plt_compare_layout_new (PltRunTable *table, GtkWidget *first, GtkWidget *second)
{
  PltCompareLayout *self = g_object_new (PLT_TYPE_COMPARE_LAYOUT, NULL);

  self->table = table;
  gtk_widget_set_parent (GTK_WIDGET (table), GTK_WIDGET (self));
  gtk_widget_set_parent (first, GTK_WIDGET (self));
  gtk_widget_set_parent (second, GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

static void
plt_compare_layout_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (plt_compare_layout_parent_class)->dispose (object);
}

static void
plt_compare_layout_class_init (PltCompareLayoutClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_compare_layout_dispose;
  widget_class->get_request_mode = plt_height_for_width;
  widget_class->measure = plt_compare_layout_measure;
  widget_class->size_allocate = plt_compare_layout_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "comparison");
}

static void
plt_compare_layout_init (PltCompareLayout *self)
{
}
