#include "cards/card-grid.h"

#include "widgets/allocation.h"

#define GAP_PX 12
#define NARROWEST_HALF_PX 380
#define GREATEST_SQUEEZE 1.5
#define GREATEST_STRETCH 1.5
#define GREATEST_MISMATCH 1.8

struct _PltCardGrid
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (PltCardGrid, plt_card_grid, GTK_TYPE_WIDGET)

/* A card that is set to expand has its row to itself. */
static bool
fits_half (GtkWidget *card, int half)
{
  return card != NULL && !gtk_widget_get_hexpand (card) && half >= NARROWEST_HALF_PX
         && plt_least_width (card) <= half && plt_natural_width (card) <= half * GREATEST_SQUEEZE;
}

/* A card does not follow a far taller neighbour, which would take its axis off the screen. */
static int
height_in_row (int own, int row)
{
  return row > own * GREATEST_MISMATCH ? (int) (own * GREATEST_STRETCH) : row;
}

/* Allocates the cards at @stretch times their height, unless that is 0.
 * Returns: the height of all the rows. */
static int
arrange (GtkWidget *grid, int width, double stretch)
{
  const int half = (width - GAP_PX) / 2;
  const bool is_mirrored = gtk_widget_get_direction (grid) == GTK_TEXT_DIR_RTL;
  int y = 0;

  for (GtkWidget *card = plt_first_shown (grid); card != NULL;)
    {
      GtkWidget *const row[] = { card, plt_next_shown (card) };
      const int n_cards = fits_half (row[0], half) && fits_half (row[1], half) ? 2 : 1;
      const int card_width = n_cards == 2 ? half : width;
      const int naturals[] = { plt_natural_height (row[0], card_width),
                               plt_natural_height (row[n_cards - 1], card_width) };
      const int height = (int) (MAX (naturals[0], naturals[1]) * MAX (stretch, 1));

      for (int i = 0; stretch > 0 && i < n_cards; i++)
        gtk_widget_size_allocate (
            row[i],
            &(GtkAllocation){ (i == 1) != is_mirrored ? width - card_width : 0, y, card_width,
                              height_in_row ((int) (naturals[i] * stretch), height) },
            -1);
      y += height + GAP_PX;
      card = plt_next_shown (row[n_cards - 1]);
    }
  return MAX (0, y - GAP_PX);
}

static void
plt_card_grid_measure (GtkWidget *grid, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = plt_widest_child_minimum (grid);
  else if (for_size >= 0)
    *minimum = *natural = arrange (grid, for_size, 0);
}

/* A page of few plots gives them its spare room. */
static void
plt_card_grid_size_allocate (GtkWidget *grid, int width, int height, int baseline)
{
  const int natural = MAX (1, arrange (grid, width, 0));

  arrange (grid, width, CLAMP ((double) height / natural, 1, GREATEST_STRETCH));
}

void
plt_card_grid_append (PltCardGrid *self, GtkWidget *card)
{
  gtk_widget_set_parent (card, GTK_WIDGET (self));
}

static void
plt_card_grid_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (plt_card_grid_parent_class)->dispose (object);
}

static void
plt_card_grid_class_init (PltCardGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_card_grid_dispose;
  widget_class->measure = plt_card_grid_measure;
  widget_class->size_allocate = plt_card_grid_size_allocate;
  widget_class->get_request_mode = plt_height_for_width;
}

static void
plt_card_grid_init (PltCardGrid *self)
{
}
