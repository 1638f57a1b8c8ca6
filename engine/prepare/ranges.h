/* The range of each channel: the scale by which glitches are found and errors are measured. */
#pragma once

#include "io/sequences/sequences.h"

/* Returns: (transfer full): the maximum less the minimum of each channel. */
double *plt_channel_ranges (const PltSequences *sequences);
