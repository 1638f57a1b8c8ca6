/* A walker that rejects a move repeats its row of one step before, which proves how many walkers
 * take turns. A sampler that never rejects leaves only a hint: rows one step apart are alike, and
 * those in between are not. */
#include "io/chains/walkers.h"

#include "base/format.h"
#include "io/containers/array-sample.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ROWS 32768 /* Those that are looked at, from the first on. */
#define MIN_STEPS 8

#define MIN_REPEATS 20
#define MIN_SHARE_OF_REPEATS 0.95 /* At the one lag. */

/* Distances are between ranks, which heavy tails cannot sway. */
#define MAX_RANKED_ROWS 4096
#define MIN_RANKED_ROWS 400
#define MAX_COMPARED_ROWS 1024
#define MAX_DISTANCE_RATIO 0.6
#define MIN_EVENNESS 0.3 /* The least of the distances at shorter lags, over the greatest. */

/* A chain that overshoots, as NUTS's may, is also nearer at lag 2 than at lag 1. Its correlation at
 * lag 1 lies between these. */
#define WEAKEST_OVERSHOOT (-0.2)
#define STRONGEST_OVERSHOOT (-0.7)

/* The first rows of the variables that every process has, less those that are not continuous. */
typedef struct
{
  size_t n_rows, n_columns;
  double *columns[PLT_N_COMMON_VARIABLES];
} Head;

