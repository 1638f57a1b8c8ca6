#include "mtrnn/live/c-header.h"

#include "base/shortest.h"
#include "live-resources.h"
#include "mtrnn/live/step.h"

#include <math.h>

#define NUMBERS_ON_LINE 6

/* The weights are transposed in bands of so many columns, so that each is read from memory once. */
#define BAND_COLUMNS 32

static const char opening[] =
    "/* A recurrent network trained by Plateau, for C99 and C++. It allocates nothing.\n"
    " *\n"
    " *   float state[NETWORK_STATE_SIZE], x[NETWORK_CHANNELS], prediction[NETWORK_CHANNELS];\n"
    " *\n"
    " *   memcpy (state, network_states[0], sizeof state);\n"
    " *   for (;;)\n"
    " *     {\n"
    " *       read_sensors (x);\n"
    " *       network_step (x, state, prediction);\n"
    " *       move_to (prediction);\n"
    " *     }\n"
    " */\n"
    "#ifndef PLATEAU_NETWORK_H\n"
    "#define PLATEAU_NETWORK_H\n\n"
    "#include <math.h>\n\n"
    "#if defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__\n"
    "#error \"NAN marks a missing value here. Add -fno-finite-math-only after -ffast-math.\"\n"
    "#endif\n\n";

static const char *const activations[PLT_N_ACTIVATIONS] = {
  [PLT_ACTIVATION_TANH] = "tanhf (u)",
  [PLT_ACTIVATION_SIGMOID] = "1 / (1 + expf (-u))",
  [PLT_ACTIVATION_RELU] = "u < 0 ? 0 : u",
  [PLT_ACTIVATION_LEAKY_RELU] = "u > 0 ? u : NETWORK_ALPHA * u",
  [PLT_ACTIVATION_ELU] = "u > 0 ? u : NETWORK_ALPHA * expm1f (u)",
  [PLT_ACTIVATION_SWISH] = "u / (1 + expf (-u))",
  [PLT_ACTIVATION_HARD_SIGMOID] = "fminf (fmaxf (NETWORK_ALPHA * u + NETWORK_BETA, 0), 1)",
  [PLT_ACTIVATION_HARD_SWISH] = "u * fminf (fmaxf (NETWORK_ALPHA * u + NETWORK_BETA, 0), 1)",
};

static void
add_float (GString *text, double value)
{
  const float single = (float) CLAMP (value, -FLT_MAX, FLT_MAX);

  if (fabsf (single) >= FLT_MIN)
    g_string_append_c (g_string_append (text, plt_format_shortest_float (single).text), 'f');
  else
    g_string_append (text, isnan (single) ? "NAN" : "0");
}

static void
add_list (GString *text, const double *values, size_t n)
{
  g_string_append_c (text, '{');
  for (size_t i = 0; i < n; i++)
    {
      g_string_append (text, i % NUMBERS_ON_LINE == 0 ? "\n  " : " ");
      add_float (text, values[i]);
      g_string_append_c (text, ',');
    }
  g_string_append (text, "\n}");
}

static void
add_array (GString *text, const char *name, const double *values, size_t n)
{
  g_string_append_printf (text, "static const float %s[] = ", name);
  add_list (text, values, n);
  g_string_append (text, ";\n");
}

/* Names go only into string literals, where no byte of them can end the string, start an escape or
 * form a trigraph. */
static void
add_names (GString *text, const char *name, GStrv names)
{
  g_string_append_printf (text, "static const char *const %s[] = {\n", name);
  for (; *names != NULL; names++)
    {
      g_string_append (text, "  \"");
      for (const char *at = *names; *at != '\0'; at++)
        if (g_ascii_isprint (*at) && strchr ("\"\\?", *at) == NULL)
          g_string_append_c (text, *at);
        else
          g_string_append_printf (text, "\\%03o", (uint8_t) *at);
      g_string_append (text, "\",\n");
    }
  g_string_append (text, "};\n");
}

static void
define_count (GString *text, const char *name, size_t count, const char *comment)
{
  g_string_append_printf (text, "#define NETWORK_%s %zu", name, count);
  g_string_append_printf (text, comment != NULL ? " /* %s */\n" : "\n", comment);
}

static void
define_float (GString *text, const char *name, double value)
{
  g_string_append_printf (text, "#define NETWORK_%s (", name);
  add_float (text, value);
  g_string_append (text, ")\n");
}

static void
add_interface (GString *text, const PltMtrnn *network, size_t code_size)
{
  const size_t n = plt_mtrnn_n_units (network->shape);

  if (code_size > 0)
    g_string_append_printf (
        text,
        "/* The last %zu channels are the code of a camera frame. This file "
        "takes that code, not the frame;\n * network.onnx has the encoder. */\n",
        code_size);
  define_count (text, "CHANNELS", network->coding.n_channels, NULL);
  define_count (text, "STATES", network->shape.n_sequences, NULL);
  define_count (text, "STATE_SIZE", plt_live_state_size (network), NULL);
  define_count (text, "STEPS", n + PLT_LIVE_STEPS, "Where a state counts its steps.");
  define_count (text, "LIMIT", n + PLT_LIVE_LIMIT,
                "Where it has the most to take; 0 for no limit.");
  define_count (text, "DELAY", network->model.delay, "How many steps ahead a prediction is.");
  if (network->interval > 0)
    {
      g_string_append (text, "/* The time between two steps, in the units of the training. */\n");
      define_float (text, "INTERVAL", network->interval);
    }
  g_string_append_c (text, '\n');
  add_names (text, "network_channel_names", network->coding.names);
  add_names (text, "network_state_names", network->sequence_names);
}

