#include "mtrnn/network/speed.h"

#include "base/format.h"

#include <glib/gi18n.h>
#include <math.h>

#define RESTING_SHARE 0.1
#define JERKY_RATIO 1.5

/* Returns: the step that leads to row @t, or NaN if no channel has both its ends. */
static double
measure_step (const PltSequences *sequences, size_t s, size_t t, const PltCoding *coding)
{
  const double *row = plt_sequences_step (sequences, s, t);
  const double *before = plt_sequences_step (sequences, s, t - 1);
  size_t n_moving = 0, n_known = 0;
  double squares = 0;

  for (size_t c = 0; c < sequences->steps->n_columns; c++)
    if (coding->maxima[c] > coding->minima[c])
      {
        const double change = (row[c] - before[c]) / (coding->maxima[c] - coding->minima[c]);

        n_moving++;
        n_known += !isnan (change);
        squares += isnan (change) ? 0 : change * change;
      }
  return n_known > 0 ? sqrt (squares / (double) n_moving) : NAN;
}

static double
find_largest (const PltSequences *sequences, size_t s, const PltCoding *coding)
{
  double largest = 0;

  for (size_t t = 1; t < plt_sequences_length (sequences, s); t++)
    largest = fmax (largest, measure_step (sequences, s, t, coding));
  return largest;
}

double
plt_speed_largest_step (const PltSequences *sequences, const bool *is_left_out,
                        const PltCoding *coding)
{
  double largest = 0;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    if (is_left_out == NULL || !is_left_out[s])
      largest = fmax (largest, find_largest (sequences, s, coding));
  return largest;
}

bool
plt_speed_ends_at_rest (const PltSequences *sequences, const PltCoding *coding)
{
  size_t n_resting = 0;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      double last = NAN;

      for (size_t t = plt_sequences_length (sequences, s) - 1; t > 0 && isnan (last); t--)
        last = measure_step (sequences, s, t, coding);
      n_resting += last < RESTING_SHARE * find_largest (sequences, s, coding);
    }
  return 2 * n_resting > sequences->n_sequences;
}

void
plt_speed_judge (double ratio, GString *text)
{
  if (isfinite (ratio) && ratio > JERKY_RATIO)
    g_string_append_printf (text,
                            _ (" Its largest step is %s times the data’s, so limit the speed of a "
                               "robot that follows it."),
                            plt_format_rounded (ratio, 2).text);
}
