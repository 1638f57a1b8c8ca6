/* The step of step.c without branches: both sides are computed, and a mask of 0 or 1 picks one.
 * Values are [batch, n] unless a comment says otherwise. */
#include "mtrnn/live/onnx.h"

#include "base/format.h"
#include "mtrnn/live/onnx-encoder.h"
#include "mtrnn/live/step.h"
#include "mtrnn/network/metadata.h"

typedef struct
{
  PltOnnx *graph;
  const PltMtrnn *network;
  const PltScaling *scaling;
  size_t n_channels, n_io, n_units;
} Step;

static const char *
vector (const Step *step, const double *values, size_t n)
{
  return plt_onnx_tensor (step->graph, values, PLT_INTS (n));
}

static const char *
with_number (PltOnnx *graph, const char *op, const char *value, double number)
{
  return PLT_NODE (graph, op, value, plt_onnx_scalar (graph, number));
}

static const char *
clip (PltOnnx *graph, const char *value, double least, double greatest)
{
  return with_number (graph, "Min", with_number (graph, "Max", value, least), greatest);
}

/* Each of these three works along the last axis of [batch, groups, units]. */
typedef const char *(*GroupFunc) (PltOnnx *graph, const char *groups);

static const char *
softmax (PltOnnx *graph, const char *groups)
{
  return PLT_NODE (graph, "Softmax", groups);
}

static const char *
subtract_mean (PltOnnx *graph, const char *groups)
{
  plt_onnx_set_ints (graph, "axes", PLT_INTS (2));
  return PLT_NODE (graph, "Sub", groups, PLT_NODE (graph, "ReduceMean", groups));
}

static const char *
spread_minimum (PltOnnx *graph, const char *groups)
{
  plt_onnx_set_ints (graph, "axes", PLT_INTS (2));
  return PLT_NODE (graph, "Min", groups, PLT_NODE (graph, "ReduceMin", groups));
}

/* Neighbouring groups of one size are taken together. */
static const char *
in_groups (const Step *step, GroupFunc func, const char *units)
{
  const size_t *sizes = step->network->group_sizes, n_groups = step->network->model.n_groups;
  PltOnnx *graph = step->graph;
  const char *result = NULL;

  for (size_t g = 0, next = 0, first = 0; g < n_groups; g = next)
    {
      while (next < n_groups && sizes[next] == sizes[g])
        next++;

      const size_t width = (next - g) * sizes[g];
      const char *part = plt_onnx_columns (graph, units, first, first + width);
      const char *groups = plt_onnx_reshape (graph, part, PLT_INTS (0, next - g, sizes[g]));

      result = plt_onnx_join (graph, result,
                              plt_onnx_reshape (graph, func (graph, groups), PLT_INTS (0, width)));
      first += width;
    }
  return result ?: units;
}

static const char *
activate_outputs (const Step *step, const char *potentials)
{
  const char *units = plt_onnx_columns (step->graph, potentials, 0, step->n_io);
  const PltOutput output = step->network->model.output;

  if (output == PLT_OUTPUT_SOFTMAX)
    return in_groups (step, softmax, units);
  return PLT_NODE (step->graph, output == PLT_OUTPUT_TANH ? "Tanh" : "Sigmoid", units);
}

static const char *
invert_outputs (const Step *step, const char *outputs)
{
  PltOnnx *graph = step->graph;
  const PltOutput output = step->network->model.output;

  if (output == PLT_OUTPUT_SOFTMAX)
    {
      const char *positive =
          with_number (graph, "Add", PLT_NODE (graph, "Relu", outputs), PLT_MIN_ACTIVITY);

      return in_groups (step, subtract_mean, PLT_NODE (graph, "Log", positive));
    }
  if (output == PLT_OUTPUT_SIGMOID)
    outputs = with_number (graph, "Sub", with_number (graph, "Mul", outputs, 2), 1);

  const char *potentials =
      PLT_NODE (graph, "Atanh", clip (graph, outputs, PLT_MIN_ACTIVITY - 1, 1 - PLT_MIN_ACTIVITY));
  return output == PLT_OUTPUT_SIGMOID ? with_number (graph, "Mul", potentials, 2) : potentials;
}

/* Returns: @first + @gap k, for each unit k of a population. */
static const char *
ramp (const Step *step, double first, double gap)
{
  const size_t n = step->network->coding.n_centres;
  g_autofree double *values = g_new (double, n);

  for (size_t k = 0; k < n; k++)
    values[k] = first + gap * (double) k;
  return vector (step, values, n);
}

/* Returns: [batch, channels, units for each], with a channel's value in each of its units. */
static const char *
repeat_for_units (const Step *step, const char *row)
{
  const char *column = plt_onnx_reshape (step->graph, row, PLT_INTS (0, step->n_channels, 1));

  return PLT_NODE (step->graph, "Mul", column, ramp (step, 1, 0));
}

