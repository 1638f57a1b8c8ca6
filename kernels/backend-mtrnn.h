/* Trains a multiple-timescale recurrent network. docs/mtrnn.md has the model and its gradient. */
#pragma once

#include "backend-learning.h"
#include "math/real.h"

G_BEGIN_DECLS

/* The N units are in this order. There is at least one input/output unit and one fast one.
 *
 * All that is learned is one matrix of N columns, the parameters. Row i < N has the weights to unit
 * i, row N the biases, and each further row the initial potentials of one sequence. */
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
plt_mtrnn_state_row (PltMtrnnShape shape, size_t sequence)
{
  return plt_mtrnn_bias_row (shape) + 1 + sequence;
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

/* The columns of a row of parameters that training moves. The other weights are 0: input/output
 * and slow units are not connected. Of an initial state, only the slow part is learned. */
PLT_FORMULA PltUnitRange
plt_mtrnn_learned_columns (PltMtrnnShape shape, size_t row)
{
  const size_t first_slow = shape.n_io + shape.n_fast, bias_row = plt_mtrnn_bias_row (shape);
  PltUnitRange range = { 0, plt_mtrnn_n_units (shape) };

  if (row < shape.n_io)
    range.end = first_slow;
  else if (row >= first_slow && row < bias_row)
    range.first = shape.n_io;
  else if (row > bias_row)
    range.first = first_slow;
  return range;
}

/* The solver copies all of it. */
typedef struct
{
  PltMtrnnShape shape;
  PltActivation activation;
  const double *time_constants; /* N, each at least 1. */
  const double *parameters;     /* To start from. */

  /* Sequence s is rows starts[s] to starts[s + 1] - 1 of the data, and has at least two. */
  const size_t *starts;
  const double *data; /* n_io columns, scaled to the activation's range. */

  double feedback; /* The share of its own output in the network's next input. */
  PltTraining training;
} PltMtrnnProblem;

typedef enum
{
  PLT_MTRNN_PARAMETERS,
  PLT_MTRNN_GRADIENT, /* Shaped alike: of the last iteration, before clipping. */

  /* Of the last evaluation, a row for each row of the data. */
  PLT_MTRNN_OUTPUTS, /* n_io columns. The first row of a sequence is given, not predicted. */
  PLT_MTRNN_CONTEXT, /* The activities of the fast and slow units. */
} PltMtrnnArray;

typedef struct PltMtrnnSolver PltMtrnnSolver;

struct PltMtrnnOps
{
  PltMtrnnSolver *(*create) (PltDevice *device, const PltMtrnnProblem *problem, GError **error);

  /* Point k is the mean squared error after k updates. An iteration whose loss or gradient is not
   * finite gives no point and no update, and halts the solver. */
  bool (*advance) (PltMtrnnSolver *solver, PltAdvance *advance, GError **error);

  /* Runs the network forwards as it stands. This has no effect on its training. */
  bool (*evaluate) (PltMtrnnSolver *solver, double feedback, double *loss, GError **error);

  bool (*read) (PltMtrnnSolver *solver, PltMtrnnArray array, double *values, GError **error);
  void (*free) (PltMtrnnSolver *solver);
};

G_END_DECLS
