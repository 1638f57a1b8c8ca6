/* The error of a network's output, as a share of each channel's range. Missing targets and
 * channels with a range of 0 are not scored, so they neither add to it nor dilute it. */
#pragma once

#include "io/sequences/sequences.h"

#include <math.h>

/* A closed loop that strays further, in %, no longer looks like its sequence. */
#define PLT_MTRNN_POOR_ERROR 5.0

typedef struct
{
  double squares; /* Infinite if an output was not finite. */
  size_t n_values;
} PltScore;

/* Adds one row of channels to @score. */
void plt_score_add_row (PltScore *score, const double *targets, const double *outputs,
                        const double *ranges, size_t n_channels);

/* Returns: the score of sequence @s from step @first on, as far as both have steps. */
PltScore plt_score_sequence (const PltSequences *targets, const PltSequences *outputs, size_t s,
                             size_t first, const double *ranges);

static inline PltScore
plt_score_sum (PltScore a, PltScore b)
{
  return (PltScore){ a.squares + b.squares, a.n_values + b.n_values };
}

/* Returns: the RMSE in %, or NaN if nothing was scored. */
static inline double
plt_score_percent (PltScore score)
{
  return score.n_values > 0 ? 100 * sqrt (score.squares / (double) score.n_values) : NAN;
}

/* Returns: (transfer full): a notice of the channels of @sequences whose range is 0, or NULL. */
char *plt_score_describe_constants (const PltSequences *sequences, const double *ranges);

/* Returns: the name of a channel that is not scored although @targets differ in it from
 * @constants, a row of channels; or NULL. */
const char *plt_score_find_unscored_change (const PltSequences *targets, const double *constants,
                                            const double *ranges);
