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

/* For each sequence that was recognised, the distance from its state to each of the network's. */
#define PLT_GENERATE_DISTANCES "state_distances"

/* A row for each state of the source, by its name. The run's own network has only those used. */
#define PLT_GENERATE_SOURCE_STATES "source_states"
