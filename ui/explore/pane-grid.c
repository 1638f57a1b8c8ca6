#include "explore/pane-grid.h"

#include "widgets/allocation.h"

#include <math.h>

#define GAP_PX 8
#define NARROWEST_PANE_PX 250
#define LOWEST_PANE_PX 150
#define STACKED_PANE_PX 280
#define CRAMPED_GRID_PX 600 /* Below this, legends wrap and so panes need more height. */

struct _PltPaneGrid
{
  GtkWidget parent_instance;

  PltArrangement arrangement;
};

G_DEFINE_FINAL_TYPE (PltPaneGrid, plt_pane_grid, GTK_TYPE_WIDGET)

/* Things in a line that share its length: the bands, or the panes of one. */
typedef struct
{
  size_t n_parts;
  double shares[MAX (PLT_MAX_BANDS, PLT_MAX_PANES)];
  GtkWidget *widgets[PLT_MAX_PANES];
} Line;

/* The arrangement, less what has nothing to show. */
typedef struct
{
  Line bands, panes[PLT_MAX_BANDS];
  size_t n_panes, longest_band;
} Plan;

GtkWidget *
plt_pane_grid_find (PltPaneGrid *self, const char *key)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self));

  while (child != NULL && !g_str_equal (gtk_widget_get_name (child), key))
    child = gtk_widget_get_next_sibling (child);
  return child;
}

static Plan
make_plan (PltPaneGrid *self)
{
  Plan plan = { 0 };

  for (size_t b = 0; b < PLT_MAX_BANDS; b++)
    {
      const PltBand *band = &self->arrangement.bands[b];
      Line *line = &plan.panes[plan.bands.n_parts];

      for (size_t p = 0; p < PLT_MAX_PANES && band->panes[p].key != NULL; p++)
        {
          GtkWidget *child = plt_pane_grid_find (self, band->panes[p].key);

          if (!gtk_widget_get_visible (child))
            continue;
          line->widgets[line->n_parts] = child;
          line->shares[line->n_parts++] = band->panes[p].share > 0 ? band->panes[p].share : 1;
        }
      if (line->n_parts > 0)
        plan.bands.shares[plan.bands.n_parts++] = band->share > 0 ? band->share : 1;
      plan.n_panes += line->n_parts;
      plan.longest_band = MAX (plan.longest_band, line->n_parts);
    }
  return plan;
}

static int
with_gaps (size_t n_parts, int each)
{
  return MAX ((int) n_parts * (each + GAP_PX) - GAP_PX, 0);
}

static bool
is_stacked (PltPaneGrid *self, const Plan *plan, int width)
{
  return width < with_gaps (self->arrangement.in_columns ? plan->bands.n_parts : plan->longest_band,
                            NARROWEST_PANE_PX);
}

/* Gives each part @least, or its share of @length if that is more. Part i starts at starts[i], and
 * ends a gap before starts[i + 1]. */
static void
divide (const Line *line, int length, int least, int *starts)
{
  const double room = length - with_gaps (line->n_parts, 0);
  double total = 0, shortfall = 0, surplus = 0, position = 0;

  for (size_t i = 0; i < line->n_parts; i++)
    total += line->shares[i];
  for (size_t i = 0; i < line->n_parts; i++)
    {
      const double excess = room * line->shares[i] / total - least;

      *(excess < 0 ? &shortfall : &surplus) += fabs (excess);
    }
  for (size_t i = 0; i <= line->n_parts; i++)
    {
      const double excess = i < line->n_parts ? room * line->shares[i] / total - least : 0;

      starts[i] = (int) lround (position);
      position += GAP_PX + least + (excess > 0 ? excess * MAX (1 - shortfall / surplus, 0) : 0);
    }
}

static void
place (GtkWidget *grid, GtkWidget *child, GtkAllocation box)
{
  if (gtk_widget_get_direction (grid) == GTK_TEXT_DIR_RTL)
    box.x = gtk_widget_get_width (grid) - box.x - box.width;
  plt_natural_height (child, box.width);
  gtk_widget_size_allocate (child, &box, -1);
}

