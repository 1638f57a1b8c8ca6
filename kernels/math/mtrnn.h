/* The arrays of an MTRNN solver, and one unit's step in either direction of time. */
#pragma once

#include "backend-mtrnn.h"
#include "math/activation.h"

/* Rows of units lie @stride apart and are padded with zeros. u, x, y, z and q are as in
 * docs/mtrnn.md; the row of step t of sequence s is starts[s] + t. */
typedef struct
{
  PltMtrnnShape shape;
  PltActivator activation;
  size_t n_units, stride;
  size_t n_rows;     /* Of all sequences. */
  size_t max_length; /* Of one. */
  double loss_scale; /* 1 over the number of values predicted. */

  size_t *starts;
  real *data;    /* z, n_io wide. */
  real *outputs; /* y of the input/output units, n_io wide. */
  real *inputs;  /* x. On the fast and slow units this is y too. */
  real *errors;  /* q of the next step, so that dW = errors' inputs. A last row stays 0. */

  real *leak_rates; /* 1 / tau. */
  real *parameters, *gradient, *means, *squares;
  real *bias_gradients; /* A row for each sequence. */
} PltNetwork;

/* Returns: the sizes of the network for @problem, with no arrays yet. */
static inline PltNetwork
plt_network_measure (const PltMtrnnProblem *problem, size_t alignment)
{
  const PltMtrnnShape shape = problem->shape;
  PltNetwork net;

  memset (&net, 0, sizeof net);
  net.shape = shape;
  net.activation = plt_activator (plt_usual_nonlinearity (problem->activation));
  net.n_units = plt_mtrnn_n_units (shape);
  net.stride = (net.n_units + alignment - 1) / alignment * alignment;
  net.n_rows = problem->starts[shape.n_sequences];
  net.loss_scale = 1 / ((double) (net.n_rows - shape.n_sequences) * (double) shape.n_io);
  for (size_t s = 0; s < shape.n_sequences; s++)
    net.max_length = MAX (net.max_length, problem->starts[s + 1] - problem->starts[s]);
  return net;
}

/* Takes the arrays of @net from @arena with @take, which is a back end's arena function. */
#define PLT_NETWORK_TAKE_ARRAYS(net, take, arena)                                                  \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const size_t n_learned = plt_mtrnn_n_parameter_rows ((net)->shape);                            \
    const size_t n_sequences = (net)->shape.n_sequences, n_io = (net)->shape.n_io;                 \
                                                                                                   \
    (net)->starts = (size_t *) take (arena, 1, n_sequences + 1, sizeof (size_t));                  \
    (net)->data = (real *) take (arena, (net)->n_rows, n_io, sizeof (real));                       \
    (net)->outputs = (real *) take (arena, (net)->n_rows, n_io, sizeof (real));                    \
    (net)->inputs = (real *) take (arena, (net)->n_rows, (net)->stride, sizeof (real));            \
    (net)->errors = (real *) take (arena, (net)->n_rows, (net)->stride, sizeof (real));            \
    (net)->leak_rates = (real *) take (arena, 1, (net)->stride, sizeof (real));                    \
    (net)->parameters = (real *) take (arena, n_learned, (net)->stride, sizeof (real));            \
    (net)->gradient = (real *) take (arena, n_learned, (net)->stride, sizeof (real));              \
    (net)->means = (real *) take (arena, n_learned, (net)->stride, sizeof (real));                 \
    (net)->squares = (real *) take (arena, n_learned, (net)->stride, sizeof (real));               \
    (net)->bias_gradients = (real *) take (arena, n_sequences, (net)->stride, sizeof (real));      \
  }                                                                                                \
  G_STMT_END

typedef struct
{
  const real *values;
  size_t stride, n_rows, n_columns;
} PltNetworkView;

static inline PltNetworkView
plt_network_view (const PltNetwork *net, PltMtrnnArray array)
{
  const size_t n_io = net->shape.n_io, n_learned = plt_mtrnn_n_parameter_rows (net->shape);
  const PltNetworkView views[] = {
    /* In the order of PltMtrnnArray. */
    { net->parameters, net->stride, n_learned, net->n_units },
    { net->gradient, net->stride, n_learned, net->n_units },
    { net->outputs, n_io, net->n_rows, n_io },
    { net->inputs + n_io, net->stride, net->n_rows, net->n_units - n_io },
  };

  return views[array];
}

PLT_FORMULA size_t
plt_network_length (const PltNetwork *net, size_t sequence)
{
  return net->starts[sequence + 1] - net->starts[sequence];
}

PLT_FORMULA const real *
plt_network_biases (const PltNetwork *net)
{
  return net->parameters + plt_mtrnn_bias_row (net->shape) * net->stride;
}

/* Where a sequence's initial state starts, in the parameters and in their gradient. */
PLT_FORMULA size_t
plt_network_state_offset (const PltNetwork *net, size_t sequence)
{
  return plt_mtrnn_state_row (net->shape, sequence) * net->stride;
}

/* u[t], given u[t - 1] and W x[t - 1] + b. */
PLT_FORMULA real
plt_unit_potential (real potential, real drive, real leak_rate)
{
  return potential + leak_rate * (drive - potential);
}

/* x of an input/output unit. With a feedback of 1, no bit of it comes from the data. */
PLT_FORMULA real
plt_unit_input (real target, real output, real feedback)
{
  return (1 - feedback) * target + feedback * output;
}

PLT_FORMULA double
plt_unit_loss (real target, real output)
{
  return (double) (output - target) * (double) (output - target);
}

/* The derivative of the whole loss by one output, leaving aside its effect on later steps. */
PLT_FORMULA real
plt_unit_loss_slope (real target, real output, real loss_scale)
{
  return 2 * loss_scale * (output - target);
}

/* The loss's derivative by u[t], given those by u[t + 1] and by y[t]. */
PLT_FORMULA real
plt_unit_delta (real delta, real by_activity, real slope, real leak_rate)
{
  return (1 - leak_rate) * delta + slope * by_activity;
}

/* Completes an element of the gradient, once the product has filled its first N rows.
 * Returns: its part in the squared norm of what is learned. */
PLT_FORMULA double
plt_network_finish_gradient (const PltNetwork *net, size_t row, size_t column)
{
  const PltUnitRange learned = plt_mtrnn_learned_columns (net->shape, row);
  real *gradient = &net->gradient[row * net->stride + column];

  if (row == plt_mtrnn_bias_row (net->shape))
    {
      double sum = 0;

      for (size_t s = 0; s < net->shape.n_sequences; s++)
        sum += net->bias_gradients[s * net->stride + column];
      *gradient = (real) sum;
    }
  if (column >= learned.first && column < learned.end)
    return (double) *gradient * (double) *gradient;
  if (row < net->n_units)
    *gradient = 0;
  return 0;
}
