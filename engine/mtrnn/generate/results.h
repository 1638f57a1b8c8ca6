/* The names and shapes of the matrices that a run of `generate` stores. It also stores those of
 * mtrnn/network/activity.h and mtrnn/camera/predicted-frames.h. */
#pragma once

/* Matrices of steps, as in PltSequences. The targets may be absent, or of other lengths. */
#define PLT_GENERATED "generated"
#define PLT_GENERATE_TARGETS "targets"

/* A labelled row for each sequence. */
#define PLT_GENERATE_SEQUENCES "sequences"

typedef enum
{
  PLT_GENERATED_STEPS,
  PLT_GENERATED_ERROR, /* The RMSE in % of each channel's range; NaN without a target. */
  PLT_N_GENERATED_COLUMNS
} PltGeneratedColumn;

/* A labelled row for each state of the trained network, with the steps of its sequence. The run's
 * own network has only the states of its results. */
#define PLT_GENERATE_TRAINED_STATES "trained_states"

/* For each sequence that was recognised, the distance from its state to each of the network's. */
#define PLT_GENERATE_DISTANCES "state_distances"

/* For the same rows, one column: the error in % of the closed loop from that state. */
#define PLT_GENERATE_FITS "fits"
