/* A network as a safetensors file. Reading trusts nothing, since people edit these in Python. */
#include "io/bytes/json.h"
#include "io/bytes/reading.h"
#include "mtrnn/network/choices.h"
#include "mtrnn/network/metadata.h"
#include "mtrnn/network/network.h"

#include <glib/gi18n.h>

#define FORMAT_PREFIX "plateau-mtrnn-"
#define FORMAT FORMAT_PREFIX "1"

static void
set_names (PltSafetensors *file, const char *key, GStrv names)
{
  g_autofree char *text = plt_metadata_list_names (names);

  plt_safetensors_set_text (file, key, text);
}

static void
set_metadata (PltSafetensors *file, const PltMtrnn *network)
{
  const PltMtrnnModel *model = &network->model;

  plt_safetensors_set_text (file, "format", FORMAT);
  plt_metadata_set_number (file, "io", (double) network->shape.n_io);
  plt_metadata_set_number (file, "fast", (double) network->shape.n_fast);
  plt_metadata_set_number (file, "slow", (double) network->shape.n_slow);
  plt_metadata_set_number (file, "delay", (double) model->delay);
  plt_safetensors_set_text (file, "activation",
                            plt_activation_choices[model->context.activation].key);
  plt_metadata_set_number (file, "alpha", model->context.alpha);
  plt_metadata_set_number (file, "beta", model->context.beta);
  plt_safetensors_set_text (file, "output", plt_output_choices[model->output].key);
  plt_safetensors_set_text (file, "loss", plt_mtrnn_loss_choices[model->loss].key);
  plt_safetensors_set_text (file, "init_mode", plt_init_mode_choices[model->init_mode].key);
  plt_metadata_set_number (file, "units_per_channel", (double) network->coding.n_centres);
  plt_metadata_set_number (file, "scaled_min", network->coding.low);
  plt_metadata_set_number (file, "scaled_max", network->coding.high);
  set_names (file, "channels", network->coding.names);
  set_names (file, "sequences", network->sequence_names);
  plt_safetensors_set_text (file, "after_end", plt_after_end_choices[network->after_end].key);
  if (network->derivations != NULL)
    plt_safetensors_set_text (file, "derive", network->derivations);
  if (network->conditions != NULL)
    plt_safetensors_set_text (file, "where", network->conditions);
  if (network->largest_step > 0)
    plt_metadata_set_number (file, "largest_step", network->largest_step);
  if (network->interval > 0)
    plt_metadata_set_number (file, "resample", network->interval);
}

typedef struct
{
  const char *name;
  bool is_learned; /* Such arrays have the precision of the training. */
  PltTensorShape shape;
} Array;

enum
{
  WEIGHTS,
  BIASES,
  TIME_CONSTANTS,
  STATES,
  MINIMA,
  MAXIMA,
  FEEDBACK,
  FIRST_ROWS,
  LENGTHS,
  GROUPS, /* Only for a softmax. */
  MAX_ARRAYS
};

/* Returns: how many of @arrays the file has. */
static size_t
list_arrays (const PltMtrnn *network, Array arrays[MAX_ARRAYS])
{
  const size_t n = plt_mtrnn_n_units (network->shape), n_sequences = network->shape.n_sequences;
  const size_t n_channels = network->coding.n_channels;

  arrays[WEIGHTS] = (Array){ "W", true, PLT_TENSOR_SHAPE (n, n) };
  arrays[BIASES] = (Array){ "b", true, PLT_TENSOR_SHAPE (n) };
  arrays[TIME_CONSTANTS] = (Array){ "tau", true, PLT_TENSOR_SHAPE (n) };
  arrays[STATES] = (Array){ "init", true, PLT_TENSOR_SHAPE (n_sequences, n) };
  arrays[MINIMA] = (Array){ "channel_min", false, PLT_TENSOR_SHAPE (n_channels) };
  arrays[MAXIMA] = (Array){ "channel_max", false, PLT_TENSOR_SHAPE (n_channels) };
  arrays[FEEDBACK] = (Array){ "feedback", false, PLT_TENSOR_SHAPE (n_channels) };
  arrays[FIRST_ROWS] = (Array){ "first_rows", false,
                                PLT_TENSOR_SHAPE (n_sequences, network->model.delay, n_channels) };
  arrays[LENGTHS] = (Array){ "lengths", false, PLT_TENSOR_SHAPE (n_sequences) };
  arrays[GROUPS] = (Array){ "groups", false, PLT_TENSOR_SHAPE (network->model.n_groups) };
  return network->model.output == PLT_OUTPUT_SOFTMAX ? MAX_ARRAYS : GROUPS;
}

