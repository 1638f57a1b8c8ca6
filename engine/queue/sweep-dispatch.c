#include "queue/sweep-dispatch.h"

#include "device/devices.h"
#include "device/processes.h"
#include "queue/process-worker.h"
#include "queue/update-codec.h"

typedef struct
{
  PltRecord *first;
  PltNextJobFunc next;
  void *data;
} Pack;

/* A device of this process, or another rank. */
typedef struct
{
  const Pack *pack;
  PltJob *job; /* The one in hand, or NULL. */
  int32_t place, n_places;
  GThread *thread;
} Hand;

static int32_t
count_hands (const PltRecord *record)
{
  return plt_processes () != NULL
             ? plt_processes ()->team.n_shards
             : plt_device_list (plt_params_text (record->params, "device")).n_entries;
}

bool
plt_sweep_can_dispatch (const PltRecord *first, const PltJob *job)
{
  const PltRecord *record = job->record;

  return job->purpose == PLT_JOB_NEW && first->sweep != NULL && count_hands (first) > 1
         && g_strcmp0 (record->sweep, first->sweep) == 0
         && plt_params_is (record->params, "device", plt_params_text (first->params, "device"));
}

static bool
draw (Hand *hand)
{
  if (hand->job != NULL)
    plt_job_free (hand->job);
  hand->job = hand->pack->next (hand->pack->first, hand->pack->data);
  return hand->job != NULL;
}

static void *
play_here (void *data)
{
  Hand *hand = data;

  while (hand->job != NULL)
    {
      plt_job_execute_alone (hand->job, hand->place, hand->n_places);
      draw (hand);
    }
  return NULL;
}

/* Returns: whether the rank has a run in hand after it. */
static bool
relay_letter (Hand *hand, int32_t rank, GBytes *letter)
{
  g_autoptr (PltUpdate) update = plt_update_decode (letter);
  const bool is_last = plt_status_is_over (update->record->status);

  plt_job_forward (hand->job, update);
  if (is_last && draw (hand))
    plt_processes_order (rank, hand->job->record);
  return hand->job != NULL;
}

/* Another rank's job stays here, to pass that rank's updates on as its own. */
static void
play_on_ranks (Hand *hands, int32_t n_ranks)
{
  int32_t n_busy = 0, rank;
  bool has_stopped = false;

  for (rank = 1; rank < n_ranks && hands[rank].job != NULL; rank++, n_busy++)
    plt_processes_order (rank, hands[rank].job->record);
  while (n_busy > 0)
    {
      g_autoptr (GBytes) letter = plt_processes_await_message (&rank);

      n_busy -= !relay_letter (&hands[rank], rank, letter);
      if (!has_stopped && hands[rank].job != NULL && plt_job_should_stop (hands[rank].job))
        {
          plt_processes_stop ();
          has_stopped = true;
        }
    }
}

void
plt_sweep_dispatch (PltJob *first, PltNextJobFunc next, void *data)
{
  g_autoptr (PltRecord) record = plt_record_copy (first->record);
  const Pack pack = { record, next, data };
  const PltProcesses *ranks = plt_processes ();
  const int32_t n_hands = count_hands (record), n_here = ranks != NULL ? 1 : n_hands;
  g_autofree Hand *hands = g_new (Hand, n_hands);

  for (int32_t i = 0; i < n_hands; i++)
    hands[i] = (Hand){ .pack = &pack,
                       .job = i == 0 ? first : next (record, data),
                       .place = i,
                       .n_places = ranks != NULL ? ranks->n_places : n_hands };
  for (int32_t i = 0; i < n_here; i++)
    hands[i].thread = g_thread_new ("shard", play_here, &hands[i]);
  if (ranks != NULL)
    play_on_ranks (hands, n_hands);
  for (int32_t i = 0; i < n_here; i++)
    g_thread_join (hands[i].thread);
}
