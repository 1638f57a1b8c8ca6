/* The page on which what is picked in the lists drives the plots. */
#pragma once

#include "explore/run-figures.h"

#include <adwaita.h>

#define PLT_TYPE_EXPLORE_PAGE (plt_explore_page_get_type ())
G_DECLARE_FINAL_TYPE (PltExplorePage, plt_explore_page, PLT, EXPLORE_PAGE, AdwBin)

/* @summary goes across the top, and @controls under the lists. */
GtkWidget *plt_explore_page_new (PltExploration *exploration, PltFigureSource *source,
                                 GtkWidget *summary, GtkWidget *controls);

/* Moves the focus to the next of its searches. Returns: false if it has none. */
bool plt_explore_page_focus_search (PltExplorePage *self);
