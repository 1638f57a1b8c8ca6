#include "widgets/two-panes.h"

#include "widgets/allocation.h"

#define NARROWEST_MAIN_PX 380
#define NARROWEST_SIDE_PX 380
#define WIDEST_SIDE_PX 480
#define SIDE_PERCENT 35

struct _PltTwoPanes
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (PltTwoPanes, plt_two_panes, GTK_TYPE_WIDGET)

/* Returns: the width of the second pane, or 0 if the panes are stacked. */
static int
find_side_width (GtkWidget *panes, int width)
{
  const int wanted = CLAMP (width * SIDE_PERCENT / 100, NARROWEST_SIDE_PX, WIDEST_SIDE_PX);
  const int side = MAX (wanted, plt_least_width (gtk_widget_get_last_child (panes)));
  const int least = MAX (NARROWEST_MAIN_PX, plt_least_width (gtk_widget_get_first_child (panes)));

  return width - side >= least ? side : 0;
}

static int
least_height (GtkWidget *widget, int width)
{
  int minimum = 0;

  gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, width, &minimum, NULL, NULL, NULL);
  return minimum;
}

static void
plt_two_panes_measure (GtkWidget *panes, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  GtkWidget *first = gtk_widget_get_first_child (panes);
  GtkWidget *second = gtk_widget_get_last_child (panes);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = *natural = plt_widest_child_minimum (panes);
      return;
    }

  const int width = for_size, side = width >= 0 ? find_side_width (panes, width) : 0;
  GtkWidget *contents = gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (second));

  /* Wrapping the text for a width that will not be used would double the cost of a layout. */
  if (width < 0)
    *minimum = least_height (second, -1);
  else if (side > 0)
    *minimum = MAX (least_height (first, width - side), least_height (second, side));
  else
    *minimum = least_height (first, width)
               + MAX (least_height (second, width), least_height (contents, width));
  *natural = *minimum;
}

static void
plt_two_panes_size_allocate (GtkWidget *panes, int width, int height, int baseline)
{
  const int side = find_side_width (panes, width);
  const bool is_mirrored = gtk_widget_get_direction (panes) == GTK_TEXT_DIR_RTL;
  GtkAllocation first = { is_mirrored ? side : 0, 0, width - side, height };
  GtkAllocation second = { is_mirrored ? 0 : width - side, 0, side, height };

  if (side == 0)
    {
      first.height = least_height (gtk_widget_get_first_child (panes), width);
      second = (GtkAllocation){ 0, first.height, width, height - first.height };
    }
  gtk_widget_size_allocate (gtk_widget_get_first_child (panes), &first, -1);
  gtk_widget_size_allocate (gtk_widget_get_last_child (panes), &second, -1);
}

static void
plt_two_panes_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (plt_two_panes_parent_class)->dispose (object);
}

static void
plt_two_panes_class_init (PltTwoPanesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_two_panes_dispose;
  widget_class->measure = plt_two_panes_measure;
  widget_class->size_allocate = plt_two_panes_size_allocate;
  widget_class->get_request_mode = plt_height_for_width;
}

static void
plt_two_panes_init (PltTwoPanes *self)
{
}
