/* How far sequences move in a step: the root mean square of the channels' changes, each as a share
 * of its range in a coding. Channels with a range of 0 do not count, and missing values add
 * nothing. */
#pragma once

#include "io/sequences/sequences.h"
#include "mtrnn/network/coding.h"

/* Sequences that are @is_left_out, which may be NULL, do not count. */
double plt_speed_largest_step (const PltSequences *sequences, const bool *is_left_out,
                               const PltCoding *coding);

/* Whether the last step is under a tenth of the largest, in the median over the sequences. */
bool plt_speed_ends_at_rest (const PltSequences *sequences, const PltCoding *coding);

/* Adds a sentence to @text if an output's largest step is well above the data's, by @ratio. */
void plt_speed_judge (double ratio, GString *text);
