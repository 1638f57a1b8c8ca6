#include "cpu/mtrnn/passes.h"

#include "cpu/learning.h"

void
plt_panels_pack (const PltPanels *panels, const PltNetwork *net, PltUnitRange rows)
{
  const size_t n = net->n_units;

  for (size_t to = rows.first; to < rows.end; to++)
    {
      const real *weights = net->parameters + to * net->stride;
      real *column = panels->forward + (to - to % PANEL_UNITS) * n + to % PANEL_UNITS;

      for (size_t from = 0; from < n; from++)
        column[from * PANEL_UNITS] = weights[from];
      for (size_t from = 0; from < n; from += PANEL_UNITS)
        memcpy (panels->backward + from * n + to * PANEL_UNITS, weights + from,
                PANEL_UNITS * sizeof (real));
    }
}

/* The units connected to any of the panel that starts at @unit. Connections go both ways. */
static PltUnitRange
panel_neighbours (const PltNetwork *net, size_t unit)
{
  const size_t last = MIN (unit + PANEL_UNITS, net->n_units) - 1;

  return (PltUnitRange){ plt_mtrnn_learned_columns (net->shape, unit).first,
                         plt_mtrnn_learned_columns (net->shape, last).end };
}

/* The tile is GROUP_SIZE x PANEL_VECTORS registers: eight sums hide the latency of two
 * multiply-add units, and fit every instruction set. */
static void
multiply (const PltNetwork *net, const real *panels, const real *const rows[GROUP_SIZE],
          real *products)
{
  for (size_t unit = 0; unit < net->n_units; unit += PANEL_UNITS)
    {
      const PltUnitRange neighbours = panel_neighbours (net, unit);
      const vector *weights = (const vector *) (panels + unit * net->n_units);
      vector sums[GROUP_SIZE][PANEL_VECTORS] = { 0 };

      for (size_t k = neighbours.first; k < neighbours.end; k++)
        for (size_t member = 0; member < GROUP_SIZE; member++)
          for (size_t v = 0; v < PANEL_VECTORS; v++)
            sums[member][v] += rows[member][k] * weights[k * PANEL_VECTORS + v];

      for (size_t member = 0; member < GROUP_SIZE; member++)
        for (size_t v = 0; v < PANEL_VECTORS; v++)
          *(vector *) (products + member * net->stride + unit + v * LANES) = sums[member][v];
    }
}

/* 0 for a place in the last group that no sequence fills. */
static size_t
member_length (const PltGroup *group, size_t member)
{
  const size_t sequence = group->first + member;

  return sequence < group->net->shape.n_sequences ? plt_network_length (group->net, sequence) : 0;
}

static size_t
group_length (const PltGroup *group)
{
  size_t length = 0;

  for (size_t member = 0; member < GROUP_SIZE; member++)
    length = MAX (length, member_length (group, member));
  return length;
}

/* Multiplies the rows of @array at step @t. A member with no such step gets products that nobody
 * reads. */
static void
multiply_step (const PltGroup *group, const real *panels, const real *array, size_t t)
{
  const PltNetwork *net = group->net;
  const real *rows[GROUP_SIZE];

  for (size_t member = 0; member < GROUP_SIZE; member++)
    rows[member] = t < member_length (group, member)
                       ? array + (net->starts[group->first + member] + t) * net->stride
                       : net->leak_rates;
  multiply (net, panels, rows, group->products);
}

static void
start_member (const PltGroup *group, size_t member)
{
  const PltNetwork *net = group->net;
  const size_t sequence = group->first + member, row = net->starts[sequence];
  const size_t n_io = net->shape.n_io;
  real *potentials = group->potentials + member * net->stride;

  memcpy (potentials, net->parameters + plt_network_state_offset (net, sequence),
          net->stride * sizeof (real));
  plt_activate_all (net->activation, potentials, net->inputs + row * net->stride, net->stride);
  memcpy (net->inputs + row * net->stride, net->data + row * n_io, n_io * sizeof (real));
  memcpy (net->outputs + row * n_io, net->data + row * n_io, n_io * sizeof (real));
}

