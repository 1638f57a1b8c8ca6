#include "queue/follow.h"

#include "queue/compute.h"

#include <glib/gi18n.h>
#include <math.h>

#define POLL_MS 500

bool
plt_job_follows_files (const PltJob *job)
{
  return plt_job_common_options (job).follows_files;
}

/* GLib guards the descriptor with a lock that ThreadSanitizer cannot see. Held from here until the
 * cancellable is freed, it is opened before the job's thread starts and closed after it ends. */
void
plt_job_prepare_to_follow (PltJob *job)
{
  if (plt_job_follows_files (job))
    g_cancellable_get_fd (job->cancellable);
}

/* Returns: false once the job is stopped. */
static bool
pause_between_polls (PltJob *job)
{
  GPollFD stop = { .fd = g_cancellable_get_fd (job->cancellable), .events = G_IO_IN };

  g_poll (&stop, 1, POLL_MS);
  g_cancellable_release_fd (job->cancellable);
  return !plt_job_should_stop (job);
}

/* Ends the transaction. The checksums are begun at once, since the files may soon grow again. */
static void
compute_anew (PltJob *job, GError **error)
{
  PltChecksums *checksums = plt_checksums_start (job->record, NULL);
  const bool succeeded = plt_job_compute (job, error) && !job->heard_stop;

  plt_checksums_discard (succeeded ? job->last_read : checksums);
  if (succeeded)
    job->last_read = checksums;
  plt_job_end_transaction (job, succeeded);
}

/* Returns: whether the run has to be shown anew. */
static bool
catch_up (PltJob *job)
{
  g_autoptr (GError) error = NULL;
  const uint32_t n_notices = job->record->notices->len;
  bool changed = false;

  plt_job_begin_transaction (job);
  const bool files_grew = plt_job_read (job, &changed, &error) && changed;
  if (files_grew)
    compute_anew (job, &error);
  else
    plt_job_end_transaction (job, false);

  /* A sampler that starts again leaves its file unusable for a moment, so following goes on. */
  if (error != NULL && !plt_job_should_stop (job))
    plt_job_notice (job, _ ("These results are of the files as they were before. %s"),
                    error->message);
  return files_grew || job->record->notices->len != n_notices;
}

static void
show_and_wait (PltJob *job)
{
  job->record->progress = (PltProgress){ .seconds_left = NAN, .is_following = true };
  job->stored_us = 0; /* There may be no later update to store it with. */
  plt_job_send (job);
  job->started_us = 0; /* Waiting is not computing. */
}

void
plt_job_follow (PltJob *job)
{
  show_and_wait (job);
  while (pause_between_polls (job))
    if (catch_up (job))
      show_and_wait (job);
}
