#include "device/team-threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Members mostly arrive within microseconds of each other, and being woken takes longer. */
#define YIELDS_BEFORE_SLEEP 200

typedef struct Member Member;

typedef struct
{
  Member *members;
  PltMemberFunc work;
  void *data;
  atomic_bool is_alarmed;

  pthread_mutex_t lock; /* Guards the count, and changes of the round. */
  pthread_cond_t all_arrived;
  int32_t n_arrived;
  atomic_uint round;
} Room;

struct Member
{
  PltTeam team;
  Room *room;
  GThread *thread;
  const PltPiece *offered; /* During an exchange. */
  GError *failure;
};

static void
wait_for_all (const Member *member)
{
  Room *room = member->room;
  const unsigned round = room->round;

  pthread_mutex_lock (&room->lock);
  if (++room->n_arrived == member->team.n_members)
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
  Member *member = (Member *) team;

  member->offered = to_each;
  wait_for_all (member);
  for (int32_t m = 0; m < team->n_members; m++)
    if (from_each[m].n_bytes > 0)
      memcpy (from_each[m].bytes, member->room->members[m].offered[team->member].bytes,
              from_each[m].n_bytes);
  wait_for_all (member);
}

static void
raise_alarm (PltTeam *team)
{
  ((Member *) team)->room->is_alarmed = true;
}

static bool
hears_alarm (PltTeam *team)
{
  return ((Member *) team)->room->is_alarmed;
}

static void *
take_part (void *data)
{
  Member *member = data;
  g_autoptr (GError) cause = NULL;

  member->room->work (&member->team, member->room->data, &cause);
  plt_team_leave (&member->team, cause, &member->failure);
  return NULL;
}

bool
plt_team_run_threads (int32_t n_members, PltMemberFunc work, void *data, GError **error)
{
  g_autofree Member *members = g_new (Member, n_members);
  Room room = { .members = members,
                .work = work,
                .data = data,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .all_arrived = PTHREAD_COND_INITIALIZER };

  g_assert (n_members > 0);
  for (int32_t m = 0; m < n_members; m++)
    members[m] = (Member){ .room = &room,
                           .team = { .member = m,
                                     .n_members = n_members,
                                     .is_one_process = true,
                                     .exchange = exchange,
                                     .raise_alarm = raise_alarm,
                                     .hears_alarm = hears_alarm } };
  for (int32_t m = 1; m < n_members; m++)
    members[m].thread = g_thread_new ("shard", take_part, &members[m]);
  take_part (&members[0]);
  for (int32_t m = 1; m < n_members; m++)
    {
      g_thread_join (members[m].thread);
      g_clear_error (&members[m].failure);
    }

  if (members[0].failure != NULL)
    g_propagate_error (error, members[0].failure);
  return members[0].failure == NULL;
}
