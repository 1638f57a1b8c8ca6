/* Checks a network's error against how far each channel usually moves. Errors are shares of a
 * channel's range, so they look too small if a fault in the data has widened that range.
 * docs/mtrnn.md has the rule. */
#pragma once

#include "io/sequences/sequences.h"

/* @ranges are those of the errors, which count from step @first. Sequences that are @is_left_out,
 * which may be NULL, do not count.
 * Returns: (transfer full): a warning if @outputs miss a movement that the range hides, or NULL. */
char *plt_movement_judge (const PltSequences *targets, const PltSequences *outputs,
                          const bool *is_left_out, size_t first, const double *ranges);
