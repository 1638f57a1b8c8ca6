/* One plot that fills the window. It is a second card of the same source, so it stays live. */
#pragma once

#include "cards/figure-card.h"

/* Its button and Escape activate "win.enlarge-plot". */
GtkWidget *plt_enlarged_new (PltFigureCard *original, const char *subtitle);
