#include "queue/compute.h"

#include "queue/load.h"
#include "queue/team.h"
#include "run/inputs.h"
#include "run/run-json.h"

#include <glib/gi18n.h>

static void
note_idle_params (PltJob *job)
{
  const PltParams *params = job->record->params;

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (plt_params_is_given (params, param->key) && !plt_params_applies (params, param))
        plt_job_notice (job, _ ("⟦--%s⟧ has no effect on this run."), param->key);
    }
}

bool
plt_job_read (PltJob *job, bool *changed, GError **error)
{
  const PltKind *kind = job->record->kind;
  g_auto (GStrv) paths = plt_record_paths (job->record);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PltColumnReport) columns = plt_column_report_new (false);
  const PltReading reading = { .paths = (const char *const *) paths,
                               .params = job->record->params,
                               .cancellable = job->cancellable,
                               .notices = notices,
                               .processes = job->team,
                               .columns = columns };

  const bool was_loaded = job->data != NULL;

  job->started_us = g_get_monotonic_time ();
  job->loaded_us = 0;
  *changed = true;
  plt_inputs_begin_noting (job->record);
  if (!was_loaded)
    job->data = plt_load_data (kind, job->history, &reading, error);
  else if (!kind->refresh (job->data, &reading, changed, error))
    g_clear_pointer (&job->data, kind->free_data);
  plt_inputs_end_noting ();
  job->record->has_all_inputs = job->data != NULL;

  if (columns->n_columns > 0)
    {
      g_free (job->record->columns);
      job->record->columns = plt_columns_to_json (columns);
    }

  note_idle_params (job);
  if (was_loaded)
    plt_reading_join_notices (&reading);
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
