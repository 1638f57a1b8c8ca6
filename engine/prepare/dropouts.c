#include "prepare/dropouts.h"

#include <math.h>

/* How far from the channel's other values a dropout is, in their ranges. */
#define DROPOUT_RANGES 4

/* A channel moves if this share of its steps are above 0 and below SMALL_STEP_SHARE of its range,
 * and hardly any are larger. */
#define MOVING_SHARE 0.25
#define SMALL_STEP_SHARE 0.2
#define LARGE_STEP_SHARE 0.1

/* Zeros that come in most sequences are a state, such as no contact, above this share of values. */
#define MAX_ZERO_SHARE 0.1

bool
plt_is_fill_value (double value)
{
  static const double limits[] = { INT16_MIN, INT16_MAX, UINT16_MAX,
                                   INT32_MIN, INT32_MAX, UINT32_MAX };
  const double size = fabs (value);

  if (!(size >= 999))
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS (limits); i++)
    if (value == limits[i])
      return true;

  const double shortfall = pow (10, round (log10 (size))) - size;
  for (int32_t n_decimals = 0; n_decimals <= 3; n_decimals++)
    if (fabs (shortfall * pow (10, n_decimals) - 1) < 1e-3)
      return true;
  return size >= 1e30;
}

static bool
is_zero (double value)
{
  return value == 0;
}

/* One channel of the training sequences. Its suspects are the values that may be dropouts. */
typedef struct
{
  double low, high; /* Of the other values; NaN if there are none. */
  size_t n_values, n_suspects, n_sequences, n_suspect_sequences;
} Survey;

static Survey
survey_channel (const PltSequences *sequences, PltOutlierSearch search, size_t channel,
                bool (*is_suspect) (double))
{
  Survey survey = { .low = NAN, .high = NAN };

  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      const size_t n_before = survey.n_suspects;

      if (plt_outlier_search_holds_out (search, s))
        continue;
      for (size_t t = 0; t < plt_sequences_length (sequences, s); t++)
        {
          const double value = plt_sequences_step (sequences, s, t)[channel];
          const double other = is_suspect (value) ? NAN : value;

          survey.n_values += !isnan (value);
          survey.n_suspects += is_suspect (value);
          survey.low = fmin (survey.low, other);
          survey.high = fmax (survey.high, other);
        }
      survey.n_sequences++;
      survey.n_suspect_sequences += survey.n_suspects > n_before;
    }
  return survey;
}

/* Whether the values within the survey's range are a movement, and not a switch or noise. */
static bool
moves (const PltSequences *sequences, PltOutlierSearch search, size_t channel, const Survey *survey)
{
  const double range = survey->high - survey->low;
  const double n_others = (double) (survey->n_values - survey->n_suspects);
  size_t n_small = 0, n_large = 0;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    for (size_t t = 1;
         t < plt_sequences_length (sequences, s) && !plt_outlier_search_holds_out (search, s); t++)
      {
        const double step = fabs (plt_sequences_step (sequences, s, t)[channel]
                                  - plt_sequences_step (sequences, s, t - 1)[channel]);

        n_small += step > 0 && step < SMALL_STEP_SHARE * range;
        n_large += step >= SMALL_STEP_SHARE * range && step <= range;
      }
  return (double) n_small > MOVING_SHARE * n_others
         && (double) n_large < LARGE_STEP_SHARE * n_others;
}

static void
remove_suspects (PltSequences *sequences, PltOutlierSearch search, size_t channel,
                 bool (*is_suspect) (double), GArray *outliers)
{
  const Survey survey = survey_channel (sequences, search, channel, is_suspect);
  const double known_range = search.known_ranges != NULL ? search.known_ranges[channel] : 0;
  const double margin = DROPOUT_RANGES * fmax (survey.high - survey.low, known_range);
  const bool is_moving = moves (sequences, search, channel, &survey);
  const bool are_rare =
      survey.n_suspect_sequences <= MAX (survey.n_sequences / 2, 1)
          ? 2 * survey.n_suspects < survey.n_values
          : (double) survey.n_suspects < MAX_ZERO_SHARE * (double) survey.n_values;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    for (size_t t = 0; t < plt_sequences_length (sequences, s); t++)
      {
        double *value = plt_sequences_step (sequences, s, t) + channel;

        if (!(*value < survey.low - margin || *value > survey.high + margin)
            || !is_suspect (*value))
          continue;

        /* A switch may well step to 0, or to the top of its scale. */
        if (*value == 0 ? is_moving && are_rare : is_moving || *value < 0)
          {
            const PltOutlier outlier = { s, t, channel, *value };

            g_array_append_val (outliers, outlier);
            *value = NAN;
          }
      }
}

void
plt_dropouts_remove (PltSequences *sequences, PltOutlierSearch search, size_t channel,
                     GArray *outliers)
{
  remove_suspects (sequences, search, channel, plt_is_fill_value, outliers);
  remove_suspects (sequences, search, channel, is_zero, outliers);
}
