/* Camera frames, from folders of PNG or JPEG files and from .npy stacks. */
#pragma once

#include "base/matrix.h"
#include "io/bytes/reading.h"
#include "shared/autoencoder/ops.h"

typedef struct
{
  PltImageShape shape; /* One channel if the trained frames are grey, else red, green and blue. */
  size_t n_frames;
  uint8_t *pixels; /* Frame after frame. */
} PltFrames;

/* The recording that frames must match, step for step. */
typedef struct
{
  const PltMatrix *steps; /* A row's label is its sequence's name. */
  size_t n_sequences;
  const size_t *starts;        /* The first step of each sequence, then the number of all steps. */
  const GPtrArray *file_names; /* That each sequence came from. May be NULL. */
  const bool *is_held_out; /* Such a sequence has no say in how the others are read. May be NULL. */

  /* The steps whose frames are wanted, rising, as size_t; or NULL for all. */
  const GArray *kept_steps;
} PltTimeline;

static inline const char *
plt_timeline_name (const PltTimeline *timeline, size_t sequence)
{
  return plt_matrix_label (timeline->steps, timeline->starts[sequence]);
}

static inline size_t
plt_timeline_length (const PltTimeline *timeline, size_t sequence)
{
  return timeline->starts[sequence + 1] - timeline->starts[sequence];
}

/* @path holds the frames of all sequences in a row, or is a folder with pictures, a folder or a
 * stack named after each. Frames are shrunk to a longer side of @max_side.
 * Returns: (transfer full): a frame for each step that is kept, or NULL. Any thread. */
PltFrames *plt_frames_load (const char *path, const PltTimeline *timeline, int32_t max_side,
                            const PltReading *reading, GError **error);
void plt_frames_free (PltFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltFrames, plt_frames_free)

static inline const uint8_t *
plt_frames_nth (const PltFrames *frames, size_t index)
{
  return frames->pixels + index * plt_image_n_values (frames->shape);
}

/* Returns: (transfer full): "48 × 48 colour frames". */
char *plt_frames_describe (PltImageShape shape);
