/* The operations that a back end supplies for a multiple-timescale recurrent network (MTRNN),
 * and the problem that they take. docs/mtrnn-model.md has the model and its gradient. */
#pragma once

#include "math/real.h"
#include "shared/learning/settings.h"
#include "team.h"

G_BEGIN_DECLS

/* The N units are in this order. There is at least one input/output unit and one fast one.
 *
 * All that can be learned is one matrix of N columns, the parameters. Row i < N has the weights to
 * unit i. Then come the biases, the time constants, and the initial state of each sequence. */
typedef struct
{
  size_t n_io, n_fast, n_slow;
  size_t n_sequences;
} PltMtrnnShape;

PLT_FORMULA size_t
plt_mtrnn_n_units (PltMtrnnShape shape)
{
  return shape.n_io + shape.n_fast + shape.n_slow;
}

PLT_FORMULA size_t
plt_mtrnn_bias_row (PltMtrnnShape shape)
{
  return plt_mtrnn_n_units (shape);
}

PLT_FORMULA size_t
plt_mtrnn_tau_row (PltMtrnnShape shape)
{
  return plt_mtrnn_bias_row (shape) + 1;
}

PLT_FORMULA size_t
plt_mtrnn_state_row (PltMtrnnShape shape, size_t sequence)
{
  return plt_mtrnn_tau_row (shape) + 1 + sequence;
}

PLT_FORMULA size_t
plt_mtrnn_n_parameter_rows (PltMtrnnShape shape)
{
  return plt_mtrnn_state_row (shape, shape.n_sequences);
}

typedef struct
{
  size_t first, end;
} PltUnitRange;

/* The units that @unit is connected with, both ways. Its other weights are 0: input/output and slow
 * units are not connected. */
PLT_FORMULA PltUnitRange
plt_mtrnn_neighbours (PltMtrnnShape shape, size_t unit)
{
  const size_t first_slow = shape.n_io + shape.n_fast;
  const PltUnitRange range = { unit < first_slow ? 0 : shape.n_io,
                               unit < shape.n_io ? first_slow : plt_mtrnn_n_units (shape) };

  return range;
}

typedef enum
{
  PLT_OUTPUT_TANH,
  PLT_OUTPUT_SIGMOID,
  PLT_OUTPUT_SOFTMAX,
} PltOutput;

typedef enum
{
  PLT_MTRNN_MSE,
  PLT_MTRNN_HALF_SSE,
  PLT_MTRNN_BCE, /* For sigmoid outputs. */
  PLT_MTRNN_KL,  /* For softmax outputs. */
} PltMtrnnLoss;

/* What an initial state holds. */
typedef enum
{
  PLT_INIT_POTENTIAL,
  PLT_INIT_ACTIVITY, /* The potentials then start at 0. */
} PltInitMode;

typedef struct
{
  PltNonlinearity context;
  PltOutput output;
  size_t n_groups; /* Of consecutive units that share a softmax. */
  PltMtrnnLoss loss;
  size_t delay; /* How many rows ahead an output predicts; at least 1. */
  PltInitMode init_mode;
} PltMtrnnModel;

typedef enum
{
  PLT_LEARN_NOTHING = 0,      /* Such a solver is smaller, and may only be evaluated. */
  PLT_LEARN_WEIGHTS = 1 << 0, /* And the biases. */
  PLT_LEARN_STATES = 1 << 1,  /* Their slow part. */
  PLT_LEARN_TIME_CONSTANTS = 1 << 2,
} PltLearned;

/* SOAP's matrices, each of N + 1 rows and columns, named as in docs/mtrnn-model.md. */
typedef enum
{
  PLT_SOAP_L,
  PLT_SOAP_R,
  PLT_SOAP_P,
  PLT_SOAP_Q,
  PLT_SOAP_M,
  PLT_SOAP_V,

  /* Scratch, within one update. */
  PLT_SOAP_G,
  PLT_SOAP_A,
  PLT_SOAP_B,
  PLT_SOAP_STEP,
  PLT_SOAP_TRANSPOSED, /* For a back end that copies a factor to transpose it. */
} PltSoapMatrix;

