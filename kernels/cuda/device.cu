#include "cuda/device.cuh"

#include "abi.h"
#include "card.h"

#include <cstring>
#include <glib/gi18n-lib.h>

/* cuBLAS may not allocate while a graph is captured, so it is given its workspace. */
constexpr size_t BLAS_WORKSPACE_BYTES = 32 << 20;

/* Conversions pass through a host buffer of about this many items. */
constexpr size_t STAGING_ITEMS = 4 << 20;

/* What PLATEAU_CUDA_PLAIN lowers a card to: the least that is supported. */
constexpr int32_t PLAIN_CAPABILITY = 75;
constexpr size_t PLAIN_SHARED_BYTES = 64 << 10;

struct OpenDevice
{
  PltCudaDevice cuda;
  PltCudaArena arena;
};

extern "C" const PltSolvers plt_solvers_f32_cuda, plt_solvers_f64_cuda;

static bool
fail (bool out_of_memory, const char *reason, GError **error)
{
  if (out_of_memory)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_MEMORY,
                         _ ("The GPU is out of memory. Close other programs that use it, "
                            "or run on the CPU."));
  else
    g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE, _ ("The GPU failed (%s). Run on the CPU."),
                 reason);
  return false;
}

bool
plt_cuda_ok (cudaError_t status, GError **error)
{
  if (status == cudaSuccess)
    return true;
  cudaGetLastError (); /* Or the next run would be blamed for it. */
  return fail (status == cudaErrorMemoryAllocation, cudaGetErrorString (status), error);
}

bool
plt_cuda_ok (cublasStatus_t status, GError **error)
{
  return status == CUBLAS_STATUS_SUCCESS
         || fail (status == CUBLAS_STATUS_ALLOC_FAILED, cublasGetStatusString (status), error);
}

bool
plt_cuda_ok (cufftResult status, GError **error)
{
  char reason[32];

  if (status == CUFFT_SUCCESS)
    return true;
  g_snprintf (reason, sizeof reason, "cuFFT status %d", status);
  return fail (status == CUFFT_ALLOC_FAILED, reason, error);
}

bool
plt_cuda_finish (PltCudaDevice *device, GError **error)
{
  return plt_cuda_ok (cudaGetLastError (), error)
         && plt_cuda_ok (cudaStreamSynchronize (device->stream), error);
}

cublasHandle_t
plt_cuda_blas (PltCudaDevice *device, GError **error)
{
  if (device->blas != nullptr)
    return device->blas;

  PltCudaArena *arena = &reinterpret_cast<OpenDevice *> (device)->arena;
  char *workspace = plt_cuda_take<char> (arena, BLAS_WORKSPACE_BYTES);
  const bool ok =
      plt_cuda_arena_check (arena, error) && plt_cuda_ok (cublasCreate (&device->blas), error)
      && plt_cuda_ok (cublasSetStream (device->blas, device->stream), error)
      && plt_cuda_ok (cublasSetWorkspace (device->blas, workspace, BLAS_WORKSPACE_BYTES), error);

  return ok ? device->blas : nullptr;
}

void *
plt_cuda_arena_take (PltCudaArena *arena, size_t n_rows, size_t n_columns, size_t item_bytes)
{
  const size_t n_bytes = MAX (n_rows * n_columns * item_bytes, 1);
  void *block = nullptr;

  arena->n_bytes += (double) n_rows * (double) n_columns * (double) item_bytes;
  if (arena->n_bytes > (double) arena->device->base.memory_bytes)
    arena->status = cudaErrorMemoryAllocation;
  if (arena->status == cudaSuccess)
    arena->status = cudaMalloc (&block, n_bytes);
  if (arena->status != cudaSuccess)
    return nullptr;

  if (arena->blocks == nullptr)
    arena->blocks = g_ptr_array_new_with_free_func ([] (void *memory) { cudaFree (memory); });
  g_ptr_array_add (arena->blocks, block);
  arena->status = cudaMemsetAsync (block, 0, n_bytes, arena->device->stream);
  return block;
}