static void
step_forward (const PltGroup *group, size_t member, size_t t)
{
  const PltNetwork *net = group->net;
  const size_t row = net->starts[group->first + member] + t, n_io = net->shape.n_io;
  const real *products = group->products + member * net->stride, *biases = plt_network_biases (net);
  const real *targets = net->data + row * n_io;
  real *potentials = group->potentials + member * net->stride;
  real *inputs = net->inputs + row * net->stride, *outputs = net->outputs + row * n_io;

#pragma omp simd
  for (size_t i = 0; i < net->stride; i++)
    potentials[i] = plt_unit_potential (potentials[i], products[i] + biases[i], net->leak_rates[i]);
  plt_activate_all (net->activation, potentials, inputs, net->stride);

#pragma omp simd
  for (size_t i = 0; i < n_io; i++)
    {
      outputs[i] = inputs[i];
      inputs[i] = plt_unit_input (targets[i], outputs[i], group->feedback);
    }
}

static double
group_loss (const PltGroup *group)
{
  const PltNetwork *net = group->net;
  const size_t end = MIN (group->first + GROUP_SIZE, net->shape.n_sequences);
  const size_t n_io = net->shape.n_io;
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = net->starts[group->first] * n_io; i < net->starts[end] * n_io; i++)
    sum += plt_unit_loss (net->data[i], net->outputs[i]);
  return sum;
}

double
plt_group_forward (const PltGroup *group)
{
  const size_t length = group_length (group);

  for (size_t member = 0; member < GROUP_SIZE && member_length (group, member) > 0; member++)
    start_member (group, member);
  for (size_t t = 1; t < length; t++)
    {
      multiply_step (group, group->panels->forward, group->net->inputs, t - 1);
      for (size_t member = 0; member < GROUP_SIZE; member++)
        if (t < member_length (group, member))
          step_forward (group, member, t);
    }
  return group_loss (group);
}

/* Takes the deltas from step @t + 1 to step @t. They live in the gradient of the initial state,
 * which is what they are at step 0. */
static void
step_deltas (const PltGroup *group, size_t member, size_t t)
{
  const PltNetwork *net = group->net;
  const size_t sequence = group->first + member, row = net->starts[sequence] + t;
  const size_t n_io = net->shape.n_io;
  const real feedback = t > 0 ? group->feedback : 0, loss_scale = (real) net->loss_scale;
  const real *targets = net->data + row * n_io, *outputs = net->outputs + row * n_io;
  real *by_activity = group->products + member * net->stride;
  real *activities = group->potentials + member * net->stride;
  real *deltas = net->gradient + plt_network_state_offset (net, sequence);

  memcpy (activities, net->inputs + row * net->stride, net->stride * sizeof (real));
#pragma omp simd
  for (size_t i = 0; i < n_io; i++)
    {
      activities[i] = outputs[i];
      by_activity[i] =
          feedback * by_activity[i] + plt_unit_loss_slope (targets[i], outputs[i], loss_scale);
    }

  plt_scale_by_slopes (net->activation, activities, activities, by_activity, net->stride);
#pragma omp simd
  for (size_t i = 0; i < net->stride; i++)
    deltas[i] = plt_unit_delta (deltas[i], by_activity[i], 1, net->leak_rates[i]);
}

static void
emit_errors (const PltNetwork *net, size_t sequence, size_t t)
{
  const real *deltas = net->gradient + plt_network_state_offset (net, sequence);
  real *errors = net->errors + (net->starts[sequence] + t - 1) * net->stride;
  real *bias_gradients = net->bias_gradients + sequence * net->stride;

#pragma omp simd
  for (size_t i = 0; i < net->stride; i++)
    {
      errors[i] = deltas[i] * net->leak_rates[i];
      bias_gradients[i] += errors[i];
    }
}

void
plt_group_backward (const PltGroup *group)
{
  const PltNetwork *net = group->net;
  const size_t n_bytes =
      MIN (GROUP_SIZE, net->shape.n_sequences - group->first) * net->stride * sizeof (real);

  memset (net->gradient + plt_network_state_offset (net, group->first), 0, n_bytes);
  memset (net->bias_gradients + group->first * net->stride, 0, n_bytes);
  for (size_t t = group_length (group); t-- > 0;)
    {
      multiply_step (group, group->panels->backward, net->errors, t);
      for (size_t member = 0; member < GROUP_SIZE; member++)
        if (t < member_length (group, member))
          {
            step_deltas (group, member, t);
            if (t > 0)
              emit_errors (net, group->first + member, t);
          }
    }
}
