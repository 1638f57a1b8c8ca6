/* The error of a network's output in each channel, which training and `generate` both store. */
#pragma once

#include "job/job.h"
#include "mtrnn/network/score.h"

/* A labelled row for each channel. A run without targets lacks it, as do those of Plateau 0.1. */
#define PLT_CHANNEL_SCORES "channels"

typedef enum
{
  PLT_CHANNEL_ERROR, /* The RMSE in % of the range; NaN for a constant channel. */
  PLT_CHANNEL_RANGE,
  PLT_CHANNEL_RMSE, /* These two are in the data's units. */
  PLT_CHANNEL_MAX_ERROR,
  PLT_N_CHANNEL_COLUMNS
} PltChannelColumn;

/* Gives the job PLT_CHANNEL_SCORES, scored as by plt_score_sequence(). Sequences that are
 * @is_left_out, which may be NULL, do not count. */
void plt_report_channel_scores (PltJob *job, const PltSequences *targets,
                                const PltSequences *outputs, const bool *is_left_out, size_t first,
                                const double *ranges);
