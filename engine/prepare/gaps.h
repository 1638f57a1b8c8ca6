/* Missing values in sequences: reports them, and fills those in a sequence's first steps. */
#pragma once

#include "io/sequences/sequences.h"

/* Says how many values are missing, and where the first is. */
void plt_gaps_notice (const PltSequences *sequences, const PltReading *reading);

/* The first @n_given steps of sequence @s start the network, so no prediction can stand in for
 * them. A missing value there takes the channel's next one before step @end, or else the middle of
 * its range. */
void plt_gaps_fill_start (PltSequences *sequences, size_t s, size_t n_given, size_t end,
                          const double *minima, const double *maxima);
