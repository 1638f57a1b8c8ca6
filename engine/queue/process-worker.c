#include "queue/process-worker.h"

#include "device/processes.h"
#include "job/job-private.h"
#include "queue/update-codec.h"

#define POLL_US 1000

/* A letter from rank 0 is one of these words, or else a parcel with a run's record. */
#define STOP "stop"
#define DISMISS "dismiss"

static bool
says (GBytes *letter, const char *word)
{
  g_autoptr (GBytes) expected = g_bytes_new_static (word, strlen (word));

  return g_bytes_equal (letter, expected);
}

static void
tell_all (const char *word)
{
  g_autoptr (GBytes) letter = g_bytes_new_static (word, strlen (word));

  for (int32_t rank = 1; rank < plt_processes ()->team.n_shards; rank++)
    plt_processes ()->send (rank, letter);
}

void
plt_processes_stop (void)
{
  tell_all (STOP);
}

void
plt_processes_dismiss (void)
{
  tell_all (DISMISS);
}

static void
send_parcel (int32_t rank, const PltUpdate *update)
{
  g_autoptr (GBytes) letter = plt_update_encode (update);

  plt_processes ()->send (rank, letter);
}

void
plt_processes_order (int32_t rank, const PltRecord *record)
{
  g_autoptr (PltUpdate) order = plt_update_new ();

  order->record = plt_record_copy (record);
  send_parcel (rank, order);
}

GBytes *
plt_processes_await_message (int32_t *from)
{
  GBytes *letter;

  while ((letter = plt_processes ()->receive (from)) == NULL)
    g_usleep (POLL_US);
  return letter;
}

/* Until it has had a run's last update, all that rank 0 can say is to stop. */
static void
send_home (PltUpdate *update, void *stop)
{
  int32_t from;
  g_autoptr (GBytes) letter = plt_processes ()->receive (&from);

  if (letter != NULL)
    g_cancellable_cancel (stop);
  send_parcel (0, update);
  plt_update_unref (update);
}

static void
take_part (PltJob *job)
{
  g_autoptr (GError) error = NULL;
  bool changed;

  plt_job_join_processes (job);
  if (plt_job_read (job, &changed, &error))
    plt_job_compute (job, &error);
  plt_job_leave_processes (job, &error);
  plt_job_release (job);
}

static void
carry_out (GBytes *parcel, GCancellable *stop)
{
  g_autoptr (PltUpdate) order = plt_update_decode (parcel);
  const bool is_dealt = order->record->status == PLT_STATUS_QUEUED;
  PltJob *job =
      plt_job_new (g_steal_pointer (&order->record), NULL, is_dealt ? send_home : NULL, stop);

  g_set_object (&job->cancellable, stop);
  if (is_dealt)
    plt_job_execute_alone (job, plt_processes ()->place, plt_processes ()->n_places);
  else
    take_part (job);
  plt_job_free (job);
}

void
plt_processes_serve (GCancellable *stop)
{
  for (;;)
    {
      int32_t from;
      g_autoptr (GBytes) letter = plt_processes_await_message (&from);

      if (says (letter, DISMISS))
        return;
      if (says (letter, STOP))
        g_cancellable_cancel (stop);
      else
        carry_out (letter, stop);
    }
}
