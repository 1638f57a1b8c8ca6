/* What a run of `generate` stores, besides what mtrnn/insides.h and mtrnn/film.h give it. */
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
