/* A run's key numbers, or those of what is picked in it. */
#pragma once

#include "explore/exploration.h"

#include <gtk/gtk.h>

GtkWidget *plt_headline_new (PltExploration *exploration);
