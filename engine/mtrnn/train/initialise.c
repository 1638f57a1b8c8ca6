#include "mtrnn/train/initialise.h"

#include "base/format.h"
#include "io/bytes/parts.h"
#include "io/bytes/reading.h"
#include "math/random.h"
#include "mtrnn/network/aquila.h"
#include "mtrnn/train/forecast.h"
#include "mtrnn/train/param-lists.h"
#include "prepare/gaps.h"
#include "prepare/outliers.h"

#include <glib/gi18n.h>

/* Data fills this much of the outputs' range, whose ends only an infinite potential reaches. */
#define USED_RANGE 0.8

#define SUM_TOLERANCE 0.01

static PltRandom
random_for (const PltMtrnnOptions *options, PltRandomPurpose purpose)
{
  return (PltRandom){ options->seed, purpose };
}

/* Each sequence is taken with the chance that leaves exactly @n_wanted in the end. */
static void
pick_at_random (PltRandom random, size_t n_wanted, bool *flags, size_t n)
{
  for (size_t s = 0; s < n; s++)
    {
      flags[s] = plt_random_uniform (random, s) * (double) (n - s) < (double) n_wanted;
      n_wanted -= flags[s];
    }
}

bool *
plt_mtrnn_choose_held_out (const PltMtrnnOptions *options, const PltSequences *sequences,
                           GError **error)
{
  const size_t n = sequences->n_sequences;
  const char *wanted = options->held_out_names;
  const double share = options->held_out_share;
  g_autofree const char **names = g_new0 (const char *, n + 1);
  g_autofree bool *flags = g_new0 (bool, n);

  for (size_t s = 0; s < n; s++)
    names[s] = plt_sequences_name (sequences, s);
  plt_note_listable_parts ("hold-out-names", names, n);
  if (share > 0)
    pick_at_random (random_for (options, PLT_RANDOM_MTRNN_HELD_OUT),
                    (size_t) fmax (round (share * (double) n), 1), flags, n);
  if (wanted != NULL && !plt_names_match (wanted, names, flags, error))
    {
      g_prefix_error (error, "⟦--hold-out-names⟧: ");
      return NULL;
    }
  if (memchr (flags, false, n) != NULL)
    return g_steal_pointer (&flags);
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("Every sequence is held out, so none is left to learn from. Hold out "
                          "fewer, or give more."));
  return NULL;
}

static size_t
count_centres (const PltMtrnnOptions *options)
{
  return options->coding == PLT_CODING_POPULATION ? options->n_centres : 1;
}

static bool
takes_probabilities (const PltMtrnnOptions *options)
{
  return options->model.output == PLT_OUTPUT_SOFTMAX && count_centres (options) == 1;
}

void
plt_mtrnn_clean (PltSequences *sequences, const bool *is_held_out, const PltMtrnnOptions *options,
                 const PltReading *reading)
{
  const size_t n_channels = sequences->steps->n_columns;
  const size_t delay = options->model.delay;
  g_autofree size_t *prefixes = plt_forecast_prefixes (options, sequences);
  g_autofree double *minima = g_new (double, n_channels), *maxima = g_new (double, n_channels);

  plt_gaps_notice (sequences, reading);
  if (!takes_probabilities (options))
    plt_outliers_remove (sequences, (PltOutlierSearch){ is_held_out, prefixes, NULL }, reading);
  plt_sequences_find_ranges (sequences, is_held_out, minima, maxima);
  for (size_t s = 0; s < sequences->n_sequences; s++)
    plt_gaps_fill_start (sequences, s, delay,
                         is_held_out[s] ? prefixes[s] : plt_sequences_length (sequences, s), minima,
                         maxima);
}

bool
plt_mtrnn_check_channels (const PltSequences *sequences, const bool *is_held_out, GError **error)
{
  const size_t n_channels = sequences->steps->n_columns;
  g_autofree double *minima = g_new (double, n_channels), *maxima = g_new (double, n_channels);

  plt_sequences_find_ranges (sequences, is_held_out, minima, maxima);
  for (size_t c = 0; c < n_channels; c++)
    if (isnan (minima[c]))
      return plt_refuse_input (error,
                               _ ("Channel “%s” has no value in any sequence that is trained on. "
                                  "Fill it in, or remove the column."),
                               sequences->steps->column_names[c]);
  return true;
}

