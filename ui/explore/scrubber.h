/* The slider and the play button of a run's playhead. It hides while there is none. */
#pragma once

#include "explore/exploration.h"

#include <gtk/gtk.h>

#define PLT_TYPE_SCRUBBER (plt_scrubber_get_type ())
G_DECLARE_FINAL_TYPE (PltScrubber, plt_scrubber, PLT, SCRUBBER, GtkBox)

GtkWidget *plt_scrubber_new (PltExploration *exploration);
