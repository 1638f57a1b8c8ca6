/* The forward and backward steps of a sequence group. Each is a product [GROUP_SIZE x N] [N x N]
 * with the packed weights, and then a vector loop over the N units of each sequence, with the
 * formulas of shared/mtrnn/formulas.h. */
#include "cpu/mtrnn/passes.h"

#include "cpu/learning.h"
#include "shared/mtrnn/formulas.h"

/* Multiplies the rows of @array at step @t. A slot with no such step gets products that nobody
 * reads. */
static void
multiply_step (const PltSequenceGroup *group, const real *packed, const real *array, size_t t,
               PltUnitRange share)
{
  const real *rows[GROUP_SIZE];

  for (size_t slot = 0; slot < GROUP_SIZE; slot++)
    rows[slot] = t < group->sequences[slot].n_steps
                     ? array + (group->sequences[slot].row + t) * group->net->stride
                     : group->leak_rates;
  plt_multiply_packed (group->net, packed, rows, t, share, group->products);
}

/* The exponentials of all the groups are taken in one vector loop. */
static void
apply_softmax (const PltNetwork *net, const real *potentials, real *outputs)
{
  const size_t n_io = net->shape.n_io;

  for (size_t i = 0; i < n_io;)
    {
      const PltUnitRange group = net->groups[i];

      for (const real maximum = plt_group_maximum (potentials, group); i < group.end; i++)
        outputs[i] = potentials[i] - maximum;
    }
#pragma omp simd
  for (size_t i = 0; i < n_io; i++)
    outputs[i] = real_exp (outputs[i]);
  for (size_t i = 0; i < n_io;)
    {
      const PltUnitRange group = net->groups[i];

      for (const real share = 1 / plt_group_sum (outputs, group); i < group.end; i++)
        outputs[i] *= share;
    }
}

/* One loop takes every unit for a context unit; the outputs are redone if that was wrong. */
static void
activate (const PltNetwork *net, const real *potentials, real *activities)
{
  const PltActivator output = plt_output_activator (net->model.output);

  plt_activate_all (net->context, potentials, activities, net->stride);
  if (net->model.output == PLT_OUTPUT_SOFTMAX)
    apply_softmax (net, potentials, activities);
  else if (output.activation != net->context.activation)
    plt_activate_all (output, potentials, activities, net->shape.n_io);
}

static void
start_sequence (const PltNetwork *net, PltSequenceRows sequence)
{
  const size_t n_io = net->shape.n_io, row_bytes = net->stride * sizeof (real);
  const real *state = net->parameters + sequence.state;
  real *potentials = net->potentials + sequence.row * net->stride;
  real *inputs = net->inputs + sequence.row * net->stride;

  if (net->model.init_mode == PLT_INIT_POTENTIAL)
    {
      memcpy (potentials, state, row_bytes);
      plt_activate_all (net->context, state, inputs, net->stride);
    }
  else
    {
      memset (potentials, 0, row_bytes);
      memcpy (inputs, state, row_bytes);
    }
  memcpy (inputs, net->data + sequence.data_row * n_io, n_io * sizeof (real));
}

static void
step_forward (const PltSequenceGroup *group, size_t slot, size_t t)
{
  const PltNetwork *net = group->net;
  const PltSequenceRows sequence = group->sequences[slot];
  const size_t stride = net->stride, n_io = net->shape.n_io, fed = (sequence.data_row + t) * n_io;
  const real *products = group->products + slot * stride, *biases = plt_network_biases (net);
  const real *before = net->potentials + (sequence.row + t - 1) * stride;
  real *potentials = net->potentials + (sequence.row + t) * stride;
  real *inputs = net->inputs + (sequence.row + t) * stride;
  real *outputs = net->outputs + plt_network_predicted (net, sequence, t);

#pragma omp simd
  for (size_t i = 0; i < stride; i++)
    potentials[i] = plt_unit_potential (before[i], products[i] + biases[i], group->leak_rates[i]);
  activate (net, potentials, inputs);

#pragma omp simd
  for (size_t i = 0; i < n_io; i++)
    {
      outputs[i] = inputs[i];
      inputs[i] = plt_known_target_input (net->data[fed + i], net->outputs[fed + i],
                                          group->batch->feedback[i]);
    }
  for (size_t i = 0; i < n_io && net->has_gaps; i++)
    inputs[i] =
        plt_unit_input (net->data[fed + i], net->outputs[fed + i], group->batch->feedback[i]);
}

/* Only the cross-entropy needs the potentials. The other losses run over one unbroken stretch. */
static double
sequence_loss (const PltNetwork *net, PltSequenceRows sequence)
{
  const size_t n_io = net->shape.n_io, n_values = (sequence.n_steps - 1) * n_io;
  const real *targets = net->data + plt_network_predicted (net, sequence, 1);
  const real *outputs = net->outputs + plt_network_predicted (net, sequence, 1);
  double sum = 0;

  if (net->model.loss == PLT_MTRNN_BCE)
    for (size_t t = 1; t < sequence.n_steps; t++, targets += n_io)
#pragma omp simd reduction(+ : sum)
      for (size_t i = 0; i < n_io; i++)
        sum += plt_unit_loss (PLT_MTRNN_BCE, targets[i], 0,
                              net->potentials[(sequence.row + t) * net->stride + i]);
  else if (net->model.loss == PLT_MTRNN_KL)
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n_values; i++)
      sum += plt_unit_loss (PLT_MTRNN_KL, targets[i], outputs[i], 0);
  else
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n_values; i++)
      sum += plt_unit_loss (PLT_MTRNN_MSE, targets[i], outputs[i], 0);
  return sum;
}

