#include "prepare/rotations.h"

#include "base/format.h"

#include <glib/gi18n.h>
#include <math.h>

#define DEGREES 360.0
#define RADIANS (2 * G_PI)

/* Of a quaternion's squared norm, and of a wrap's height as a share of the turn. */
#define TOLERANCE 0.1

/* So many of the rows may be glitches without changing what a channel is taken for. */
#define STRAY_SHARE 0.02

static double
dot (const double *a, const double *b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static bool
is_quaternion (const PltMatrix *steps, size_t first)
{
  double n_unit = 0, n_other = 0;

  for (size_t row = 0; row < steps->n_rows; row++)
    {
      const double *values = plt_matrix_row (steps, row) + first;
      const double miss = fabs (dot (values, values) - 1);

      n_unit += miss <= TOLERANCE;
      n_other += miss > TOLERANCE;
    }
  return n_other < STRAY_SHARE * n_unit;
}

static bool
has_word (const char *name, const char *pattern)
{
  g_autofree char *word = g_strdup_printf ("(^|[^a-z])%s($|[^a-z])", pattern);

  return g_regex_match_simple (word, name, G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT);
}

static double
find_period (const PltMatrix *steps, size_t channel)
{
  double n_small = 0, n_large = 0;

  if (has_word (steps->column_names[channel], "deg(rees?)?"))
    return DEGREES;
  if (has_word (steps->column_names[channel], "rad(ians?)?"))
    return RADIANS;
  for (size_t row = 0; row < steps->n_rows; row++)
    {
      const double size = fabs (plt_matrix_row (steps, row)[channel]);

      n_small += size <= (1 + TOLERANCE) * RADIANS;
      n_large += size > (1 + TOLERANCE) * RADIANS;
    }
  return n_large > STRAY_SHARE * n_small ? DEGREES : RADIANS;
}

GArray *
plt_rotations_find (const PltSequences *sequences, const bool *is_named)
{
  const PltMatrix *steps = sequences->steps;
  GArray *rotations = g_array_new (false, false, sizeof (PltRotation));

  for (size_t c = 0; c < steps->n_columns; c++)
    if (is_named[c])
      {
        const bool has_four = c + PLT_QUATERNION_SIZE <= steps->n_columns
                              && memchr (is_named + c, false, PLT_QUATERNION_SIZE) == NULL;
        const PltRotation rotation =
            plt_rotation_at (c, has_four && is_quaternion (steps, c) ? 0 : find_period (steps, c));

        g_array_append_val (rotations, rotation);
        c += plt_rotation_size (&rotation) - 1;
      }
  return rotations;
}

static void
align_quaternion (const size_t *channels, const double *reference, double *row)
{
  double sum = 0;

  for (size_t i = 0; i < PLT_QUATERNION_SIZE; i++)
    {
      const double product = row[channels[i]] * reference[channels[i]];

      sum += isnan (product) ? 0 : product;
    }
  for (size_t i = 0; i < PLT_QUATERNION_SIZE && sum < 0; i++)
    row[channels[i]] = -row[channels[i]];
}

void
plt_rotations_align (const PltRotation *rotations, size_t n_rotations, const double *reference,
                     double *row)
{
  for (size_t r = 0; r < n_rotations; r++)
    {
      const size_t c = rotations[r].channels[0];
      const double period = rotations[r].period;

      if (period == 0)
        align_quaternion (rotations[r].channels, reference, row);
      else if (!isnan (reference[c]))
        row[c] += period * rint ((reference[c] - row[c]) / period);
    }
}

void
plt_rotations_unwrap (const PltRotation *rotations, size_t n_rotations, const double *start,
                      PltSequences *sequences, size_t s)
{
  const size_t n_channels = sequences->steps->n_columns;
  g_autofree double *last = g_new (double, n_channels);

  for (size_t c = 0; c < n_channels; c++)
    last[c] = start != NULL ? start[c] : NAN;
  for (size_t t = 0; t < plt_sequences_length (sequences, s) && n_rotations > 0; t++)
    {
      double *row = plt_sequences_step (sequences, s, t);

      plt_rotations_align (rotations, n_rotations, last, row);
      for (size_t c = 0; c < n_channels; c++)
        last[c] = isnan (row[c]) ? last[c] : row[c];
    }
}

/* Whether a channel that is moving leaves one end of a turn and goes on from the other. A turn
 * starts at 0 or has 0 in its middle. @value is the first after the leap, with @stride to the next.
 */
static bool
wraps (const double *value, ptrdiff_t stride, double period)
{
  const double before = value[-stride], leap = value[0] - before, next = value[stride] - value[0];
  const double middle = (before + value[0]) / 2, slack = TOLERANCE * period;

  return fabs (leap) < period && fabs (leap) > period - slack && next * leap < 0
         && fabs (next) < slack && fmin (fabs (middle), fabs (middle - period / 2)) < slack;
}

static bool
notice_wrap (const PltSequences *sequences, size_t s, size_t t, const PltReading *reading)
{
  const size_t n_channels = sequences->steps->n_columns;
  const double *row = plt_sequences_step (sequences, s, t);
  const double *before = plt_sequences_step (sequences, s, t - 1);

  for (size_t c = 0; c < n_channels; c++)
    if (wraps (row + c, (ptrdiff_t) n_channels, DEGREES)
        || wraps (row + c, (ptrdiff_t) n_channels, RADIANS))
      {
        g_autofree char *place = plt_sequences_place (sequences, s, t);
        const char *name = sequences->steps->column_names[c];

        plt_reading_notice (reading,
                            _ ("%s: “%s” leaps from %s to %s. If it is an angle that wraps, use "
                               "⟦--angles %s⟧."),
                            place, name, plt_format_rounded (before[c], 3).text,
                            plt_format_rounded (row[c], 3).text, name);
        return true;
      }
  return false;
}

static bool
notice_flip (const PltSequences *sequences, size_t s, size_t t, const PltReading *reading)
{
  const double *row = plt_sequences_step (sequences, s, t);
  const double *before = plt_sequences_step (sequences, s, t - 1);
  char *const *names = sequences->steps->column_names;

  for (size_t c = 0; c + PLT_QUATERNION_SIZE <= sequences->steps->n_columns; c++)
    if (fabs (dot (row + c, before + c) + 1) < TOLERANCE
        && fabs (dot (row + c, row + c) - 1) < TOLERANCE && is_quaternion (sequences->steps, c))
      {
        g_autofree char *place = plt_sequences_place (sequences, s, t);

        plt_reading_notice (reading,
                            _ ("%s: four channels change their sign together. If they are a "
                               "quaternion, use ⟦--angles %s,%s,%s,%s⟧."),
                            place, names[c], names[c + 1], names[c + 2], names[c + 3]);
        return true;
      }
  return false;
}

void
plt_rotations_notice_leaps (const PltSequences *sequences, const PltReading *reading)
{
  bool has_wrap = false, has_flip = false;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    for (size_t t = 1; t + 1 < plt_sequences_length (sequences, s); t++)
      {
        has_wrap = has_wrap || notice_wrap (sequences, s, t, reading);
        has_flip = has_flip || notice_flip (sequences, s, t, reading);
      }
}
