/* Once its dropouts are gone, a channel is searched twice. First for bursts, runs of up to 10
 * values that a short running median would follow. Then for spikes, values far from that short
 * median. */
#include "prepare/outliers.h"

#include "base/format.h"
#include "io/sequences/options.h"
#include "prepare/dropouts.h"
#include "prepare/pulses.h"
#include "prepare/ranges.h"

#include <glib/gi18n.h>
#include <math.h>

/* A running median takes this many values from either side. */
#define SPIKE_REACH 3
#define BURST_REACH 10

/* In a short sequence, a burst is at most about one value in this many. */
#define BURST_LENGTH_DIVISOR 6

/* How far from the median an outlier is, in ranges of that median. */
#define SPIKE_RANGES 4
#define BURST_RANGES 20

/* The median of fewer values than its window says little, so a spike must be this much higher. */
#define SHORT_SERIES_FACTOR 5

/* A switch or a cue on an otherwise constant channel steps by less than this, and is data. */
#define MIN_BURST_HEIGHT 4

/* A burst is a leap: the values beside it are within this share of its least height. */
#define BURST_EDGE_SHARE 0.2

/* A channel moves smoothly if most of its steps are above 0 and below this share of its range. */
#define SMALL_STEP_SHARE 0.2

/* Spikes in a larger share of a channel's values are its signal. */
#define MAX_SPIKE_SHARE 0.1

#define N_QUARTILE_SAMPLES 1023
#define MAX_NAMED_GLITCHES 5

/* One channel of one sequence, without its missing values. */
typedef struct
{
  size_t n;
  double *values, *medians;
  size_t *steps;
} Series;

typedef struct
{
  double low, high;
} Band;

typedef struct
{
  PltSequences *sequences;
  PltOutlierSearch search;
  size_t channel;
  Series series; /* Scratch, as long as the longest sequence. */

  /* The rule, from the training sequences. An infinite limit finds nothing. */
  double least_range, burst_limit, spike_limit;
  Band band; /* Of the short medians. No value within it is a spike. */
  bool moves_smoothly;
} Screen;

/* Takes the first @n_steps of sequence @s into the series. */
static void
load_series (Screen *screen, size_t s, size_t n_steps)
{
  Series *series = &screen->series;

  series->n = 0;
  for (size_t t = 0; t < n_steps; t++)
    {
      const double value = plt_sequences_step (screen->sequences, s, t)[screen->channel];

      if (isnan (value))
        continue;
      series->values[series->n] = value;
      series->steps[series->n++] = t;
    }
}

/* Loads the first training sequence from *@s on. Returns: false if there is none. */
static bool
load_training (Screen *screen, size_t *s)
{
  while (*s < screen->sequences->n_sequences && plt_outlier_search_holds_out (screen->search, *s))
    ++*s;
  if (*s < screen->sequences->n_sequences)
    load_series (screen, *s, plt_sequences_length (screen->sequences, *s));
  return *s < screen->sequences->n_sequences;
}

