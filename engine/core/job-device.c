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
prefers_gpu (PltJob *job, PltCost cost)
{
  const int64_t n_threads = CLAMP (cost.max_threads, 1, plt_cpu_n_threads (plt_job_cpu (job)));

  /* The bits of a resumed run repeat only on the device that began it. */
  if (job->earlier != NULL && job->earlier->record->device != NULL)
    return !g_str_equal (job->earlier->record->device, "cpu");
  return cost.gpu_seconds + CUDA_START_SECONDS < cost.one_core_seconds / (double) n_threads;
}

static PltDevice *
open_fastest (PltJob *job, PltCost cost)
{
  g_autoptr (GError) error = NULL;
  int32_t n_gpus = 0;

  /* Having no GPU is ordinary; having one that will not start is worth a word. */
  if (prefers_gpu (job, cost) && plt_cuda_count (&n_gpus, NULL))
    job->gpu = plt_cuda_open (0, &error);
  if (error != NULL)
    plt_job_notice (job, _ ("The CPU was used, as the GPU did not start. %s"), error->message);
  return job->gpu != NULL ? job->gpu : plt_job_cpu (job);
}

static PltDevice *
open_tensor_cores (PltJob *job, GError **error)
{
  job->gpu = plt_cuda_open (0, error);
  if (job->gpu == NULL)
    g_prefix_error (error, _ ("The CPU has no %s products, so choose float32 or float64. "),
                    plt_params_text (job->record->params, "precision"));
  return job->gpu;
}

static PltDevice *
open_wanted (PltJob *job, PltCost cost, GError **error)
{
  const char *wanted = plt_params_text (job->record->params, "device");

  if (g_str_equal (wanted, "auto"))
    return plt_job_products (job) == PLT_PRODUCTS_EXACT ? open_fastest (job, cost)
                                                        : open_tensor_cores (job, error);
  if (g_str_equal (wanted, "cpu"))
    return plt_job_cpu (job);
  return job->gpu = plt_cuda_open (plt_device_ordinal (wanted), error);
}

PltDevice *
plt_job_open_device (PltJob *job, PltCost cost, GError **error)
{
  PltRecord *record = job->record;

  if (job->device == NULL && (job->device = open_wanted (job, cost, error)) == NULL)
    return NULL;
  if (job->earlier != NULL && record->device != NULL
      && !g_str_equal (record->device_model, job->device->model))
    plt_job_notice (job, _ ("The run began on %s and went on with %s."), record->device_model,
                    job->device->model);
  g_free (record->device);
  g_free (record->device_model);
  record->device = g_strdup (job->device->id);
  record->device_model = g_strdup (job->device->model);
  return job->device;
}
