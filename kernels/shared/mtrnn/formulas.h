/* The MTRNN's scalar formulas, compiled for both the CPU and the GPU: one unit's step forwards
 * or backwards in time, and one parameter's gradient and update. docs/mtrnn-model.md defines the
 * symbols. */
#pragma once

#include "shared/learning/optimizer.h"
#include "shared/mtrnn/network.h"

/* u[t], given u[t - 1] and W x[t - 1] + b. */
PLT_FORMULA real
plt_unit_potential (real potential, real drive, real leak_rate)
{
  return potential + leak_rate * (drive - potential);
}

/* For outputs other than a softmax. */
PLT_FORMULA PltActivator
plt_output_activator (PltOutput output)
{
  const PltActivator f = { output == PLT_OUTPUT_TANH ? PLT_ACTIVATION_TANH : PLT_ACTIVATION_SIGMOID,
                           0, 0 };

  return f;
}

PLT_FORMULA real
plt_group_maximum (const real *values, PltUnitRange group)
{
  real maximum = values[group.first];

  for (size_t i = group.first + 1; i < group.end; i++)
    maximum = values[i] > maximum ? values[i] : maximum;
  return maximum;
}

PLT_FORMULA real
plt_group_sum (const real *values, PltUnitRange group)
{
  real sum = 0;

  for (size_t i = group.first; i < group.end; i++)
    sum += values[i];
  return sum;
}

/* One @unit of a softmax, for a thread that has no other. */
PLT_FORMULA real
plt_softmax (const real *potentials, PltUnitRange group, size_t unit)
{
  const real maximum = plt_group_maximum (potentials, group);
  real sum = 0;

  for (size_t i = group.first; i < group.end; i++)
    sum += real_exp (potentials[i] - maximum);
  return real_exp (potentials[unit] - maximum) / sum;
}

/* With a feedback of 1, no bit of it comes from the data. */
PLT_FORMULA real
plt_known_target_input (real target, real output, real feedback)
{
  return (1 - feedback) * target + feedback * output;
}

/* x of an input/output unit. A missing @target is NaN, and is replaced by the output. */
PLT_FORMULA real
plt_unit_input (real target, real output, real feedback)
{
  const real mixed = plt_known_target_input (target, output, feedback);

  return isnan (target) ? output : mixed;
}

/* The derivative of plt_unit_input() by the output. */
PLT_FORMULA real
plt_unit_feedback (real target, real feedback)
{
  return isnan (target) ? 1 : feedback;
}

/* A missing @target gives 0. */
PLT_FORMULA real
plt_unit_loss (PltMtrnnLoss loss, real target, real output, real potential)
{
  const real known = isnan (target) ? 0 : target, miss = isnan (target) ? 0 : output - target;

  if (loss == PLT_MTRNN_BCE)
    {
      const real entropy = plt_sigmoid_cross_entropy (potential, known);

      return isnan (target) ? 0 : entropy;
    }
  if (loss == PLT_MTRNN_KL)
    return known
           * real_log ((known < REAL_MIN ? REAL_MIN : known)
                       / (output < REAL_MIN ? REAL_MIN : output));
  return miss * miss;
}

/* The whole loss's derivative by an output's potential, leaving aside the leak. @by_output is what
 * later steps return to the output. A softmax unit must then subtract its output times the sum of
 * these terms over its group. */
PLT_FORMULA real
plt_output_term (const PltMtrnnModel *model, real loss_scale, real target, real output,
                 real by_output)
{
  const real weight = isnan (target) ? 0 : loss_scale, known = isnan (target) ? 0 : target;
  const real slope = model->output == PLT_OUTPUT_SOFTMAX
                         ? output
                         : plt_activation_slope (plt_output_activator (model->output), 0, output);
  const real by_loss = model->loss == PLT_MTRNN_BCE  ? output - known
                       : model->loss == PLT_MTRNN_KL ? -known
                                                     : 2 * slope * (output - known);

  return slope * by_output + weight * by_loss;
}

/* Keeps h of step @t, and returns h of the step that took the output of step @t as its input. For a
 * delay above 1; at 1 they are the same. */
PLT_FORMULA real
plt_network_delay_return (const PltNetwork *net, PltSequenceRows sequence, size_t t, size_t unit,
                          real h)
{
  const size_t taken = t + net->model.delay - 1, n_io = net->shape.n_io;

  net->returns[(sequence.row + t) * n_io + unit] = h;
  return taken < sequence.n_steps ? net->returns[(sequence.row + taken) * n_io + unit] : 0;
}

