/* The places that the window has shown, for going back. The last is where it is now. */
#pragma once

#include "history/run-entry.h"

#include <gtk/gtk.h>
#include <json-glib/json-glib.h>

typedef struct
{
  GtkWidget *page;    /* Borrowed. */
  GPtrArray *entries; /* The run, or those that are compared; empty on other pages. */
  char *tab;          /* Of the run's page; or the key of the editor's figure; or NULL. */
  JsonObject *picks;  /* As they were when a link was followed from here, or NULL. */
} PltPlace;

void plt_place_free (PltPlace *place);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltPlace, plt_place_free)

/* Adds a place, unless the last is the same and no link has been followed from it. */
void plt_trail_arrive (GQueue *trail, GtkWidget *page, const GPtrArray *entries, const char *tab);

/* Takes @picks. */
void plt_trail_leave (GQueue *trail, JsonObject *picks);