static const char *
decode (const Step *step, const char *outputs)
{
  PltOnnx *graph = step->graph;
  const size_t n_centres = step->network->coding.n_centres;

  if (n_centres > 1)
    {
      const double gap = 1 / (double) (n_centres - 3);
      const char *units =
          plt_onnx_reshape (graph, outputs, PLT_INTS (0, step->n_channels, n_centres));

      outputs = PLT_NODE (graph, "MatMul", units, ramp (step, -gap, gap));
    }

  const char *centred = with_number (graph, "Sub", outputs, step->scaling->scaled_middle);
  const char *offsets =
      PLT_NODE (graph, "Mul", centred, vector (step, step->scaling->spans, step->n_channels));
  return PLT_NODE (graph, "Add", offsets, vector (step, step->scaling->middles, step->n_channels));
}

static const char *
encode (const Step *step, const char *row)
{
  PltOnnx *graph = step->graph;
  const double n_centres = (double) step->network->coding.n_centres;
  const char *offsets =
      PLT_NODE (graph, "Sub", row, vector (step, step->scaling->middles, step->n_channels));
  const char *centred =
      PLT_NODE (graph, "Mul", offsets, vector (step, step->scaling->gains, step->n_channels));
  const char *scaled = with_number (graph, "Add", centred, step->scaling->scaled_middle);

  if (n_centres == 1)
    return scaled;

  const char *places =
      with_number (graph, "Add", with_number (graph, "Mul", scaled, n_centres - 3), 1);
  const char *repeated = repeat_for_units (step, clip (graph, places, 0, n_centres - 1));
  const char *distances = PLT_NODE (graph, "Sub", repeated, ramp (step, 0, 1));
  const char *exponents = PLT_NODE (graph, "Neg", PLT_NODE (graph, "Mul", distances, distances));
  return plt_onnx_reshape (graph, softmax (graph, exponents), PLT_INTS (0, step->n_io));
}

/* As plt_rotations_align(), for a @row whose missing values are 0. */
static const char *
align (const Step *step, const char *row, const char *expected)
{
  PltOnnx *graph = step->graph;
  const size_t n = step->n_channels, n_rotations = step->network->n_rotations;
  g_autofree double *periods = g_new0 (double, n), *rates = g_new0 (double, n);
  g_autofree double *members = g_new0 (double, n_rotations *n); /* Of each quaternion. */

  for (size_t r = 0; r < n_rotations; r++)
    {
      const PltRotation *rotation = &step->network->rotations[r];

      periods[rotation->channels[0]] = rotation->period;
      rates[rotation->channels[0]] = rotation->period > 0 ? 1 / rotation->period : 0;
      for (size_t i = 0; i < PLT_QUATERNION_SIZE && rotation->period == 0; i++)
        members[r * n + rotation->channels[i]] = 1;
    }

  const char *misses = PLT_NODE (graph, "Sub", expected, row);
  const char *turns =
      PLT_NODE (graph, "Round", PLT_NODE (graph, "Mul", misses, vector (step, rates, n)));
  const char *turned =
      PLT_NODE (graph, "Add", row, PLT_NODE (graph, "Mul", turns, vector (step, periods, n)));
  const char *to_channels = plt_onnx_tensor (graph, members, PLT_INTS (n_rotations, n));
  const char *products = PLT_NODE (graph, "Mul", row, expected);
  const char *dots =
      PLT_NODE (graph, "MatMul", products, PLT_NODE (graph, "Transpose", to_channels));
  const char *flips = with_number (graph, "Less", PLT_NODE (graph, "MatMul", dots, to_channels), 0);
  const char *flipped = PLT_NODE (graph, "Neg", row);
  return PLT_NODE (graph, "Where", flips, flipped, turned);
}

/* Of the input/output units and of the context. */
typedef struct
{
  const char *io, *context;
} Units;

static Units
split (const Step *step, const char *state)
{
  const char *io = plt_onnx_columns (step->graph, state, 0, step->n_io);

  return (Units){ io, plt_onnx_columns (step->graph, state, step->n_io, step->n_units) };
}

/* Returns: what the units would read in closed loop. */
static Units
find_activities (const Step *step, const char *state, Units stored, const char *steps)
{
  PltOnnx *graph = step->graph;
  const PltMtrnnModel *model = &step->network->model;
  const size_t pending = step->n_units + PLT_LIVE_PENDING;
  Units units = { .context = plt_onnx_activate (graph, model->context, stored.context) };

  units.io = model->delay > 1 ? plt_onnx_columns (graph, state, pending, pending + step->n_io)
                              : activate_outputs (step, state);
  if (model->init_mode == PLT_INIT_ACTIVITY)
    {
      units.io = plt_onnx_choose (graph, steps, units.io, stored.io);
      units.context = plt_onnx_choose (graph, steps, units.context, stored.context);
    }
  return units;
}