#define PLT_SOAP_N_KEPT_MATRICES (PLT_SOAP_V + 1)
#define PLT_SOAP_N_MATRICES (PLT_SOAP_TRANSPOSED + 1)

/* With the parameters and the optimiser's arrays, all that training needs to carry on. */
typedef struct
{
  int64_t iteration;
  double loss_gain; /* What errors are multiplied by to fit FP16; 0 without it. */
} PltTrainingCounts;

/* The solver copies all of it. */
typedef struct
{
  PltMtrnnShape shape;
  PltMtrnnModel model;
  const size_t *group_sizes; /* For softmax outputs. They add up to n_io. */
  const double *parameters;  /* To start from. */

  /* Sequence s is rows starts[s] to starts[s + 1] - 1 of the data, and is longer than the delay. */
  const size_t *starts;

  /* n_io columns, scaled to the outputs' range. NaN is a missing value: it adds nothing to the
   * loss, and the unit's own prediction is the input in its place. A sequence's first `delay` rows
   * have none, and a softmax group is missing whole or not at all. */
  const double *data;
  const double *feedback; /* For each input/output unit, the share of its output in its input. */

  /* Iteration k takes the sequences that equal k modulo this, which is from 1 to n_sequences. */
  size_t n_batches;

  /* The shards of a team take a batch's sequences in turn, and add up their gradients. Each takes
   * its own through the network in this many groups, to save memory; 0 means 1. All hold the same
   * problem and make the same advances, which are their only collectives. */
  PltTeam *team;
  size_t n_groups;

  uint32_t learned; /* PltLearned */
  PltTraining training;
  PltTrainingCounts tally; /* To carry on from; zeroed for a new run. */
  PltProducts products;    /* Other than exact only on a GPU in float32. */
} PltMtrnnProblem;

typedef enum
{
  PLT_MTRNN_PARAMETERS,
  PLT_MTRNN_STATES, /* Their last rows alone. */

  /* Shaped like the parameters. */
  PLT_MTRNN_MEANS,
  PLT_MTRNN_SQUARES,
  PLT_MTRNN_GRADIENT, /* Of the last iteration, before clipping, in the rows that are learned. */

  PLT_MTRNN_STATE_GRADIENT, /* Its last rows alone, shaped like the states. */

  /* Of the last evaluation, shaped like the data. A sequence's first `delay` rows are given. */
  PLT_MTRNN_OUTPUTS,

  /* Of the last evaluation, if there is one batch and one group, and no team: a row for each step
   * from 0, of which a sequence has delay - 1 fewer than it has rows. */
  PLT_MTRNN_CONTEXT,    /* The activities of the fast and slow units. */
  PLT_MTRNN_POTENTIALS, /* Of all units. */

  PLT_MTRNN_SOAP, /* Its kept matrices, each below the last. Empty with another optimiser. */
} PltMtrnnArray;

typedef struct PltMtrnnSolver PltMtrnnSolver;

struct PltMtrnnOps
{
  PltMtrnnSolver *(*create) (PltDevice *device, const PltMtrnnProblem *problem, GError **error);

  /* Point k is the loss of a batch after k updates. An iteration whose loss or gradient is not
   * finite gives no point and no update, and halts the solver. */
  bool (*advance) (PltMtrnnSolver *solver, PltAdvance *advance, GError **error);

  /* Runs every sequence forwards, with a @feedback like the problem's. Training is not affected. */
  bool (*evaluate) (PltMtrnnSolver *solver, const double *feedback, double *loss, GError **error);

  bool (*read) (PltMtrnnSolver *solver, PltMtrnnArray array, double *values, GError **error);

  /* For the states, the two moments and SOAP's matrices. */
  bool (*write) (PltMtrnnSolver *solver, PltMtrnnArray array, const double *values, GError **error);
  PltTrainingCounts (*tally) (PltMtrnnSolver *solver);
  void (*free) (PltMtrnnSolver *solver);
};

G_END_DECLS
