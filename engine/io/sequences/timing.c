#include "io/sequences/timing.h"

#include "base/format.h"
#include "io/roles/values.h"

#include <glib/gi18n.h>
#include <math.h>

/* In usual steps. A dropped sample or two is no hole. */
#define HOLE_STEPS 3.5

/* Steps that are off by this factor are uneven if they are this share of a sequence. */
#define UNEVEN_RATIO 1.6
#define UNEVEN_SHARE 0.1
#define RATE_RATIO 1.25

/* Times are written rounded, so the last step may fall a little short. */
#define TIME_TOLERANCE 1e-6

/* More steps than this for each row would only be a mistake in the units. */
#define MAX_UPSAMPLING 100

typedef struct
{
  double usual;   /* The median step; NaN if the sequence has no times, or one row. */
  size_t longest; /* The step after the longest gap. */
  bool is_uneven;
} Rhythm;

static const double *
times_of (const PltSequences *sequences, size_t s)
{
  return &g_array_index (sequences->times, double, sequences->starts[s]);
}

/* A clock that is coarser than the steps repeats itself, and tells only their mean. */
static Rhythm
find_rhythm (const PltSequences *sequences, size_t s)
{
  const double *times = times_of (sequences, s);
  const size_t n = plt_sequences_length (sequences, s);
  g_autofree double *gaps = g_new (double, n);
  Rhythm rhythm = { .usual = NAN };
  size_t n_gaps = 0, n_ties = 0, n_off = 0;
  double longest_gap = 0;

  for (size_t t = 1; t < n; t++)
    {
      const double gap = times[t] - times[t - 1];

      n_ties += gap == 0;
      if (gap > 0)
        gaps[n_gaps++] = gap;
      if (gap > longest_gap)
        rhythm.longest = t;
      longest_gap = fmax (longest_gap, gap);
    }
  if (n_gaps == 0)
    return rhythm;
  plt_values_sort (gaps, n_gaps);

  const double median = gaps[(n_gaps - 1) / 2];
  for (size_t i = 0; i < n_gaps; i++)
    n_off += gaps[i] > UNEVEN_RATIO * median || UNEVEN_RATIO * gaps[i] < median;
  rhythm.usual = median * (double) n_gaps / (double) (n_gaps + n_ties);
  rhythm.is_uneven = (double) n_off > UNEVEN_SHARE * (double) n_gaps && n_off > 1;
  rhythm.longest = longest_gap > HOLE_STEPS * median ? rhythm.longest : 0;
  return rhythm;
}

/* Returns: (transfer full): what is wrong within one sequence, or NULL. */
static char *
describe_flaw (const PltSequences *sequences, size_t s, Rhythm rhythm)
{
  const double *times = times_of (sequences, s);
  g_autofree char *name = plt_excerpt (plt_sequences_name (sequences, s));

  if (rhythm.longest > 0)
    return g_strdup_printf (
        _ ("“%s” has a gap of %s before step %zu, where its usual step is %s"), name,
        plt_format_rounded (times[rhythm.longest] - times[rhythm.longest - 1], 3).text,
        rhythm.longest + 1, plt_format_rounded (rhythm.usual, 3).text);
  return rhythm.is_uneven ? g_strdup_printf (_ ("the steps of “%s” vary widely around %s"), name,
                                             plt_format_rounded (rhythm.usual, 3).text)
                          : NULL;
}

char *
plt_sequences_doubt_timing (const PltSequences *sequences)
{
  g_autofree char *flaw = NULL;
  double shortest = NAN, longest = NAN;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      const Rhythm rhythm = find_rhythm (sequences, s);

      shortest = fmin (shortest, rhythm.usual);
      longest = fmax (longest, rhythm.usual);
      if (flaw == NULL)
        flaw = describe_flaw (sequences, s, rhythm);
    }
  if (flaw == NULL && longest > RATE_RATIO * shortest)
    flaw = g_strdup_printf (_ ("some sequences have steps of %s, and others of %s"),
                            plt_format_rounded (shortest, 3).text,
                            plt_format_rounded (longest, 3).text);
  if (flaw == NULL)
    return NULL;

  g_autofree char *interval = g_ascii_formatd (g_malloc (G_ASCII_DTOSTR_BUF_SIZE),
                                               G_ASCII_DTOSTR_BUF_SIZE, "%.3g", longest);
  return g_strdup_printf (_ ("The steps were taken as evenly spaced, but %s. Make them even with "
                             "⟦--resample %s⟧."),
                          flaw, interval);
}

typedef struct
{
  const PltSequences *from;
  double interval;
  PltMatrix *steps;
  GArray *lines, *times;
  size_t n_in_holes;
} Resampler;

