/* Keeps the cards of a page up to date, one at a time and only while they are in sight. While a run
 * is going, the first card comes first and the others follow less often. Emits "moved" whenever a
 * card has gained or lost its figure, or the feed has begun or finished its work. */
#pragma once

#include "cards/figure-card.h"

#define PLT_TYPE_CARD_FEED (plt_card_feed_get_type ())
G_DECLARE_FINAL_TYPE (PltCardFeed, plt_card_feed, PLT, CARD_FEED, GObject)

/* It works while @page, which owns it, is mapped. */
PltCardFeed *plt_card_feed_new (GtkWidget *page, PltFigureSource *source);

/* @cards, each a PltFigureCard, replace those that it had. */
void plt_card_feed_set_cards (PltCardFeed *self, const GPtrArray *cards);

/* Looks for work soon, as after scrolling. */
void plt_card_feed_wake (PltCardFeed *self);

/* Returns: NULL if any card has a figure, or else a sentence to show in their place. */
const char *plt_card_feed_explain_absence (PltCardFeed *self);
