/* A searchable guide to the window, and to every job's parameters. */
#pragma once

#include <gtk/gtk.h>

void plt_show_help (GtkWindow *parent);
