/* The source of one run's figures. Emits "adjusted" with a parameter's key and its new value, as a
 * GStrv, when the span of a figure has been dragged. */
#pragma once

#include "cards/figure-source.h"
#include "explore/exploration.h"

#define PLT_TYPE_RUN_FIGURES (plt_run_figures_get_type ())
G_DECLARE_FINAL_TYPE (PltRunFigures, plt_run_figures, PLT, RUN_FIGURES, PltFigureSource)

typedef enum
{
  PLT_FIGURES_OF_PICKS,   /* As on the Explore page. */
  PLT_FIGURES_AS_WRITTEN, /* As --out writes them: of the whole run, or of its first pick. */
} PltFigureScope;

PltFigureSource *plt_run_figures_new (PltExploration *exploration, PltFigureScope scope);
