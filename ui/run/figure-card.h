/* One figure of a run, with the button that exports it. It is hidden while the run has nothing for
 * it. Figures are built on another thread, when the owner says so. Emits "built", and "outdated"
 * when the user has asked for something else to be shown. */
#pragma once

#include "run/item-list.h"

#define PLT_TYPE_FIGURE_CARD (plt_figure_card_get_type ())
G_DECLARE_FINAL_TYPE (PltFigureCard, plt_figure_card, PLT, FIGURE_CARD, GtkBox)

/* Several @entries are overlaid. @items is NULL if the kind has none. */
PltFigureCard *plt_figure_card_new (GPtrArray *entries, const PltFigureSpec *spec,
                                    PltItemList *items);

/* Whether building could give another figure than the one shown. */
bool plt_figure_card_is_outdated (PltFigureCard *self);
void plt_figure_card_build (PltFigureCard *self);

/* Opens the export dialog. */
void plt_figure_card_export (PltFigureCard *self);
