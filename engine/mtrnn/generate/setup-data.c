/* Reads the sequences and frames that are given, and fits them to the network's channels. */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/sequences/options.h"
#include "mtrnn/generate/setup.h"
#include "prepare/derive-steps.h"
#include "prepare/gaps.h"
#include "prepare/outliers.h"

#include <glib/gi18n.h>

/* Beyond this share of its range outside it, a channel asks for more than an output can give. */
#define RANGE_MARGIN 0.125

#define RATE_TOLERANCE 0.05

/* Steps that differ from the network's by a larger factor are more likely in other units. */
#define MAX_RATE_RATIO 30

typedef struct
{
  const PltReading *reading;
  const char *file_name;
  const PltCoding *coding;
  size_t n_channels; /* The first so many of the network's come from the file. */
} Fitting;

/* Whether the names are those given to the channels of a file that has none. */
static bool
are_made_up (const char *const *names, size_t n)
{
  for (size_t c = 0; c < n; c++)
    if (!g_regex_match_simple ("^(channel|control|linguistic|vision|action)_\\d+$", names[c],
                               G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT))
      return false;
  return true;
}

static bool
refuse_channels (const Fitting *fitting, const PltMatrix *steps, const char *missing,
                 GError **error)
{
  g_autofree char *names = g_strjoinv (", ", steps->column_names);
  g_autofree char *excerpt = plt_excerpt (names);

  if (g_str_equal (missing, "code_1"))
    return plt_refuse_input (error,
                             _ ("The network was trained with camera frames. Give those of %s "
                                "with ⟦--frames⟧."),
                             fitting->file_name);
  return plt_refuse_input (
      error,
      _ ("%s does not fit the network: it has no channel “%s”. The network takes "
         "%zu, and the file has %s (%s). Give the channels of its training."),
      fitting->file_name, missing, fitting->n_channels, plt_format_count (steps->n_columns).text,
      excerpt);
}

/* Fills @columns with the place in @steps of each channel: by name if there are names. */
static bool
find_columns (const Fitting *fitting, const PltMatrix *steps, size_t *columns, GError **error)
{
  const char *const *wanted = (const char *const *) fitting->coding->names;
  const size_t n = fitting->n_channels;
  const char *missing = NULL;

  for (size_t c = n; c-- > 0;)
    {
      const ptrdiff_t column = plt_matrix_find_column (steps, wanted[c]);

      columns[c] = (size_t) column;
      missing = column < 0 ? wanted[c] : missing;
    }
  if (missing == NULL && steps->n_columns > n && !are_made_up (wanted, n))
    plt_reading_notice (fitting->reading, _ ("%s: the network takes only %s of its %s channels."),
                        fitting->file_name, plt_format_count (n).text,
                        plt_format_count (steps->n_columns).text);
  else if (missing == NULL && steps->n_columns > n)
    return plt_refuse_input (error,
                             _ ("%s does not fit the network: it has %s channels without "
                                "names, and the network takes %zu. Remove the others."),
                             fitting->file_name, plt_format_count (steps->n_columns).text, n);
  if (missing == NULL)
    return true;
  if (steps->n_columns != n
      || !(are_made_up (wanted, n) || are_made_up ((const char *const *) steps->column_names, n)))
    return refuse_channels (fitting, steps, missing, error);

  plt_reading_notice (fitting->reading,
                      _ ("%s: its channels are taken for the network’s in their order."),
                      fitting->file_name);
  for (size_t c = 0; c < n; c++)
    columns[c] = c;
  return true;
}

static PltSequences *
fit_channels (const Fitting *fitting, const PltSequences *given, GError **error)
{
  const PltMatrix *steps = given->steps;
  g_autofree size_t *columns = g_new (size_t, fitting->n_channels);

  if (!find_columns (fitting, steps, columns, error))
    return NULL;

  g_autofree const char **names = g_new0 (const char *, fitting->n_channels + 1);
  memcpy (names, fitting->coding->names, fitting->n_channels * sizeof (char *));

  PltMatrix *fitted = plt_steps_new (names);
  for (size_t row = 0; row < steps->n_rows; row++)
    {
      double *values = plt_matrix_add_row (fitted, plt_matrix_label (steps, row));

      for (size_t c = 0; c < fitting->n_channels; c++)
        values[c] = plt_matrix_row (steps, row)[columns[c]];
    }

  PltSequences *sequences = plt_sequences_new (fitted);
  sequences->file_names = g_ptr_array_ref (given->file_names);
  sequences->lines = g_array_ref (given->lines);
  return sequences;
}

/* Each sequence starts at the turn of its state's first row, or of the mean one if it has no state
 * yet. */