static double
count_even_steps (const PltSequences *sequences, size_t s, double interval)
{
  const double *times = times_of (sequences, s);

  return floor ((times[plt_sequences_length (sequences, s) - 1] - times[0]) / interval
                + TIME_TOLERANCE)
         + 1;
}

static void
resample_sequence (Resampler *resampler, size_t s)
{
  const PltSequences *from = resampler->from;
  const double *times = times_of (from, s), interval = resampler->interval;
  const size_t n = plt_sequences_length (from, s);
  const size_t n_steps = (size_t) count_even_steps (from, s, interval);
  const double hole = fmax (HOLE_STEPS * find_rhythm (from, s).usual, interval);
  const double slack = TIME_TOLERANCE * interval;

  for (size_t step = 0, t = 0; step < n_steps; step++)
    {
      const double elapsed = (double) step * interval, time = times[0] + elapsed;
      double *values = plt_matrix_add_row (resampler->steps, plt_sequences_name (from, s));

      while (t + 1 < n && times[t + 1] - times[0] <= elapsed + slack)
        t++;

      const double past = elapsed - (times[t] - times[0]);
      const bool is_on_row = past <= slack || t + 1 == n;
      const double gap = is_on_row ? 0 : times[t + 1] - times[t];
      const double *before = plt_sequences_step (from, s, t);
      const double *after = plt_sequences_step (from, s, t + !is_on_row);

      for (size_t c = 0; c < from->steps->n_columns; c++)
        values[c] = is_on_row    ? before[c]
                    : gap > hole ? NAN
                                 : before[c] + past / gap * (after[c] - before[c]);
      resampler->n_in_holes += gap > hole;
      g_array_append_val (resampler->times, time);
      g_array_append_val (resampler->lines,
                          g_array_index (from->lines, int64_t, from->starts[s] + t));
    }
}

static bool
check_times (const PltSequences *sequences, size_t s, double interval, size_t min_steps,
             GError **error)
{
  const size_t n = plt_sequences_length (sequences, s);
  const double n_steps = count_even_steps (sequences, s, interval);
  const double *times = times_of (sequences, s);
  size_t t = 0;

  while (t < n && isfinite (times[t]))
    t++;
  if (t == n && n_steps >= (double) min_steps && n_steps <= MAX_UPSAMPLING * (double) n)
    return true;

  g_autofree char *place = plt_sequences_place (sequences, s, t < n ? t : 0);
  if (t < n)
    return plt_refuse_input (
        error,
        _ ("%s: the step has no time, which ⟦--resample⟧ needs. Fill it in, or "
           "name the column with ⟦--time-column⟧."),
        place);
  return plt_refuse_input (
      error,
      _ ("%s: the sequence lasts %s, so ⟦--resample⟧ would make %s steps of its "
         "%zu. Give the step in the units of the time column, whose usual step is %s."),
      place, plt_format_rounded (times[n - 1] - times[0], 3).text,
      plt_format_rounded (n_steps, 3).text, n,
      plt_format_rounded (find_rhythm (sequences, s).usual, 3).text);
}

bool
plt_sequences_resample (PltSequences *sequences, double interval, size_t min_steps,
                        const PltReading *reading, GError **error)
{
  g_autoptr (PltMatrix) steps = plt_matrix_new_like (sequences->steps);
  g_autoptr (GArray) lines = g_array_new (false, false, sizeof (int64_t));
  g_autoptr (GArray) times = g_array_new (false, false, sizeof (double));
  g_autofree size_t *starts = g_new0 (size_t, sequences->n_sequences + 1);
  Resampler resampler = { sequences, interval, steps, lines, times, 0 };

  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      if (!check_times (sequences, s, interval, min_steps, error))
        return false;
      starts[s + 1] = starts[s] + (size_t) count_even_steps (sequences, s, interval);
    }
  if (!plt_matrix_reserve (steps, starts[sequences->n_sequences], error))
    return false;
  for (size_t s = 0; s < sequences->n_sequences; s++)
    resample_sequence (&resampler, s);

  plt_reading_notice (reading, _ ("The %s rows were resampled to %s even steps."),
                      plt_format_count (sequences->steps->n_rows).text,
                      plt_format_count (steps->n_rows).text);
  if (resampler.n_in_holes > 0)
    plt_reading_notice (reading,
                        ngettext ("%s step falls in a gap of the recording, and is missing.",
                                  "%s steps fall in gaps of the recording, and are missing.",
                                  resampler.n_in_holes),
                        plt_format_count (resampler.n_in_holes).text);
  plt_matrix_free (sequences->steps);
  g_array_unref (sequences->lines);
  g_array_unref (sequences->times);
  g_free (sequences->starts);
  sequences->steps = g_steal_pointer (&steps);
  sequences->lines = g_steal_pointer (&lines);
  sequences->times = g_steal_pointer (&times);
  sequences->starts = g_steal_pointer (&starts);
  return true;
}
