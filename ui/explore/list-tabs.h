/* The column beside the plots: a tab for each of the run's lists, the table of the one in front,
 * and the run's controls under it. */
#pragma once

#include "explore/exploration.h"

#include <gtk/gtk.h>

#define PLT_TYPE_LIST_TABS (plt_list_tabs_get_type ())
G_DECLARE_FINAL_TYPE (PltListTabs, plt_list_tabs, PLT, LIST_TABS, GtkBox)

PltListTabs *plt_list_tabs_new (PltExploration *exploration, GtkWidget *controls);

/* Returns: the width of the whole table if the user has asked for that, or else 0. */
int plt_list_tabs_get_whole_width (PltListTabs *self);

/* Whether there is a list to show. */
bool plt_list_tabs_has_list (PltListTabs *self);
bool plt_list_tabs_focus_search (PltListTabs *self);