static void
unwrap (const PltSetup *setup)
{
  const PltMtrnn *network = setup->network;
  const size_t n_channels = network->coding.n_channels, stride = network->model.delay * n_channels;
  g_autofree double *mean = g_new0 (double, n_channels);

  for (size_t state = 0; state < network->shape.n_sequences; state++)
    plt_blend (mean, network->first_rows + state * stride, 1 / (double) (state + 1), n_channels);
  for (size_t s = 0; s < setup->targets->n_sequences; s++)
    {
      const size_t state = g_array_index (setup->states, size_t, s);

      plt_rotations_unwrap (network->rotations, network->n_rotations,
                            state != PLT_RECOGNISED ? network->first_rows + state * stride : mean,
                            setup->targets, s);
    }
}

static void
clean (const Fitting *fitting, PltSequences *sequences, size_t delay)
{
  const PltCoding *coding = fitting->coding;
  g_autofree double *ranges = plt_coding_ranges (coding);

  plt_gaps_notice (sequences, fitting->reading);
  plt_outliers_remove (sequences, (PltOutlierSearch){ .known_ranges = ranges }, fitting->reading);
  for (size_t s = 0; s < sequences->n_sequences; s++)
    plt_gaps_fill_start (sequences, s, delay, plt_sequences_length (sequences, s), coding->minima,
                         coding->maxima);
}

bool
plt_setup_is_out_of_range (const PltCoding *coding, size_t channel, double value)
{
  const double margin = RANGE_MARGIN * (coding->maxima[channel] - coding->minima[channel]);

  return value < coding->minima[channel] - margin || value > coding->maxima[channel] + margin;
}

/* Other units, such as radians for degrees, are the usual cause. One notice is enough. */
static void
check_ranges (const Fitting *fitting, const PltSequences *sequences)
{
  const PltCoding *coding = fitting->coding;
  g_autofree double *minima = g_new (double, fitting->n_channels);
  g_autofree double *maxima = g_new (double, fitting->n_channels);

  plt_sequences_find_ranges (sequences, NULL, minima, maxima);
  for (size_t c = 0; c < fitting->n_channels; c++)
    {
      if (!plt_setup_is_out_of_range (coding, c, minima[c])
          && !plt_setup_is_out_of_range (coding, c, maxima[c]))
        continue;
      plt_reading_notice (
          fitting->reading,
          _ ("%s: “%s” runs from %s to %s, but the network knows it only from %s to "
             "%s. Check its units."),
          fitting->file_name, coding->names[c], plt_format_rounded (minima[c], 3).text,
          plt_format_rounded (maxima[c], 3).text, plt_format_rounded (coding->minima[c], 3).text,
          plt_format_rounded (coding->maxima[c], 3).text);
      return;
    }
}

static bool
load_frames (PltSetup *setup, const char *path, const PltReading *reading, GError **error)
{
  const PltImageShape shape = setup->autoencoder->design.frame;

  setup->frames = plt_frames_load_for (setup->targets, NULL, path, MAX (shape.height, shape.width),
                                       reading, error);
  if (setup->frames == NULL || memcmp (&setup->frames->shape, &shape, sizeof shape) == 0)
    return setup->frames != NULL;

  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *given = plt_frames_describe (setup->frames->shape);
  g_autofree char *known = plt_frames_describe (shape);
  return plt_refuse_input (
      error,
      _ ("%s does not fit the network: it has %s, but the network was trained on "
         "%s. Give frames like those."),
      name, given, known);
}

/* As PltBeforeResampling's function, with the network. The columns are still in the file's order.
 */
static void
unwrap_early (PltSequences *sequences, void *data)
{
  const PltMtrnn *network = data;

  for (size_t r = 0; r < network->n_rotations; r++)
    {
      PltRotation rotation = network->rotations[r];
      bool is_there = true;

      for (size_t i = 0; i < plt_rotation_size (&rotation); i++)
        {
          const ptrdiff_t column = plt_matrix_find_column (
              sequences->steps, network->coding.names[rotation.channels[i]]);

          rotation.channels[i] = (size_t) column;
          is_there &= column >= 0;
        }
      for (size_t s = 0; s < sequences->n_sequences && is_there; s++)
        plt_rotations_unwrap (&rotation, 1, NULL, sequences, s);
    }
}

/* A network that learned resampled steps would take data of another rate for faster or slower.
 * Sets @differs if the data should be resampled alike, and fails if that would be a guess. */
