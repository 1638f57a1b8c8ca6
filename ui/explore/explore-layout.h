/* Puts the lists beside the plots, both at full height. In a narrow window the lists go above, and
 * a scroller around this moves them together. */
#pragma once

#include "explore/list-tabs.h"

#define PLT_TYPE_EXPLORE_LAYOUT (plt_explore_layout_get_type ())
G_DECLARE_FINAL_TYPE (PltExploreLayout, plt_explore_layout, PLT, EXPLORE_LAYOUT, GtkWidget)

GtkWidget *plt_explore_layout_new (PltListTabs *lists, GtkWidget *plots);
