#include "prepare/pulses.h"

#include "prepare/dropouts.h"

#include <math.h>

/* Like pulses differ in height by at most this factor. */
#define HEIGHT_FACTOR 4

/* Pulses come at the same time if they are within this share of their sequences' lengths. */
#define PHASE_TOLERANCE 0.1

/* Leaps in consecutive rows. */
typedef struct
{
  size_t sequence, n_rows;
  double height; /* Of its peak, above the background. 0 if it cannot be a pulse. */
  double phase;  /* Its first step over the sequence's length. */
} Run;

typedef struct
{
  const PltSequences *sequences;
  PltOutlierSearch search;
  PltBackground background;
  const GArray *leaps;
  Run *tallest; /* Of each training sequence: the run that goes highest, then lowest. */
  size_t n_trained;
} Comparison;

/* A run ends with a held-out prefix, which is judged without the later steps. Sensors often start
 * with nonsense, so a run in the first row is no pulse. */
static Run
run_at (const Comparison *comparison, size_t first)
{
  const PltOutlier *leaps = &g_array_index (comparison->leaps, PltOutlier, first);
  const size_t s = leaps->sequence, length = plt_sequences_length (comparison->sequences, s);
  const size_t prefix =
      plt_outlier_search_holds_out (comparison->search, s) ? comparison->search.prefixes[s] : 0;
  const size_t end = leaps->step < prefix ? prefix : length;
  Run run = { .sequence = s, .phase = (double) leaps->step / (double) length };
  bool is_fault = leaps->step == 0;

  for (; first + run.n_rows < comparison->leaps->len; run.n_rows++)
    {
      const PltOutlier *leap = leaps + run.n_rows;
      const double height = leap->value - comparison->background.level;

      if (leap->sequence != s || leap->step != leaps->step + run.n_rows || leap->step >= end)
        break;
      is_fault |=
          plt_is_fill_value (leap->value) || (leap->value == 0 && !comparison->background.is_flat);
      run.height = fabs (height) > fabs (run.height) ? height : run.height;
    }
  run.height = is_fault ? 0 : run.height;
  return run;
}

/* On a quiet channel, one like pulse at the same time or of the very same height will do, or like
 * ones in half the sequences. A moving channel needs those at the same time, and there the very
 * same height is the mark of a fault. */
static bool
recurs (const Comparison *comparison, Run run)
{
  size_t n_alike = 0, n_matching = 0;

  for (size_t s = 0; s < comparison->sequences->n_sequences && run.height != 0; s++)
    {
      const Run other = comparison->tallest[2 * s + (run.height < 0)];
      const double ratio = other.height / run.height;
      const bool is_in_time = fabs (other.phase - run.phase) <= PHASE_TOLERANCE;

      if (s == run.sequence || ratio > HEIGHT_FACTOR || ratio * HEIGHT_FACTOR < 1)
        continue;
      if (comparison->background.moves_smoothly)
        n_alike += is_in_time && ratio != 1;
      else
        {
          n_alike++;
          n_matching += is_in_time || ratio == 1;
        }
    }
  return n_matching > 0 || (n_alike > 0 && 2 * (n_alike + 1) >= comparison->n_trained);
}

void
plt_pulses_spare (const PltSequences *sequences, PltOutlierSearch search, PltBackground background,
                  GArray *leaps)
{
  g_autofree Run *tallest = g_new0 (Run, 2 * sequences->n_sequences);
  Comparison comparison = { sequences, search, background, leaps, tallest, 0 };
  guint n_kept = 0;
  Run run;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    comparison.n_trained += !plt_outlier_search_holds_out (search, s);
  for (size_t i = 0; i < leaps->len; i += run.n_rows)
    {
      run = run_at (&comparison, i);

      Run *record = &tallest[2 * run.sequence + (run.height < 0)];
      if (!plt_outlier_search_holds_out (search, run.sequence)
          && fabs (run.height) > fabs (record->height))
        *record = run;
    }
  for (size_t i = 0; i < leaps->len; i += run.n_rows)
    {
      run = run_at (&comparison, i);
      if (recurs (&comparison, run))
        continue;
      for (size_t k = i; k < i + run.n_rows; k++)
        g_array_index (leaps, PltOutlier, n_kept++) = g_array_index (leaps, PltOutlier, k);
    }
  g_array_set_size (leaps, n_kept);
}
