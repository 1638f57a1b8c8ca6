#include "cpu/mtrnn/passes.h"

#include "cpu/learning.h"
#include "shared/mtrnn/formulas.h"

/* Multiplies the rows of @array at step @t. A member with no such step gets products that nobody
 * reads. */
static void
multiply_step (const PltSequenceGroup *squad, const real *panels, const real *array, size_t t,
               PltUnitRange share)
{
  const real *rows[SQUAD_SIZE];

  for (size_t member = 0; member < SQUAD_SIZE; member++)
    rows[member] = t < squad->tracks[member].n_steps
                       ? array + (squad->tracks[member].row + t) * squad->net->stride
                       : squad->leak_rates;
  plt_panels_multiply (squad->net, panels, rows, t, share, squad->products);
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
start_track (const PltNetwork *net, PltSequenceRows track)
{
  const size_t n_io = net->shape.n_io, row_bytes = net->stride * sizeof (real);
  const real *state = net->parameters + track.state;
  real *potentials = net->potentials + track.row * net->stride;
  real *inputs = net->inputs + track.row * net->stride;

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
  memcpy (inputs, net->data + track.data_row * n_io, n_io * sizeof (real));
}

static void
step_forward (const PltSequenceGroup *squad, size_t member, size_t t)
{
  const PltNetwork *net = squad->net;
  const PltSequenceRows track = squad->tracks[member];
  const size_t stride = net->stride, n_io = net->shape.n_io, fed = (track.data_row + t) * n_io;
  const real *products = squad->products + member * stride, *biases = plt_network_biases (net);
  const real *before = net->potentials + (track.row + t - 1) * stride;
  real *potentials = net->potentials + (track.row + t) * stride;
  real *inputs = net->inputs + (track.row + t) * stride;
  real *outputs = net->outputs + plt_network_predicted (net, track, t);

#pragma omp simd
  for (size_t i = 0; i < stride; i++)
    potentials[i] = plt_unit_potential (before[i], products[i] + biases[i], squad->leak_rates[i]);
  activate (net, potentials, inputs);

#pragma omp simd
  for (size_t i = 0; i < n_io; i++)
    {
      outputs[i] = inputs[i];
      inputs[i] = plt_known_target_input (net->data[fed + i], net->outputs[fed + i],
                                          squad->batch->feedback[i]);
    }
  for (size_t i = 0; i < n_io && net->has_gaps; i++)
    inputs[i] =
        plt_unit_input (net->data[fed + i], net->outputs[fed + i], squad->batch->feedback[i]);
}

/* Only the cross-entropy needs the potentials. The other losses run over one unbroken stretch. */
static double
track_loss (const PltNetwork *net, PltSequenceRows track)
{
  const size_t n_io = net->shape.n_io, n_values = (track.n_steps - 1) * n_io;
  const real *targets = net->data + plt_network_predicted (net, track, 1);
  const real *outputs = net->outputs + plt_network_predicted (net, track, 1);
  double sum = 0;

  if (net->model.loss == PLT_MTRNN_BCE)
    for (size_t t = 1; t < track.n_steps; t++, targets += n_io)
#pragma omp simd reduction(+ : sum)
      for (size_t i = 0; i < n_io; i++)
        sum += plt_unit_loss (PLT_MTRNN_BCE, targets[i], 0,
                              net->potentials[(track.row + t) * net->stride + i]);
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
plt_sequence_group_loss (const PltSequenceGroup *squad)
{
  double loss = 0;

  for (size_t member = 0; member < SQUAD_SIZE && squad->tracks[member].n_steps > 0; member++)
    loss += track_loss (squad->net, squad->tracks[member]);
  return loss;
}

static void
begin_forward (const PltSequenceGroup *squad)
{
  for (size_t member = 0; member < SQUAD_SIZE && squad->tracks[member].n_steps > 0; member++)
    start_track (squad->net, squad->tracks[member]);
}

static void
multiply_forward (const PltSequenceGroup *squad, size_t t, PltUnitRange share)
{
  multiply_step (squad, squad->panels->forward, squad->net->inputs, t - 1, share);
}

static void
finish_forward (const PltSequenceGroup *squad, size_t t)
{
  for (size_t member = 0; member < SQUAD_SIZE; member++)
    if (t < squad->tracks[member].n_steps)
      step_forward (squad, member, t);
}

const PltPass plt_forward_pass = { begin_forward, multiply_forward, finish_forward };

/* Turns h of the input/output units, in @terms, into their terms. */
static void
find_output_terms (const PltSequenceGroup *squad, PltSequenceRows track, size_t t, real *terms)
{
  const PltNetwork *net = squad->net;
  const PltMtrnnModel model = net->model;
  const size_t n_io = net->shape.n_io, predicted = plt_network_predicted (net, track, t);
  const real *targets = net->data + predicted, *outputs = net->outputs + predicted;
  const real *feedback = squad->batch->feedback, loss_scale = (real) squad->batch->loss_scale;

  for (size_t i = 0; i < n_io && model.delay > 1; i++)
    terms[i] = plt_network_delay_return (net, track, t, i, terms[i]);
#pragma omp simd
  for (size_t i = 0; i < n_io; i++)
    terms[i] = plt_output_term (&model, loss_scale, targets[i], outputs[i],
                                plt_unit_feedback (targets[i], feedback[i]) * terms[i]);
  for (size_t i = 0; i < n_io && model.output == PLT_OUTPUT_SOFTMAX;)
    {
      const PltUnitRange group = net->groups[i];

      for (const real sum = plt_group_sum (terms, group); i < group.end; i++)
        terms[i] -= outputs[i] * sum;
    }
}

/* Takes the deltas from step @t + 1 to step @t. They live in the gradient of the initial state,
 * which is what they are at step 0. */
static void
step_deltas (const PltSequenceGroup *squad, size_t member, size_t t)
{
  const PltNetwork *net = squad->net;
  const PltSequenceRows track = squad->tracks[member];
  const size_t stride = net->stride, n_io = net->shape.n_io, step = (track.row + t) * stride;
  real *terms = squad->products + member * stride, *deltas = net->gradient + track.state;

  if (t > 0)
    find_output_terms (squad, track, t, terms);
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
    deltas[i] = plt_unit_delta (deltas[i], terms[i], squad->leak_rates[i]);
}

static void
emit_errors (const PltSequenceGroup *squad, size_t member, size_t t)
{
  const PltNetwork *net = squad->net;
  const PltSequenceRows track = squad->tracks[member];
  const size_t stride = net->stride, sums = (squad->first + member) * stride;
  const real *deltas = net->gradient + track.state;
  real *errors = net->errors + (track.row + t - 1) * stride;

#pragma omp simd
  for (size_t i = 0; i < stride; i++)
    {
      errors[i] = deltas[i] * squad->leak_rates[i];
      net->bias_gradients[sums + i] += errors[i];
    }
  if (net->learned & PLT_LEARN_TIME_CONSTANTS)
#pragma omp simd
    for (size_t i = 0; i < stride; i++)
      net->tau_gradients[sums + i] += plt_network_tau_term (net, track, t - 1, i);
}

static void
clear_sums (const PltSequenceGroup *squad, size_t member)
{
  const PltNetwork *net = squad->net;
  const PltSequenceRows track = squad->tracks[member];
  const size_t stride = net->stride, row_bytes = stride * sizeof (real);

  memset (net->gradient + track.state, 0, row_bytes);
  memset (net->errors + (track.row + track.n_steps - 1) * stride, 0, row_bytes);
  memset (net->bias_gradients + (squad->first + member) * stride, 0, row_bytes);
  memset (net->tau_gradients + (squad->first + member) * stride, 0, row_bytes);
}

static void
begin_backward (const PltSequenceGroup *squad)
{
  for (size_t member = 0; member < SQUAD_SIZE && squad->tracks[member].n_steps > 0; member++)
    clear_sums (squad, member);
}

static void
multiply_backward (const PltSequenceGroup *squad, size_t t, PltUnitRange share)
{
  multiply_step (squad, squad->panels->backward, squad->net->errors, t, share);
}

static void
finish_backward (const PltSequenceGroup *squad, size_t t)
{
  for (size_t member = 0; member < SQUAD_SIZE; member++)
    if (t < squad->tracks[member].n_steps)
      {
        step_deltas (squad, member, t);
        if (t > 0)
          emit_errors (squad, member, t);
      }
}

const PltPass plt_backward_pass = { begin_backward, multiply_backward, finish_backward };