/* Returns: (transfer full): the sizes of the softmax groups, which are none without a softmax. */
static GArray *
list_groups (const PltMtrnnOptions *options, size_t n_channels)
{
  const size_t n_centres = count_centres (options);

  if (takes_probabilities (options) && options->groups != NULL)
    return plt_sizes_parse (options->groups, NULL);

  GArray *sizes = g_array_new (false, false, sizeof (size_t));
  if (takes_probabilities (options))
    g_array_append_val (sizes, n_channels);
  for (size_t c = 0; c < n_channels && n_centres > 1; c++)
    g_array_append_val (sizes, n_centres);
  return sizes;
}

static bool
check_group (const PltSequences *sequences, PltUnitRange group, GError **error)
{
  const PltMatrix *steps = sequences->steps;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    for (size_t t = 0; t < plt_sequences_length (sequences, s); t++)
      {
        const double *row = plt_matrix_row (steps, sequences->starts[s] + t);
        double sum = 0; /* NaN if a value is missing. */

        for (size_t c = group.first; c < group.end; c++)
          sum += row[c] < 0 ? INFINITY : row[c];
        if (fabs (sum - 1) > SUM_TOLERANCE)
          return plt_refuse_input (
              error,
              _ ("Sequence “%s”, step %zu: the channels from “%s” to “%s” are not probabilities "
                 "that add up to 1. Correct ⟦--groups⟧, or use ⟦--coding population⟧."),
              plt_sequences_name (sequences, s), t + 1, steps->column_names[group.first],
              steps->column_names[group.end - 1]);
      }
  return true;
}

bool
plt_mtrnn_check_probabilities (const PltMtrnnOptions *options, const PltSequences *sequences,
                               GError **error)
{
  const size_t n_channels = sequences->steps->n_columns;
  g_autoptr (GArray) sizes = list_groups (options, n_channels);
  PltUnitRange group = { 0, 0 };

  if (!takes_probabilities (options))
    return true;
  for (size_t g = 0; g < sizes->len; g++)
    {
      group = (PltUnitRange){ group.end, group.end + g_array_index (sizes, size_t, g) };
      if (group.end <= n_channels && !check_group (sequences, group, error))
        return false;
    }
  return group.end == n_channels
         || plt_refuse_input (error,
                              _ ("The groups hold %s channels, but the data has %s. Correct "
                                 "⟦--groups⟧."),
                              plt_format_count (group.end).text,
                              plt_format_count (n_channels).text);
}

PltMtrnnShape
plt_mtrnn_shape_for (const PltMtrnnOptions *options, const PltSequences *sequences)
{
  return (PltMtrnnShape){ sequences->steps->n_columns * count_centres (options), options->n_fast,
                          options->n_slow, sequences->n_sequences };
}

static void
share_range (PltCoding *coding, double minimum, double maximum)
{
  for (size_t c = 0; c < coding->n_channels; c++)
    {
      coding->minima[c] = minimum;
      coding->maxima[c] = maximum;
    }
}

/* Aquila's maximum is never below 0. */
static void
scale_together (PltCoding *coding)
{
  double minimum = INFINITY, maximum = 0;

  for (size_t c = 0; c < coding->n_channels; c++)
    {
      minimum = fmin (minimum, coding->minima[c]);
      maximum = fmax (maximum, coding->maxima[c]);
    }
  share_range (coding, minimum, maximum);
}

