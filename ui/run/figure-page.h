/* The figures of one page of a run, under the list or table that picks the item that they show.
 * Only figures that are in sight are kept up to date, one at a time. */
#pragma once

#include "run/item-list.h"

#define PLT_TYPE_FIGURE_PAGE (plt_figure_page_get_type ())
G_DECLARE_FINAL_TYPE (PltFigurePage, plt_figure_page, PLT, FIGURE_PAGE, GtkBox)

/* @items is NULL if the kind has none. */
PltFigurePage *plt_figure_page_new (PltRunEntry *entry, PltPage page, PltItemList *items);

/* Overlays the figures of two or more runs of one kind, which someone else holds. */
PltFigurePage *plt_figure_page_new_compared (GPtrArray *entries);

/* Puts @widget above everything else that scrolls. */
void plt_figure_page_prepend (PltFigurePage *self, GtkWidget *widget);

/* Exports the figure that has the focus, else the first in sight. Returns: false if there is none.
 */
bool plt_figure_page_export (PltFigurePage *self);

/* Returns: false if the page has no table to search. */
bool plt_figure_page_focus_search (PltFigurePage *self);

/* Whether a figure is being built, or the next is about to be. */
bool plt_figure_page_is_busy (PltFigurePage *self);
