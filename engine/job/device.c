/* Decides where a job runs. */
#include "cpu/device.h"
#include "device/devices.h"
#include "device/memory.h"
#include "device/processes.h"
#include "job/job-private.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

/* Loading CUDA's libraries and making a context. */
#define CUDA_START_SECONDS 0.7

/* Files that take a good part of that to read, and for which a GPU is nearly always the choice. */
#define LARGE_INPUT_BYTES (128 << 20)

/* A job of about a second, where the choice is close, gains only this power of its threads. */
#define THREAD_SCALING 0.6

/* A launcher may already have confined this process to its part of the machine. */
static int32_t
count_own_processors (const PltJob *job)
{
  const int32_t n_allowed = omp_get_num_procs ();
  const int32_t n_shared =
      plt_processes () != NULL ? (int32_t) sysconf (_SC_NPROCESSORS_ONLN) : n_allowed;

  return CLAMP (n_shared / job->n_places, 1, n_allowed);
}

PltDevice *
plt_job_cpu (PltJob *job)
{
  const PltParams *params = job->record->params;

  if (job->cpu == NULL)
    {
      const PltCommonOptions options = plt_job_common_options (job);

      job->cpu =
          plt_cpu_open (plt_cpu_best_isa (),
                        options.gave_threads ? options.n_threads : count_own_processors (job));
      job->cpu->memory_bytes = (uint64_t) plt_memory_on_host (params);
      plt_job_choose_number (job, "threads", plt_cpu_n_threads (job->cpu));
    }
  return job->cpu;
}

/* The shards on one machine take the GPUs listed, or else all of them, in turn. */
static PltDevice *
open_gpu (PltJob *job, GError **error)
{
  const PltParams *params = job->record->params;
  const PltDeviceList list = plt_device_list (plt_job_common_options (job).device);
  int32_t n_gpus = 0;

  if (!plt_cuda_count (&n_gpus, error))
    return NULL;
  job->gpu = plt_cuda_open (
      list.n_entries > 0 ? list.ordinals[job->place % list.n_entries] : job->place % n_gpus, error);
  if (job->gpu != NULL)
    job->gpu->memory_bytes =
        (uint64_t) fmin ((double) job->gpu->memory_bytes, plt_memory_limit (params));
  return job->gpu;
}

static int64_t
count_input_bytes (const PltRecord *record)
{
  int64_t n_bytes = 0;
  GStatBuf file;

  for (size_t i = 0; i < record->inputs->len; i++)
    if (g_stat (g_array_index (record->inputs, PltInput, i).path, &file) == 0)
      n_bytes += file.st_size;
  return n_bytes;
}

/* CUDA keeps the context. Any failure is met again, and reported, when the job opens its device. */
static void *
wake_gpu (void *ordinal)
{
  PltDevice *gpu = plt_cuda_open (GPOINTER_TO_INT (ordinal), NULL);

  g_clear_pointer (&gpu, plt_device_close);
  return NULL;
}

void
plt_job_wake_gpu (PltJob *job)
{
  const char *wanted = plt_job_common_options (job).device;

  if (job->team == NULL && !job->is_dispatched && !g_str_has_prefix (wanted, "cpu")
      && count_input_bytes (job->record) >= LARGE_INPUT_BYTES)
    job->gpu_waker =
        g_thread_new ("wake GPU", wake_gpu, GINT_TO_POINTER (plt_device_list (wanted).ordinals[0]));
}

static bool
prefers_gpu (PltJob *job, PltCost cost)
{
  const int64_t n_threads = CLAMP (cost.max_threads, 1, plt_cpu_n_threads (plt_job_cpu (job)));

  /* The bits of a resumed run repeat only on the device that began it. */
  if (job->earlier != NULL && job->earlier->record->device != NULL)
    return !g_str_equal (job->earlier->record->device, "cpu");
  return cost.gpu_seconds + CUDA_START_SECONDS
         < cost.one_core_seconds / pow ((double) n_threads, THREAD_SCALING);
}

static PltDevice *
open_fastest (PltJob *job, PltCost cost)
{
  g_autoptr (GError) error = NULL;
  int32_t n_gpus = 0;

  /* Having no GPU is ordinary; having one that will not start is worth a word. */
  if (prefers_gpu (job, cost) && plt_cuda_count (&n_gpus, NULL))
    open_gpu (job, &error);
  if (error != NULL)
    plt_job_notice (job, _ ("The CPU was used, as the GPU did not start. %s"), error->message);
  return job->gpu != NULL ? job->gpu : plt_job_cpu (job);
}

static PltDevice *
open_tensor_cores (PltJob *job, GError **error)
{
  if (open_gpu (job, error) == NULL)
    g_prefix_error (error, _ ("The CPU has no %s products, so choose float32 or float64. "),
                    plt_job_common_options (job).precision_name);
  return job->gpu;
}

static PltDevice *
open_wanted (PltJob *job, PltCost cost, GError **error)
{
  const char *wanted = plt_job_common_options (job).device;

  if (!g_str_equal (wanted, "auto"))
    return g_str_has_prefix (wanted, "cpu") ? plt_job_cpu (job) : open_gpu (job, error);
  if (plt_job_products (job) != PLT_PRODUCTS_EXACT)
    return open_tensor_cores (job, error);
  if (job->team == NULL)
    return open_fastest (job, cost);
  return job->has_gpu_for_each && isfinite (cost.gpu_seconds) ? open_gpu (job, error)
                                                              : plt_job_cpu (job);
}

/* Returns: (transfer full): "NVIDIA H100", or for a team "4 × NVIDIA H100". */
static char *
describe_model (const PltJob *job)
{
  if (job->team == NULL)
    return g_strdup (job->device->model);
  return g_strdup_printf ("%d × %s", job->team->n_shards, job->device->model);
}

static const char *
name_device (const PltJob *job)
{
  const bool is_list = job->team != NULL && job->team->is_one_process && job->device == job->gpu;

  return is_list ? plt_job_common_options (job).device : job->device->id;
}

PltDevice *
plt_job_open_device (PltJob *job, PltCost cost, GError **error)
{
  PltRecord *record = job->record;

  if (job->device == NULL && (job->device = open_wanted (job, cost, error)) == NULL)
    return NULL;

  char *model = describe_model (job);
  if (job->earlier != NULL && record->device != NULL && !g_str_equal (record->device_model, model))
    plt_job_notice (job, _ ("The run began on %s and went on with %s."), record->device_model,
                    model);
  g_free (record->device);
  g_free (record->device_model);
  record->device = g_strdup (name_device (job));
  record->device_model = model;
  return job->device;
}