/* The loss's derivative by u[t], given that by u[t + 1]. */
PLT_FORMULA real
plt_unit_delta (real delta, real term, real leak_rate)
{
  return (1 - leak_rate) * delta + term;
}

/* The part of step @t + 1 in the derivative by a unit's time constant. */
PLT_FORMULA real
plt_network_tau_term (const PltNetwork *net, PltSequenceRows sequence, size_t t, size_t unit)
{
  const size_t i = (sequence.row + t) * net->stride + unit;

  return net->errors[i] * (net->potentials[i] - net->potentials[i + net->stride]);
}

/* The columns of a row of parameters that training moves. */
PLT_FORMULA PltUnitRange
plt_network_learned_columns (const PltNetwork *net, size_t row)
{
  const size_t tau_row = plt_mtrnn_tau_row (net->shape);
  const uint32_t part = row < tau_row    ? PLT_LEARN_WEIGHTS
                        : row == tau_row ? PLT_LEARN_TIME_CONSTANTS
                                         : PLT_LEARN_STATES;
  PltUnitRange columns = { row > tau_row ? net->shape.n_io + net->shape.n_fast : 0, net->n_units };

  if (row < net->n_units)
    columns = plt_mtrnn_neighbours (net->shape, row);
  if ((net->learned & part) == 0)
    columns.end = columns.first;
  return columns;
}

/* The rows of parameters before this one are SOAP's to move. */
PLT_FORMULA size_t
plt_network_first_elementwise_row (const PltNetwork *net)
{
  return net->soap_side > 0 ? plt_mtrnn_tau_row (net->shape) : 0;
}

/* What the optimiser sees of a time constant is theta = ln (tau - 1), so that tau stays above 1. */
PLT_FORMULA real
plt_network_theta_gradient (const PltNetwork *net, size_t unit)
{
  const size_t i = plt_mtrnn_tau_row (net->shape) * net->stride + unit;

  return net->gradient[i] * (net->parameters[i] - 1);
}

PLT_FORMULA void
plt_network_update_tau (const PltNetwork *net, PltUpdateRule rule, size_t unit)
{
  const size_t i = plt_mtrnn_tau_row (net->shape) * net->stride + unit;
  real change = 0;

  plt_update_parameter (rule, plt_network_theta_gradient (net, unit), &change, &net->means[i],
                        &net->squares[i]);
  net->parameters[i] = 1 + (net->parameters[i] - 1) * real_exp (change);
}

PLT_FORMULA real
plt_network_sum_slots (const PltNetwork *net, const PltBatch *batch, const real *by_slot)
{
  double sum = 0;

  for (size_t slot = 0; slot < batch->n_sequences; slot++)
    sum += by_slot[slot * net->stride];
  return (real) sum;
}

/* Returns: an element's part in the squared norm of the gradient of what is learned. */
PLT_FORMULA double
plt_network_gradient_square (const PltNetwork *net, size_t row, size_t column)
{
  const PltUnitRange columns = plt_network_learned_columns (net, row);
  const double seen = row == plt_mtrnn_tau_row (net->shape)
                          ? plt_network_theta_gradient (net, column)
                          : net->gradient[row * net->stride + column];

  return column >= columns.first && column < columns.end ? seen * seen : 0;
}

/* Completes an element of the gradient, once the product has filled its first N rows with @gain
 * times their values. Returns: its plt_network_gradient_square(). */
PLT_FORMULA double
plt_network_finish_gradient (const PltNetwork *net, const PltBatch *batch, real gain, size_t row,
                             size_t column)
{
  const PltUnitRange columns = plt_network_learned_columns (net, row);
  const bool is_learned = column >= columns.first && column < columns.end;
  const size_t tau_row = plt_mtrnn_tau_row (net->shape);
  real *gradient = &net->gradient[row * net->stride + column];

  if (row < net->n_units)
    *gradient = is_learned ? *gradient * (1 / gain) : 0;
  else if (row <= tau_row)
    *gradient = plt_network_sum_slots (
        net, batch, (row == tau_row ? net->tau_gradients : net->bias_gradients) + column);
  else if (net->n_parts > 1 && (row - tau_row - 1) % net->n_parts != batch->first)
    *gradient = 0;
  return plt_network_gradient_square (net, row, column);
}
