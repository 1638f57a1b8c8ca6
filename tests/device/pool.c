#include "cpu/pool.h"

#include "device/machine.h"

#include <omp.h>
#include <stdatomic.h>

#define N_THREADS 4
#define MAX_TASKS 23

typedef struct
{
  PltPool *pool;
  int32_t n_runs[MAX_TASKS];
  atomic_int n_inside[N_THREADS], n_begun, n_faults;
} Tally;

static void
count_run (void *data, size_t task, int32_t thread)
{
  Tally *tally = data;

  tally->n_faults += tally->n_inside[thread]++ != 0;
  tally->n_runs[task]++;
  tally->n_inside[thread]--;
}

/* The pauses let the helpers fall asleep. */
START_TEST (every_task_runs_once_on_a_thread_of_its_own)
{
  PltPool *pool = plt_pool_new (N_THREADS);
  int32_t n_faults = 0;

  for (size_t loop = 0; loop < 20000; loop++)
    {
      const size_t n_tasks = loop % (MAX_TASKS + 1);
      Tally tally = { 0 };

      plt_pool_run (pool, n_tasks, count_run, &tally);
      n_faults += tally.n_faults;
      for (size_t task = 0; task < MAX_TASKS; task++)
        n_faults += tally.n_runs[task] != (task < n_tasks);
      if (loop % 1000 == 0)
        g_usleep (3000);
    }
  plt_pool_free (pool);
  ck_assert_int_eq (n_faults, 0);
}
END_TEST

static void
count_inner_run (void *n_runs, size_t task, int32_t thread)
{
  ++*(int32_t *) n_runs;
}

/* Ends only once every thread has come, and last on the helpers, so that the caller must sleep. */
static void
wait_for_all (void *data, size_t task, int32_t thread)
{
  Tally *tally = data;

  for (tally->n_begun++; tally->n_begun < N_THREADS;)
    g_usleep (100);
  g_usleep (2000 * (gulong) thread);
  tally->n_faults += thread > 0 && omp_get_max_threads () != 1;
  plt_pool_run (tally->pool, 5, count_inner_run, &tally->n_runs[thread]);
}

START_TEST (sleeping_helpers_all_come_and_are_waited_for)
{
  PltPool *pool = plt_pool_new (N_THREADS);

  for (size_t loop = 0; loop < 3; loop++)
    {
      Tally tally = { .pool = pool };

      plt_pool_run (pool, N_THREADS, wait_for_all, &tally);
      ck_assert_int_eq (tally.n_faults, 0);
      for (size_t thread = 0; thread < N_THREADS; thread++)
        ck_assert_int_eq (tally.n_runs[thread], 5);
      g_usleep (20000);
    }
  plt_pool_free (pool);
}
END_TEST

void
register_pool (void)
{
  plt_test_add (every_task_runs_once_on_a_thread_of_its_own, 1);
  plt_test_add (sleeping_helpers_all_come_and_are_waited_for, 1);
}
