#include "queue/process-worker.h"

#include "device/processes.h"
#include "queue/compute.h"
#include "queue/execute.h"
#include "queue/process-messages.h"
#include "queue/team.h"
#include "queue/update-codec.h"

/* Until it has had a run's last update, all that process 0 can say is to stop. */
static void
send_to_first_process (PltUpdate *update, void *stop)
{
  int32_t from;
  g_autoptr (GBytes) message = plt_processes ()->receive (&from);

  if (message != NULL)
    g_cancellable_cancel (stop);
  plt_processes_send_update (0, update);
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
carry_out (GBytes *message, GCancellable *stop)
{
  g_autoptr (PltUpdate) order = plt_update_decode (message);
  const bool is_dispatched = order->record->status == PLT_STATUS_QUEUED;
  PltJob *job = plt_job_new (g_steal_pointer (&order->record), NULL,
                             is_dispatched ? send_to_first_process : NULL, stop);

  g_set_object (&job->cancellable, stop);
  if (is_dispatched)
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
      g_autoptr (GBytes) message = plt_processes_await_message (&from);

      if (plt_processes_is_dismissal (message))
        return;
      if (plt_processes_is_stop (message))
        g_cancellable_cancel (stop);
      else
        carry_out (message, stop);
    }
}
