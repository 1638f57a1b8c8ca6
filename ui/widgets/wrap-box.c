#include "widgets/wrap-box.h"

#include "widgets/allocation.h"

#define GAP_PX 8

struct _PltWrapBox
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (PltWrapBox, plt_wrap_box, GTK_TYPE_WIDGET)

/* Returns: the extent of all the lines. */
static GtkRequisition
arrange (GtkWidget *box, int width, bool allocates)
{
  const bool is_mirrored = gtk_widget_get_direction (box) == GTK_TEXT_DIR_RTL;
  GtkRequisition extent = { 0, 0 };
  int x = 0, y = 0;

  for (GtkWidget *child = plt_first_shown (box); child != NULL; child = plt_next_shown (child))
    {
      const int child_width = MIN (width, plt_natural_width (child));
      const int height = plt_natural_height (child, child_width);

      if (child_width > width - x)
        {
          x = 0;
          y = extent.height + GAP_PX;
        }
      if (allocates)
        gtk_widget_size_allocate (
            child,
            &(GtkAllocation){ is_mirrored ? width - x - child_width : x, y, child_width, height },
            -1);
      extent =
          (GtkRequisition){ MAX (extent.width, x + child_width), MAX (extent.height, y + height) };
      x += child_width + GAP_PX;
    }
  return extent;
}

static void
plt_wrap_box_measure (GtkWidget *box, GtkOrientation orientation, int for_size, int *minimum,
                      int *natural, int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = arrange (box, for_size >= 0 ? for_size : G_MAXINT, false).height;
      return;
    }
  *minimum = plt_widest_child_minimum (box);
  *natural = arrange (box, G_MAXINT, false).width;
}

static void
plt_wrap_box_size_allocate (GtkWidget *box, int width, int height, int baseline)
{
  arrange (box, width, true);
}

static void
plt_wrap_box_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (plt_wrap_box_parent_class)->dispose (object);
}

static void
plt_wrap_box_class_init (PltWrapBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_wrap_box_dispose;
  widget_class->measure = plt_wrap_box_measure;
  widget_class->size_allocate = plt_wrap_box_size_allocate;
  widget_class->get_request_mode = plt_height_for_width;
}

static void
plt_wrap_box_init (PltWrapBox *self)
{
}
