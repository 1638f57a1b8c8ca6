#include "explore/explore-layout.h"

#include "widgets/allocation.h"

#define GAP_PX 8
#define NARROWEST_LISTS_PX 280
#define WIDEST_LISTS_PX 340
#define LISTS_PERCENT 21
#define NARROWEST_PLOTS_PX 300
#define STACKED_ROWS_PX 90 /* More than the lists' least height. */

struct _PltExploreLayout
{
  GtkWidget parent_instance;

  GtkWidget *lists, *plots;
};

G_DEFINE_FINAL_TYPE (PltExploreLayout, plt_explore_layout, GTK_TYPE_WIDGET)

typedef struct
{
  int lists_width, plots_width; /* 0 for one that has no place. */
  bool is_stacked;
} Plan;

/* The whole table may leave the plots no room, and then has the page to itself. */
static Plan
make_plan (PltExploreLayout *self, int width)
{
  if (!gtk_widget_get_visible (self->lists))
    return (Plan){ 0, width, false };

  const int whole = plt_list_tabs_get_whole_width (PLT_LIST_TABS (self->lists));
  const int usual = CLAMP (width * LISTS_PERCENT / 100, NARROWEST_LISTS_PX, WIDEST_LISTS_PX);
  const int lists = MAX (MAX (whole, usual), plt_least_width (self->lists));
  const int rest = width - lists - GAP_PX;

  if (rest >= MAX (NARROWEST_PLOTS_PX, plt_least_width (self->plots)))
    return (Plan){ lists, rest, false };
  return whole > 0 ? (Plan){ width, 0, false } : (Plan){ width, width, true };
}

static int
least_height (GtkWidget *widget, int width)
{
  int minimum = 0;

  if (width != 0)
    gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, width, &minimum, NULL, NULL, NULL);
  return minimum;
}

static int
stacked_lists_height (PltExploreLayout *self, int width)
{
  return least_height (self->lists, width)
         + (plt_list_tabs_has_list (PLT_LIST_TABS (self->lists)) ? STACKED_ROWS_PX : 0);
}

static void
plt_explore_layout_measure (GtkWidget *layout, GtkOrientation orientation, int for_size,
                            int *minimum, int *natural, int *minimum_baseline,
                            int *natural_baseline)
{
  PltExploreLayout *self = PLT_EXPLORE_LAYOUT (layout);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = plt_widest_child_minimum (layout);
  else if (for_size >= 0)
    {
      const Plan plan = make_plan (self, for_size);
      const int plots = least_height (self->plots, plan.plots_width);

      *minimum = plan.is_stacked ? stacked_lists_height (self, for_size) + GAP_PX + plots
                                 : MAX (least_height (self->lists, plan.lists_width), plots);
    }
  *natural = *minimum;
}

static void
plt_explore_layout_size_allocate (GtkWidget *layout, int width, int height, int baseline)
{
  PltExploreLayout *self = PLT_EXPLORE_LAYOUT (layout);
  const Plan plan = make_plan (self, width);
  const bool is_mirrored = gtk_widget_get_direction (layout) == GTK_TEXT_DIR_RTL;
  const int plots_top = plan.is_stacked ? stacked_lists_height (self, width) + GAP_PX : 0;
  const GtkAllocation lists = { is_mirrored ? width - plan.lists_width : 0, 0, plan.lists_width,
                                plan.is_stacked ? plots_top - GAP_PX : height };
  const GtkAllocation plots = { is_mirrored ? 0 : width - plan.plots_width, plots_top,
                                plan.plots_width, height - plots_top };

  gtk_widget_set_child_visible (self->plots, plan.plots_width > 0);
  if (plan.lists_width > 0)
    gtk_widget_size_allocate (self->lists, &lists, -1);
  if (plan.plots_width > 0)
    gtk_widget_size_allocate (self->plots, &plots, -1);
}

GtkWidget *
plt_explore_layout_new (PltListTabs *lists, GtkWidget *plots)
{
  PltExploreLayout *self = g_object_new (PLT_TYPE_EXPLORE_LAYOUT, "vexpand", TRUE, NULL);

  self->lists = GTK_WIDGET (lists);
  self->plots = plots;
  gtk_widget_set_parent (self->lists, GTK_WIDGET (self));
  gtk_widget_set_parent (self->plots, GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

static void
plt_explore_layout_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (plt_explore_layout_parent_class)->dispose (object);
}

static void
plt_explore_layout_class_init (PltExploreLayoutClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_explore_layout_dispose;
  widget_class->measure = plt_explore_layout_measure;
  widget_class->size_allocate = plt_explore_layout_size_allocate;
  widget_class->get_request_mode = plt_height_for_width;
}

static void
plt_explore_layout_init (PltExploreLayout *self)
{
}