static bool
check_rate (const PltSetup *setup, bool has_frames, bool *differs, GError **error)
{
  const PltSequences *data = setup->targets;
  const double interval = setup->network->interval;

  *differs = data->timing_warning != NULL && !has_frames;
  for (size_t s = 0; s < data->n_sequences; s++)
    {
      const double *times = &g_array_index (data->times, double, data->starts[s]);
      const size_t last = plt_sequences_length (data, s) - 1;
      const double step = (times[last] - times[0]) / (double) last;

      if (!(fabs (step / interval - 1) > RATE_TOLERANCE))
        continue;
      *differs = true;
      if (has_frames || step > MAX_RATE_RATIO * interval || interval > MAX_RATE_RATIO * step)
        return plt_refuse_input (
            error,
            _ ("“%s” has steps of %s, but the network was trained on steps of %s. Use "
               "⟦--resample %s⟧, or that step in the units of this data’s time."),
            plt_sequences_name (data, s), plt_format_rounded (step, 3).text,
            plt_format_exact (interval).text, plt_format_exact (interval).text);
    }
  return true;
}

/* The data is read again if it turns out to need the network's --resample. */
static bool
load_at_rate (PltSetup *setup, const PltStepRequest *request, const PltReading *reading,
              GError **error)
{
  const uint32_t n_notices = reading->notices->len;
  const double interval = setup->network->interval;
  bool differs = false;

  setup->targets = plt_sequences_load_by_rules (request, reading, error);
  if (setup->targets == NULL || !(interval > 0) || setup->targets->times == NULL
      || PLT_OPTIONS (PltSequenceOptions, reading->params).interval > 0)
    return setup->targets != NULL;
  if (!check_rate (setup, request->has_frames, &differs, error))
    return false;
  if (!differs)
    return true;

  g_autoptr (PltParams) params = plt_params_copy (reading->params);
  PltReading again = *reading;

  again.params = params;
  again.columns = NULL;
  g_clear_pointer (&setup->targets, plt_sequences_free);
  g_ptr_array_set_size (reading->notices, (int32_t) n_notices);
  plt_reading_notice (reading, _ ("The data is brought to the network’s steps of %s."),
                      plt_format_exact (interval).text);
  if (plt_params_set (params, "resample", plt_format_exact (interval).text, error))
    setup->targets = plt_sequences_load_by_rules (request, &again, error);
  return setup->targets != NULL;
}

bool
plt_setup_read_data (PltSetup *setup, const PltGenerateOptions *options, const PltReading *reading,
                     GError **error)
{
  if (options->frames_path != NULL && setup->autoencoder == NULL)
    return plt_refuse_input (error,
                             _ ("The network has no autoencoder for frames. Leave ⟦--frames⟧ out, "
                                "or put the %s of its training beside it."),
                             PLT_AUTOENCODER_FILE);

  /* A cut is left to the user, since it may have picked the episodes to train on. */
  const PltMtrnn *network = setup->network;
  PltStepRequest request = { .paths = (const char *[]){ options->data_path, NULL },
                             .channels = (const char *const *) network->coding.names,
                             .before_resampling = { unwrap_early, setup->network },
                             .has_frames = options->frames_path != NULL,
                             .rules = PLT_OPTIONS (PltRowRuleOptions, reading->params) };

  request.min_steps = request.rules.conditions != NULL ? network->model.delay + 1 : 1;
  request.rules.inherited = network->derivations;
  if (network->conditions != NULL && request.rules.conditions == NULL)
    {
      g_autofree char *conditions = g_strdelimit (g_strdup (network->conditions), "\n", ';');

      plt_reading_notice (reading,
                          _ ("The network was trained only on steps where %s. To cut this data "
                             "alike, give that with ⟦--where⟧."),
                          conditions);
    }
  return load_at_rate (setup, &request, reading, error);
}

bool
plt_setup_prepare_data (PltSetup *setup, const PltGenerateOptions *options,
                        const PltReading *reading, GError **error)
{
  const char *frames_path = options->frames_path;
  const PltCoding *coding = &setup->network->coding;
  const size_t code_size = frames_path != NULL ? (size_t) setup->autoencoder->design.code_size : 0;
  g_autofree char *name = g_filename_display_basename (options->data_path);
  const Fitting fitting = { reading, name, coding, coding->n_channels - code_size };
  g_autoptr (PltSequences) given = g_steal_pointer (&setup->targets);

  setup->targets = fit_channels (&fitting, given, error);
  if (setup->targets == NULL)
    return false;
  setup->targets->cut = g_steal_pointer (&given->cut);
  unwrap (setup);
  clean (&fitting, setup->targets, setup->network->model.delay);
  check_ranges (&fitting, setup->targets);
  return frames_path == NULL || load_frames (setup, frames_path, reading, error);
}