/* The series is mirrored at its ends. */
static double
median_at (const Series *series, size_t i, size_t wanted_reach)
{
  const size_t last = series->n - 1, reach = MIN (wanted_reach, last);
  double sorted[2 * BURST_REACH + 1] = { 0 };

  for (size_t k = 0; k <= 2 * reach; k++)
    {
      const size_t j = i + k < reach ? reach - i - k : i + k - reach;
      const double value = series->values[j > last ? 2 * last - j : j];
      size_t place = k;

      for (; place > 0 && sorted[place - 1] > value; place--)
        sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
  return sorted[reach];
}

/* Returns: @band, widened to hold the medians. */
static Band
find_medians (Series *series, size_t reach, Band band)
{
  for (size_t i = 0; i < series->n; i++)
    {
      series->medians[i] = median_at (series, i, reach);
      band = (Band){ fmin (band.low, series->medians[i]), fmax (band.high, series->medians[i]) };
    }
  return band;
}

static const Band no_band = { INFINITY, -INFINITY };

static size_t
burst_reach (const Series *series)
{
  return CLAMP (series->n / BURST_LENGTH_DIVISOR, SPIKE_REACH, BURST_REACH);
}

static double
deviation (const Series *series, size_t i)
{
  return fabs (series->values[i] - series->medians[i]);
}

/* Returns: the length of the burst that starts at value @first, or 0. */
static size_t
burst_length (const Series *series, size_t first, double limit)
{
  const double edge = BURST_EDGE_SHARE * limit;
  size_t end = first;

  if (first > 0 && deviation (series, first - 1) > edge)
    return 0;
  while (end < series->n && deviation (series, end) > limit)
    end++;
  return end == series->n || deviation (series, end) <= edge ? end - first : 0;
}

/* Takes the bursts out of the series, and flags their steps unless @is_outlier is NULL. */
static void
remove_bursts (Screen *screen, bool *is_outlier)
{
  Series *series = &screen->series;
  size_t n_kept = 0;

  if (isinf (screen->burst_limit))
    return;
  find_medians (series, burst_reach (series), no_band);
  for (size_t i = 0; i < series->n; i++)
    for (size_t k = burst_length (series, i, screen->burst_limit); k-- > 0;)
      {
        if (is_outlier != NULL)
          is_outlier[series->steps[i + k]] = true;
        series->steps[i + k] = SIZE_MAX;
      }
  for (size_t i = 0; i < series->n; i++)
    if (series->steps[i] != SIZE_MAX)
      {
        series->values[n_kept] = series->values[i];
        series->steps[n_kept++] = series->steps[i];
      }
  series->n = n_kept;
}

/* Flags their steps unless @is_outlier is NULL. Returns: how many there are. */
static size_t
find_spikes (Screen *screen, bool *is_outlier)
{
  Series *series = &screen->series;
  const bool fills_window = series->n > 2 * SPIKE_REACH;
  const double limit = screen->spike_limit * (fills_window ? 1 : SHORT_SERIES_FACTOR);
  size_t n_spikes = 0;

  find_medians (series, SPIKE_REACH, no_band);
  for (size_t i = 0; i < series->n; i++)
    if (deviation (series, i) > limit
        && (series->values[i] < screen->band.low || series->values[i] > screen->band.high))
      {
        n_spikes++;
        if (is_outlier != NULL)
          is_outlier[series->steps[i]] = true;
      }
  return n_spikes;
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Of evenly spaced training values. A running median flattens a quick oscillation; this does not.
 */
static double
interquartile_range (Screen *screen)
{
  double sample[N_QUARTILE_SAMPLES];
  size_t n_values = 0, n = 0;

  for (size_t s = 0; load_training (screen, &s); s++)
    n_values += screen->series.n;

  const size_t stride = n_values / N_QUARTILE_SAMPLES + 1;
  for (size_t s = 0, seen = 0; load_training (screen, &s); s++)
    for (size_t i = 0; i < screen->series.n; i++)
      if (seen++ % stride == 0)
        sample[n++] = screen->series.values[i];
  qsort (sample, n, sizeof (double), compare_doubles);
  return n > 0 ? sample[n - 1 - n / 4] - sample[n / 4] : 0;
}

static size_t
count_small_steps (const Series *series, double range)
{
  size_t n = 0;

  for (size_t i = 1; i < series->n; i++)
    {
      const double step = fabs (series->values[i] - series->values[i - 1]);

      n += step > 0 && step < SMALL_STEP_SHARE * range;
    }
  return n;
}

/* On a channel that is otherwise flat or noise, bursts that recur are events, such as a cue or a
 * contact. There they count as glitches only if there is one, or fewer than half as many as
 * sequences. Those that are also spikes are not counted. */
static void
fit_burst_limit (Screen *screen)
{
  Series *series = &screen->series;
  Band band = no_band;
  size_t n_sequences = 0, n_bursts = 0, n_values = 0, n_small_steps = 0;

  for (size_t s = 0; load_training (screen, &s); s++, n_sequences++)
    band = find_medians (series, burst_reach (series), band);

  const double range = fmax (band.high - band.low, screen->least_range);
  const double limit = fmax (BURST_RANGES * range, MIN_BURST_HEIGHT);
  for (size_t s = 0; load_training (screen, &s); s++)
    {
      n_values += series->n;
      n_small_steps += count_small_steps (series, range);
      find_medians (series, burst_reach (series), no_band);
      for (size_t i = 0; i < series->n; i++)
        {
          const size_t length = burst_length (series, i, limit);

          n_bursts +=
              length > 0
              && (range == 0
                  || fabs (median_at (series, i + length / 2, SPIKE_REACH) - series->medians[i])
                         > limit);
        }
    }

  const bool are_rare = n_bursts <= 1 || 2 * n_bursts < n_sequences;
  screen->moves_smoothly = 2 * n_small_steps > n_values;
  screen->burst_limit = screen->moves_smoothly || are_rare ? limit : INFINITY;
}

static void
fit_spike_limit (Screen *screen)
{
  size_t n_values = 0, n_spikes = 0;

  screen->band = no_band;
  for (size_t s = 0; load_training (screen, &s); s++)
    {
      remove_bursts (screen, NULL);
      screen->band = find_medians (&screen->series, SPIKE_REACH, screen->band);
    }

  const double range = fmax (screen->band.high - screen->band.low, screen->least_range);
  screen->spike_limit = range > 0 ? SPIKE_RANGES * range : INFINITY;
  for (size_t s = 0; load_training (screen, &s); s++)
    {
      n_values += screen->series.n;
      n_spikes += find_spikes (screen, NULL);
    }
  if (n_spikes > SPIKE_REACH && (double) n_spikes > MAX_SPIKE_SHARE * (double) n_values)
    screen->spike_limit = screen->burst_limit = INFINITY;
}

/* Sets the flags of the first @n_steps of sequence @s from those steps alone. */
static void
flag_steps (Screen *screen, size_t s, size_t n_steps, bool *is_outlier)
{
  memset (is_outlier, false, n_steps * sizeof (bool));
  load_series (screen, s, n_steps);
  remove_bursts (screen, is_outlier);
  find_spikes (screen, is_outlier);
}

/* @full_range is that of all the sequences. */
static void
screen_channel (Screen *screen, double full_range, GArray *outliers)
{
  const PltSequences *sequences = screen->sequences;
  const double *known_ranges = screen->search.known_ranges;

  screen->least_range =
      fmax (interquartile_range (screen), known_ranges != NULL ? known_ranges[screen->channel] : 0);
  if (!(full_range > SPIKE_RANGES * screen->least_range))
    return;
  fit_burst_limit (screen);
  fit_spike_limit (screen);

  g_autofree bool *is_outlier = g_new (bool, plt_sequences_max_length (sequences));
  g_autoptr (GArray) leaps = g_array_new (false, false, sizeof (PltOutlier));
  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      flag_steps (screen, s, plt_sequences_length (sequences, s), is_outlier);
      if (plt_outlier_search_holds_out (screen->search, s))
        flag_steps (screen, s, screen->search.prefixes[s], is_outlier);
      for (size_t t = 0; t < plt_sequences_length (sequences, s); t++)
        if (is_outlier[t])
          {
            const PltOutlier leap = { s, t, screen->channel,
                                      plt_sequences_step (sequences, s, t)[screen->channel] };

            g_array_append_val (leaps, leap);
          }
    }

  const Band band = screen->band;
  plt_pulses_spare (
      sequences, screen->search,
      (PltBackground){ (band.low + band.high) / 2, band.low == band.high, screen->moves_smoothly },
      leaps);
  for (size_t i = 0; i < leaps->len; i++)
    {
      const PltOutlier *leap = &g_array_index (leaps, PltOutlier, i);

      plt_sequences_step (sequences, leap->sequence, leap->step)[leap->channel] = NAN;
    }
  g_array_append_vals (outliers, leaps->data, leaps->len);
}

static int
compare_rows (const void *first, const void *second)
{
  const PltOutlier *a = first, *b = second;

  if (a->sequence != b->sequence)
    return a->sequence < b->sequence ? -1 : 1;
  return (a->step > b->step) - (a->step < b->step);
}

static void
give_notices (const PltSequences *sequences, GArray *outliers, const PltReading *reading)
{
  size_t n_rows = 0, n_named = 0;

  g_array_sort (outliers, compare_rows);
  for (size_t i = 0; i < outliers->len; i++)
    {
      const PltOutlier *outlier = &g_array_index (outliers, PltOutlier, i);
      const bool follows = i > 0 && outlier[-1].sequence == outlier->sequence
                           && outlier[-1].step + 1 >= outlier->step;

      n_rows += i == 0 || compare_rows (outlier - 1, outlier) != 0;
      if (follows || n_named++ >= MAX_NAMED_GLITCHES)
        continue;

      g_autofree char *place = plt_sequences_place (sequences, outlier->sequence, outlier->step);
      plt_reading_notice (reading, _ ("%s: “%s” leaps to %s, which was taken for a glitch."), place,
                          sequences->steps->column_names[outlier->channel],
                          plt_format_rounded (outlier->value, 4).text);
    }
  if (n_rows > 0)
    plt_reading_notice (reading,
                        ngettext ("Glitches became missing values: %u in %s row. If they are "
                                  "real, give ⟦--keep-outliers⟧.",
                                  "Glitches became missing values: %u in %s rows. If they are "
                                  "real, give ⟦--keep-outliers⟧.",
                                  n_rows),
                        outliers->len, plt_format_count (n_rows).text);
}

void
plt_outliers_remove (PltSequences *sequences, PltOutlierSearch search, const PltReading *reading)
{
  if (PLT_OPTIONS (PltSequenceOptions, reading->params).keeps_outliers)
    return;

  const size_t length = plt_sequences_max_length (sequences);
  g_autofree double *values = g_new (double, length), *medians = g_new (double, length);
  g_autofree size_t *steps = g_new (size_t, length);
  g_autofree double *full_ranges = plt_channel_ranges (sequences);
  g_autoptr (GArray) outliers = g_array_new (false, false, sizeof (PltOutlier));
  Screen screen = { sequences, search, .series = { 0, values, medians, steps } };

  for (; screen.channel < sequences->steps->n_columns; screen.channel++)
    {
      plt_dropouts_remove (sequences, search, screen.channel, outliers);
      screen_channel (&screen, full_ranges[screen.channel], outliers);
    }
  give_notices (sequences, outliers, reading);
}
