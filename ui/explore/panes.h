/* The plots of what is picked, as the presenter arranges them, with the scrubber under them. */
#pragma once

#include "explore/run-figures.h"

#define PLT_TYPE_PANES (plt_panes_get_type ())
G_DECLARE_FINAL_TYPE (PltPanes, plt_panes, PLT, PANES, GtkBox)

PltPanes *plt_panes_new (PltExploration *exploration, PltFigureSource *source);

/* Returns: false if no pane is a table. */
bool plt_panes_focus_search (PltPanes *self);
