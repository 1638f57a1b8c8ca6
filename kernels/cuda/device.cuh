/* A CUDA card as a device: its stream, its limits, its memory and its failures. */
#pragma once

#include "backend.h"

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>

/* Kernels are chosen by these limits, never by asking the card, so PLATEAU_CUDA_PLAIN reaches all.
 */
struct PltCudaDevice
{
  PltDevice base;
  cudaStream_t stream; /* Every launch and copy goes here. */
  int32_t n_multiprocessors;
  int32_t capability; /* Of the code that the card runs: 75 for sm_75. */
  bool has_fast_tf32; /* At least three times its float32 rate, as data centres' cards have. */
  size_t shared_bytes_per_block; /* The most that a kernel may opt in to. */
  cublasHandle_t blas;           /* Made on first use, by plt_cuda_blas(). */
};

static inline PltCudaDevice *
plt_cuda_device (PltDevice *device)
{
  return reinterpret_cast<PltCudaDevice *> (device);
}

/* Each turns a status into an error that a user can act on. */
bool plt_cuda_ok (cudaError_t status, GError **error);
bool plt_cuda_ok (cublasStatus_t status, GError **error);
bool plt_cuda_ok (cufftResult status, GError **error);

/* Waits for the stream, and reports any launch or kernel that failed since the last call. */
bool plt_cuda_finish (PltCudaDevice *device, GError **error);

/* Returns: a handle on the device's stream that may be captured in a graph, or NULL. */
cublasHandle_t plt_cuda_blas (PltCudaDevice *device, GError **error);

/* The arrays of one solver, released together. The first failure is remembered, so that a solver
 * takes all that it needs and checks once. Zeroed but for @device at the start. */
struct PltCudaArena
{
  PltCudaDevice *device;
  GPtrArray *blocks;
  double n_bytes; /* Asked for so far; a double cannot overflow. */
  cudaError_t status;
};

/* Returns: a zeroed @n_rows x @n_columns array on the card, or NULL. */
void *plt_cuda_arena_take (PltCudaArena *arena, size_t n_rows, size_t n_columns, size_t item_bytes);
bool plt_cuda_arena_check (const PltCudaArena *arena, GError **error);
void plt_cuda_arena_clear (PltCudaArena *arena);

template <typename Item>
static inline Item *
plt_cuda_take (PltCudaArena *arena, size_t n_rows, size_t n_columns = 1)
{
  return static_cast<Item *> (plt_cuda_arena_take (arena, n_rows, n_columns, sizeof (Item)));
}

/* Copies in either direction, in stream order, and waits for it. */
template <typename Item>
static inline bool
plt_cuda_copy (PltCudaDevice *device, Item *to, const Item *from, size_t n_items, GError **error)
{
  return plt_cuda_ok (
             cudaMemcpyAsync (to, from, n_items * sizeof (Item), cudaMemcpyDefault, device->stream),
             error)
         && plt_cuda_finish (device, error);
}

/* Copy a matrix between the host's packed doubles and the card's rows, which start @stride items
 * apart. Padding is left as it is. */
template <typename Item>
bool plt_cuda_upload (PltCudaDevice *device, Item *to, size_t stride, const double *from,
                      size_t n_rows, size_t n_columns, GError **error);
template <typename Item>
bool plt_cuda_download (PltCudaDevice *device, double *to, const Item *from, size_t stride,
                        size_t n_rows, size_t n_columns, GError **error);

__host__ __device__ constexpr size_t
plt_divide_up (size_t n, size_t size)
{
  return (n + size - 1) / size;
}
