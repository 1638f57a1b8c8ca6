/* Decides where a job runs. */
#include "core/devices.h"
#include "core/job-private.h"
#include "core/params-private.h"
#include "cpu/device.h"

#include <glib/gi18n.h>

/* Loading CUDA's libraries and making a context. */
#define CUDA_START_SECONDS 0.7

PltDevice *
plt_job_cpu (PltJob *job)
{
  const PltParams *params = job->record->params;

  if (job->cpu == NULL)
    {
      const bool given = plt_params_is_given (params, "threads");

      job->cpu = plt_cpu_open (plt_cpu_best_isa (),
                               given ? (int32_t) plt_params_int (params, "threads") : 0);
      plt_job_choose_number (job, "threads", plt_cpu_n_threads (job->cpu));
    }
  return job->cpu;
}

static bool
gpu_would_win (PltJob *job, PltCost cost)
{
  const int64_t n_threads = CLAMP (cost.max_threads, 1, plt_cpu_n_threads (plt_job_cpu (job)));

  return cost.gpu_seconds + CUDA_START_SECONDS < cost.one_core_seconds / (double) n_threads;
}

static PltDevice *
open_fastest (PltJob *job, PltCost cost)
{
  g_autoptr (GError) error = NULL;
  int32_t n_gpus = 0;

  /* Having no GPU is ordinary; having one that will not start is worth a word. */
  if (gpu_would_win (job, cost) && plt_cuda_count (&n_gpus, NULL))
    job->gpu = plt_cuda_open (0, &error);
  if (error != NULL)
    plt_job_notice (job, _ ("The CPU was used, as the GPU did not start. %s"), error->message);
  return job->gpu != NULL ? job->gpu : plt_job_cpu (job);
}

PltDevice *
plt_job_open_device (PltJob *job, PltCost cost, GError **error)
{
  const char *wanted = plt_params_text (job->record->params, "device");
  PltDevice *device = NULL;

  g_return_val_if_fail (job->record->device == NULL, NULL);

  if (g_str_equal (wanted, "auto"))
    device = open_fastest (job, cost);
  else if (g_str_equal (wanted, "cpu"))
    device = plt_job_cpu (job);
  else
    device = job->gpu = plt_cuda_open (plt_device_ordinal (wanted), error);

  if (device != NULL)
    {
      job->record->device = g_strdup (device->id);
      job->record->device_model = g_strdup (device->model);
    }
  return device;
}
