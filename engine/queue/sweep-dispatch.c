#include "queue/sweep-dispatch.h"

#include "device/devices.h"
#include "device/processes.h"
#include "queue/execute.h"
#include "queue/process-messages.h"
#include "queue/update-codec.h"

typedef struct
{
  PltRecord *first;
  PltNextJobFunc next;
  void *data;
} Sweep;

/* A device of this process, or another process. */
typedef struct
{
  const Sweep *sweep;
  PltJob *job; /* Its current one, or NULL. */
  int32_t place, n_places;
  GThread *thread;
} Worker;

static const char *
device_of (const PltRecord *record)
{
  return PLT_OPTIONS (PltCommonOptions, record->params).device;
}

static int32_t
count_workers (const PltRecord *record)
{
  return plt_processes () != NULL ? plt_processes ()->team.n_shards
                                  : plt_device_list (device_of (record)).n_entries;
}

bool
plt_sweep_can_dispatch (const PltRecord *first, const PltJob *job)
{
  const PltRecord *record = job->record;

  return job->purpose == PLT_JOB_NEW && first->sweep != NULL && count_workers (first) > 1
         && g_strcmp0 (record->sweep, first->sweep) == 0
         && g_str_equal (device_of (record), device_of (first));
}

static bool
take_next_job (Worker *worker)
{
  if (worker->job != NULL)
    plt_job_free (worker->job);
  worker->job = worker->sweep->next (worker->sweep->first, worker->sweep->data);
  return worker->job != NULL;
}

static void *
work_here (void *data)
{
  Worker *worker = data;

  while (worker->job != NULL)
    {
      plt_job_execute_alone (worker->job, worker->place, worker->n_places);
      take_next_job (worker);
    }
  return NULL;
}

/* Returns: whether the process still has a run afterwards. */
static bool
relay_update (Worker *worker, int32_t process, GBytes *message)
{
  g_autoptr (PltUpdate) update = plt_update_decode (message);
  const bool is_last = plt_status_is_over (update->record->status);

  plt_job_forward (worker->job, update);
  if (is_last && take_next_job (worker))
    plt_processes_order (process, worker->job->record);
  return worker->job != NULL;
}

/* Another process's job stays here, to pass that process's updates on as its own. */
static void
work_on_processes (Worker *workers, int32_t n_processes)
{
  int32_t n_busy = 0, process;
  bool has_stopped = false;

  for (process = 1; process < n_processes && workers[process].job != NULL; process++, n_busy++)
    plt_processes_order (process, workers[process].job->record);
  while (n_busy > 0)
    {
      g_autoptr (GBytes) message = plt_processes_await_message (&process);

      n_busy -= !relay_update (&workers[process], process, message);
      if (!has_stopped && workers[process].job != NULL
          && plt_job_should_stop (workers[process].job))
        {
          plt_processes_stop ();
          has_stopped = true;
        }
    }
}

void
plt_sweep_dispatch (PltJob *first, PltNextJobFunc next, void *data)
{
  g_autoptr (PltRecord) record = plt_record_copy (first->record);
  const Sweep sweep = { record, next, data };
  const PltProcesses *processes = plt_processes ();
  const int32_t n_workers = count_workers (record), n_here = processes != NULL ? 1 : n_workers;
  g_autofree Worker *workers = g_new (Worker, n_workers);

  for (int32_t i = 0; i < n_workers; i++)
    workers[i] = (Worker){ .sweep = &sweep,
                           .job = i == 0 ? first : next (record, data),
                           .place = i,
                           .n_places = processes != NULL ? processes->n_places : n_workers };
  for (int32_t i = 0; i < n_here; i++)
    workers[i].thread = g_thread_new ("sweep", work_here, &workers[i]);
  if (processes != NULL)
    work_on_processes (workers, n_workers);
  for (int32_t i = 0; i < n_here; i++)
    g_thread_join (workers[i].thread);
}
