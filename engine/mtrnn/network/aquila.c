#include "mtrnn/network/aquila.h"

#include "base/common-options.h"
#include "io/bytes/reading.h"
#include "io/bytes/save.h"
#include "io/sequences/aquila-network.h"

#include <glib/gi18n.h>
#include <math.h>

#define DELAY 2
#define MAX_SEQUENCES 100
#define N_MARKED_UNITS 5
#define ACTIVITY_STEP 0.1
#define N_TIMESCALES 3

/* Its forward pass and its scaling. Its own sizes and update rule fail on real recordings. */
static const char *const preset[][2] = {
  { "activation", "sigmoid" },      { "output", "sigmoid" }, { "loss", "half-sse" },
  { "delay", G_STRINGIFY (DELAY) }, { "feedback", "0" },     { "init-mode", "activity" },
  { "fixed-states", "true" },       { "scaling", "aquila" },
};

const char *
plt_aquila_default (const PltParams *params, const char *key)
{
  for (size_t i = 0; i < G_N_ELEMENTS (preset); i++)
    if (g_str_equal (preset[i][0], key))
      return g_str_equal (plt_params_text (params, "preset"), "aquila") ? preset[i][1] : NULL;
  return NULL;
}

double
plt_aquila_initial_activity (size_t sequence, size_t unit)
{
  return unit < N_MARKED_UNITS ? ACTIVITY_STEP * (double) (sequence + 1) : 0;
}

/* 0 for input/output, 1 for fast and 2 for slow units. */
static size_t
timescale_of (PltMtrnnShape shape, size_t unit)
{
  return (size_t) (unit >= shape.n_io) + (size_t) (unit >= shape.n_io + shape.n_fast);
}

static double
initial_activity (PltMtrnnShape shape, size_t sequence, size_t unit)
{
  const size_t first_slow = shape.n_io + shape.n_fast;

  return unit >= first_slow ? plt_aquila_initial_activity (sequence, unit - first_slow) : 0;
}

static bool
adopt_parameters (PltMtrnn *network, const PltAquilaNetwork *aquila, GError **error)
{
  const PltMtrnnShape shape = network->shape;
  const size_t n = plt_mtrnn_n_units (shape);

  for (size_t to = 0; to < n; to++)
    {
      const double *line = plt_matrix_row (aquila->weights, to);
      const PltUnitRange neighbours = plt_mtrnn_neighbours (shape, to);

      for (size_t from = 0; from < n; from++)
        if (line[from] != 0 && (from < neighbours.first || from >= neighbours.end))
          return plt_refuse_input (
              error,
              _ ("value %zu in line %zu of [WEIGHTS] joins a slow neuron and an "
                 "input. Make it 0, or correct [ARCHITECTURE]."),
              from + 1, to + 1);
      memcpy (plt_mtrnn_row (network, to), line, n * sizeof (double));
      plt_mtrnn_row (network, plt_mtrnn_bias_row (shape))[to] = line[n];
      plt_mtrnn_row (network, plt_mtrnn_tau_row (shape))[to] =
          aquila->settings[PLT_AQUILA_TAU_IO + timescale_of (shape, to)];
      for (size_t s = 0; s < shape.n_sequences; s++)
        plt_mtrnn_state (network, s)[to] = initial_activity (shape, s, to);
    }
  return true;
}

static PltCoding
coding_of (const PltAquilaNetwork *aquila)
{
  GStrv names = plt_aquila_channel_names (aquila->counts);
  const size_t n = g_strv_length (names);
  const PltCoding coding = { n, names, g_new (double, n), g_new (double, n), 0, 1, 1 };

  for (size_t c = 0; c < n; c++)
    {
      coding.minima[c] = aquila->settings[PLT_AQUILA_MIN];
      coding.maxima[c] = aquila->settings[PLT_AQUILA_MAX];
    }
  return coding;
}

PltMtrnn *
plt_aquila_import (const char *path, const PltReading *reading, GError **error)
{
  g_auto (PltAquilaNetwork) aquila = { 0 };

  if (!plt_aquila_network_load (&aquila, path, reading, error))
    return NULL;

  g_auto (PltCoding) coding = coding_of (&aquila);
  g_auto (GStrv) names = g_new0 (char *, MAX_SEQUENCES + 1);
  for (size_t s = 0; s < MAX_SEQUENCES; s++)
    names[s] = plt_aquila_sequence_name (s);

  const PltMtrnn design = {
    .shape = { coding.n_channels, aquila.n_fast, aquila.n_slow, MAX_SEQUENCES },
    .model = { .context = plt_usual_nonlinearity (PLT_ACTIVATION_SIGMOID),
               .output = PLT_OUTPUT_SIGMOID,
               .loss = PLT_MTRNN_HALF_SSE,
               .delay = DELAY,
               .init_mode = PLT_INIT_ACTIVITY },
    .coding = coding,
    .precision = PLT_FLOAT32,
    .sequence_names = names,
  };
  g_autoptr (PltMtrnn) network = plt_mtrnn_new (&design, error);
  return network != NULL && adopt_parameters (network, &aquila, error) ? g_steal_pointer (&network)
                                                                       : NULL;
}

static bool
has_one_range (const PltCoding *coding)
{
  for (size_t c = 0; c < coding->n_channels; c++)
    if (coding->minima[c] != coding->minima[0] || coding->maxima[c] != coding->maxima[0])
      return false;
  return coding->low == 0 && coding->high == 1 && coding->minima[0] < coding->maxima[0];
}