bool
plt_cuda_arena_check (const PltCudaArena *arena, GError **error)
{
  if (plt_cuda_ok (arena->status, error))
    return true;
  if (arena->status == cudaErrorMemoryAllocation)
    g_prefix_error (error, _ ("This run needs %.1f GB. "), arena->n_bytes / 1e9);
  return false;
}

void
plt_cuda_arena_clear (PltCudaArena *arena)
{
  g_clear_pointer (&arena->blocks, g_ptr_array_unref);
  *arena = { arena->device, nullptr, 0, cudaSuccess };
}

template <typename Item>
static bool
copy_rows (PltCudaDevice *device, Item *to, size_t to_stride, const Item *from, size_t from_stride,
           size_t n_rows, size_t n_columns, GError **error)
{
  return plt_cuda_ok (cudaMemcpy2DAsync (to, to_stride * sizeof (Item), from,
                                         from_stride * sizeof (Item), n_columns * sizeof (Item),
                                         n_rows, cudaMemcpyDefault, device->stream),
                      error)
         && plt_cuda_finish (device, error);
}

static size_t
rows_per_stage (size_t n_rows, size_t n_columns)
{
  return MIN (n_rows, MAX (STAGING_ITEMS / MAX (n_columns, 1), 1));
}

template <typename Item>
bool
plt_cuda_upload (PltCudaDevice *device, Item *to, size_t stride, const double *from, size_t n_rows,
                 size_t n_columns, GError **error)
{
  const size_t step = rows_per_stage (n_rows, n_columns);
  g_autofree Item *staged = g_new (Item, step * n_columns);

  for (size_t row = 0; row < n_rows && n_columns > 0; row += step)
    {
      const size_t n = MIN (step, n_rows - row);

      for (size_t i = 0; i < n * n_columns; i++)
        staged[i] = static_cast<Item> (from[row * n_columns + i]);
      if (!copy_rows (device, to + row * stride, stride, staged, n_columns, n, n_columns, error))
        return false;
    }
  return true;
}

template <typename Item>
bool
plt_cuda_download (PltCudaDevice *device, double *to, const Item *from, size_t stride,
                   size_t n_rows, size_t n_columns, GError **error)
{
  const size_t step = rows_per_stage (n_rows, n_columns);
  g_autofree Item *staged = g_new (Item, step * n_columns);

  for (size_t row = 0; row < n_rows && n_columns > 0; row += step)
    {
      const size_t n = MIN (step, n_rows - row);

      if (!copy_rows (device, staged, n_columns, from + row * stride, stride, n, n_columns, error))
        return false;
      for (size_t i = 0; i < n * n_columns; i++)
        to[row * n_columns + i] = staged[i];
    }
  return true;
}

template bool plt_cuda_upload (PltCudaDevice *, float *, size_t, const double *, size_t, size_t,
                               GError **);
template bool plt_cuda_upload (PltCudaDevice *, double *, size_t, const double *, size_t, size_t,
                               GError **);
template bool plt_cuda_download (PltCudaDevice *, double *, const float *, size_t, size_t, size_t,
                                 GError **);
template bool plt_cuda_download (PltCudaDevice *, double *, const double *, size_t, size_t, size_t,
                                 GError **);

static bool
count_devices (int32_t *n_devices, GError **error)
{
  int driver_version = 0;

  /* Without a driver, the count's own error blames an old one. */
  cudaDriverGetVersion (&driver_version);
  if (driver_version == 0)
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE, _ ("there is no NVIDIA driver"));
      return false;
    }

  const cudaError_t status = cudaGetDeviceCount (n_devices);
  if (status != cudaSuccess)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE, cudaGetErrorString (status));
  return status == cudaSuccess;
}