static void
clear_head (Head *head)
{
  for (size_t i = 0; i < head->n_columns; i++)
    g_free (head->columns[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Head, clear_head)

static bool
is_continuous (const double *values, size_t n_values)
{
  bool varies = false;

  for (size_t i = 0; i < n_values; i++)
    {
      if (!isfinite (values[i]))
        return false;
      varies |= values[i] != values[0];
    }
  return varies && plt_has_fractions (values, n_values);
}

static bool
read_head (Head *head, const PltChainColumns *columns, size_t n_rows, GError **error)
{
  head->n_rows = MIN (n_rows, MAX_ROWS);
  for (size_t i = 0; i < MIN (columns->draws->len, columns->n_common); i++)
    {
      g_autofree double *values =
          plt_stored_column_copy (columns->draws->pdata[i], 0, head->n_rows, error);

      if (values == NULL)
        return false;
      if (is_continuous (values, head->n_rows))
        head->columns[head->n_columns++] = g_steal_pointer (&values);
    }
  return true;
}

static bool
are_equal_rows (const Head *head, size_t first, size_t second)
{
  for (size_t i = 0; i < head->n_columns; i++)
    if (head->columns[i][first] != head->columns[i][second])
      return false;
  return true;
}

/* g_double_hash() gives the whole part, which most draws share. */
static uint32_t
hash_draw (const void *draw)
{
  uint64_t bits = 0;

  memcpy (&bits, draw, sizeof bits);
  return (uint32_t) (bits ^ bits >> 32);
}

/* Returns: the lag at which nearly all repeats of a row come, or 0. Repeats and moves must mingle,
 * or a chain that was saved twice would pass. */
static size_t
find_lag_of_repeats (const Head *head)
{
  g_autoptr (GHashTable) last_seen = g_hash_table_new (hash_draw, g_double_equal);
  g_autofree size_t *n_at_lag = g_new0 (size_t, head->n_rows);
  size_t n_repeats = 0, n_runs = 0, best = 0;
  bool follows_repeat = false;

  for (size_t row = 0; row < head->n_rows; row++)
    {
      double *value = &head->columns[0][row];
      const double *before = g_hash_table_lookup (last_seen, value);
      const size_t lag = before != NULL ? (size_t) (value - before) : 0;
      const bool repeats = lag > 0 && are_equal_rows (head, row, row - lag);

      g_hash_table_add (last_seen, value);
      if (repeats && ++n_at_lag[lag] > n_at_lag[best])
        best = lag;
      n_repeats += repeats;
      n_runs += repeats && !follows_repeat;
      follows_repeat = repeats;
    }
  return n_runs >= MIN_REPEATS && best * MIN_STEPS <= head->n_rows
                 && (double) n_at_lag[best] >= MIN_SHARE_OF_REPEATS * (double) n_repeats
             ? best
             : 0;
}

/* Keeps the last rows, which have least of the burn-in, as ranks with a variance of about 1. */
static void
rank_head (Head *head)
{
  const size_t n_rows = MIN (head->n_rows, MAX_RANKED_ROWS);

  for (size_t i = 0; i < head->n_columns; i++)
    {
      memmove (head->columns[i], head->columns[i] + head->n_rows - n_rows,
               n_rows * sizeof (double));
      plt_replace_by_ranks (head->columns[i], n_rows);
      for (size_t row = 0; row < n_rows; row++)
        head->columns[i][row] *= sqrt (12);
    }
  head->n_rows = n_rows;
}

/* Returns: half the mean squared difference of ranks @lag rows apart; 1 less their correlation. */
static double
measure_distance (const Head *ranks, size_t lag)
{
  const size_t n_pairs = MIN (ranks->n_rows - lag, MAX_COMPARED_ROWS);
  double sum = 0;

  for (size_t i = 0; i < ranks->n_columns; i++)
    for (size_t row = ranks->n_rows - n_pairs; row < ranks->n_rows; row++)
      {
        const double difference = ranks->columns[i][row] - ranks->columns[i][row - lag];

        sum += difference * difference;
      }
  return sum / (double) (2 * n_pairs * ranks->n_columns);
}

/* Returns: the first lag at which rows are far more alike than at every shorter one, or 0. */
static size_t
find_lag_of_likeness (const Head *ranks)
{
  double least = measure_distance (ranks, 1), greatest = least;
  const bool may_overshoot = 1 - least < WEAKEST_OVERSHOOT && 1 - least > STRONGEST_OVERSHOOT;

  for (size_t lag = 2; lag * MIN_STEPS <= ranks->n_rows && least >= MIN_EVENNESS * greatest; lag++)
    {
      const double distance = measure_distance (ranks, lag);

      /* Rows that come again exactly are a pattern, and no walk. */
      if (distance < MAX_DISTANCE_RATIO * least && !(lag == 2 && may_overshoot))
        return distance > 0 ? lag : 0;
      least = fmin (least, distance);
      greatest = fmax (greatest, distance);
    }
  return 0;
}

/* emcee 2's flatchain has one walker after another. */
static bool
follow_option (PltChainFile *file, Head *head, size_t n_rows, GError **error)
{
  const size_t n_walkers = file->n_walkers = file->options.n_walkers;

  if (n_walkers > n_rows)
    return plt_refuse_input (error, _ ("%s has only %s rows, so ⟦--walkers⟧ cannot be %zu."),
                             file->name, plt_format_count (n_rows).text, n_walkers);
  if (head->n_columns == 0 || head->n_rows < MIN_RANKED_ROWS)
    return true;

  const size_t n_shown = find_lag_of_repeats (head);
  if (n_shown > 1 && n_shown != n_walkers)
    return plt_refuse_input (error,
                             _ ("%s: rows repeat %s rows later, so that many walkers take turns, "
                                "and not %zu. Use ⟦--walkers %zu⟧."),
                             file->name, plt_format_count (n_shown).text, n_walkers, n_shown);
  rank_head (head);
  file->has_stacked_walkers =
      n_shown == 1
      || (n_walkers * 2 < head->n_rows
          && measure_distance (head, 1) < MAX_DISTANCE_RATIO * measure_distance (head, n_walkers));
  if (file->has_stacked_walkers && n_rows % n_walkers != 0)
    return plt_refuse_input (error,
                             _ ("%s: each row follows from the one before, so walkers do not take "
                                "turns, and its %s rows do not part evenly among %zu. Check "
                                "⟦--walkers⟧."),
                             file->name, plt_format_count (n_rows).text, n_walkers);
  if (file->has_stacked_walkers)
    plt_reading_notice (file->reading,
                        _ ("%s: each row follows from the one before, so the %zu walkers were read "
                           "one after another."),
                        file->name, n_walkers);
  return true;
}

static bool
follow_draws (PltChainFile *file, Head *head, GError **error)
{
  const size_t n_shown = find_lag_of_repeats (head);

  if (n_shown > 1)
    {
      file->n_walkers = n_shown;
      plt_reading_notice (file->reading,
                          _ ("%s: rows repeat %s rows later, as when that many walkers take "
                             "turns, so it was read as %zu walkers."),
                          file->name, plt_format_count (n_shown).text, n_shown);
    }
  if (n_shown > 0 || head->n_rows < MIN_RANKED_ROWS)
    return true;
  rank_head (head);

  const size_t lag = find_lag_of_likeness (head);
  return lag == 0
         || plt_refuse_input (error,
                              _ ("%s: each row is much more like the one %s rows before than "
                                 "those in between. If %zu walkers or chains take turns, use "
                                 "⟦--walkers %zu⟧. If it is one chain, use ⟦--walkers 1⟧."),
                              file->name, plt_format_count (lag).text, lag, lag);
}

/* Walkers that take turns share each value of a counter. */
static bool
follow_counter (PltChainFile *file, const PltCounter *counter, size_t n_rows, GError **error)
{
  const size_t n_seen = MIN (n_rows, MAX_ROWS);
  g_autofree double *counts = plt_stored_column_copy (counter->stored, 0, n_seen, error);
  size_t n_sharing = 1;

  if (counts == NULL)
    return false;
  while (n_sharing < n_seen && counts[n_sharing] == counts[0])
    n_sharing++;
  for (size_t row = n_sharing; row < n_seen; row++)
    if (row % n_sharing == 0 ? !(counts[row] > counts[row - 1]) : counts[row] != counts[row - 1])
      return true;
  if (n_sharing > 1 && n_sharing < n_seen && counter->name != NULL)
    {
      file->n_walkers = n_sharing;
      plt_reading_notice (file->reading,
                          _ ("%s: %s rows share each value of “%s”, so it was read as that many "
                             "walkers that take turns."),
                          file->name, plt_format_count (n_sharing).text, counter->name);
    }
  return true;
}

bool
plt_chain_file_find_walkers (PltChainFile *file, size_t n_rows, GError **error)
{
  g_auto (Head) head = { 0 };

  if (file->options.n_walkers == 1)
    file->n_walkers = 0;
  if (file->options.n_walkers == 1 || n_rows == 0
      || (file->options.n_walkers == 0 && (file->n_walkers > 0 || file->is_nested)))
    return true;

  const GArray *counters = file->columns.counters;
  bool ok = read_head (&head, &file->columns, n_rows, error);

  for (size_t i = 0; ok && i < counters->len && file->options.n_walkers + file->n_walkers == 0; i++)
    ok = follow_counter (file, &g_array_index (counters, PltCounter, i), n_rows, error);
  if (ok && file->options.n_walkers > 0)
    ok = follow_option (file, &head, n_rows, error);
  else if (ok && file->n_walkers == 0 && head.n_columns > 0)
    ok = follow_draws (file, &head, error);
  file->is_ensemble |= file->n_walkers > 1;
  return ok;
}
