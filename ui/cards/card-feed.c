#include "cards/card-feed.h"

#include "widgets/widgets.h"

#define LOOK_AHEAD_PX 300
#define LONGEST_REST_MS 200
#define SIDE_CARD_INTERVAL_US (3 * G_USEC_PER_SEC / 4)

struct _PltCardFeed
{
  GObject parent_instance;

  GtkWidget *page; /* Weak. */
  PltFigureSource *source;
  GPtrArray *cards;
  guint next_card;      /* They take turns, so that none can starve the rest. */
  int64_t started_us;   /* When a card that has grown began to be built; or 0. */
  int64_t side_card_us; /* When that was last a card other than the first. */
  guint wake_source;
};

G_DEFINE_FINAL_TYPE (PltCardFeed, plt_card_feed, G_TYPE_OBJECT)

static guint moved_signal;

/* Only building can tell whether a hidden card has got a figure. */
static PltCardState
get_state (PltCardFeed *self, guint index)
{
  PltFigureCard *card = self->cards->pdata[index];
  const PltCardState state = plt_figure_card_get_state (card);

  return state == PLT_CARD_BUILDING || !gtk_widget_get_visible (GTK_WIDGET (card))
                 || plt_figure_card_is_in_sight (card, LOOK_AHEAD_PX)
             ? state
             : PLT_CARD_CURRENT;
}

static bool
has_card_in (PltCardFeed *self, PltCardState state)
{
  for (guint i = 0; i < self->cards->len; i++)
    if (get_state (self, i) == state)
      return true;
  return false;
}

/* Returns: the first card that has a figure, or else the number of cards. */
static guint
find_lead (PltCardFeed *self)
{
  guint lead = 0;

  while (lead < self->cards->len && !gtk_widget_get_visible (self->cards->pdata[lead]))
    lead++;
  return lead;
}

/* Builds the next card but @lead that is in @state. Returns: whether there was one. */
static bool
build_in_turn (PltCardFeed *self, PltCardState state, guint lead)
{
  for (guint i = 0; i < self->cards->len; i++)
    {
      const guint index = (self->next_card + i) % self->cards->len;

      if (index == lead || get_state (self, index) != state)
        continue;
      self->next_card = index + 1;
      plt_figure_card_build (self->cards->pdata[index]);
      return true;
    }
  return false;
}

static void wake_after (PltCardFeed *self, guint delay_ms);

/* The lead is built beside the others, so that a slow one cannot hold it up. */
static void
build_next (PltCardFeed *self)
{
  const guint lead = find_lead (self);
  const PltCardState lead_state =
      lead < self->cards->len ? get_state (self, lead) : PLT_CARD_CURRENT;
  const int64_t now_us = g_get_monotonic_time ();

  if (lead_state == PLT_CARD_IS_OUTDATED || lead_state == PLT_CARD_HAS_GROWN)
    {
      self->started_us = lead_state == PLT_CARD_HAS_GROWN ? now_us : 0;
      plt_figure_card_build (self->cards->pdata[lead]);
    }
  for (guint i = 0; i < self->cards->len; i++)
    if (i != lead && get_state (self, i) == PLT_CARD_BUILDING)
      return;
  if (build_in_turn (self, PLT_CARD_IS_OUTDATED, lead))
    return;
  if (now_us - self->side_card_us >= SIDE_CARD_INTERVAL_US
      && build_in_turn (self, PLT_CARD_HAS_GROWN, lead))
    self->side_card_us = now_us;
  else if (has_card_in (self, PLT_CARD_HAS_GROWN))
    wake_after (self, LONGEST_REST_MS);
}

static void
on_woken (void *feed)
{
  PltCardFeed *self = feed;

  self->wake_source = 0;
  if (self->page == NULL || !gtk_widget_get_mapped (self->page))
    return;
  build_next (self);
  g_signal_emit (self, moved_signal, 0);
}

/* At the default priority: on a busy machine the main loop is never idle. */
static void
wake_after (PltCardFeed *self, guint delay_ms)
{
  if (self->wake_source == 0)
    self->wake_source = g_timeout_add_once (delay_ms, on_woken, self);
}

void
plt_card_feed_wake (PltCardFeed *self)
{
  wake_after (self, 0);
}

/* A figure that only grows rests for as long as it took, which leaves the run its processor. */
static void
on_card_built (PltCardFeed *self)
{
  const int64_t spent_ms =
      self->started_us != 0 ? (g_get_monotonic_time () - self->started_us) / 1000 : 0;

  self->started_us = 0;
  wake_after (self, (guint) MIN (spent_ms, LONGEST_REST_MS));
}

static void
on_card_outdated (PltCardFeed *self)
{
  g_signal_emit (self, moved_signal, 0);
  if (self->started_us == 0)
    plt_card_feed_wake (self);
}

void
plt_card_feed_set_cards (PltCardFeed *self, const GPtrArray *cards)
{
  for (guint i = 0; i < self->cards->len; i++)
    g_signal_handlers_disconnect_by_data (self->cards->pdata[i], self);
  g_ptr_array_set_size (self->cards, 0);
  for (guint i = 0; i < cards->len; i++)
    {
      g_ptr_array_add (self->cards, g_object_ref (cards->pdata[i]));
      plt_connect (cards->pdata[i], "built", on_card_built, self);
      plt_connect (cards->pdata[i], "outdated", on_card_outdated, self);
    }
  self->next_card = 0;
  self->started_us = 0;
  plt_card_feed_wake (self);
}

const char *
plt_card_feed_explain_absence (PltCardFeed *self)
{
  if (find_lead (self) < self->cards->len)
    return NULL;
  return plt_figure_source_explain_absence (
      self->source, has_card_in (self, PLT_CARD_WAITING) || has_card_in (self, PLT_CARD_IS_OUTDATED)
                        || has_card_in (self, PLT_CARD_BUILDING));
}

PltCardFeed *
plt_card_feed_new (GtkWidget *page, PltFigureSource *source)
{
  PltCardFeed *self = g_object_new (PLT_TYPE_CARD_FEED, NULL);

  g_set_weak_pointer (&self->page, page);
  self->source = g_object_ref (source);
  plt_connect (source, "changed", plt_card_feed_wake, self);
  plt_connect (page, "map", plt_card_feed_wake, self);
  return self;
}

static void
plt_card_feed_finalize (GObject *object)
{
  PltCardFeed *self = PLT_CARD_FEED (object);

  g_clear_handle_id (&self->wake_source, g_source_remove);
  g_clear_weak_pointer (&self->page);
  g_ptr_array_unref (self->cards);
  g_object_unref (self->source);
  G_OBJECT_CLASS (plt_card_feed_parent_class)->finalize (object);
}

static void
plt_card_feed_class_init (PltCardFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_card_feed_finalize;
  moved_signal = plt_signal_new (klass, "moved");
}

static void
plt_card_feed_init (PltCardFeed *self)
{
  self->cards = g_ptr_array_new_with_free_func (g_object_unref);
}
