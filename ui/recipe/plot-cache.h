/* Loads the runs that recipes name and builds their plots, each once, so that drawing a changed
 * recipe costs only its layout. For one thread at a time, and not the main loop. */
#pragma once

#include "plot/figure.h"
#include "store/history.h"

#include <json-glib/json-glib.h>

typedef struct PltPlotCache PltPlotCache;

/* @history is borrowed, and may be NULL. */
PltPlotCache *plt_plot_cache_new (PltHistory *history);
void plt_plot_cache_free (PltPlotCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltPlotCache, plt_plot_cache_free)

PltHistory *plt_plot_cache_history (const PltPlotCache *cache);

/* Takes @run, which is then found by its id and its UUID without the history. */
void plt_plot_cache_add_run (PltPlotCache *cache, PltRun *run);

/* Has @figure stand for every panel that names the same plot as @panel, so that
 * a plot on the screen is exported as it is, even of a run that is going. */
void plt_plot_cache_lend (PltPlotCache *cache, JsonNode *panel, const PltFigure *figure);

/* Forgets all runs and plots, as is needed once a run has been resumed, revised or deleted. */
void plt_plot_cache_clear (PltPlotCache *cache);

typedef struct
{
  PltFigure *figure;
  GHashTable *item_names; /* From the id of each item that it shows, to the name. */
  bool is_lent;
} PltCachedPlot;

/* @panel is a panel of a recipe, and lies at @path. Returns: (transfer none): its plot, until the
 * next call; or NULL, for a missing run, figure or item. */
const PltCachedPlot *plt_plot_cache_get (PltPlotCache *cache, JsonNode *panel, const char *path,
                                         GError **error);
