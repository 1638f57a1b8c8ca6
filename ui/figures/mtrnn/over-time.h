/* Channels against the step. Each function returns (transfer full), or NULL if the run has no such
 * figure yet. */
#pragma once

#include "figures/presenter.h"

/* A panel for each channel of one sequence, as far as a sheet of paper has room. */
PltFigure *plt_over_time_figure (const PltRun *run, size_t sequence);
size_t plt_over_time_count_pages (const PltRun *run, size_t sequence);
PltFigure *plt_over_time_page (const PltRun *run, size_t sequence, size_t page);

/* The picked sequences together, in a panel for each picked channel. Many channels are traces in
 * one panel. */
PltFigure *plt_picked_over_time_figure (const PltSelection *selection);

#define PLT_OVER_TIME_FIGURE_SPEC(key_, label_)                                                    \
  {                                                                                                \
    .key = (key_), .label = (label_), .per_item = true, .build = plt_over_time_figure,             \
    .count_steps = plt_over_time_count_pages, .build_step = plt_over_time_page,                    \
  }
