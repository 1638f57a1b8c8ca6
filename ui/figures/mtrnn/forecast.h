/* Sets each held-out sequence's forecast against its baseline. */
#pragma once

#include "figures/presenter.h"

/* Returns: (transfer full): NULL if the run has no forecasts. */
PltFigure *plt_forecast_figure (const PltRun *run, size_t item);
