/* The life of a job: read, compute, end. */
#include "core/format.h"
#include "core/job-private.h"

#include <glib/gi18n.h>

PltJob *
plt_job_new (PltRecord *record, PltHistory *history, PltSendFunc send, void *send_data)
{
  PltJob *job = g_new0 (PltJob, 1);

  job->record = record;
  job->cancellable = g_cancellable_new ();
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
             ? PLT_FLOAT64
             : (PltPrecision) plt_params_choice (job->record->params, "precision");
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

static void *
load (PltJob *job, GError **error)
{
  g_auto (GStrv) paths = plt_record_paths (job->record);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  const PltReading reading = { .paths = (const char *const *) paths,
                               .params = job->record->params,
                               .cancellable = job->cancellable,
                               .notices = notices };
  void *data = plt_kind_load (job->record->kind, &reading, error);

  for (size_t i = 0; i < notices->len; i++)
    plt_job_notice (job, "%s", (const char *) g_ptr_array_index (notices, i));
  return data;
}

static bool
load_and_run (PltJob *job, GError **error)
{
  const PltKind *kind = job->record->kind;

  job->started_us = g_get_monotonic_time ();
  job->record->status = PLT_STATUS_RUNNING;
  job->checksums = plt_checksums_start (job->record, job->cancellable);
  note_idle_params (job);
  plt_job_send (job);

  void *data = load (job, error);
  if (data == NULL)
    return false;
  job->loaded_us = g_get_monotonic_time ();
  job->record->data_description = kind->describe (data);
  plt_job_progress (job, NULL, 0, 0);

  const bool ok = kind->run (job, data, error);
  kind->free_data (data);
  return ok;
}

void
plt_job_execute (PltJob *job)
{
  g_autoptr (GError) error = NULL;

  if (plt_job_should_stop (job) || load_and_run (job, &error)
      || (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) && plt_job_should_stop (job)))
    job->record->status = job->heard_stop ? PLT_STATUS_STOPPED : PLT_STATUS_FINISHED;
  else
    plt_job_fail (job, error);
  if (job->record->status == PLT_STATUS_STOPPED)
    plt_job_set_ending (job, "stopped");

  g_clear_pointer (&job->gpu, plt_device_close);
  g_clear_pointer (&job->cpu, plt_device_close);
  plt_job_send_last (job);
}
