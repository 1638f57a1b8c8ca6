/* Fills a list view over several frames. GTK would make two hundred rows at once, whether or not
 * they are in sight, which would hold up the main loop. */
#pragma once

#include <gtk/gtk.h>

/* Lets @slice, which feeds @view, gain only a few rows in each frame until it has that many. */
void plt_feed_gradually (GtkWidget *view, GtkSliceListModel *slice);

typedef void (*PltFeedFunc) (GtkWidget *view);

/* For a @change that would destroy all the rows of @view at once: drops most of them over a few
 * frames first. A later call replaces a change that still waits. */
void plt_feed_thin (GtkWidget *view, PltFeedFunc change);
