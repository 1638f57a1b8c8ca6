#include "mtrnn/network/movement.h"

#include "base/format.h"
#include "mtrnn/network/score.h"

#include <glib/gi18n.h>

/* A step of more than this share of the range is a leap, and no part of a movement. */
#define LEAP_SHARE 0.2

/* A stretch is a movement, and not noise or a switch, if it changes in this share of its steps, and
 * their root mean square is below this share of its span. */
#define CHANGING_SHARE 0.25
#define SMOOTH_STEP_SHARE 0.125

/* A range is inflated at this many usual movements: in one channel, or in all that move. */
#define INFLATION_OF_ONE 10
#define INFLATION_OF_ALL 4

/* At this many, less evidence of a fault is needed. */
#define GROSS_INFLATION 100

/* A movement starts from the usual place if it does so within this share of the range. */
#define START_SHARE 0.02

/* In % of the movement. Standing still in the middle of one is off by about 30. */
#define POOR_ERROR 15

/* Values of one channel with no leap between them. */
typedef struct
{
  double start, low, high, squared_steps;
  size_t n_steps, n_changes;
} Stretch;

/* One channel of one sequence. */
typedef struct
{
  size_t sequence;
  Stretch widest;
  double low, high;
  PltScore score; /* In the data's units. */
} Track;

typedef struct
{
  size_t channel, extreme_sequence;
  double extreme;   /* The value that is farthest from the usual ones. */
  double inflation; /* The range over the usual movement; 0 if the channel has none. */
  double error;     /* In % of that movement. */
  bool looks_faulty;
} Finding;

static double
span (const Stretch *stretch)
{
  return stretch->high - stretch->low;
}

static bool
is_movement (const Stretch *stretch)
{
  const double n_steps = (double) stretch->n_steps;

  return (double) stretch->n_changes > CHANGING_SHARE * n_steps
         && sqrt (stretch->squared_steps / n_steps) < SMOOTH_STEP_SHARE * span (stretch);
}

static Track
follow (const PltSequences *targets, size_t s, size_t channel, double range)
{
  Track track = { .sequence = s, .low = NAN, .high = NAN };
  Stretch stretch = { 0 };
  double last = NAN;

  for (size_t t = 0; t < plt_sequences_length (targets, s); t++)
    {
      const double value = plt_sequences_step (targets, s, t)[channel], step = value - last;

      if (isnan (value))
        continue;
      if (fabs (step) <= LEAP_SHARE * range)
        stretch = (Stretch){ stretch.start,
                             fmin (stretch.low, value),
                             fmax (stretch.high, value),
                             stretch.squared_steps + step * step,
                             stretch.n_steps + 1,
                             stretch.n_changes + (step != 0) };
      else
        stretch = (Stretch){ .start = value, .low = value, .high = value };
      if (span (&stretch) >= span (&track.widest))
        track.widest = stretch;
      track.low = fmin (track.low, value);
      track.high = fmax (track.high, value);
      last = value;
    }
  return track;
}

static int
compare_spans (const void *first, const void *second)
{
  const double a = span (&((const Track *) first)->widest);
  const double b = span (&((const Track *) second)->widest);

  return (a > b) - (a < b);
}

static int
compare_starts (const void *first, const void *second)
{
  const double a = ((const Track *) first)->widest.start,
               b = ((const Track *) second)->widest.start;

  return (a > b) - (a < b);
}

/* Leaves @tracks in the order of their spans. Returns: the median stretch, moved to the median
 * start, since a sequence that moves as usual may do so in the wrong place. */
static Stretch
find_usual (Track *tracks, size_t n)
{
  qsort (tracks, n, sizeof (Track), compare_starts);

  const double start = tracks[(n - 1) / 2].widest.start;
  qsort (tracks, n, sizeof (Track), compare_spans);

  Stretch usual = tracks[(n - 1) / 2].widest;
  usual.low += start - usual.start;
  usual.high += start - usual.start;
  usual.start = start;
  return usual;
}

static double
factor_between (double a, double b)
{
  return fmax (fabs (a / b), fabs (b / a));
}

static bool
starts_elsewhere (const Track *track, const Stretch *usual, double range)
{
  return fabs (track->widest.start - usual->start) > 2 * span (usual) + START_SHARE * range;
}

/* Whether the way that @farthest reaches @extreme is that of a fault. These are not: a gripper's
 * leap, which most sequences make; a joint that only one task uses; an idle one in another pose. */
