#include "mtrnn/train/initialise.h"

#include "io/bytes/reading.h"
#include "math/random.h"
#include "mtrnn/network/aquila.h"
#include "mtrnn/train/forecast.h"
#include "mtrnn/train/params.h"
#include "prepare/gaps.h"
#include "prepare/outliers.h"

#include <glib/gi18n.h>

/* Data fills this much of the outputs' range, whose ends only an infinite potential reaches. */
#define USED_RANGE 0.8

#define SUM_TOLERANCE 0.01

static PltRandom
random_for (const PltParams *settled, PltRandomPurpose purpose)
{
  return (PltRandom){ (uint64_t) plt_params_int (settled, "seed"), purpose };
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
plt_mtrnn_choose_held_out (const PltParams *settled, const PltSequences *sequences, GError **error)
{
  const size_t n = sequences->n_sequences;
  const char *wanted = plt_params_text (settled, "hold-out-names");
  const double share = plt_params_real (settled, "hold-out");
  g_autofree const char **names = g_new0 (const char *, n + 1);
  g_autofree bool *flags = g_new0 (bool, n);

  for (size_t s = 0; s < n; s++)
    names[s] = plt_sequences_name (sequences, s);
  if (share > 0)
    pick_at_random (random_for (settled, PLT_RANDOM_MTRNN_HELD_OUT),
                    (size_t) fmax (round (share * (double) n), 1), flags, n);
  if (wanted != NULL && !plt_names_match (wanted, names, flags, error))
    {
      g_prefix_error (error, "--hold-out-names: ");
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
count_centres (const PltParams *settled)
{
  return plt_params_is (settled, "coding", "population")
             ? (size_t) plt_params_int (settled, "centres")
             : 1;
}

static bool
takes_probabilities (const PltParams *settled)
{
  return plt_params_is (settled, "output", "softmax") && count_centres (settled) == 1;
}

bool
plt_mtrnn_clean (PltSequences *sequences, const bool *is_held_out, const PltParams *settled,
                 const PltReading *reading, GError **error)
{
  const size_t n_channels = sequences->steps->n_columns;
  const size_t delay = (size_t) plt_params_int (settled, "delay");
  g_autofree size_t *prefixes = plt_forecast_prefixes (settled, sequences);
  g_autofree double *minima = g_new (double, n_channels), *maxima = g_new (double, n_channels);

  plt_gaps_notice (sequences, reading);
  if (!takes_probabilities (settled))
    plt_outliers_remove (sequences, (PltOutlierSearch){ is_held_out, prefixes, NULL }, reading);
  plt_sequences_find_ranges (sequences, is_held_out, minima, maxima);
  for (size_t c = 0; c < n_channels; c++)
    if (isnan (minima[c]))
      return plt_refuse_input (error,
                               _ ("Channel “%s” has no value in any sequence that is trained on. "
                                  "Fill it in, or remove the column."),
                               sequences->steps->column_names[c]);
  for (size_t s = 0; s < sequences->n_sequences; s++)
    plt_gaps_fill_start (sequences, s, delay,
                         is_held_out[s] ? prefixes[s] : plt_sequences_length (sequences, s), minima,
                         maxima);
  return true;
}

/* Returns: (transfer full): the sizes of the softmax groups, which are none without a softmax. */
static GArray *
list_groups (const PltParams *settled, size_t n_channels)
{
  const size_t n_centres = count_centres (settled);

  if (takes_probabilities (settled) && plt_params_is_given (settled, "groups"))
    return plt_sizes_parse (plt_params_text (settled, "groups"), NULL);

  GArray *sizes = g_array_new (false, false, sizeof (size_t));
  if (takes_probabilities (settled))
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
                 "that add up to 1. Correct --groups, or use --coding population."),
              plt_sequences_name (sequences, s), t + 1, steps->column_names[group.first],
              steps->column_names[group.end - 1]);
      }
  return true;
}

bool
plt_mtrnn_check_probabilities (const PltParams *settled, const PltSequences *sequences,
                               GError **error)
{
  const size_t n_channels = sequences->steps->n_columns;
  g_autoptr (GArray) sizes = list_groups (settled, n_channels);
  PltUnitRange group = { 0, 0 };

  if (!takes_probabilities (settled))
    return true;
  for (size_t g = 0; g < sizes->len; g++)
    {
      group = (PltUnitRange){ group.end, group.end + g_array_index (sizes, size_t, g) };
      if (group.end <= n_channels && !check_group (sequences, group, error))
        return false;
    }
  return group.end == n_channels
         || plt_refuse_input (error,
                              _ ("The groups hold %zu channels, but the data has %zu. Correct "
                                 "--groups."),
                              group.end, n_channels);
}

