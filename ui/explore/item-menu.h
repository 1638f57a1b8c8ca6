/* A heading with a button that picks one item of a run's first list. It hides while there is no
 * choice. */
#pragma once

#include "explore/exploration.h"

#include <gtk/gtk.h>

GtkWidget *plt_item_menu_new (PltExploration *exploration);