static bool
looks_faulty (const Track *tracks, size_t n, const Stretch *usual, const Track *farthest,
              double extreme, double range)
{
  const Stretch *own = &farthest->widest;
  const bool is_gross = range > GROSS_INFLATION * span (usual);
  size_t n_covering = 0, n_at_extreme = 0, n_elsewhere = 0;

  for (const Track *track = tracks; track < tracks + n; track++)
    {
      n_covering += track->high - track->low > range / 2;
      n_at_extreme += track->high == extreme || track->low == extreme;
      n_elsewhere += starts_elsewhere (track, usual, range);
    }
  if (n_covering > 1 && 2 * n_covering > n)
    return is_gross && 2 * n_at_extreme > n;
  if (span (own) < range / 2 && farthest->high - farthest->low > range / 2)
    return true;

  const bool has_other_units =
      factor_between (span (own), span (usual)) > INFLATION_OF_ONE
      && factor_between (fmax (own->high, -own->low), fmax (usual->high, -usual->low))
             > INFLATION_OF_ALL;
  return starts_elsewhere (farthest, usual, range)
         && (has_other_units || (is_gross && 2 * n_elsewhere <= n));
}

/* The usual movement is that of the median sequence, and the error that of it and the calmer ones.
 */
static Finding
assess (Track *tracks, size_t n, size_t channel, double range)
{
  const Stretch typical = find_usual (tracks, n), *usual = &typical;
  const Track *median = &tracks[(n - 1) / 2], *farthest = median;
  double extreme = usual->start;
  PltScore score = { 0 };

  if (!is_movement (usual))
    return (Finding){ 0 };
  for (const Track *track = tracks; track < tracks + n; track++)
    {
      const double far =
          track->high - usual->start > usual->start - track->low ? track->high : track->low;

      if (track <= median)
        score = plt_score_sum (score, track->score);
      if (fabs (far - usual->start) > fabs (extreme - usual->start))
        {
          extreme = far;
          farthest = track;
        }
    }
  return (Finding){ channel,
                    farthest->sequence,
                    extreme,
                    range / span (usual),
                    plt_score_percent (score) / span (usual),
                    looks_faulty (tracks, n, usual, farthest, extreme, range) };
}

static char *
describe (const PltSequences *targets, const Finding *finding)
{
  return g_strdup_printf (
      _ ("These shares flatter the network: the range of “%s” is %s times its usual movement, and "
         "the network misses that movement by %s %%. Look for other units or a sensor’s fault in "
         "the training data; the farthest value here is %s, in “%s”."),
      targets->steps->column_names[finding->channel],
      plt_format_rounded (finding->inflation, 2).text, plt_format_rounded (finding->error, 2).text,
      plt_format_rounded (finding->extreme, 4).text,
      plt_sequences_name (targets, finding->extreme_sequence));
}

static PltScore
score_channel (const PltSequences *targets, const PltSequences *outputs, size_t s, size_t first,
               size_t channel)
{
  const size_t end = MIN (plt_sequences_length (targets, s), plt_sequences_length (outputs, s));
  PltScore score = { 0 };

  for (size_t t = first; t < end; t++)
    plt_score_add_row (&score, plt_sequences_step (targets, s, t) + channel,
                       plt_sequences_step (outputs, s, t) + channel, (const double[]){ 1 }, 1);
  return score;
}

char *
plt_movement_judge (const PltSequences *targets, const PltSequences *outputs,
                    const bool *is_left_out, size_t first, const double *ranges)
{
  const size_t n_sequences = MIN (targets->n_sequences, outputs->n_sequences);
  g_autofree Track *tracks = g_new (Track, n_sequences);
  Finding worst = { 0 }, worst_faulty = { 0 };
  bool are_all_inflated = true;

  for (size_t c = 0; c < targets->steps->n_columns; c++)
    {
      size_t n = 0;

      for (size_t s = 0; s < n_sequences && ranges[c] > 0; s++)
        if (is_left_out == NULL || !is_left_out[s])
          {
            tracks[n] = follow (targets, s, c, ranges[c]);
            tracks[n].score = score_channel (targets, outputs, s, first, c);
            n += tracks[n].score.n_values > 0;
          }

      const Finding finding = n > 0 ? assess (tracks, n, c, ranges[c]) : (Finding){ 0 };
      are_all_inflated &= finding.inflation == 0 || finding.inflation > INFLATION_OF_ALL;
      if (finding.error > worst.error)
        worst = finding;
      if (finding.inflation > INFLATION_OF_ONE && finding.looks_faulty
          && finding.error > worst_faulty.error)
        worst_faulty = finding;
    }

  /* Where the range is no measure at all, the movement takes its place in the usual limit. */
  if (are_all_inflated
      && worst.error > (worst.inflation > GROSS_INFLATION ? PLT_MTRNN_POOR_ERROR : POOR_ERROR))
    return describe (targets, &worst);
  return worst_faulty.error > PLT_MTRNN_POOR_ERROR ? describe (targets, &worst_faulty) : NULL;
}
