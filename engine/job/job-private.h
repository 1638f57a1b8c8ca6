/* A job's state, for engine/job and for engine/queue, which drives it. Kinds see only job.h. A job
 * belongs to the thread that executes it. */
#pragma once

#include "job/job.h"
#include "run/checksums.h"
#include "store/history.h"

/* Takes @update. Called on the thread that runs the job. */
typedef void (*PltSendFunc) (PltUpdate *update, void *data);

typedef enum
{
  PLT_JOB_NEW,
  PLT_JOB_RESUME,
  PLT_JOB_REVISE,
} PltJobPurpose;

struct PltJob
{
  int64_t id;                /* The run's. */
  GCancellable *cancellable; /* With the id, all that another thread may touch. */
  bool heard_stop;

  PltJobPurpose purpose;
  PltRecord *record;
  PltRun *earlier;
  void *data; /* The kind's form of the files. */

  /* Set during a transaction: the run is shown as this record has it, nothing is stored, and new
   * results are held back until plt_job_end_transaction(). So a failure loses nothing. */
  PltRecord *committed;

  PltTeam *team;           /* While it works with others. */
  int32_t place, n_places; /* Among the shards on this machine. */
  bool has_gpu_for_each;   /* Every MPI process can have its own. */
  double team_gpu_bytes;   /* What every shard may plan for on its card. */
  bool is_dispatched;      /* It is a run of a sweep, which one shard has to itself. */

  PltDevice *cpu, *gpu;
  PltDevice *device; /* One of those two, once it is chosen. */
  GThread *gpu_waker;
  PltChecksums *checksums;
  PltChecksums *last_read; /* Of followed files, as the results have them. Entered at the end. */

  PltHistory *history; /* NULL on a shard other than 0. */
  PltSendFunc send;    /* NULL if its reports go nowhere. */
  void *send_data;
  PltUpdate *gathering;
  GPtrArray *unstored;      /* Updates sent but not yet in the history. */
  bool sends_results_ahead; /* Of storing them, so that the receiver can use the time. */
  bool is_likely_brief;     /* Its start is not worth a write of its own. */
  bool has_backlog; /* The first of them is the sum of those that the history failed to take. */

  /* On the monotonic clock; 0 until it happens. */
  int64_t started_us, loaded_us, sent_us, stored_us;
  double store_seconds; /* How long storing last took. */
  clock_t sent_clock;   /* The process's, on all its threads. */

  /* The first progress in the current unit, from which the time left is judged. */
  int64_t first_progress_us, first_progress_done;
};

/* Takes @record, which has its id from @history. */
PltJob *plt_job_new (PltRecord *record, PltHistory *history, PltSendFunc send, void *send_data);
void plt_job_free (PltJob *job);

/* Starts CUDA on another thread, if the job may want it and has large files to read meanwhile. */
void plt_job_wake_gpu (PltJob *job);

/* Collective: every shard must call it before it opens a device. Left to choose, the shards use
 * GPUs only if each has its own, so that all choose alike. */
bool plt_job_agree_on_gpus (PltJob *job, GError **error);

/* Frees the data and closes the devices. */
void plt_job_release (PltJob *job);

/* Holds back what the job reports from now on. Unless it is resumed, it starts from no results. */
void plt_job_begin_transaction (PltJob *job);

/* Replaces the committed results by the new ones if it @succeeded, or else discards the new. */
void plt_job_end_transaction (PltJob *job, bool succeeded);

/* Sends a last update that leaves the run as it stood. Takes @refusal, which may be NULL. */
void plt_job_withdraw (PltJob *job, GError *refusal);

/* Sends what has been gathered, and stores it if that is due. */
void plt_job_send (PltJob *job);

/* Stores everything, and sends the last update. */
void plt_job_send_last (PltJob *job);

/* Sends and stores, as its own, what another process has made of the run. */
void plt_job_forward (PltJob *job, PltUpdate *update);

/* Marks the run as failed. */
void plt_job_fail (PltJob *job, const GError *error);

static inline double
plt_seconds_since (int64_t monotonic_us)
{
  return (double) (g_get_monotonic_time () - monotonic_us) / G_USEC_PER_SEC;
}

static inline PltCommonOptions
plt_job_common_options (const PltJob *job)
{
  return PLT_OPTIONS (PltCommonOptions, job->record->params);
}
