#include "device/team-threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Shards mostly arrive within microseconds of each other, and being woken takes longer. */
#define YIELDS_BEFORE_SLEEP 200

typedef struct Shard Shard;

typedef struct
{
  Shard *shards;
  PltShardFunc work;
  void *data;
  atomic_bool is_alarmed;

  pthread_mutex_t lock; /* Guards the count, and changes of the round. */
  pthread_cond_t all_arrived;
  int32_t n_arrived;
  atomic_uint round;
} Group;

struct Shard
{
  PltTeam team;
  Group *group;
  GThread *thread;
  const PltPiece *offered; /* During an exchange. */
  GError *failure;
};

static void
wait_for_all (const Shard *shard)
{
  Group *group = shard->group;
  const unsigned round = group->round;

  pthread_mutex_lock (&group->lock);
  if (++group->n_arrived == shard->team.n_shards)
    {
      group->n_arrived = 0;
      group->round++;
      pthread_cond_broadcast (&group->all_arrived);
    }
  pthread_mutex_unlock (&group->lock);

  for (int32_t i = 0; i < YIELDS_BEFORE_SLEEP && group->round == round; i++)
    sched_yield ();

  pthread_mutex_lock (&group->lock);
  while (group->round == round)
    pthread_cond_wait (&group->all_arrived, &group->lock);
  pthread_mutex_unlock (&group->lock);
}

static void
exchange (PltTeam *team, const PltPiece *to_each, const PltPiece *from_each)
{
  Shard *shard = (Shard *) team;

  shard->offered = to_each;
  wait_for_all (shard);
  for (int32_t m = 0; m < team->n_shards; m++)
    if (from_each[m].n_bytes > 0)
      memcpy (from_each[m].bytes, shard->group->shards[m].offered[team->shard].bytes,
              from_each[m].n_bytes);
  wait_for_all (shard);
}

static void
raise_alarm (PltTeam *team)
{
  ((Shard *) team)->group->is_alarmed = true;
}

static bool
hears_alarm (PltTeam *team)
{
  return ((Shard *) team)->group->is_alarmed;
}

static void *
take_part (void *data)
{
  Shard *shard = data;
  g_autoptr (GError) cause = NULL;

  shard->group->work (&shard->team, shard->group->data, &cause);
  plt_team_leave (&shard->team, cause, &shard->failure);
  return NULL;
}

bool
plt_team_run_threads (int32_t n_shards, PltShardFunc work, void *data, GError **error)
{
  g_autofree Shard *shards = g_new (Shard, n_shards);
  Group group = { .shards = shards,
                  .work = work,
                  .data = data,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .all_arrived = PTHREAD_COND_INITIALIZER };

  g_assert (n_shards > 0);
  for (int32_t m = 0; m < n_shards; m++)
    shards[m] = (Shard){ .group = &group,
                         .team = { .shard = m,
                                   .n_shards = n_shards,
                                   .is_one_process = true,
                                   .exchange = exchange,
                                   .raise_alarm = raise_alarm,
                                   .hears_alarm = hears_alarm } };
  for (int32_t m = 1; m < n_shards; m++)
    shards[m].thread = g_thread_new ("shard", take_part, &shards[m]);
  take_part (&shards[0]);
  for (int32_t m = 1; m < n_shards; m++)
    {
      g_thread_join (shards[m].thread);
      g_clear_error (&shards[m].failure);
    }

  if (shards[0].failure != NULL)
    g_propagate_error (error, shards[0].failure);
  return shards[0].failure == NULL;
}
