#include "workload.h"

#include <stdlib.h>

#define MAX_CALLS 15

/* Slow work is called fewer times, so that a whole benchmark on the CPU stays short. */
static size_t min_calls = 3;
static double enough_milliseconds = 2000;

void
plt_bench_hurry (void)
{
  min_calls = 1;
  enough_milliseconds = 40;
}

static int
compare_times (const void *a, const void *b)
{
  const double first = *(const double *) a, second = *(const double *) b;

  return (first > second) - (first < second);
}

bool
plt_bench_time (bool (*call) (void *data, GError **error), void *data, double *milliseconds,
                GError **error)
{
  double times[MAX_CALLS], total = 0;
  size_t n_calls = 0;

  if (!call (data, error))
    return false;

  while (n_calls < min_calls || (n_calls < MAX_CALLS && total < enough_milliseconds))
    {
      const int64_t start_us = g_get_monotonic_time ();

      if (!call (data, error))
        return false;
      times[n_calls] = (double) (g_get_monotonic_time () - start_us) / 1000;
      total += times[n_calls++];
    }

  qsort (times, n_calls, sizeof *times, compare_times);
  *milliseconds = (times[(n_calls - 1) / 2] + times[n_calls / 2]) / 2;
  return true;
}
