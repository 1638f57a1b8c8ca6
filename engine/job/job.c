/* A job's state, and what a kind may ask of it. */
#include "base/format.h"
#include "job/job-private.h"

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
                 || plt_job_common_options (job).precision == PLT_ASKS_FLOAT64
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
plt_job_release (PltJob *job)
{
  g_clear_pointer (&job->data, job->record->kind->free_data);
  g_clear_pointer (&job->gpu_waker, g_thread_join);
  g_clear_pointer (&job->gpu, plt_device_close);
  g_clear_pointer (&job->cpu, plt_device_close);
}