PltMtrnnShape
plt_mtrnn_read_shape (const PltParams *settled, const PltSequences *sequences)
{
  return (PltMtrnnShape){ sequences->steps->n_columns * count_centres (settled),
                          (size_t) plt_params_int (settled, "fast"),
                          (size_t) plt_params_int (settled, "slow"), sequences->n_sequences };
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
fit_coding (const PltParams *settled, const PltSequences *sequences)
{
  const size_t n = sequences->steps->n_columns;
  const bool is_together = plt_params_is (settled, "scaling", "aquila");
  const double reach = is_together || plt_params_is (settled, "output", "softmax") ? 1 : USED_RANGE;
  const bool is_signed = plt_params_is (settled, "output", "tanh");
  PltCoding coding = { .n_channels = n,
                       .names = g_strdupv (sequences->steps->column_names),
                       .minima = g_new (double, n),
                       .maxima = g_new (double, n),
                       .low = is_signed ? -reach : 1 - (1 + reach) / 2,
                       .high = is_signed ? reach : (1 + reach) / 2,
                       .n_centres = count_centres (settled) };

  plt_sequences_find_ranges (sequences, NULL, coding.minima, coding.maxima);
  if (takes_probabilities (settled))
    share_range (&coding, 0, 1);
  else if (is_together)
    scale_together (&coding);
  return coding;
}

static double *
read_feedback (const PltParams *settled, const PltCoding *coding, GError **error)
{
  const char *list = plt_params_text (settled, "channel-feedback");
  g_autofree double *feedback = g_new (double, coding->n_channels);

  for (size_t c = 0; c < coding->n_channels; c++)
    feedback[c] = plt_params_real (settled, "feedback");
  if (list == NULL
      || plt_feedback_parse (list, (const char *const *) coding->names, feedback, error))
    return g_steal_pointer (&feedback);
  g_prefix_error (error, "--channel-feedback: ");
  return NULL;
}

static void
draw_weights (const PltParams *settled, PltMtrnn *network)
{
  const PltMtrnnShape shape = network->shape;
  const PltRandom random = random_for (settled, PLT_RANDOM_MTRNN_WEIGHTS);
  const double range = plt_params_real (settled, "weight-range");
  const size_t n = plt_mtrnn_n_units (shape);

  for (size_t to = 0; to < n; to++)
    {
      const PltUnitRange from = plt_mtrnn_neighbours (shape, to);
      const char *tau = to < shape.n_io                  ? "tau-io"
                        : to < shape.n_io + shape.n_fast ? "tau-fast"
                                                         : "tau-slow";

      for (size_t i = to * n + from.first; i < to * n + from.end; i++)
        network->parameters[i] = range * (2 * plt_random_uniform (random, i) - 1);
      plt_mtrnn_row (network, plt_mtrnn_tau_row (shape))[to] = plt_params_real (settled, tau);
    }
}

static void
draw_states (const PltParams *settled, PltMtrnn *network)
{
  const PltMtrnnShape shape = network->shape;
  const PltRandom random = random_for (settled, PLT_RANDOM_MTRNN_STATES);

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
plt_mtrnn_design (const PltParams *settled, const PltSequences *trained, GError **error)
{
  g_auto (PltCoding) coding = fit_coding (settled, trained);
  g_autoptr (GArray) groups = list_groups (settled, coding.n_channels);
  g_autofree double *feedback = read_feedback (settled, &coding, error);
  PltMtrnn design = { .shape = plt_mtrnn_read_shape (settled, trained),
                      .model = plt_mtrnn_read_model (settled),
                      .group_sizes = (size_t *) groups->data,
                      .coding = coding,
                      .feedback = feedback };

  design.model.n_groups = groups->len;

  PltMtrnn *network = feedback != NULL ? plt_mtrnn_new_for (&design, trained, error) : NULL;
  if (network == NULL)
    return NULL;
  draw_weights (settled, network);
  draw_states (settled, network);
  return network;
}
