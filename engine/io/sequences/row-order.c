#include "io/sequences/row-order.h"

#include "io/roles/values.h"

#include <math.h>

/* Rows that were logged out of turn are only a few steps early or late. */
#define MAX_STEPS_OUT_OF_TURN 5

/* A counter of packets runs over at a power of two. */
#define LEAST_OVERFLOW 256

static int
compare_times (const void *a, const void *b, void *times)
{
  const size_t first = *(const size_t *) a, second = *(const size_t *) b;
  const double lead = ((double *) times)[first] - ((double *) times)[second];

  return lead != 0 ? (lead > 0) - (lead < 0) : (first > second) - (first < second);
}

static size_t
count_falls (const size_t *rows, size_t n_rows, const double *times)
{
  size_t n_falls = 0;

  for (size_t i = 1; i < n_rows; i++)
    n_falls += times[rows[i]] < times[rows[i - 1]];
  return n_falls;
}

/* Returns: whether it had to, and could. */
static bool
sort_rows (size_t *rows, size_t n_rows, const double *times)
{
  if (count_falls (rows, n_rows, times) == 0)
    return false;
  for (size_t i = 0; i < n_rows; i++)
    if (!isfinite (times[rows[i]]))
      return false;
  qsort_r (rows, n_rows, sizeof *rows, compare_times, (void *) times);
  return true;
}

/* Whether the rows are one recording in the wrong order, not several one after another. */
static bool
is_shuffled (const size_t *rows, size_t n_rows, const double *times)
{
  const size_t n_falls = count_falls (rows, n_rows, times);
  g_autofree double *sorted = n_falls > 0 ? g_new (double, n_rows) : NULL;

  for (size_t i = 0; sorted != NULL && i < n_rows; i++)
    if (isnan (sorted[i] = times[rows[i]]))
      return false;
  if (sorted == NULL)
    return false;
  plt_values_sort (sorted, n_rows);
  return 3 * n_falls > n_rows ? plt_values_are_monotone (sorted, n_rows)
                              : plt_values_are_evenly_spaced (sorted, n_rows);
}

/* Whether the row at @i starts again, after those from @first. */
static bool
time_restarts (const size_t *rows, size_t first, size_t i, const double *times)
{
  const double start = times[rows[first]], last = times[rows[i - 1]], time = times[rows[i]];

  if (!(time < last) || i - first < 2)
    return false;
  return time <= start
         || last - time > MAX_STEPS_OUT_OF_TURN * (last - start) / (double) (i - 1 - first);
}

static bool
counter_restarts (const size_t *rows, size_t first, size_t i, const double *counts)
{
  const double last = counts[rows[i - 1]];
  int exponent = 0;

  return time_restarts (rows, first, i, counts) && counts[rows[i]] <= fmax (counts[rows[first]], 1)
         && !(last + 1 >= LEAST_OVERFLOW && frexp (last + 1, &exponent) == 0.5);
}

GArray *
plt_order_rows (size_t *rows, size_t n_rows, PltRowClocks clocks, bool *was_sorted)
{
  GArray *starts = g_array_new (false, false, sizeof (size_t));
  size_t first = 0;

  if (clocks.times != NULL && is_shuffled (rows, n_rows, clocks.times))
    *was_sorted |= sort_rows (rows, n_rows, clocks.times);
  for (size_t i = 1; i <= n_rows; i++)
    {
      bool restarts =
          i == n_rows || (clocks.times != NULL && time_restarts (rows, first, i, clocks.times));

      for (size_t c = 0; c < clocks.counters->len && !restarts; c++)
        restarts = counter_restarts (rows, first, i, clocks.counters->pdata[c]);
      for (size_t c = 0; c < clocks.endings->len && !restarts; c++)
        {
          const double *has_ended = clocks.endings->pdata[c];

          restarts = has_ended[rows[i - 1]] > has_ended[rows[i]];
        }
      if (!restarts)
        continue;
      if (clocks.times != NULL)
        *was_sorted |= sort_rows (rows + first, i - first, clocks.times);
      g_array_append_val (starts, first);
      first = i;
    }
  g_array_append_val (starts, n_rows);
  return starts;
}
