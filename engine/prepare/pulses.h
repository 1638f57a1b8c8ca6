/* Tells a real pulse, such as an impact or a button press, from a glitch: other sequences have one
 * like it. */
#pragma once

#include "prepare/outlier-search.h"

/* What a channel does between its leaps. */
typedef struct
{
  double level; /* The middle of its range. */
  bool is_flat, moves_smoothly;
} PltBackground;

/* Takes the pulses out of @leaps, the PltOutlier of one channel in the order of their rows. */
void plt_pulses_spare (const PltSequences *sequences, PltOutlierSearch search,
                       PltBackground background, GArray *leaps);
