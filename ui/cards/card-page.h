/* A page of cards that scrolls. */
#pragma once

#include "cards/figure-source.h"

#define PLT_TYPE_CARD_PAGE (plt_card_page_get_type ())
G_DECLARE_FINAL_TYPE (PltCardPage, plt_card_page, PLT, CARD_PAGE, GtkBox)

PltCardPage *plt_card_page_new (PltFigureSource *source);

/* Adds a card for each PltFigureSpec of @specs. @heading goes above them while any has a figure,
 * and may be NULL. */
void plt_card_page_add_section (PltCardPage *self, GtkWidget *heading, const GPtrArray *specs);
