/* A check box in the colour that a series has in the plots. */
#pragma once

#include <gtk/gtk.h>
#include <stdint.h>

/* @colour is an index into the plots' palette. */
GtkWidget *plt_series_check_new (const char *label, int32_t colour);
