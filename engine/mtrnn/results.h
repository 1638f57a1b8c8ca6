/* What a training run stores, for its figures and its files. */
#pragma once

/* Two columns each: the iteration and the loss. */
#define PLT_MTRNN_LOSS "loss"
#define PLT_MTRNN_VALIDATION "validation"

/* Matrices of steps, as in PltSequences, with the same rows. */
#define PLT_MTRNN_TARGETS "targets"
#define PLT_MTRNN_CLOSED_LOOP "closed_loop"

/* A labelled row for each sequence. */
#define PLT_MTRNN_SEQUENCES "sequences"

typedef enum
{
  PLT_SEQUENCE_STEPS,
  PLT_SEQUENCE_HELD_OUT, /* 1 or 0. */
  PLT_SEQUENCE_ERROR,    /* The closed loop's RMSE, in % of each channel's range. */
  PLT_N_SEQUENCE_COLUMNS
} PltSequenceColumn;

/* A closed loop that strays further, in %, no longer looks like its sequence. */
#define PLT_MTRNN_POOR_ERROR 5.0