static void
close_device (PltDevice *device)
{
  OpenDevice *open = reinterpret_cast<OpenDevice *> (device);

  g_clear_pointer (&open->cuda.blas, cublasDestroy);
  plt_cuda_arena_clear (&open->arena);
  cudaStreamDestroy (open->cuda.stream);
  g_free (open);
}

/* A card that was not built for runs an older one's code, which lacks its newer instructions. This
 * is only asked which. */
static __global__ void
probe_build ()
{
}

static PltDevice *
open_device (int32_t ordinal, GError **error)
{
  cudaDeviceProp card;
  cudaFuncAttributes built;
  cudaStream_t stream;

  if (!plt_cuda_ok (cudaGetDeviceProperties (&card, ordinal), error)
      || !plt_cuda_ok (cudaSetDevice (ordinal), error)
      || !plt_cuda_ok (cudaFuncGetAttributes (&built, probe_build), error)
      || !plt_cuda_ok (cudaStreamCreateWithFlags (&stream, cudaStreamNonBlocking), error))
    return nullptr;

  OpenDevice *open = g_new0 (OpenDevice, 1);
  PltDevice *device = &open->cuda.base;

  open->arena.device = &open->cuda;
  open->cuda.stream = stream;
  open->cuda.n_multiprocessors = card.multiProcessorCount;
  open->cuda.shared_bytes_per_block = card.sharedMemPerBlockOptin;
  open->cuda.capability = built.ptxVersion;
  if (g_strcmp0 (g_getenv ("PLATEAU_CUDA_PLAIN"), "1") == 0)
    {
      open->cuda.shared_bytes_per_block = MIN (card.sharedMemPerBlockOptin, PLAIN_SHARED_BYTES);
      open->cuda.capability = PLAIN_CAPABILITY;
    }
  open->cuda.has_fast_tf32 =
      open->cuda.capability >= 80 && (card.major == 8 ? card.minor == 0 : card.major <= 10);
  g_snprintf (device->id, sizeof device->id, "cuda:%d", ordinal);
  g_strlcpy (device->model, card.name, sizeof device->model);
  device->memory_bytes = card.totalGlobalMem;
  device->has_tf32 = open->cuda.capability >= 80;
  device->solvers[PLT_FLOAT32] = &plt_solvers_f32_cuda;
  device->solvers[PLT_FLOAT64] = &plt_solvers_f64_cuda;
  device->close = close_device;
  return device;
}

static bool
describe_card (int32_t ordinal, PltCard *card, GError **error)
{
  const auto ask = [=] (cudaDeviceAttr attribute, int32_t *value) {
    return plt_cuda_ok (cudaDeviceGetAttribute (value, attribute, ordinal), error);
  };
  cudaDeviceProp properties;
  size_t free_bytes = 0, total_bytes = 0;

  if (!plt_cuda_ok (cudaGetDeviceProperties (&properties, ordinal), error)
      || !ask (cudaDevAttrClockRate, &card->clock_khz)
      || !ask (cudaDevAttrMemoryClockRate, &card->memory_clock_khz)
      || !ask (cudaDevAttrSingleToDoublePrecisionPerfRatio, &card->float64_slowdown)
      || !plt_cuda_ok (cudaSetDevice (ordinal), error)
      || !plt_cuda_ok (cudaMemGetInfo (&free_bytes, &total_bytes), error))
    return false;

  memcpy (card->uuid, &properties.uuid, sizeof card->uuid);
  card->capability = 10 * properties.major + properties.minor;
  card->n_multiprocessors = properties.multiProcessorCount;
  card->memory_bus_bits = properties.memoryBusWidth;
  card->total_bytes = total_bytes;
  card->free_bytes = free_bytes;
  return true;
}

extern "C" __attribute__ ((visibility ("default"))) const PltCards plt_cards = { describe_card };

extern "C" __attribute__ ((visibility ("default")))
const PltBackend plt_backend = { PLT_BACKEND_ABI, count_devices, open_device };
