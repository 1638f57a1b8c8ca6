/* One figure, with the buttons that enlarge and export it. It is hidden while its source has
 * nothing for it. Figures are built on another thread, when a PltCardFeed says so. Emits "built"
 * once the figure is painted, and "outdated" when its own slider asks for another. */
#pragma once

#include "cards/figure-source.h"

#define PLT_TYPE_FIGURE_CARD (plt_figure_card_get_type ())
G_DECLARE_FINAL_TYPE (PltFigureCard, plt_figure_card, PLT, FIGURE_CARD, GtkBox)

typedef enum
{
  PLT_CARD_FLOWS,    /* Its height follows from its width, as on a page that scrolls. */
  PLT_CARD_FITS,     /* It takes any size that it is given. */
  PLT_CARD_ENLARGED, /* It fits, and is what fills the window. */
} PltCardSizing;

PltFigureCard *plt_figure_card_new (PltFigureSource *source, const PltFigureSpec *spec,
                                    PltCardSizing sizing);
PltFigureSource *plt_figure_card_get_source (PltFigureCard *self);
const PltFigureSpec *plt_figure_card_get_spec (PltFigureCard *self);

typedef enum
{
  PLT_CARD_CURRENT,
  PLT_CARD_WAITING,   /* For its runs to be loaded. */
  PLT_CARD_HAS_GROWN, /* A run that is going has more for the figure that is shown. */
  PLT_CARD_IS_OUTDATED,
  PLT_CARD_BUILDING,
} PltCardState;

PltCardState plt_figure_card_get_state (PltFigureCard *self);
void plt_figure_card_build (PltFigureCard *self);

/* Whether any of the card is within @margin_px of what its page has scrolled to. */
bool plt_figure_card_is_in_sight (PltFigureCard *self, float margin_px);

/* Opens the export dialog. */
void plt_figure_card_export (PltFigureCard *self);

/* Adds the plot, as it is shown, to one of the user's figures. */
void plt_figure_card_add_to_figure (PltFigureCard *self);

/* Returns: the card under @root that has the focus, or else the first in sight; or NULL. */
PltFigureCard *plt_find_current_card (GtkWidget *root);

/* Whether a card that is in sight under @root has yet to show its figure. */
bool plt_cards_are_busy (GtkWidget *root);