static const char *
integrate (const Step *step, const char *potentials, const char *inputs)
{
  PltOnnx *graph = step->graph;
  const PltMtrnn *network = step->network;
  const size_t n = step->n_units;
  const char *weights = plt_onnx_tensor (graph, network->parameters, PLT_INTS (n, n));
  const char *biases =
      vector (step, plt_mtrnn_row (network, plt_mtrnn_bias_row (network->shape)), n);
  const char *taus = vector (step, plt_mtrnn_row (network, plt_mtrnn_tau_row (network->shape)), n);

  plt_onnx_set_int (graph, "transB", 1);

  const char *drives = PLT_NODE (graph, "Gemm", inputs, weights, biases);
  const char *changes = PLT_NODE (graph, "Div", PLT_NODE (graph, "Sub", drives, potentials), taus);
  return PLT_NODE (graph, "Add", potentials, changes);
}

/* Returns: the next potentials. @steps is the count of those taken, and so a mask of all but the
 * first. */
static const char *
advance (const Step *step, const char *x, const char *state, const char *steps)
{
  PltOnnx *graph = step->graph;
  const Units stored = split (step, state), own = find_activities (step, state, stored, steps);
  const char *known = plt_onnx_finite_mask (graph, x);
  const char *row = plt_onnx_choose (graph, known, x, plt_onnx_scalar (graph, 0));

  if (step->network->n_rotations > 0)
    row = align (step, row, decode (step, own.io));
  if (step->n_io > step->n_channels)
    known = plt_onnx_reshape (graph, repeat_for_units (step, known), PLT_INTS (0, step->n_io));
  known = in_groups (step, spread_minimum, known);

  const char *coded = encode (step, row);
  const char *inputs =
      plt_onnx_join (graph, plt_onnx_choose (graph, known, coded, own.io), own.context);
  const char *first = NULL;
  if (step->network->model.init_mode == PLT_INIT_ACTIVITY)
    first = plt_onnx_scalar (graph, 0);
  else
    first = plt_onnx_join (graph,
                           plt_onnx_choose (graph, known, invert_outputs (step, coded), stored.io),
                           stored.context);

  const char *later = plt_onnx_columns (graph, state, 0, step->n_units);
  return integrate (step, plt_onnx_choose (graph, steps, later, first), inputs);
}

static const char *
find_next_state (const Step *step, const char *x, const char *state)
{
  PltOnnx *graph = step->graph;
  const size_t n = step->n_units, size = plt_live_state_size (step->network);
  const char *steps = plt_onnx_columns (graph, state, n + PLT_LIVE_STEPS, n + PLT_LIVE_STEPS + 1);
  const char *limit = plt_onnx_columns (graph, state, n + PLT_LIVE_LIMIT, n + PLT_LIVE_LIMIT + 1);
  const char *potentials = advance (step, x, state, steps);
  const char *next = plt_onnx_join (graph, potentials, with_number (graph, "Add", steps, 1));

  next = plt_onnx_join (graph, next, limit);
  if (step->network->model.delay > 1)
    {
      next = plt_onnx_join (
          graph, next, plt_onnx_columns (graph, state, n + PLT_LIVE_PENDING + step->n_io, size));
      next = plt_onnx_join (graph, next, activate_outputs (step, potentials));
    }

  const char *is_endless = with_number (graph, "Less", limit, 1);
  const char *moves = PLT_NODE (graph, "Or", is_endless, PLT_NODE (graph, "Less", steps, limit));
  return PLT_NODE (graph, "Where", moves, next, state);
}

void
plt_live_write_onnx (const PltMtrnn *network, const PltAutoencoder *autoencoder, PltDraft *draft)
{
  g_autoptr (PltOnnx) graph = plt_onnx_new ();
  g_auto (PltScaling) scaling = plt_coding_scaling (&network->coding);
  g_autofree char *channels = plt_metadata_list_names (network->coding.names);
  const Step step = { graph,
                      network,
                      &scaling,
                      network->coding.n_channels,
                      network->shape.n_io,
                      plt_mtrnn_n_units (network->shape) };
  const size_t size = plt_live_state_size (network);
  const size_t code_size = autoencoder != NULL ? (size_t) autoencoder->design.code_size : 0;
  const char *x = plt_onnx_input (graph, "x", PLT_INTS (step.n_channels - code_size));
  const char *state = plt_onnx_input (graph, "state", PLT_INTS (size));

  if (autoencoder != NULL)
    x = plt_onnx_join (graph, x, plt_onnx_encode_frame (graph, autoencoder));

  const char *next = find_next_state (&step, x, state);
  plt_onnx_output (graph, "prediction", decode (&step, activate_outputs (&step, next)),
                   PLT_INTS (step.n_channels));
  plt_onnx_output (graph, "next_state", next, PLT_INTS (size));
  plt_onnx_set_metadata (graph, "channels", channels);
  if (network->interval > 0)
    plt_onnx_set_metadata (graph, "resample", plt_format_exact (network->interval).text);
  plt_onnx_write (graph, draft);
}
