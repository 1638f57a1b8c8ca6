#include "cpu/pool.h"

#include <glib.h>
#include <omp.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

/* How long a helper looks for the next loop before it sleeps. Meanwhile it yields its core to any
 * thread that wants it. */
#define HELPER_POLL_US 1000
#define POLLS_PER_YIELD 16

/* How long the caller spins for the last tasks. It never yields, which would cost it a time slice.
 */
#define CALLER_SPIN_US 100

#define CACHE_LINE_BYTES 64

typedef struct
{
  PltPool *pool;
  int32_t index;
  GThread *thread;
  atomic_bool is_asleep;
  sem_t wakings;
} Member;

struct PltPool
{
  int32_t n_threads, n_started;
  Member *members; /* The caller is the first. */
  atomic_bool has_loop;

  /* The loop cannot end while a task is unfinished, so whoever has claimed one may read these. */
  PltPoolTask task;
  void *data;
  size_t n_tasks;
  atomic_int_fast64_t n_unfinished;

  /* What idle helpers poll has a cache line of its own. */
  char padding[CACHE_LINE_BYTES];
  atomic_int_fast64_t n_unclaimed; /* Below 0 after claims that came too late. */
  atomic_int n_wanted;             /* The members that the loop has tasks for. */
  atomic_bool is_closing;
};

typedef bool (*Condition) (const Member *member);

static bool
is_called (const Member *helper)
{
  const PltPool *pool = helper->pool;

  return (pool->n_unclaimed > 0 && helper->index < pool->n_wanted) || pool->is_closing;
}

static bool
is_loop_over (const Member *caller)
{
  return caller->pool->n_unfinished == 0;
}

static bool
poll_briefly (const Member *member, Condition is_met)
{
  for (int32_t i = 0; i < POLLS_PER_YIELD; i++)
    {
      if (is_met (member))
        return true;
#ifdef __x86_64__
      __builtin_ia32_pause ();
#endif
    }
  return false;
}

static void
wake (Member *member)
{
  if (member->is_asleep && atomic_exchange (&member->is_asleep, false))
    sem_post (&member->wakings);
}

/* May return early. Whoever meets the condition must call wake() afterwards. */
static void
sleep_unless (Member *member, Condition is_met)
{
  member->is_asleep = true;
  if (is_met (member))
    wake (member);
  while (sem_wait (&member->wakings) != 0)
    continue; /* A signal came. */
}

/* Returns: whether this member finished the loop's last task. */
static bool
take_tasks (const Member *member)
{
  PltPool *pool = member->pool;
  int64_t n_done = 0;

  for (int64_t n_left; (n_left = atomic_fetch_sub (&pool->n_unclaimed, 1)) > 0; n_done++)
    pool->task (pool->data, pool->n_tasks - (size_t) n_left, member->index);
  return n_done > 0 && atomic_fetch_sub (&pool->n_unfinished, n_done) == n_done;
}

/* Under OMP_PROC_BIND, OpenMP confines the first thread to one place, and new threads inherit that.
 */
static void
allow_all_places (void)
{
  cpu_set_t allowed;

  CPU_ZERO (&allowed);
  for (int32_t place = 0; place < omp_get_num_places (); place++)
    {
      const int32_t n_processors = omp_get_place_num_procs (place);
      g_autofree int *processors = g_new (int, n_processors);

      omp_get_place_proc_ids (place, processors);
      for (int32_t i = 0; i < n_processors; i++)
        CPU_SET (processors[i], &allowed);
    }
  if (CPU_COUNT (&allowed) > 0)
    sched_setaffinity (0, sizeof allowed, &allowed);
}

static void
wait_for_call (Member *helper)
{
  const int64_t end_us = g_get_monotonic_time () + HELPER_POLL_US;

  while (!poll_briefly (helper, is_called))
    {
      if (g_get_monotonic_time () > end_us)
        {
          sleep_unless (helper, is_called);
          return;
        }
      sched_yield ();
    }
}

static void *
help (void *data)
{
  Member *helper = data;
  PltPool *pool = helper->pool;

  omp_set_num_threads (1); /* Or OpenBLAS would start a team from this thread. */
  allow_all_places ();
  for (; !pool->is_closing; wait_for_call (helper))
    if (is_called (helper) && take_tasks (helper))
      wake (&pool->members[0]);
  return NULL;
}

PltPool *
plt_pool_new (int32_t n_threads)
{
  PltPool *pool = g_new0 (PltPool, 1);

  pool->n_threads = n_threads;
  pool->n_started = 1;
  pool->members = g_new0 (Member, n_threads);
  for (int32_t i = 0; i < n_threads; i++)
    {
      pool->members[i].pool = pool;
      pool->members[i].index = i;
      sem_init (&pool->members[i].wakings, 0, 0);
    }
  return pool;
}

void
plt_pool_free (PltPool *pool)
{
  pool->is_closing = true;
  for (int32_t i = 1; i < pool->n_started; i++)
    wake (&pool->members[i]);
  for (int32_t i = 1; i < pool->n_started; i++)
    g_clear_pointer (&pool->members[i].thread, g_thread_join);
  for (int32_t i = 0; i < pool->n_threads; i++)
    sem_destroy (&pool->members[i].wakings);
  g_free (pool->members);
  g_free (pool);
}

/* A helper that the system refuses to start is not missed, as the others take its tasks. */
static void
call_helpers (PltPool *pool, int32_t n_wanted)
{
  for (int32_t i = 1; i < n_wanted; i++)
    if (i < pool->n_started)
      wake (&pool->members[i]);
    else
      pool->members[i].thread = g_thread_try_new ("helper", help, &pool->members[i], NULL);
  pool->n_started = MAX (pool->n_started, n_wanted);
}

static void
wait_for_helpers (Member *caller)
{
  const int64_t end_us = g_get_monotonic_time () + CALLER_SPIN_US;

  while (!poll_briefly (caller, is_loop_over))
    if (g_get_monotonic_time () > end_us)
      sleep_unless (caller, is_loop_over);
}

void
plt_pool_run (PltPool *pool, size_t n_tasks, PltPoolTask task, void *data)
{
  const int32_t n_wanted = (int32_t) MIN (n_tasks, (size_t) pool->n_threads);

  if (n_wanted <= 1 || atomic_exchange (&pool->has_loop, true))
    {
      for (size_t i = 0; i < n_tasks; i++)
        task (data, i, 0);
      return;
    }

  pool->task = task;
  pool->data = data;
  pool->n_tasks = n_tasks;
  pool->n_unfinished = (int64_t) n_tasks;
  pool->n_wanted = n_wanted;
  pool->n_unclaimed = (int64_t) n_tasks;
  call_helpers (pool, n_wanted);
  if (!take_tasks (&pool->members[0]))
    wait_for_helpers (&pool->members[0]);
  pool->has_loop = false;
}