static void
add_model (GString *text, const PltMtrnn *network)
{
  const PltMtrnnModel *model = &network->model;
  const size_t n = plt_mtrnn_n_units (network->shape);

  g_string_append (text, "\n/* The rest serves network_step(), which is at the end. */\n");
  define_count (text, "UNITS", n, NULL);
  define_count (text, "IO_UNITS", network->shape.n_io, NULL);
  define_count (text, "CENTRES", network->coding.n_centres, "Units for each channel.");
  define_count (text, "GROUPS", model->n_groups, "Of units that share a softmax.");
  define_count (text, "ROTATIONS", network->n_rotations, "Angles and quaternions.");
  define_count (text, "PENDING", n + PLT_LIVE_PENDING, "Where a state keeps delayed outputs.");
  define_count (text, "STARTS_FROM_ACTIVITIES", model->init_mode == PLT_INIT_ACTIVITY, NULL);
  define_float (text, "ALPHA", model->context.alpha);
  define_float (text, "BETA", model->context.beta);
  define_float (text, "MIN_ACTIVITY", PLT_MIN_ACTIVITY);
  add_array (text, "network_biases", plt_mtrnn_row (network, plt_mtrnn_bias_row (network->shape)),
             n);
  add_array (text, "network_taus", plt_mtrnn_row (network, plt_mtrnn_tau_row (network->shape)), n);
  if (model->n_groups == 0)
    return;
  g_string_append (text, "static const long network_group_starts[] = { 0");
  for (size_t g = 0, end = 0; g < model->n_groups; g++)
    g_string_append_printf (text, ", %zu", end += network->group_sizes[g]);
  g_string_append (text, " };\n");
}

static void
add_scaling (GString *text, const PltMtrnn *network)
{
  g_auto (PltScaling) scaling = plt_coding_scaling (&network->coding);
  const size_t n = network->coding.n_channels;

  define_float (text, "SCALED_MIDDLE", scaling.scaled_middle);
  add_array (text, "network_middles", scaling.middles, n);
  add_array (text, "network_gains", scaling.gains, n);
  add_array (text, "network_spans", scaling.spans, n);
  if (network->n_rotations == 0)
    return;

  g_autofree double *periods = g_new (double, network->n_rotations);
  g_string_append (text, "static const long network_rotation_channels[] = {");
  for (size_t r = 0; r < network->n_rotations; r++)
    {
      g_string_append_printf (text, " %zu,", network->rotations[r].channels[0]);
      periods[r] = network->rotations[r].period;
    }
  g_string_append (text, " };\n");
  add_array (text, "network_rotation_periods", periods, network->n_rotations);
}

static void
add_function (GString *text, const char *head, const char *value)
{
  g_string_append_printf (text, "\nstatic inline float\n%s\n{\n  return %s;\n}\n", head, value);
}

static void
add_functions (GString *text, const PltMtrnnModel *model)
{
  const bool is_tanh = model->output == PLT_OUTPUT_TANH;
  g_autoptr (GBytes) step =
      g_resource_lookup_data (plt_live_get_resource (), "/plateau/live/network-step.h.in",
                              G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  add_function (text, "network_activation (float u)", activations[model->context.activation]);
  if (model->output != PLT_OUTPUT_SOFTMAX)
    {
      add_function (text, "network_output (float u)",
                    activations[is_tanh ? PLT_ACTIVATION_TANH : PLT_ACTIVATION_SIGMOID]);
      add_function (
          text, "network_atanh (float y)",
          "atanhf (fminf (fmaxf (y, NETWORK_MIN_ACTIVITY - 1), 1 - NETWORK_MIN_ACTIVITY))");
      add_function (text, "network_inverse_output (float y)",
                    is_tanh ? "network_atanh (y)" : "2 * network_atanh (2 * y - 1)");
    }
  g_string_append_printf (text, "\n%s\n#endif\n", (const char *) g_bytes_get_data (step, NULL));
}

/* Writes out @text and then the rows, which leaves @text empty. */
static void
write_rows (GString *text, const double *values, size_t n_rows, size_t n_columns, PltDraft *draft)
{
  for (size_t row = 0; row < n_rows; row++)
    {
      add_list (text, values + row * n_columns, n_columns);
      g_string_append (text, ", ");
    }
  plt_draft_write (draft, text->str, text->len);
  g_string_truncate (text, 0);
}

/* With a row for each source, the compiler can vectorise the product without reordering sums. */
static void
write_weights (GString *text, const PltMtrnn *network, PltDraft *draft)
{
  const size_t n = plt_mtrnn_n_units (network->shape);
  g_autofree double *band = g_new0 (double, BAND_COLUMNS *n);

  g_string_append (text, "static const float network_weights[][NETWORK_UNITS] = { ");
  for (size_t first = 0; first < n; first += BAND_COLUMNS)
    {
      const size_t width = MIN (BAND_COLUMNS, n - first);

      for (size_t to = 0; to < n; to++)
        for (size_t i = 0; i < width; i++)
          band[i * n + to] = plt_mtrnn_row (network, to)[first + i];
      write_rows (text, band, width, n, draft);
    }
  g_string_append (text, "};\n");
}

void
plt_live_write_header (const PltMtrnn *network, const PltMatrix *states, size_t code_size,
                       PltDraft *draft)
{
  g_autoptr (GString) text = g_string_new (opening);

  add_interface (text, network, code_size);
  g_string_append (text, "static const float network_states[][NETWORK_STATE_SIZE] = { ");
  write_rows (text, states->values, states->n_rows, states->n_columns, draft);
  g_string_append (text, "};\n");
  add_model (text, network);
  add_scaling (text, network);
  write_weights (text, network, draft);
  add_functions (text, &network->model);
  plt_draft_write (draft, text->str, text->len);
}