static void
plt_pane_grid_size_allocate (GtkWidget *grid, int width, int height, int baseline)
{
  PltPaneGrid *self = PLT_PANE_GRID (grid);
  const Plan plan = make_plan (self);
  const bool in_columns = self->arrangement.in_columns;
  int across[PLT_MAX_BANDS + 1], along[PLT_MAX_PANES + 1], n_stacked = 0;

  divide (&plan.bands, in_columns ? width : height, in_columns ? NARROWEST_PANE_PX : LOWEST_PANE_PX,
          across);
  for (size_t b = 0; b < plan.bands.n_parts; b++)
    {
      const int breadth = across[b + 1] - across[b] - GAP_PX;
      const int pitch = (height + GAP_PX) / (int) plan.n_panes;

      divide (&plan.panes[b], in_columns ? height : width,
              in_columns ? LOWEST_PANE_PX : NARROWEST_PANE_PX, along);
      for (size_t p = 0; p < plan.panes[b].n_parts; p++)
        {
          const int length = along[p + 1] - along[p] - GAP_PX;
          GtkAllocation box = { along[p], across[b], length, breadth };

          if (is_stacked (self, &plan, width))
            box = (GtkAllocation){ 0, pitch * n_stacked++, width, pitch - GAP_PX };
          else if (in_columns)
            box = (GtkAllocation){ across[b], along[p], breadth, length };
          place (grid, plan.panes[b].widgets[p], box);
        }
    }
}

static void
plt_pane_grid_measure (GtkWidget *grid, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  PltPaneGrid *self = PLT_PANE_GRID (grid);
  const Plan plan = make_plan (self);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = MAX (plt_widest_child_minimum (grid), NARROWEST_PANE_PX);
  else if (for_size >= 0 && is_stacked (self, &plan, for_size))
    *minimum = with_gaps (plan.n_panes, STACKED_PANE_PX);
  else
    *minimum =
        with_gaps (self->arrangement.in_columns ? plan.longest_band : plan.bands.n_parts,
                   for_size >= 0 && for_size < CRAMPED_GRID_PX ? STACKED_PANE_PX : LOWEST_PANE_PX);
  *natural = *minimum;
}

void
plt_pane_grid_add (PltPaneGrid *self, const char *key, GtkWidget *child)
{
  gtk_widget_set_name (child, key);
  gtk_widget_set_parent (child, GTK_WIDGET (self));
}

/* The children are put in the arrangement's order, which Tab follows. */
void
plt_pane_grid_arrange (PltPaneGrid *self, const PltArrangement *arrangement)
{
  GtkWidget *grid = GTK_WIDGET (self), *last = NULL;

  self->arrangement = *arrangement;
  for (size_t b = 0; b < PLT_MAX_BANDS; b++)
    for (size_t p = 0; p < PLT_MAX_PANES && arrangement->bands[b].panes[p].key != NULL; p++)
      {
        GtkWidget *child = plt_pane_grid_find (self, arrangement->bands[b].panes[p].key);

        gtk_widget_insert_after (child, grid, last);
        last = child;
      }
  while (gtk_widget_get_last_child (grid) != last)
    gtk_widget_unparent (gtk_widget_get_last_child (grid));
  gtk_widget_queue_resize (grid);
}

static void
plt_pane_grid_dispose (GObject *object)
{
  PLT_PANE_GRID (object)->arrangement = (PltArrangement){ 0 };
  plt_unparent_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (plt_pane_grid_parent_class)->dispose (object);
}

static void
plt_pane_grid_class_init (PltPaneGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_pane_grid_dispose;
  widget_class->measure = plt_pane_grid_measure;
  widget_class->size_allocate = plt_pane_grid_size_allocate;
  widget_class->get_request_mode = plt_height_for_width;
}

static void
plt_pane_grid_init (PltPaneGrid *self)
{
}
