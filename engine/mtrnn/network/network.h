/* An MTRNN on the host: its parameters, its coding and its initial states. That is all that is
 * needed to run it on data in the data's own units. */
#pragma once

#include "io/sequences/sequences.h"
#include "mtrnn/network/coding.h"
#include "prepare/rotations.h"
#include "shared/mtrnn/ops.h"

/* The name of a training run's network, among its files and its results. */
#define PLT_NETWORK_FILE "network.safetensors"

/* Keeps the potential of an output at the end of its range finite. */
#define PLT_MIN_ACTIVITY 1e-4

/* What a state does after the last step of its sequence. */
typedef enum
{
  PLT_AFTER_END_RUN,
  PLT_AFTER_END_HOLD, /* It stops changing, and so does the output. */
} PltAfterEnd;

typedef struct
{
  PltMtrnnShape shape;
  PltMtrnnModel model;
  size_t *group_sizes;
  PltCoding coding;
  PltPrecision precision; /* Of its training, and so of its file. */
  double *feedback;       /* Of each channel, in training. */
  double *parameters;     /* As shared/mtrnn/ops.h lays them out. */

  /* The --derive and --where of its training, a line for each; or NULL. */
  char *derivations, *conditions;
  double interval;        /* The --resample of its training, if that is above 0. */
  PltRotation *rotations; /* Its --angles. A quaternion's channels follow each other. */
  size_t n_rotations;
  PltAfterEnd after_end;
  double largest_step; /* Of its training, as in speed.h; 0 if that is not known. */

  /* For each initial state, the sequence that it starts. */
  GStrv sequence_names;
  size_t *lengths;
  double *first_rows; /* `delay` rows of channels each. */
} PltMtrnn;

/* Copies @design. Those of its arrays that are NULL become zeros, and names become numbers. */
PltMtrnn *plt_mtrnn_new (const PltMtrnn *design, GError **error);
void plt_mtrnn_free (PltMtrnn *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltMtrnn, plt_mtrnn_free)

/* Returns: (transfer full): the weights of @network with a new initial state for each of
 * @sequences, which have its channels. The input/output units start at the first row, and the
 * others at 0. */
PltMtrnn *plt_mtrnn_new_for (const PltMtrnn *network, const PltSequences *sequences,
                             GError **error);

static inline double *
plt_mtrnn_row (const PltMtrnn *network, size_t row)
{
  return network->parameters + row * plt_mtrnn_n_units (network->shape);
}

static inline double *
plt_mtrnn_state (const PltMtrnn *network, size_t sequence)
{
  return plt_mtrnn_row (network, plt_mtrnn_state_row (network->shape, sequence));
}

static inline size_t
plt_mtrnn_n_parameters (const PltMtrnn *network)
{
  return plt_mtrnn_n_parameter_rows (network->shape) * plt_mtrnn_n_units (network->shape);
}

/* As plt_coding_encode(), and a softmax group with a missing value is missing whole. */
void plt_mtrnn_encode (const PltMtrnn *network, const double *rows, size_t n_rows,
                       double *activities);

/* Replaces the activities of the input/output @units with potentials that would give them. */
void plt_mtrnn_invert_outputs (const PltMtrnn *network, double *units);

bool plt_mtrnn_is_finite (const PltMtrnn *network);

/* The safetensors file that docs/network-file.md describes. No error here names the file. */
GBytes *plt_mtrnn_to_bytes (const PltMtrnn *network);
PltMtrnn *plt_mtrnn_from_bytes (GBytes *contents, GError **error);
