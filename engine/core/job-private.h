/* A job as the queue sees it, and as the files that implement it do. */
#pragma once

#include "core/checksums.h"
#include "core/job.h"
#include "store/history.h"

/* Takes @update. Called on the thread that runs the job. */
typedef void (*PltSendFunc) (PltUpdate *update, void *data);

struct PltJob
{
  PltRecord *record;
  GCancellable *cancellable; /* With the record's id, all that another thread may touch. */
  bool heard_stop;

  PltDevice *cpu, *gpu;
  PltChecksums *checksums;

  PltHistory *history;
  PltSendFunc send;
  void *send_data;
  PltUpdate *gathering;
  GPtrArray *unstored; /* Updates sent but not yet in the history. */

  /* On the monotonic clock; 0 until it happens. */
  int64_t started_us, loaded_us, sent_us, stored_us;

  /* The first progress in the current unit, from which the time left is judged. */
  int64_t first_progress_us, first_progress_done;
};

/* Takes @record, which is already in @history. */
PltJob *plt_job_new (PltRecord *record, PltHistory *history, PltSendFunc send, void *send_data);
void plt_job_free (PltJob *job);

/* Reads, computes and stores. A job that was cancelled beforehand just ends as Stopped. */
void plt_job_execute (PltJob *job);

/* Sends what has been gathered, and stores it if that is due. */
void plt_job_send (PltJob *job);

/* Stores everything, and sends the last update. */
void plt_job_send_last (PltJob *job);

/* Marks the run as failed. */
void plt_job_fail (PltJob *job, const GError *error);

static inline double
plt_seconds_since (int64_t monotonic_us)
{
  return (double) (g_get_monotonic_time () - monotonic_us) / G_USEC_PER_SEC;
}
