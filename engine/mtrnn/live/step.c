#include "mtrnn/live/step.h"

#include "shared/mtrnn/formulas.h"

void
plt_live_start (const PltMtrnn *network, size_t sequence, double *state)
{
  const size_t n = plt_mtrnn_n_units (network->shape), delay = network->model.delay;
  const double *rows = network->first_rows + sequence * delay * network->coding.n_channels;
  const size_t length = MAX (network->lengths[sequence], delay + 1);

  memcpy (state, plt_mtrnn_state (network, sequence), n * sizeof (double));
  state[n + PLT_LIVE_STEPS] = 0;
  state[n + PLT_LIVE_LIMIT] =
      network->after_end == PLT_AFTER_END_HOLD ? (double) (length - delay) : 0;
  if (network->model.init_mode == PLT_INIT_ACTIVITY)
    plt_coding_encode (&network->coding, rows, 1, state);
  if (delay > 1)
    plt_coding_encode (&network->coding, rows, delay, state + n + PLT_LIVE_PENDING);
}

static void
activate_outputs (const PltMtrnn *network, const double *potentials, double *outputs)
{
  PltUnitRange group = { 0, 0 };

  for (size_t g = 0; g < network->model.n_groups; g++)
    {
      group = (PltUnitRange){ group.end, group.end + network->group_sizes[g] };
      for (size_t i = group.first; i < group.end; i++)
        outputs[i] = plt_softmax (potentials, group, i);
    }
  for (size_t i = group.end; i < network->shape.n_io; i++)
    outputs[i] = plt_activate (plt_output_activator (network->model.output), potentials[i]);
}

/* Fills @inputs with what the units would read in closed loop. */
static void
find_activities (const PltMtrnn *network, const double *state, double *inputs)
{
  const size_t n = plt_mtrnn_n_units (network->shape), n_io = network->shape.n_io;

  if (state[n + PLT_LIVE_STEPS] == 0 && network->model.init_mode == PLT_INIT_ACTIVITY)
    memcpy (inputs, state, n * sizeof (double));
  else
    {
      activate_outputs (network, state, inputs);
      for (size_t i = n_io; i < n; i++)
        inputs[i] = plt_activate (plt_activator (network->model.context), state[i]);
    }
  if (network->model.delay > 1)
    memcpy (inputs, state + n + PLT_LIVE_PENDING, n_io * sizeof (double));
}

/* Returns: (transfer full): @row as activities, with its rotations next to the @expected ones. */
static double *
encode_row (const PltMtrnn *network, const double *row, const double *expected)
{
  const size_t n_channels = network->coding.n_channels;
  g_autofree double *aligned = g_memdup2 (row, n_channels * sizeof (double));
  g_autofree double *reference = g_new (double, n_channels);
  double *coded = g_new (double, network->shape.n_io);

  plt_coding_decode (&network->coding, expected, 1, reference);
  plt_rotations_align (network->rotations, network->n_rotations, reference, aligned);
  plt_mtrnn_encode (network, aligned, 1, coded);
  return coded;
}

/* Replaces @coded with its potentials. */
static void
take_pose (const PltMtrnn *network, double *coded, double *state)
{
  if (network->model.init_mode == PLT_INIT_ACTIVITY)
    {
      memset (state, 0, plt_mtrnn_n_units (network->shape) * sizeof (double));
      return;
    }

  g_autofree double *known = g_memdup2 (coded, network->shape.n_io * sizeof (double));
  plt_mtrnn_invert_outputs (network, coded);
  for (size_t i = 0; i < network->shape.n_io; i++)
    state[i] = isnan (known[i]) ? state[i] : coded[i];
}

static void
advance (const PltMtrnn *network, const double *row, double *state)
{
  const size_t n = plt_mtrnn_n_units (network->shape);
  const double *biases = plt_mtrnn_row (network, plt_mtrnn_bias_row (network->shape));
  const double *taus = plt_mtrnn_row (network, plt_mtrnn_tau_row (network->shape));
  g_autofree double *inputs = g_new0 (double, n);

  find_activities (network, state, inputs);

  g_autofree double *coded = encode_row (network, row, inputs);
  for (size_t i = 0; i < network->shape.n_io; i++)
    inputs[i] = isnan (coded[i]) ? inputs[i] : coded[i];
  if (state[n + PLT_LIVE_STEPS] == 0)
    take_pose (network, coded, state);
  for (size_t to = 0; to < n; to++)
    {
      const double *weights = plt_mtrnn_row (network, to);
      double drive = biases[to];

      for (size_t from = 0; from < n; from++)
        drive += weights[from] * inputs[from];
      state[to] = plt_unit_potential (state[to], drive, 1 / taus[to]);
    }
  state[n + PLT_LIVE_STEPS]++;
}

bool
plt_live_step (const PltMtrnn *network, const double *row, double *state, double *prediction)
{
  const size_t n = plt_mtrnn_n_units (network->shape), n_io = network->shape.n_io;
  const size_t n_pending = plt_live_n_pending (network);
  const double limit = state[n + PLT_LIVE_LIMIT];
  const bool moves = limit == 0 || state[n + PLT_LIVE_STEPS] < limit;
  g_autofree double *outputs = g_new (double, n_io);
  double *pending = state + n + PLT_LIVE_PENDING;

  if (moves)
    advance (network, row, state);
  activate_outputs (network, state, outputs);
  if (moves && n_pending > 0)
    {
      memmove (pending, pending + n_io, (n_pending - n_io) * sizeof (double));
      memcpy (pending + n_pending - n_io, outputs, n_io * sizeof (double));
    }
  plt_coding_decode (&network->coding, outputs, 1, prediction);
  return moves;
}
