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
} Room;

struct Shard
{
  PltTeam team;
  Room *room;
  GThread *thread;
  const PltPiece *offered; /* During an exchange. */
  GError *failure;
};

static void
wait_for_all (const Shard *shard)
{
  Room *room = shard->room;
  const unsigned round = room->round;

  pthread_mutex_lock (&room->lock);
  if (++room->n_arrived == shard->team.n_shards)
    {
      room->n_arrived = 0;
      room->round++;
      pthread_cond_broadcast (&room->all_arrived);
    }
  pthread_mutex_unlock (&room->lock);

  for (int32_t i = 0; i < YIELDS_BEFORE_SLEEP && room->round == round; i++)
    sched_yield ();

  pthread_mutex_lock (&room->lock);
  while (room->round == round)
    pthread_cond_wait (&room->all_arrived, &room->lock);
  pthread_mutex_unlock (&room->lock);
}

static void
exchange (PltTeam *team, const PltPiece *to_each, const PltPiece *from_each)
{
  Shard *shard = (Shard *) team;

  shard->offered = to_each;
  wait_for_all (shard);
  for (int32_t m = 0; m < team->n_shards; m++)
    if (from_each[m].n_bytes > 0)
      memcpy (from_each[m].bytes, shard->room->shards[m].offered[team->shard].bytes,
              from_each[m].n_bytes);
  wait_for_all (shard);
}

static void
raise_alarm (PltTeam *team)
{
  ((Shard *) team)->room->is_alarmed = true;
}

static bool
hears_alarm (PltTeam *team)
{
  return ((Shard *) team)->room->is_alarmed;
}

static void *
take_part (void *data)
{
  Shard *shard = data;
  g_autoptr (GError) cause = NULL;

  shard->room->work (&shard->team, shard->room->data, &cause);
  plt_team_leave (&shard->team, cause, &shard->failure);
  return NULL;
}

bool
plt_team_run_threads (int32_t n_shards, PltShardFunc work, void *data, GError **error)
{
  g_autofree Shard *shards = g_new (Shard, n_shards);
  Room room = { .shards = shards,
                .work = work,
                .data = data,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .all_arrived = PTHREAD_COND_INITIALIZER };

  g_assert (n_shards > 0);
  for (int32_t m = 0; m < n_shards; m++)
    shards[m] = (Shard){ .room = &room,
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
