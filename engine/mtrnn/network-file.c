/* A network as a safetensors file. Reading trusts nothing, since people edit these in Python. */
#include "core/format.h"
#include "io/input.h"
#include "io/safetensors.h"
#include "mtrnn/choices.h"
#include "mtrnn/network.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>

#define FORMAT_PREFIX "plateau-mtrnn-"
#define FORMAT FORMAT_PREFIX "1"
#define MAX_COUNT 1e9

static void
set_number (PltSafetensors *file, const char *key, double value)
{
  plt_safetensors_set_text (file, key, plt_format_exact (value).text);
}

/* Metadata can only be text, so a list of names is JSON inside a string. */
static void
set_names (PltSafetensors *file, const char *key, GStrv names)
{
  g_autoptr (JsonArray) array = json_array_new ();
  g_autoptr (JsonNode) node = json_node_init_array (json_node_alloc (), array);

  for (; *names != NULL; names++)
    json_array_add_string_element (array, *names);

  g_autofree char *text = json_to_string (node, false);
  plt_safetensors_set_text (file, key, text);
}

static void
set_metadata (PltSafetensors *file, const PltMtrnn *network)
{
  const PltMtrnnModel *model = &network->model;

  plt_safetensors_set_text (file, "format", FORMAT);
  set_number (file, "io", (double) network->shape.n_io);
  set_number (file, "fast", (double) network->shape.n_fast);
  set_number (file, "slow", (double) network->shape.n_slow);
  set_number (file, "delay", (double) model->delay);
  plt_safetensors_set_text (file, "activation",
                            plt_activation_choices[model->context.activation].key);
  set_number (file, "alpha", model->context.alpha);
  set_number (file, "beta", model->context.beta);
  plt_safetensors_set_text (file, "output", plt_output_choices[model->output].key);
  plt_safetensors_set_text (file, "loss", plt_mtrnn_loss_choices[model->loss].key);
  plt_safetensors_set_text (file, "init_mode", plt_init_mode_choices[model->init_mode].key);
  set_number (file, "units_per_channel", (double) network->coding.n_centres);
  set_number (file, "scaled_min", network->coding.low);
  set_number (file, "scaled_max", network->coding.high);
  set_names (file, "channels", network->coding.names);
  set_names (file, "sequences", network->sequence_names);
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

GBytes *
plt_mtrnn_to_bytes (const PltMtrnn *network)
{
  g_autoptr (PltSafetensors) file = plt_safetensors_new ();
  g_autofree double *lengths = counts_as_numbers (network->lengths, network->shape.n_sequences);
  g_autofree double *groups = counts_as_numbers (network->group_sizes, network->model.n_groups);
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
  return plt_safetensors_to_bytes (file);
}

/* Remembers the first entry that is absent or makes no sense, so that all can be read in a row. */
typedef struct
{
  const PltSafetensors *file;
  const char *fault;
} Reader;

static void
demand (Reader *reader, const char *key, bool holds)
{
  if (!holds && reader->fault == NULL)
    reader->fault = key;
}

static bool
report_fault (const Reader *reader, GError **error)
{
  return reader->fault == NULL
         || plt_refuse_input (error,
                              _ ("its entry “%s” is missing, out of range or at odds with the "
                                 "others. Correct it, or export the network again."),
                              reader->fault);
}

static double
get_number (Reader *reader, const char *key)
{
  const char *text = plt_safetensors_text (reader->file, key);
  char *end = NULL;
  const double value = text != NULL ? g_ascii_strtod (text, &end) : NAN;

  demand (reader, key, isfinite (value) && end != text && *end == '\0');
  return value;
}

static size_t
as_count (Reader *reader, const char *key, double value, size_t min)
{
  const bool is_count = value >= (double) min && value <= MAX_COUNT && value == floor (value);

  demand (reader, key, is_count);
  return is_count ? (size_t) value : min;
}

static size_t
get_count (Reader *reader, const char *key, size_t min)
{
  return as_count (reader, key, get_number (reader, key), min);
}

static int32_t
get_choice (Reader *reader, const char *key, const PltChoice *choices)
{
  for (int32_t i = 0; choices[i].key != NULL; i++)
    if (g_strcmp0 (plt_safetensors_text (reader->file, key), choices[i].key) == 0)
      return i;
  demand (reader, key, false);
  return 0;
}

static GStrv
get_names (Reader *reader, const char *key)
{
  const char *text = plt_safetensors_text (reader->file, key);
  g_autoptr (JsonNode) node = text != NULL ? json_from_string (text, NULL) : NULL;
  JsonArray *array =
      node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
  const uint32_t n = array != NULL ? json_array_get_length (array) : 0;
  GStrv names = g_new0 (char *, n + 1);

  demand (reader, key, n > 0);
  for (uint32_t i = 0; i < n; i++)
    {
      JsonNode *name = json_array_get_element (array, i);
      const bool is_text = json_node_get_value_type (name) == G_TYPE_STRING;

      demand (reader, key, is_text);
      names[i] = g_utf8_make_valid (is_text ? json_node_get_string (name) : "", -1);
    }
  return names;
}

static void
get_model (Reader *reader, PltMtrnnModel *model)
{
  const PltTensor *groups = plt_safetensors_find (reader->file, "groups");

  model->delay = get_count (reader, "delay", 1);
  model->context.activation = get_choice (reader, "activation", plt_activation_choices);
  model->context.alpha = get_number (reader, "alpha");
  model->context.beta = get_number (reader, "beta");
  model->output = get_choice (reader, "output", plt_output_choices);
  model->loss = get_choice (reader, "loss", plt_mtrnn_loss_choices);
  model->init_mode = get_choice (reader, "init_mode", plt_init_mode_choices);
  if (model->output == PLT_OUTPUT_SOFTMAX)
    model->n_groups = groups != NULL ? groups->n_values : 1;
  demand (reader, "loss", model->loss != PLT_MTRNN_BCE || model->output == PLT_OUTPUT_SIGMOID);
  demand (reader, "loss", model->loss != PLT_MTRNN_KL || model->output == PLT_OUTPUT_SOFTMAX);
}

/* @design has its names already. */
static void
get_design (Reader *reader, PltMtrnn *design)
{
  PltCoding *coding = &design->coding;

  design->shape.n_io = get_count (reader, "io", 1);
  design->shape.n_fast = get_count (reader, "fast", 1);
  design->shape.n_slow = get_count (reader, "slow", 0);
  design->shape.n_sequences = g_strv_length (design->sequence_names);
  get_model (reader, &design->model);
  coding->n_channels = g_strv_length (coding->names);
  coding->n_centres = get_count (reader, "units_per_channel", 1);
  coding->low = get_number (reader, "scaled_min");
  coding->high = get_number (reader, "scaled_max");
  demand (reader, "units_per_channel",
          coding->n_centres == 1 || coding->n_centres >= PLT_MIN_CENTRES);
  demand (reader, "scaled_max", coding->high > coding->low);
  demand (reader, "channels", plt_coding_n_units (coding) == design->shape.n_io);
}

static void
copy_arrays (Reader *reader, const double *const values[MAX_ARRAYS], PltMtrnn *network)
{
  const PltMtrnnShape shape = network->shape;
  const size_t n = plt_mtrnn_n_units (shape), row_bytes = n * sizeof (double);
  size_t n_grouped = 0;

  memcpy (network->parameters, values[WEIGHTS], n * row_bytes);
  memcpy (plt_mtrnn_row (network, plt_mtrnn_bias_row (shape)), values[BIASES], row_bytes);
  memcpy (plt_mtrnn_row (network, plt_mtrnn_tau_row (shape)), values[TIME_CONSTANTS], row_bytes);
  memcpy (plt_mtrnn_state (network, 0), values[STATES], shape.n_sequences * row_bytes);
  for (size_t s = 0; s < shape.n_sequences; s++)
    network->lengths[s] = as_count (reader, "lengths", values[LENGTHS][s], 0);
  for (size_t g = 0; g < network->model.n_groups; g++)
    {
      network->group_sizes[g] = as_count (reader, "groups", values[GROUPS][g], 1);
      n_grouped += network->group_sizes[g];
    }
  demand (reader, "groups", network->model.output != PLT_OUTPUT_SOFTMAX || n_grouped == shape.n_io);
}

static void
check_values (Reader *reader, const PltMtrnn *network)
{
  const size_t n = plt_mtrnn_n_units (network->shape);

  for (size_t to = 0; to < n; to++)
    {
      const PltUnitRange neighbours = plt_mtrnn_neighbours (network->shape, to);

      demand (reader, "tau", plt_mtrnn_row (network, plt_mtrnn_tau_row (network->shape))[to] >= 1);
      for (size_t from = 0; from < n; from++)
        if (from < neighbours.first || from >= neighbours.end)
          demand (reader, "W", plt_mtrnn_row (network, to)[from] == 0);
    }
  for (size_t c = 0; c < network->coding.n_channels; c++)
    {
      demand (reader, "channel_max", network->coding.maxima[c] >= network->coding.minima[c]);
      demand (reader, "feedback", network->feedback[c] >= 0 && network->feedback[c] <= 1);
    }
}

static PltMtrnn *
get_network (Reader *reader, PltMtrnn design, GError **error)
{
  const double *values[MAX_ARRAYS] = { NULL };
  Array arrays[MAX_ARRAYS];

  for (size_t i = 0, n = list_arrays (&design, arrays); i < n; i++)
    {
      values[i] = plt_safetensors_require (reader->file, arrays[i].name, arrays[i].shape, error);
      if (values[i] == NULL)
        return NULL;
      for (size_t k = plt_safetensors_find (reader->file, arrays[i].name)->n_values; k-- > 0;)
        demand (reader, arrays[i].name, isfinite (values[i][k]));
    }
  design.precision =
      plt_safetensors_find (reader->file, "W")->type == PLT_TENSOR_F32 ? PLT_FLOAT32 : PLT_FLOAT64;
  design.coding.minima = (double *) values[MINIMA];
  design.coding.maxima = (double *) values[MAXIMA];
  design.feedback = (double *) values[FEEDBACK];
  design.first_rows = (double *) values[FIRST_ROWS];

  g_autoptr (PltMtrnn) network = plt_mtrnn_new (&design, error);
  if (network == NULL)
    return NULL;
  copy_arrays (reader, values, network);
  check_values (reader, network);
  return report_fault (reader, error) ? g_steal_pointer (&network) : NULL;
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
  Reader reader = { file, NULL };

  if (file == NULL || !check_format (plt_safetensors_text (file, "format"), error))
    return NULL;

  g_auto (GStrv) channels = get_names (&reader, "channels");
  g_auto (GStrv) sequences = get_names (&reader, "sequences");
  PltMtrnn design = { .coding.names = channels, .sequence_names = sequences };

  get_design (&reader, &design);
  return report_fault (&reader, error) ? get_network (&reader, design, error) : NULL;
}
