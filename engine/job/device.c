/* Decides where a job runs. */
#include "cpu/device.h"
#include "device/choice.h"
#include "device/devices.h"
#include "device/memory.h"
#include "device/processes.h"
#include "device/threads.h"
#include "job/job-private.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>

/* Files that take about as long to read as CUDA to start, and for which a GPU is nearly always the
 * choice. */
#define LARGE_INPUT_BYTES (128 << 20)

/* Shards that are threads divide their process's share. */
static int32_t
count_own_processors (const PltJob *job)
{
  return MAX (plt_default_threads () / (plt_processes () != NULL ? 1 : job->n_places), 1);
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

typedef struct
{
  int32_t ordinal;
  PltCard card;
} Gpu;

/* The shards on one machine take the GPUs listed, or else all that they see, in turn. */
static bool
find_gpu (const PltJob *job, Gpu *gpu, GError **error)
{
  const PltDeviceList list = plt_device_list (plt_job_common_options (job).device);
  int32_t n_gpus = 0;

  if (!plt_cuda_count (&n_gpus, error))
    return false;
  gpu->ordinal =
      list.n_entries > 0 ? list.ordinals[job->place % list.n_entries] : job->place % n_gpus;
  return plt_cuda_describe (gpu->ordinal, &gpu->card, error);
}

static double
count_gpu_bytes (const PltJob *job, const Gpu *gpu)
{
  return fmin (job->team != NULL ? job->team_gpu_bytes : plt_card_budget (&gpu->card, 1),
               plt_memory_limit (job->record->params));
}

static PltDevice *
open_found_gpu (PltJob *job, const Gpu *gpu, GError **error)
{
  const double n_bytes = fmin (count_gpu_bytes (job, gpu), (double) gpu->card.total_bytes);

  if (n_bytes == 0)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_MEMORY,
                         _ ("The GPU is out of memory. Close other programs that use it, "
                            "or run on the CPU."));
  else if ((job->gpu = plt_cuda_open (gpu->ordinal, error)) != NULL)
    job->gpu->memory_bytes = (uint64_t) n_bytes;
  return job->gpu;
}

static PltDevice *
open_gpu (PltJob *job, GError **error)
{
  Gpu gpu;

  return find_gpu (job, &gpu, error) ? open_found_gpu (job, &gpu, error) : NULL;
}

bool
plt_job_agree_on_gpus (PltJob *job, GError **error)
{
  const char *wanted = plt_job_common_options (job).device;
  const int32_t n_shards = job->team->n_shards;
  Gpu gpu = { 0 };

  if (g_str_has_prefix (wanted, "cpu"))
    return true;

  /* A shard that must have a GPU meets any failure again, and reports it, when it opens one. */
  const PltCard own = find_gpu (job, &gpu, NULL) ? gpu.card : (PltCard){ 0 };
  g_autoptr (GBytes) cards = plt_team_gather (job->team, PLT_TEAM_ALL, &own, sizeof own, error);
  if (cards == NULL)
    return false;

  const PltCardSharing sharing = plt_share_cards (g_bytes_get_data (cards, NULL), n_shards);
  job->team_gpu_bytes = sharing.budget;
  job->has_gpu_for_each = sharing.n_cards == n_shards;
  if (g_str_equal (wanted, "auto") && plt_job_products (job) == PLT_PRODUCTS_EXACT
      && sharing.n_cards > 0 && !job->has_gpu_for_each)
    plt_job_notice (job,
                    _ ("The CPUs were used, as only %d of the %d ranks can have a GPU of their "
                       "own. Start one rank for each GPU, or share them with ⟦--device cuda⟧."),
                    sharing.n_cards, n_shards);
  return true;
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

/* The bits of a resumed run repeat only on the device that began it. */
static const char *
earlier_device (const PltJob *job)
{
  return job->earlier != NULL ? job->earlier->record->device : NULL;
}

static bool
prefers_gpu (PltJob *job, const Gpu *gpu, PltCost cost)
{
  const double n_bytes = count_gpu_bytes (job, gpu);

  if (earlier_device (job) == NULL
      && !plt_card_is_quicker (&gpu->card, cost, plt_job_precision (job),
                               plt_cpu_n_threads (plt_job_cpu (job))))
    return false;
  if (cost.gpu_bytes <= n_bytes)
    return true;

  g_autofree char *needed = g_format_size ((uint64_t) cost.gpu_bytes);
  g_autofree char *had = g_format_size ((uint64_t) n_bytes);
  plt_job_notice (job, _ ("The CPU was used, as the run needs %s on the GPU and can have %s."),
                  needed, had);
  return false;
}

static PltDevice *
open_fastest (PltJob *job, PltCost cost)
{
  PltDevice *cpu = plt_job_cpu (job);
  const bool may_use_gpu = earlier_device (job) != NULL
                               ? !g_str_equal (earlier_device (job), "cpu")
                               : plt_is_worth_starting_cuda (cost, plt_cpu_n_threads (cpu));
  g_autoptr (GError) error = NULL;
  int32_t n_gpus = 0;
  Gpu gpu;

  /* Having no GPU is ordinary; having one that will not start is worth a word. */
  if (may_use_gpu && plt_cuda_count (&n_gpus, NULL) && find_gpu (job, &gpu, &error)
      && prefers_gpu (job, &gpu, cost))
    open_found_gpu (job, &gpu, &error);
  if (error != NULL)
    plt_job_notice (job, _ ("The CPU was used, as the GPU did not start. %s"), error->message);
  return job->gpu != NULL ? job->gpu : cpu;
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
