/* What the times of the steps say: whether they are even, and what even steps would have held. */
#pragma once

#include "io/sequences/sequences.h"

/* Returns: (transfer full): a sentence on why the steps cannot be taken as evenly spaced; or NULL
 * if they can, or have no times. */
char *plt_sequences_doubt_timing (const PltSequences *sequences);

/* Interpolates each sequence at steps of @interval from its first time. Steps within a long hole in
 * the recording are missing values. */
bool plt_sequences_resample (PltSequences *sequences, double interval, size_t min_steps,
                             const PltReading *reading, GError **error);
