#include "queue/execute.h"

#include "queue/compute.h"
#include "queue/follow.h"
#include "queue/team.h"
#include "run/inputs.h"
#include "run/lineage.h"
#include "store/copies.h"

#include <glib/gi18n.h>

bool
plt_job_runs_beside_queue (const PltJob *job)
{
  return job->record->kind->beside_queue || job->purpose == PLT_JOB_REVISE
         || plt_job_follows_files (job);
}

static bool
keep_copy (PltJob *job, const PltRun *run, GError **error)
{
  const int64_t id = plt_copies_keep (job->history, run, error);

  if (id != 0)
    plt_job_notice (job, _ ("The earlier result was kept as run %jd."), (intmax_t) id);
  return id != 0;
}

/* Results of data that is gone could not be computed again. */
static bool
keep_before_revising (PltJob *job, GError **error)
{
  g_autoptr (PltRun) stored = plt_history_load (job->history, job->id, error);

  return stored != NULL
         && (stored->record->status != PLT_STATUS_FINISHED || keep_copy (job, stored, error));
}

/* Carrying on from other data would be silently wrong. Computing afresh from it is not. */
static bool
compare_inputs (PltJob *job, GError **error)
{
  if (job->checksums != NULL)
    plt_checksums_finish (g_steal_pointer (&job->checksums), job->record);
  if (g_cancellable_set_error_if_cancelled (job->cancellable, error))
    return false;

  g_autoptr (GArray) changes = plt_inputs_compare (job->committed, job->record);
  if (changes->len == 0)
    return true;

  const bool is_resumed = job->purpose == PLT_JOB_RESUME;
  g_autofree char *sentence = plt_inputs_describe_changes (
      changes, is_resumed ? _ ("the run began") : _ ("the run was first computed"));
  if (is_resumed)
    return plt_refuse_input (error, _ ("%s Put the files back as they were, or start a new run."),
                             sentence);
  plt_job_notice (job, "%s", sentence);
  return keep_before_revising (job, error);
}

static bool
take_up_earlier_run (PltJob *job, GError **error)
{
  if ((job->earlier = plt_history_load (job->history, job->id, error)) == NULL
      || (job->earlier->record->status == PLT_STATUS_FINISHED
          && !keep_copy (job, job->earlier, error)))
    return false;
  plt_lineage_begin (job->record, job->earlier->record);
  plt_job_end_transaction (job, true);
  return true;
}

/* Once the files are read, Stop waits for their checksums: resuming will need them. */
static bool
read_inputs (PltJob *job, GError **error)
{
  bool changed;

  if (plt_job_follows_files (job))
    {
      if (!plt_job_read (job, &changed, error))
        return false;
      job->last_read = plt_checksums_start (job->record, NULL);
      return true;
    }

  PltChecksums *of_named = plt_checksums_start (job->record, NULL);
  const bool is_read = plt_job_read (job, &changed, error);

  job->checksums = plt_checksums_start (job->record, of_named);
  if (!is_read && g_cancellable_is_cancelled (job->cancellable))
    plt_checksums_cancel (job->checksums);
  return is_read;
}

static bool
read_and_compute (PltJob *job, GError **error)
{
  if (job->purpose != PLT_JOB_NEW
      && !plt_history_confirm_claim (job->history, job->id, job->cancellable, error))
    return false;
  job->record->status = PLT_STATUS_RUNNING;
  plt_inputs_reset (job->record);
  plt_lineage_begin (job->record, job->purpose == PLT_JOB_NEW ? job->record : NULL);
  if (job->is_likely_brief)
    job->stored_us = g_get_monotonic_time ();
  plt_job_send (job);
  plt_job_join_processes (job);
  plt_job_wake_gpu (job);

  if (!read_inputs (job, error) || (job->purpose != PLT_JOB_NEW && !compare_inputs (job, error))
      || (job->purpose == PLT_JOB_RESUME && !take_up_earlier_run (job, error))
      || !plt_job_compute (job, error))
    return false;
  if (job->heard_stop)
    return true;

  if (job->purpose == PLT_JOB_REVISE)
    plt_job_end_transaction (job, true);
  if (plt_job_follows_files (job))
    plt_job_follow (job);
  return true;
}

/* Takes @failure, which may be NULL. */
static void
report_end (PltJob *job, GError *failure)
{
  g_autoptr (GError) error = failure;

  if (job->committed != NULL)
    {
      plt_job_withdraw (job, g_steal_pointer (&error));
      return;
    }
  if (error != NULL)
    plt_job_fail (job, error);
  else
    job->record->status = job->heard_stop ? PLT_STATUS_STOPPED : PLT_STATUS_FINISHED;
  if (job->record->status == PLT_STATUS_STOPPED)
    plt_job_set_ending (job, "stopped");
  plt_job_send_last (job);
}

void
plt_job_execute (PltJob *job)
{
  g_autoptr (GError) error = NULL;

  if (!plt_job_should_stop (job) && !read_and_compute (job, &error)
      && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) && plt_job_should_stop (job))
    g_clear_error (&error);

  plt_job_leave_processes (job, &error);

  /* Freeing gigabytes takes a while, in which the receiver can already write the results. */
  if (!job->sends_results_ahead)
    plt_job_release (job);
  if (job->checksums != NULL)
    plt_checksums_finish (g_steal_pointer (&job->checksums), job->record);
  if (job->last_read != NULL)
    plt_checksums_finish (g_steal_pointer (&job->last_read), job->record);

  report_end (job, g_steal_pointer (&error));
  plt_job_release (job);
}

void
plt_job_execute_alone (PltJob *job, int32_t place, int32_t n_places)
{
  job->is_dispatched = true;
  job->place = place;
  job->n_places = n_places;
  plt_job_execute (job);
}
