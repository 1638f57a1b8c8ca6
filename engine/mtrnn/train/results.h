/* The names and shapes of the matrices that a training run stores, for its figures and its
 * files. */
#pragma once

#include "mtrnn/network/score.h"

/* Two columns each: the iteration and the loss. */
#define PLT_MTRNN_LOSS "loss"
#define PLT_MTRNN_VALIDATION "validation"

/* Matrices of steps, as in PltSequences, with the same rows. */
#define PLT_MTRNN_TARGETS "targets"
#define PLT_MTRNN_CLOSED_LOOP "closed_loop"

/* Steps of the held-out sequences alone: the prefix as given, then the forecast. In
 * PLT_MTRNN_CLOSED_LOOP they have their reconstruction, from a state that was fitted to all their
 * steps. */
#define PLT_MTRNN_FORECAST "forecast"

/* The same steps, with the replay of the nearest training sequence in place of the forecast. */
#define PLT_MTRNN_BASELINE "baseline"

/* A labelled row for each sequence. */
#define PLT_MTRNN_SEQUENCES "sequences"

typedef enum
{
  PLT_SEQUENCE_STEPS,
  PLT_SEQUENCE_HELD_OUT, /* 1 or 0. */
  PLT_SEQUENCE_ERROR,    /* The closed loop's RMSE, in % of each channel's range. */

  /* Only in a run that has PLT_MTRNN_FORECAST, and NaN for a trained sequence. */
  PLT_SEQUENCE_PREFIX, /* In steps. */
  PLT_SEQUENCE_FORECAST_ERROR,
  PLT_SEQUENCE_BASELINE_ERROR,
  PLT_N_SEQUENCE_COLUMNS
} PltSequenceColumn;

/* In %, as PLT_MTRNN_POOR_ERROR is. */
#define PLT_MTRNN_POOR_FORECAST 10.0