/* Fills @taus, if each timescale has one whole time constant. */
static bool
find_whole_taus (const PltMtrnn *network, double taus[N_TIMESCALES])
{
  const double *row = plt_mtrnn_row (network, plt_mtrnn_tau_row (network->shape));

  taus[N_TIMESCALES - 1] = 1; /* There may be no slow units. */
  for (size_t i = 0; i < plt_mtrnn_n_units (network->shape); i++)
    taus[timescale_of (network->shape, i)] = round (row[i]);
  for (size_t i = 0; i < plt_mtrnn_n_units (network->shape); i++)
    if (row[i] != taus[timescale_of (network->shape, i)])
      return false;
  return true;
}

static bool
has_aquilas_states (const PltMtrnn *network)
{
  for (size_t s = 0; s < network->shape.n_sequences; s++)
    for (size_t i = 0; i < plt_mtrnn_n_units (network->shape); i++)
      if ((float) plt_mtrnn_state (network, s)[i]
          != (float) initial_activity (network->shape, s, i))
        return false;
  return network->model.init_mode == PLT_INIT_ACTIVITY;
}

/* Returns: what keeps Aquila from running @network, or NULL. */
static const char *
find_obstacle (const PltMtrnn *network)
{
  double taus[N_TIMESCALES];

  if (network->model.context.activation != PLT_ACTIVATION_SIGMOID
      || network->model.output != PLT_OUTPUT_SIGMOID)
    return _ ("its units are not all sigmoid");
  if (network->model.delay != DELAY)
    return _ ("its delay is not 2");
  if (!has_one_range (&network->coding))
    return _ ("its channels are not scaled together");
  if (!find_whole_taus (network, taus))
    return _ ("its timescales are not whole numbers");
  return has_aquilas_states (network) ? NULL : _ ("its initial states were learned or fitted");
}

void
plt_aquila_note_obstacle (PltJob *job, const PltMtrnn *network)
{
  const char *obstacle = find_obstacle (network);

  if (obstacle != NULL)
    plt_job_notice (job, _ ("The network cannot be saved in Aquila’s format: %s."), obstacle);
}

/* Channels from an Aquila file keep their modalities. Any others count as action. */
static void
count_modalities (const PltCoding *coding, size_t counts[PLT_AQUILA_N_MODALITIES])
{
  size_t c = 0;

  for (size_t modality = 0; modality < PLT_AQUILA_N_MODALITIES - 1; modality++)
    for (; c < coding->n_channels
           && g_str_has_prefix (coding->names[c], plt_aquila_modalities[modality]);
         c++)
      counts[modality]++;
  counts[PLT_AQUILA_N_MODALITIES - 1] = coding->n_channels - c;
}

static void
describe_training (double *settings, const PltRecord *record)
{
  const PltAquilaOptions options = PLT_OPTIONS (PltAquilaOptions, record->params);

  settings[PLT_AQUILA_FINAL_ERROR] = plt_record_metric (record, "loss");
  settings[PLT_AQUILA_LEARNING_RATE] = options.learning_rate;
  settings[PLT_AQUILA_MOMENTUM] = options.momentum;
  settings[PLT_AQUILA_WEIGHT_RANGE] = options.weight_range;
  settings[PLT_AQUILA_THRESHOLD] = options.target_loss;
  settings[PLT_AQUILA_ITERATIONS] = plt_record_metric (record, "iterations");
  settings[PLT_AQUILA_SEED] = (double) PLT_OPTIONS (PltCommonOptions, record->params).seed;
}

static GBytes *
format_network (const PltMtrnn *network, const PltRecord *record)
{
  const size_t n = plt_mtrnn_n_units (network->shape);
  g_auto (PltAquilaNetwork) aquila = {
    .n_fast = network->shape.n_fast,
    .n_slow = network->shape.n_slow,
    .used_gpu = g_strcmp0 (record->device, "cpu") != 0,
    .settings = { [PLT_AQUILA_MIN] = network->coding.minima[0],
                  [PLT_AQUILA_MAX] = network->coding.maxima[0] },
    .weights = plt_matrix_new (n + 1, NULL, NULL),
  };

  count_modalities (&network->coding, aquila.counts);
  describe_training (aquila.settings, record);
  find_whole_taus (network, aquila.settings + PLT_AQUILA_TAU_IO);
  for (size_t to = 0; to < n; to++)
    {
      double *line = plt_matrix_add_row (aquila.weights, NULL);

      memcpy (line, plt_mtrnn_row (network, to), n * sizeof (double));
      line[n] = plt_mtrnn_row (network, plt_mtrnn_bias_row (network->shape))[to];
    }
  return plt_aquila_network_format (&aquila);
}

bool
plt_aquila_export (const PltRun *run, const char *folder, GError **error)
{
  GBytes *stored = plt_run_file (run, PLT_NETWORK_FILE);

  if (stored == NULL)
    return true;

  g_autoptr (PltMtrnn) network = plt_mtrnn_from_bytes (stored, error);
  if (network == NULL || find_obstacle (network) != NULL)
    return network != NULL;

  g_autoptr (GBytes) text = format_network (network, run->record);
  return plt_save_result (text, folder, PLT_AQUILA_NETWORK_FILE, error);
}
