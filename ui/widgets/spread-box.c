#include "widgets/spread-box.h"

#include "widgets/allocation.h"

#define COLUMN_GAP_PX 18
#define ROW_GAP_PX 6
#define NARROWEST_FIRST_PX 260

struct _PltSpreadBox
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (PltSpreadBox, plt_spread_box, GTK_TYPE_WIDGET)

/* Fills a box for each child that is shown. Returns: the height of all. */
static int
arrange (GtkWidget *box, int width, GtkAllocation places[2])
{
  GtkWidget *first = plt_first_shown (box);
  GtkWidget *second = first != NULL ? plt_next_shown (first) : NULL;

  if (first == NULL)
    return 0;

  const int wanted = second != NULL ? plt_natural_width (second) : 0;
  const int rest = width - wanted - COLUMN_GAP_PX;
  const bool shares_row =
      second != NULL && rest >= MAX (NARROWEST_FIRST_PX, plt_least_width (first));
  const int first_width = shares_row ? rest : width, second_width = shares_row ? wanted : width;
  const int first_height = plt_natural_height (first, first_width);
  const int second_height = second != NULL ? plt_natural_height (second, second_width) : 0;
  const int row = MAX (first_height, second_height);

  places[0] =
      (GtkAllocation){ 0, shares_row ? (row - first_height) / 2 : 0, first_width, first_height };
  places[1] = (GtkAllocation){ width - second_width, shares_row ? 0 : first_height + ROW_GAP_PX,
                               second_width, second_height };
  return shares_row || second == NULL ? row : places[1].y + second_height;
}

static void
plt_spread_box_measure (GtkWidget *box, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  GtkAllocation places[2];

  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL
                            ? plt_widest_child_minimum (box)
                            : arrange (box, for_size >= 0 ? for_size : G_MAXINT16, places);
}

static void
plt_spread_box_size_allocate (GtkWidget *box, int width, int height, int baseline)
{
  GtkAllocation places[2] = { 0 };
  GtkWidget *child = plt_first_shown (box);

  arrange (box, width, places);
  for (size_t i = 0; i < G_N_ELEMENTS (places) && child != NULL;
       i++, child = plt_next_shown (child))
    {
      if (gtk_widget_get_direction (box) == GTK_TEXT_DIR_RTL)
        places[i].x = width - places[i].x - places[i].width;
      gtk_widget_size_allocate (child, &places[i], -1);
    }
}

static void
plt_spread_box_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (plt_spread_box_parent_class)->dispose (object);
}

static void
plt_spread_box_class_init (PltSpreadBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_spread_box_dispose;
  widget_class->measure = plt_spread_box_measure;
  widget_class->size_allocate = plt_spread_box_size_allocate;
  widget_class->get_request_mode = plt_height_for_width;
}

static void
plt_spread_box_init (PltSpreadBox *self)
{
}
