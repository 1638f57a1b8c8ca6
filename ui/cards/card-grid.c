#include "cards/card-grid.h"

#include "widgets/allocation.h"

#define GAP_PX 12
#define NARROWEST_HALF_PX 380
#define GREATEST_SQUEEZE 1.5
#define GREATEST_STRETCH 1.5
#define GREATEST_MISMATCH 1.8
#define GREATEST_OVERHANG 1.2
#define MOST_STACKED 6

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

/* Cards that lie one under another, in one half of a row or in all of it. */
typedef struct
{
  GtkWidget *cards[MOST_STACKED];
  int heights[MOST_STACKED];
  int n_cards, height;
} Stack;

static void
push (Stack *stack, GtkWidget *card, int width)
{
  stack->cards[stack->n_cards] = card;
  stack->heights[stack->n_cards] = plt_natural_height (card, width);
  stack->height += stack->heights[stack->n_cards] + (stack->n_cards > 0 ? GAP_PX : 0);
  stack->n_cards++;
}

/* Beside a tall card go as many as fit. Returns: the first card of the next row. */
static GtkWidget *
fill_halves (Stack *halves, GtkWidget *card, int half)
{
  for (int side = 0; side < 2; side++, card = plt_next_shown (card))
    push (&halves[side], card, half);

  Stack *shorter = &halves[halves[1].height < halves[0].height];
  const int tallest = MAX (halves[0].height, halves[1].height);
  for (; shorter->n_cards < MOST_STACKED && fits_half (card, half)
         && shorter->height + plt_natural_height (card, half) <= tallest * GREATEST_OVERHANG;
       card = plt_next_shown (card))
    push (shorter, card, half);
  return card;
}

/* A card does not follow a far taller neighbour, which would take its axis off the screen. */
static void
allocate_stack (const Stack *stack, GtkAllocation room, double stretch)
{
  const int gaps = (stack->n_cards - 1) * GAP_PX;
  const double filling = (double) (room.height - gaps) / MAX (stack->height - gaps, 1);
  const double scale = filling > stretch * GREATEST_MISMATCH ? stretch * GREATEST_STRETCH : filling;

  for (int i = 0; i < stack->n_cards; i++)
    {
      room.height = MAX ((int) (stack->heights[i] * scale + 0.5), stack->heights[i]);
      gtk_widget_size_allocate (stack->cards[i], &room, -1);
      room.y += room.height + GAP_PX;
    }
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
      const bool is_halved = fits_half (card, half) && fits_half (plt_next_shown (card), half);
      const int card_width = is_halved ? half : width;
      Stack halves[2] = { 0 };

      if (!is_halved)
        push (halves, card, width);
      card = is_halved ? fill_halves (halves, card, half) : plt_next_shown (card);

      const int height = (int) (MAX (halves[0].height, halves[1].height) * MAX (stretch, 1));
      for (int i = 0; stretch > 0 && i < 2; i++)
        allocate_stack (&halves[i],
                        (GtkAllocation){ (i == 1) != is_mirrored ? width - card_width : 0, y,
                                         card_width, height },
                        stretch);
      y += height + GAP_PX;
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