static double *
counts_as_numbers (const size_t *counts, size_t n)
{
  double *numbers = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    numbers[i] = (double) counts[i];
  return numbers;
}

/* Returns: (transfer full): a row for each rotation, with its first channel and its period. */
static double *
rotations_as_numbers (const PltMtrnn *network)
{
  double *numbers = g_new (double, 2 * network->n_rotations);

  for (size_t r = 0; r < network->n_rotations; r++)
    {
      numbers[2 * r] = (double) network->rotations[r].channels[0];
      numbers[2 * r + 1] = network->rotations[r].period;
    }
  return numbers;
}

GBytes *
plt_mtrnn_to_bytes (const PltMtrnn *network)
{
  g_autoptr (PltSafetensors) file = plt_safetensors_new ();
  g_autofree double *lengths = counts_as_numbers (network->lengths, network->shape.n_sequences);
  g_autofree double *groups = counts_as_numbers (network->group_sizes, network->model.n_groups);
  g_autofree double *rotations = rotations_as_numbers (network);
  const double *values[MAX_ARRAYS] = {
    [WEIGHTS] = network->parameters,
    [BIASES] = plt_mtrnn_row (network, plt_mtrnn_bias_row (network->shape)),
    [TIME_CONSTANTS] = plt_mtrnn_row (network, plt_mtrnn_tau_row (network->shape)),
    [STATES] = plt_mtrnn_state (network, 0),
    [MINIMA] = network->coding.minima,
    [MAXIMA] = network->coding.maxima,
    [FEEDBACK] = network->feedback,
    [FIRST_ROWS] = network->first_rows,
    [LENGTHS] = lengths,
    [GROUPS] = groups,
  };
  Array arrays[MAX_ARRAYS];

  set_metadata (file, network);
  for (size_t i = 0, n = list_arrays (network, arrays); i < n; i++)
    plt_safetensors_add (file, arrays[i].name,
                         arrays[i].is_learned && network->precision == PLT_FLOAT32 ? PLT_TENSOR_F32
                                                                                   : PLT_TENSOR_F64,
                         arrays[i].shape, values[i]);
  if (network->n_rotations > 0)
    plt_safetensors_add (file, "rotations", PLT_TENSOR_F64,
                         PLT_TENSOR_SHAPE (network->n_rotations, 2), rotations);
  return plt_safetensors_to_bytes (file);
}

static GStrv
get_names (PltMetadata *metadata, const char *key)
{
  const char *text = plt_safetensors_text (metadata->file, key);
  g_autoptr (JsonNode) node = text != NULL ? plt_json_parse (text, strlen (text)) : NULL;
  JsonArray *array =
      node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
  const uint32_t n = array != NULL ? json_array_get_length (array) : 0;
  GStrv names = g_new0 (char *, n + 1);

  plt_metadata_demand (metadata, key, n > 0);
  for (uint32_t i = 0; i < n; i++)
    {
      JsonNode *name = json_array_get_element (array, i);
      const bool is_text = json_node_get_value_type (name) == G_TYPE_STRING;

      plt_metadata_demand (metadata, key, is_text);
      names[i] = g_utf8_make_valid (is_text ? json_node_get_string (name) : "", -1);
    }
  return names;
}

