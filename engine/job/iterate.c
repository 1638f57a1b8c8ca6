/* Paces a solver: calls long enough to hide their cost, and short enough for Stop to be quick. */
#include "job/job-private.h"

#include <glib/gi18n.h>

#define CALL_SECONDS 0.05
#define MAX_CALL_ITERATIONS 16384

/* A short call is timed badly, so its successor may be only this many times longer. */
#define MAX_GROWTH 8

static int64_t
next_call_iterations (int64_t n_iterations, double seconds)
{
  const double growth = MIN (CALL_SECONDS / MAX (seconds, 1e-6), MAX_GROWTH);

  return CLAMP ((int64_t) ((double) n_iterations * growth), 1, MAX_CALL_ITERATIONS);
}

/* Sets @n_iterations to the shortest call that any shard wants, or to 0 for Stop. */
static bool
agree_on_call (PltJob *job, const PltLoop *loop, int64_t *n_iterations, GError **error)
{
  double wanted = plt_job_should_stop (job) ? 0 : (double) *n_iterations;

  if (!plt_team_least (loop->team, &wanted, error))
    return false;
  *n_iterations = (int64_t) wanted;
  job->heard_stop = *n_iterations == 0;
  return true;
}

bool
plt_job_iterate (PltJob *job, PltLoop *loop, GError **error)
{
  static const char *const endings[] = {
    [PLT_HALT_NONE] = "iteration-limit",
    [PLT_HALT_CONVERGED] = "converged",
    [PLT_HALT_STALLED] = "stalled",
    [PLT_HALT_NOT_FINITE] = "diverged",
  };
  g_autofree PltPoint *points = g_new (PltPoint, MAX_CALL_ITERATIONS + 1);
  int64_t n_iterations = 1;
  const int64_t first_iteration = loop->iteration;

  loop->halt = PLT_HALT_NONE;
  while (loop->halt == PLT_HALT_NONE && loop->iteration < loop->max_iterations)
    {
      /* Not before the first call, so that even the quickest Stop leaves a result. */
      if (loop->iteration > first_iteration && !agree_on_call (job, loop, &n_iterations, error))
        return false;
      if (n_iterations == 0)
        {
          plt_job_set_ending (job, "stopped");
          return true;
        }

      const int64_t before_us = g_get_monotonic_time ();
      PltAdvance advance = {
        .max_iterations = MIN (n_iterations, loop->max_iterations - loop->iteration),
        .points = points,
      };

      if (!loop->advance (loop->data, &advance, error))
        return false;
      n_iterations = next_call_iterations (n_iterations, plt_seconds_since (before_us));
      loop->iteration = advance.iteration;
      loop->halt = advance.halt;
      if (!loop->quiet)
        plt_job_progress (job, N_ ("iteration"), loop->iteration, loop->max_iterations);
    }
  plt_job_set_ending (job, endings[loop->halt]);
  return true;
}
