/* One channel against another. Each function returns (transfer full), or NULL if the run has no
 * such figure yet. */
#pragma once

#include "figures/mtrnn/sequences.h"

/* A panel for each of the first sequences, in the channels that are picked at first. */
PltFigure *plt_paths_figure (const PltRun *run, size_t item);
size_t plt_paths_count_pages (const PltRun *run, size_t item);
PltFigure *plt_paths_page (const PltRun *run, size_t item, size_t page);

/* The picked sequences together, in the first two picked channels that move. If only one does, its
 * change at each step is drawn against it. */
PltFigure *plt_picked_path_figure (const PltSelection *selection);

#define PLT_PATHS_FIGURE_SPEC                                                                      \
  {                                                                                                \
    .key = "paths", .label = N_ ("Paths"), .build = plt_paths_figure,                              \
    .count_steps = plt_paths_count_pages, .build_step = plt_paths_page,                            \
    .follow = plt_sequence_list_follow,                                                            \
  }
