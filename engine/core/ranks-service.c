/* An order is a parcel with a run's record. An empty letter dismisses a rank. */
#include "core/ranks-service.h"

#include "core/job-private.h"
#include "team/parcel.h"
#include "team/ranks.h"

#define POLL_US 1000

void
plt_job_send_order (const PltJob *job, int32_t rank)
{
  g_autoptr (PltUpdate) order = plt_update_new ();

  order->record = plt_record_copy (job->record);

  g_autoptr (GBytes) letter = plt_parcel_pack (order);
  plt_ranks ()->send (rank, letter);
}

static GBytes *
await_letter (void)
{
  GBytes *letter;
  int32_t from;

  while ((letter = plt_ranks ()->receive (&from)) == NULL)
    g_usleep (POLL_US);
  return letter;
}

static void
take_part (PltJob *job)
{
  g_autoptr (GError) error = NULL;
  bool changed;

  plt_job_join_ranks (job);
  if (plt_job_read (job, &changed, &error))
    plt_job_compute (job, &error);
  plt_job_leave_ranks (job, &error);
  plt_job_release (job);
}

void
plt_ranks_serve (GCancellable *stop)
{
  for (;;)
    {
      g_autoptr (GBytes) letter = await_letter ();
      if (g_bytes_get_size (letter) == 0)
        return;

      g_autoptr (PltUpdate) order = plt_parcel_unpack (letter);
      PltJob *job = plt_job_new (g_steal_pointer (&order->record), NULL, NULL, NULL);

      g_set_object (&job->cancellable, stop);
      take_part (job);
      plt_job_free (job);
    }
}

void
plt_ranks_dismiss (void)
{
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);

  for (int32_t rank = 1; rank < plt_ranks ()->team.n_members; rank++)
    plt_ranks ()->send (rank, nothing);
}
