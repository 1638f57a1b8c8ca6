#include "figures/mtrnn/arrange.h"

#include "figures/mtrnn/activity.h"
#include "figures/mtrnn/frames.h"
#include "figures/mtrnn/over-time.h"
#include "figures/mtrnn/paths.h"
#include "figures/mtrnn/recall.h"
#include "mtrnn/train/results.h"

#include <glib/gi18n.h>

/* More channels need the whole height of the page. */
#define MOST_CHANNELS_IN_ROW 3

const PltFigureSpec plt_network_explored[] = {
  { .key = "path", .label = N_ ("Path"), .build_picked = plt_picked_path_figure },
  { .key = "over_time", .label = N_ ("Channels"), .build_picked = plt_picked_over_time_figure },
  { .key = "units", .label = N_ ("Activity"), .build_picked = plt_picked_activity_figure },
  { .key = "context", .label = N_ ("Context"), .build_picked = plt_picked_context_figure },
  { .key = "frame",
    .label = N_ ("Frame"),
    .build_picked = plt_picked_frame_figure,
    .follows_playhead = true },
  { NULL },
};

size_t
plt_network_front_list (const PltRun *run)
{
  return plt_sequence_list_count (PLT_NO_PICKS (run)) == 1 ? PLT_CHANNEL_LIST : PLT_SEQUENCE_LIST;
}

/* Returns: the key of the curve of the last phase that training reached. */
static const char *
loss_key (const PltRun *run)
{
  const PltMatrix *loss = plt_run_matrix (run, PLT_MTRNN_LOSS);

  return (loss == NULL || loss->n_rows == 0) && plt_run_has_frame_loss (run) ? "frame_loss"
                                                                             : "loss";
}

PltArrangement
plt_network_arrange (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const bool is_training = plt_recall_of (run).is_training;
  const PltPane overview = { is_training ? loss_key (run) : "context", 1 };
  const PltPane frame = { "frame", 1 }, units = { "units", 1 };
  const bool has_frames = plt_picked_has_frames (selection);

  if (is_training && !plt_status_is_over (run->record->status))
    return (PltArrangement){ .bands = { { { overview }, 1.2 },
                                        { { { "path", 1 }, { "over_time", 1.3 } }, 1 } },
                             .in_columns = true };

  /* No more than two plots abreast, or a laptop's window would have to stack them. */
  if (selection->picks[PLT_CHANNEL_LIST].n_items > MOST_CHANNELS_IN_ROW)
    return (PltArrangement){ .bands = { { { { "path", 1.45 }, has_frames ? frame : units }, 1 },
                                        { { { "over_time", 1 } }, 1.2 } },
                             .in_columns = true };
  return (
      PltArrangement){ .bands = { { { { "path", 1 }, { "over_time", 1.2 } }, 1.45 },
                                  { { has_frames ? frame : overview, { "units", 1.2 } }, 1 } } };
}