static PltCoding
fit_coding (const PltMtrnnOptions *options, const PltSequences *sequences)
{
  const size_t n = sequences->steps->n_columns;
  const bool is_together = options->scaling == PLT_SCALING_AQUILA;
  const double reach = is_together || options->model.output == PLT_OUTPUT_SOFTMAX ? 1 : USED_RANGE;
  const bool is_signed = options->model.output == PLT_OUTPUT_TANH;
  PltCoding coding = { .n_channels = n,
                       .names = g_strdupv (sequences->steps->column_names),
                       .minima = g_new (double, n),
                       .maxima = g_new (double, n),
                       .low = is_signed ? -reach : 1 - (1 + reach) / 2,
                       .high = is_signed ? reach : (1 + reach) / 2,
                       .n_centres = count_centres (options) };

  plt_sequences_find_ranges (sequences, NULL, coding.minima, coding.maxima);
  if (takes_probabilities (options))
    share_range (&coding, 0, 1);
  else if (is_together)
    scale_together (&coding);
  return coding;
}

double *
plt_mtrnn_read_feedback (const PltMtrnnOptions *options, const char *const *channels,
                         GError **error)
{
  const char *list = options->channel_feedback;
  const size_t n_channels = g_strv_length ((GStrv) channels);
  g_autofree double *feedback = g_new (double, n_channels);

  for (size_t c = 0; c < n_channels; c++)
    feedback[c] = options->feedback;
  if (list == NULL || plt_feedback_parse (list, channels, feedback, error))
    return g_steal_pointer (&feedback);
  g_prefix_error (error, "⟦--channel-feedback⟧: ");
  return NULL;
}

static void
draw_weights (const PltMtrnnOptions *options, PltMtrnn *network)
{
  const PltMtrnnShape shape = network->shape;
  const PltRandom random = random_for (options, PLT_RANDOM_MTRNN_WEIGHTS);
  const double range = options->weight_range;
  const size_t n = plt_mtrnn_n_units (shape);

  for (size_t to = 0; to < n; to++)
    {
      const PltUnitRange from = plt_mtrnn_neighbours (shape, to);
      const double tau = to < shape.n_io                  ? options->tau_io
                         : to < shape.n_io + shape.n_fast ? options->tau_fast
                                                          : options->tau_slow;

      for (size_t i = to * n + from.first; i < to * n + from.end; i++)
        network->parameters[i] = range * (2 * plt_random_uniform (random, i) - 1);
      plt_mtrnn_row (network, plt_mtrnn_tau_row (shape))[to] = tau;
    }
}

static void
draw_states (const PltMtrnnOptions *options, PltMtrnn *network)
{
  const PltMtrnnShape shape = network->shape;
  const PltRandom random = random_for (options, PLT_RANDOM_MTRNN_STATES);

  for (size_t s = 0; s < shape.n_sequences; s++)
    {
      double *slow = plt_mtrnn_state (network, s) + shape.n_io + shape.n_fast;

      for (size_t i = 0; i < shape.n_slow; i++)
        if (network->model.init_mode == PLT_INIT_POTENTIAL)
          slow[i] = 2 * plt_random_uniform (random, s * shape.n_slow + i) - 1;
        else
          slow[i] = plt_aquila_initial_activity (s, i);
    }
}

PltMtrnn *
plt_mtrnn_design (const PltMtrnnOptions *options, const PltSequences *trained, GError **error)
{
  g_auto (PltCoding) coding = fit_coding (options, trained);
  g_autoptr (GArray) groups = list_groups (options, coding.n_channels);
  g_autofree double *feedback =
      plt_mtrnn_read_feedback (options, (const char *const *) coding.names, error);
  PltMtrnn design = { .shape = plt_mtrnn_shape_for (options, trained),
                      .model = options->model,
                      .group_sizes = (size_t *) groups->data,
                      .coding = coding,
                      .feedback = feedback,
                      .derivations = (char *) options->rules.derivations,
                      .conditions = (char *) options->rules.conditions,
                      .interval = options->interval };

  design.model.n_groups = groups->len;
  if (options->rotations != NULL)
    {
      design.rotations = (PltRotation *) options->rotations->data;
      design.n_rotations = options->rotations->len;
    }

  PltMtrnn *network = feedback != NULL ? plt_mtrnn_new_for (&design, trained, error) : NULL;
  if (network == NULL)
    return NULL;
  draw_weights (options, network);
  draw_states (options, network);
  return network;
}
