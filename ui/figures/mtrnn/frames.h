/* The figures of camera frames, for the runs that train a network and those that use one. */
#pragma once

#include "figures/presenter.h"

bool plt_run_has_frame_loss (const PltRun *run);
PltFigure *plt_frame_loss_figure (const PltRun *run, size_t item);

/* Evenly spaced steps of a sequence, with the predicted frames over the real ones. */
PltFigure *plt_predicted_frames_row_figure (const PltRun *run, size_t sequence);

size_t plt_predicted_frames_count_pairs (const PltRun *run, size_t sequence);
PltFigure *plt_predicted_frames_pair_figure (const PltRun *run, size_t sequence, size_t pair);

/* Of the first picked sequence: the last pair that was kept up to the playhead's step. */
bool plt_picked_has_frames (const PltSelection *selection);
PltFigure *plt_picked_frame_figure (const PltSelection *selection);

#define PLT_FRAMES_FIGURE_SPEC                                                                     \
  {                                                                                                \
    .key = "frames", .label = N_ ("Frames"), .per_item = true,                                     \
    .build = plt_predicted_frames_row_figure, .count_steps = plt_predicted_frames_count_pairs,     \
    .build_step = plt_predicted_frames_pair_figure,                                                \
  }