double
plt_sequence_group_loss (const PltSequenceGroup *group)
{
  double loss = 0;

  for (size_t slot = 0; slot < GROUP_SIZE && group->sequences[slot].n_steps > 0; slot++)
    loss += sequence_loss (group->net, group->sequences[slot]);
  return loss;
}

static void
begin_forward (const PltSequenceGroup *group)
{
  for (size_t slot = 0; slot < GROUP_SIZE && group->sequences[slot].n_steps > 0; slot++)
    start_sequence (group->net, group->sequences[slot]);
}

static void
multiply_forward (const PltSequenceGroup *group, size_t t, PltUnitRange share)
{
  multiply_step (group, group->packed->forward, group->net->inputs, t - 1, share);
}

static void
finish_forward (const PltSequenceGroup *group, size_t t)
{
  for (size_t slot = 0; slot < GROUP_SIZE; slot++)
    if (t < group->sequences[slot].n_steps)
      step_forward (group, slot, t);
}

const PltTimePass plt_forward_pass = { begin_forward, multiply_forward, finish_forward };

/* Turns h of the input/output units, in @terms, into their terms. */
static void
find_output_terms (const PltSequenceGroup *group, PltSequenceRows sequence, size_t t, real *terms)
{
  const PltNetwork *net = group->net;
  const PltMtrnnModel model = net->model;
  const size_t n_io = net->shape.n_io, predicted = plt_network_predicted (net, sequence, t);
  const real *targets = net->data + predicted, *outputs = net->outputs + predicted;
  const real *feedback = group->batch->feedback, loss_scale = (real) group->batch->loss_scale;

  for (size_t i = 0; i < n_io && model.delay > 1; i++)
    terms[i] = plt_network_delay_return (net, sequence, t, i, terms[i]);
#pragma omp simd
  for (size_t i = 0; i < n_io; i++)
    terms[i] = plt_output_term (&model, loss_scale, targets[i], outputs[i],
                                plt_unit_feedback (targets[i], feedback[i]) * terms[i]);
  for (size_t i = 0; i < n_io && model.output == PLT_OUTPUT_SOFTMAX;)
    {
      const PltUnitRange softmax = net->groups[i];

      for (const real sum = plt_group_sum (terms, softmax); i < softmax.end; i++)
        terms[i] -= outputs[i] * sum;
    }
}

/* Takes the deltas from step @t + 1 to step @t. They live in the gradient of the initial state,
 * which is what they are at step 0. */
static void
step_deltas (const PltSequenceGroup *group, size_t slot, size_t t)
{
  const PltNetwork *net = group->net;
  const PltSequenceRows sequence = group->sequences[slot];
  const size_t stride = net->stride, n_io = net->shape.n_io, step = (sequence.row + t) * stride;
  real *terms = group->products + slot * stride, *deltas = net->gradient + sequence.state;

  if (t > 0)
    find_output_terms (group, sequence, t, terms);
  else
    memset (terms, 0, n_io * sizeof (real));
  if (t == 0 && net->model.init_mode == PLT_INIT_ACTIVITY)
    {
      memcpy (deltas, terms, stride * sizeof (real));
      return;
    }
  plt_scale_by_slopes (net->context, net->potentials + step + n_io, net->inputs + step + n_io,
                       terms + n_io, net->n_units - n_io);
#pragma omp simd
  for (size_t i = 0; i < stride; i++)
    deltas[i] = plt_unit_delta (deltas[i], terms[i], group->leak_rates[i]);
}

static void
emit_errors (const PltSequenceGroup *group, size_t slot, size_t t)
{
  const PltNetwork *net = group->net;
  const PltSequenceRows sequence = group->sequences[slot];
  const size_t stride = net->stride, sums = (group->first + slot) * stride;
  const real *deltas = net->gradient + sequence.state;
  real *errors = net->errors + (sequence.row + t - 1) * stride;

#pragma omp simd
  for (size_t i = 0; i < stride; i++)
    {
      errors[i] = deltas[i] * group->leak_rates[i];
      net->bias_gradients[sums + i] += errors[i];
    }
  if (net->learned & PLT_LEARN_TIME_CONSTANTS)
#pragma omp simd
    for (size_t i = 0; i < stride; i++)
      net->tau_gradients[sums + i] += plt_network_tau_term (net, sequence, t - 1, i);
}

static void
clear_sums (const PltSequenceGroup *group, size_t slot)
{
  const PltNetwork *net = group->net;
  const PltSequenceRows sequence = group->sequences[slot];
  const size_t stride = net->stride, row_bytes = stride * sizeof (real);

  memset (net->gradient + sequence.state, 0, row_bytes);
  memset (net->errors + (sequence.row + sequence.n_steps - 1) * stride, 0, row_bytes);
  memset (net->bias_gradients + (group->first + slot) * stride, 0, row_bytes);
  memset (net->tau_gradients + (group->first + slot) * stride, 0, row_bytes);
}

static void
begin_backward (const PltSequenceGroup *group)
{
  for (size_t slot = 0; slot < GROUP_SIZE && group->sequences[slot].n_steps > 0; slot++)
    clear_sums (group, slot);
}

static void
multiply_backward (const PltSequenceGroup *group, size_t t, PltUnitRange share)
{
  multiply_step (group, group->packed->backward, group->net->errors, t, share);
}

static void
finish_backward (const PltSequenceGroup *group, size_t t)
{
  for (size_t slot = 0; slot < GROUP_SIZE; slot++)
    if (t < group->sequences[slot].n_steps)
      {
        step_deltas (group, slot, t);
        if (t > 0)
          emit_errors (group, slot, t);
      }
}

const PltTimePass plt_backward_pass = { begin_backward, multiply_backward, finish_backward };
