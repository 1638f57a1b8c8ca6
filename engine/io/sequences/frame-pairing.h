/* Says which frame of one source belongs to which step. No error names the source. */
#pragma once

#include "io/sequences/frame-source.h"
#include "io/sequences/frames.h"

/* Returns: (transfer full): the index in @source of each step's frame; or NULL, also where the
 * pairing would be a guess. */
size_t *plt_frames_pair (const PltFrameSource *source, const PltTimeline *timeline,
                         const PltReading *reading, GError **error);

/* Refuses unless sequence @s has @n_frames steps. */
bool plt_frames_check_count (const PltTimeline *timeline, size_t s, size_t n_frames,
                             GError **error);
