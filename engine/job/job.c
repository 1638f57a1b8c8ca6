/* The life of a job: read, compute, end. */
#include "base/format.h"
#include "base/params-private.h"
#include "io/bytes/reading.h"
#include "job/job-private.h"
#include "run/inputs.h"
#include "run/lineage.h"
#include "store/copies.h"

#include <glib/gi18n.h>

PltJob *
plt_job_new (PltRecord *record, PltHistory *history, PltSendFunc send, void *send_data)
{
  PltJob *job = g_new0 (PltJob, 1);

  job->id = record->id;
  job->record = record;
  job->cancellable = g_cancellable_new ();
  job->n_places = 1;
  job->history = history;
  job->send = send;
  job->send_data = send_data;
  job->gathering = plt_update_new ();
  job->unstored = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_update_unref);
  return job;
}

void
plt_job_free (PltJob *job)
{
  plt_record_free (job->record);
  plt_run_free (job->earlier);
  g_object_unref (job->cancellable);
  plt_update_unref (job->gathering);
  g_ptr_array_unref (job->unstored);
  g_free (job);
}

const PltParams *
plt_job_params (const PltJob *job)
{
  return job->record->params;
}

PltPrecision
plt_job_precision (const PltJob *job)
{
  return job->record->kind->always_float64
                 || plt_params_is (job->record->params, "precision", "float64")
             ? PLT_FLOAT64
             : PLT_FLOAT32;
}

PltProducts
plt_job_products (const PltJob *job)
{
  return plt_params_products (job->record->params);
}

const PltRun *
plt_job_earlier (const PltJob *job)
{
  return job->earlier;
}

void
plt_job_choose (PltJob *job, const char *key, const char *text)
{
  plt_params_choose (job->record->params, key, text);
}

void
plt_job_choose_number (PltJob *job, const char *key, double value)
{
  plt_job_choose (job, key, plt_format_exact (value).text);
}

bool
plt_job_should_stop (PltJob *job)
{
  job->heard_stop = g_cancellable_is_cancelled (job->cancellable);
  if (job->team != NULL && job->heard_stop)
    job->team->raise_alarm (job->team);
  else if (job->team != NULL)
    job->heard_stop = job->team->hears_alarm (job->team);
  return job->heard_stop;
}

PltTeam *
plt_job_team (const PltJob *job)
{
  return job->team;
}

bool
plt_job_all_stop (PltJob *job)
{
  double goes_on = !plt_job_should_stop (job);

  job->heard_stop = !plt_team_least (job->team, &goes_on, NULL) || goes_on == 0;
  return job->heard_stop;
}

void
plt_job_fail (PltJob *job, const GError *error)
{
  job->record->status = PLT_STATUS_FAILED;
  job->record->error_code = error->domain == PLT_ERROR ? error->code : PLT_ERROR_INPUT;
  plt_job_set_verdict (job, false, "%s", error->message);
}

static void
note_idle_params (PltJob *job)
{
  const PltParams *params = job->record->params;

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (plt_params_is_given (params, param->key) && !plt_params_applies (params, param))
        plt_job_notice (job, _ ("--%s has no effect on this run."), param->key);
    }
}

bool
plt_job_read (PltJob *job, bool *changed, GError **error)
{
  const PltKind *kind = job->record->kind;
  g_auto (GStrv) paths = plt_record_paths (job->record);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  const PltReading reading = { .paths = (const char *const *) paths,
                               .params = job->record->params,
                               .cancellable = job->cancellable,
                               .notices = notices,
                               .processes = job->team };

  job->started_us = g_get_monotonic_time ();
  job->loaded_us = 0;
  *changed = true;
  plt_inputs_begin_noting (job->record);
  if (job->data == NULL)
    job->data = plt_kind_load (kind, job->history, &reading, error);
  else if (!kind->refresh (job->data, &reading, changed, error))
    g_clear_pointer (&job->data, kind->free_data);
  plt_inputs_end_noting ();
  job->record->has_all_inputs = job->data != NULL;

  note_idle_params (job);
  for (size_t i = 0; i < notices->len; i++)
    plt_job_notice (job, "%s", (const char *) g_ptr_array_index (notices, i));
  return job->data != NULL;
}

bool
plt_job_compute (PltJob *job, GError **error)
{
  job->loaded_us = g_get_monotonic_time ();
  g_free (job->record->data_description);
  job->record->data_description = job->record->kind->describe (job->data);
  plt_job_progress (job, NULL, 0, 0);
  return plt_job_run_kind (job, error);
}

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

void
plt_job_release (PltJob *job)
{
  g_clear_pointer (&job->data, job->record->kind->free_data);
  g_clear_pointer (&job->gpu_waker, g_thread_join);
  g_clear_pointer (&job->gpu, plt_device_close);
  g_clear_pointer (&job->cpu, plt_device_close);
}

void
plt_job_execute (PltJob *job)
{
  g_autoptr (GError) error = NULL;

  if (!plt_job_should_stop (job) && !read_and_compute (job, &error)
      && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) && plt_job_should_stop (job))
    g_clear_error (&error);

  plt_job_leave_processes (job, &error);
  plt_job_release (job);
  if (job->checksums != NULL)
    plt_checksums_finish (g_steal_pointer (&job->checksums), job->record);
  if (job->last_read != NULL)
    plt_checksums_finish (g_steal_pointer (&job->last_read), job->record);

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
