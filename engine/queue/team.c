#include "queue/team.h"

#include "device/devices.h"
#include "device/processes.h"
#include "device/team-threads.h"
#include "queue/process-messages.h"
#include "queue/update-codec.h"

/* A shard that was stopped says so in leaving, since the others may be waiting for it. */
static void
state_reason (const PltJob *job, GError **reason)
{
  if (*reason != NULL ? g_error_matches (*reason, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                      : job->heard_stop)
    {
      g_clear_error (reason);
      g_set_error_literal (reason, PLT_TEAM_STOPPED, 0, "stopped");
    }
}

/* Takes the team's @outcome, which may be NULL. */
static bool
accept_outcome (PltJob *job, GError *outcome, GError **error)
{
  job->team = NULL;
  job->heard_stop = outcome != NULL && outcome->domain == PLT_TEAM_STOPPED;
  if (job->heard_stop)
    g_clear_error (&outcome);
  if (outcome != NULL)
    g_propagate_error (error, outcome);
  return outcome == NULL;
}

/* Returns: (transfer full): the job of another thread, which borrows what @lead has read. */
static PltJob *
lend_to_shard (const PltJob *lead, int32_t shard)
{
  PltJob *job = plt_job_new (plt_record_copy (lead->record), NULL, NULL, NULL);

  g_set_object (&job->cancellable, lead->cancellable);
  job->earlier = lead->earlier;
  job->data = lead->data;
  job->place = shard;
  job->n_places = lead->n_places;
  return job;
}

static bool
run_shard (PltTeam *team, void *jobs, GError **error)
{
  PltJob *job = ((PltJob **) jobs)[team->shard];

  job->team = team;
  if (plt_job_agree_on_gpus (job, error))
    job->record->kind->run (job, job->data, error);
  state_reason (job, error);
  if (team->shard > 0)
    {
      job->earlier = job->data = NULL;
      plt_job_release (job);
      plt_job_free (job);
    }
  return *error == NULL;
}

static bool
run_in_threads (PltJob *lead, int32_t n_shards, GError **error)
{
  g_autofree PltJob **jobs = g_new (PltJob *, n_shards);
  GError *outcome = NULL;

  lead->n_places = n_shards;
  for (int32_t shard = 0; shard < n_shards; shard++)
    jobs[shard] = shard == 0 ? lead : lend_to_shard (lead, shard);
  plt_team_run_threads (n_shards, run_shard, jobs, &outcome);
  return accept_outcome (lead, outcome, error);
}

/* Only process 0 has the history. */
static bool
share_earlier_run (PltJob *job, GError **error)
{
  g_autoptr (GBytes) mine =
      job->earlier != NULL ? plt_run_encode (job->earlier) : g_bytes_new (NULL, 0);
  g_autoptr (GBytes) encoded = plt_team_gather (
      job->team, PLT_TEAM_ALL, g_bytes_get_data (mine, NULL), g_bytes_get_size (mine), error);

  if (encoded != NULL && g_bytes_get_size (encoded) > 0 && job->earlier == NULL)
    {
      g_autoptr (PltUpdate) whole = plt_update_decode (encoded);

      job->earlier = plt_run_new (whole->record);
      plt_run_apply (job->earlier, whole);
    }
  return encoded != NULL;
}

bool
plt_job_run_kind (PltJob *job, GError **error)
{
  const int32_t n_shards = plt_device_list (plt_job_common_options (job).device).n_entries;

  if (job->team != NULL)
    return share_earlier_run (job, error) && plt_job_agree_on_gpus (job, error)
           && job->record->kind->run (job, job->data, error);
  if (n_shards > 1 && !job->is_dispatched)
    return run_in_threads (job, n_shards, error);
  return job->record->kind->run (job, job->data, error);
}

void
plt_job_join_processes (PltJob *job)
{
  PltProcesses *processes = plt_processes ();

  if (processes == NULL || job->is_dispatched)
    return;
  job->team = &processes->team;
  job->place = processes->place;
  job->n_places = processes->n_places;
  for (int32_t process = 1; processes->team.shard == 0 && process < processes->team.n_shards;
       process++)
    plt_processes_order (process, job->record);
}

void
plt_job_leave_processes (PltJob *job, GError **error)
{
  g_autoptr (GError) reason = NULL;
  GError *outcome = NULL;

  if (job->team == NULL)
    return;
  reason = g_steal_pointer (error);
  state_reason (job, &reason);
  plt_team_leave (job->team, reason, &outcome);
  plt_processes ()->reset_alarm ();
  accept_outcome (job, outcome, error);
}