static void
get_model (PltMetadata *metadata, PltMtrnnModel *model)
{
  const PltTensor *groups = plt_safetensors_find (metadata->file, "groups");

  model->delay = plt_metadata_count (metadata, "delay", 1);
  model->context.activation = plt_metadata_choice (metadata, "activation", plt_activation_choices);
  model->context.alpha = plt_metadata_number (metadata, "alpha");
  model->context.beta = plt_metadata_number (metadata, "beta");
  model->output = plt_metadata_choice (metadata, "output", plt_output_choices);
  model->loss = plt_metadata_choice (metadata, "loss", plt_mtrnn_loss_choices);
  model->init_mode = plt_metadata_choice (metadata, "init_mode", plt_init_mode_choices);
  if (model->output == PLT_OUTPUT_SOFTMAX)
    model->n_groups = groups != NULL ? groups->n_values : 1;
  plt_metadata_demand (metadata, "loss",
                       model->loss != PLT_MTRNN_BCE || model->output == PLT_OUTPUT_SIGMOID);
  plt_metadata_demand (metadata, "loss",
                       model->loss != PLT_MTRNN_KL || model->output == PLT_OUTPUT_SOFTMAX);
}

/* @design has its names already. */
static void
get_design (PltMetadata *metadata, PltMtrnn *design)
{
  PltCoding *coding = &design->coding;

  design->shape.n_io = plt_metadata_count (metadata, "io", 1);
  design->shape.n_fast = plt_metadata_count (metadata, "fast", 1);
  design->shape.n_slow = plt_metadata_count (metadata, "slow", 0);
  design->shape.n_sequences = g_strv_length (design->sequence_names);
  get_model (metadata, &design->model);
  if (plt_safetensors_text (metadata->file, "after_end") != NULL)
    design->after_end = plt_metadata_choice (metadata, "after_end", plt_after_end_choices);
  if (plt_safetensors_text (metadata->file, "largest_step") != NULL)
    design->largest_step = plt_metadata_number (metadata, "largest_step");
  coding->n_channels = g_strv_length (coding->names);
  coding->n_centres = plt_metadata_count (metadata, "units_per_channel", 1);
  coding->low = plt_metadata_number (metadata, "scaled_min");
  coding->high = plt_metadata_number (metadata, "scaled_max");
  plt_metadata_demand (metadata, "units_per_channel",
                       coding->n_centres == 1 || coding->n_centres >= PLT_MIN_CENTRES);
  plt_metadata_demand (metadata, "scaled_max", coding->high > coding->low);
  plt_metadata_demand (metadata, "channels", plt_coding_n_units (coding) == design->shape.n_io);
}

static void
copy_arrays (PltMetadata *metadata, const double *const values[MAX_ARRAYS], PltMtrnn *network)
{
  const PltMtrnnShape shape = network->shape;
  const size_t n = plt_mtrnn_n_units (shape), row_bytes = n * sizeof (double);
  size_t n_grouped = 0;

  memcpy (network->parameters, values[WEIGHTS], n * row_bytes);
  memcpy (plt_mtrnn_row (network, plt_mtrnn_bias_row (shape)), values[BIASES], row_bytes);
  memcpy (plt_mtrnn_row (network, plt_mtrnn_tau_row (shape)), values[TIME_CONSTANTS], row_bytes);
  memcpy (plt_mtrnn_state (network, 0), values[STATES], shape.n_sequences * row_bytes);
  for (size_t s = 0; s < shape.n_sequences; s++)
    network->lengths[s] = plt_metadata_as_count (metadata, "lengths", values[LENGTHS][s], 0);
  for (size_t g = 0; g < network->model.n_groups; g++)
    {
      network->group_sizes[g] = plt_metadata_as_count (metadata, "groups", values[GROUPS][g], 1);
      n_grouped += network->group_sizes[g];
    }
  plt_metadata_demand (metadata, "groups",
                       network->model.output != PLT_OUTPUT_SOFTMAX || n_grouped == shape.n_io);
}

static void
get_rotations (PltMetadata *metadata, PltMtrnn *network)
{
  const PltTensor *tensor = plt_safetensors_find (metadata->file, "rotations");
  const size_t n = tensor != NULL ? tensor->n_values / 2 : 0;
  const double *rows =
      plt_safetensors_require (metadata->file, "rotations", PLT_TENSOR_SHAPE (n, 2), NULL);

  plt_metadata_demand (metadata, "rotations", tensor == NULL || rows != NULL);
  if (rows == NULL)
    return;
  network->n_rotations = n;
  network->rotations = g_new (PltRotation, n);
  for (size_t r = 0, end = 0; r < n; r++)
    {
      const size_t first = plt_metadata_as_count (metadata, "rotations", rows[2 * r], end);
      const double period = rows[2 * r + 1];

      network->rotations[r] = plt_rotation_at (first, period);
      end = first + plt_rotation_size (&network->rotations[r]);
      plt_metadata_demand (metadata, "rotations",
                           isfinite (period) && period >= 0 && end <= network->coding.n_channels);
    }
}

