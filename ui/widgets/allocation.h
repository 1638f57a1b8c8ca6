/* Measuring and walking children, for widgets that place their own. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Returns: the first, or the next, child that takes up room; NULL after the last. */
GtkWidget *plt_first_shown (GtkWidget *parent);
GtkWidget *plt_next_shown (GtkWidget *child);

int plt_least_width (GtkWidget *widget);
int plt_natural_width (GtkWidget *widget);
int plt_natural_height (GtkWidget *widget, int width);
int plt_widest_child_minimum (GtkWidget *parent);

/* A get_request_mode(). */
GtkSizeRequestMode plt_height_for_width (GtkWidget *widget);

void plt_unparent_children (GtkWidget *parent);