static void
check_values (PltMetadata *metadata, const PltMtrnn *network)
{
  const size_t n = plt_mtrnn_n_units (network->shape);

  for (size_t to = 0; to < n; to++)
    {
      const PltUnitRange neighbours = plt_mtrnn_neighbours (network->shape, to);

      plt_metadata_demand (metadata, "tau",
                           plt_mtrnn_row (network, plt_mtrnn_tau_row (network->shape))[to] >= 1);
      for (size_t from = 0; from < n; from++)
        if (from < neighbours.first || from >= neighbours.end)
          plt_metadata_demand (metadata, "W", plt_mtrnn_row (network, to)[from] == 0);
    }
  for (size_t c = 0; c < network->coding.n_channels; c++)
    {
      plt_metadata_demand (metadata, "channel_max",
                           network->coding.maxima[c] >= network->coding.minima[c]);
      plt_metadata_demand (metadata, "feedback",
                           network->feedback[c] >= 0 && network->feedback[c] <= 1);
    }
}

static PltMtrnn *
get_network (PltMetadata *metadata, PltMtrnn design, GError **error)
{
  const double *values[MAX_ARRAYS] = { NULL };
  Array arrays[MAX_ARRAYS];

  for (size_t i = 0, n = list_arrays (&design, arrays); i < n; i++)
    {
      values[i] = plt_safetensors_require (metadata->file, arrays[i].name, arrays[i].shape, error);
      if (values[i] == NULL)
        return NULL;
      for (size_t k = plt_safetensors_find (metadata->file, arrays[i].name)->n_values; k-- > 0;)
        plt_metadata_demand (metadata, arrays[i].name, isfinite (values[i][k]));
    }
  design.precision = plt_safetensors_find (metadata->file, "W")->type == PLT_TENSOR_F32
                         ? PLT_FLOAT32
                         : PLT_FLOAT64;
  design.coding.minima = (double *) values[MINIMA];
  design.coding.maxima = (double *) values[MAXIMA];
  design.feedback = (double *) values[FEEDBACK];
  design.first_rows = (double *) values[FIRST_ROWS];

  g_autoptr (PltMtrnn) network = plt_mtrnn_new (&design, error);
  if (network == NULL)
    return NULL;
  copy_arrays (metadata, values, network);
  get_rotations (metadata, network);
  check_values (metadata, network);
  return plt_metadata_check (metadata, error) ? g_steal_pointer (&network) : NULL;
}

static bool
check_format (const char *format, GError **error)
{
  if (format == NULL || !g_str_has_prefix (format, FORMAT_PREFIX))
    return plt_refuse_input (error,
                             _ ("it is not an MTRNN of Plateau’s, or has lost its metadata. Choose "
                                "the %s of a training run."),
                             PLT_NETWORK_FILE);
  return g_str_equal (format, FORMAT)
         || plt_refuse_input (error, _ ("a later version of Plateau wrote it. Update Plateau."));
}

PltMtrnn *
plt_mtrnn_from_bytes (GBytes *contents, GError **error)
{
  g_autoptr (PltSafetensors) file = plt_safetensors_parse (contents, error);
  PltMetadata metadata = { file, NULL };

  if (file == NULL || !check_format (plt_safetensors_text (file, "format"), error))
    return NULL;

  g_auto (GStrv) channels = get_names (&metadata, "channels");
  g_auto (GStrv) sequences = get_names (&metadata, "sequences");
  PltMtrnn design = { .coding.names = channels,
                      .sequence_names = sequences,
                      .derivations = (char *) plt_safetensors_text (file, "derive"),
                      .conditions = (char *) plt_safetensors_text (file, "where"),
                      .interval =
                          g_ascii_strtod (plt_safetensors_text (file, "resample") ?: "0", NULL) };

  get_design (&metadata, &design);
  return plt_metadata_check (&metadata, error) ? get_network (&metadata, design, error) : NULL;
}
