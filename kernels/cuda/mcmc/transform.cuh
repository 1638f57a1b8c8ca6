/* A plan of cuFFT's, on the device's stream. Planning is slow and often not needed, so it waits for
 * the first use. */
#pragma once

#include "cuda/device.cuh"

/* Starts zeroed. */
struct PltCudaTransform
{
  cufftHandle plan;
  bool is_planned;
};

/* Plans @n_rows transforms of @length that follow each other, unless there is a plan already. */
static inline bool
plt_cuda_transform_ensure (PltCudaTransform *self, PltCudaDevice *device, cufftType type,
                           size_t length, size_t n_rows, GError **error)
{
  long long n_points = length;
  size_t n_work_bytes;

  if (self->is_planned)
    return true;
  self->is_planned = plt_cuda_ok (cufftCreate (&self->plan), error);
  return self->is_planned
         && plt_cuda_ok (cufftMakePlanMany64 (self->plan, 1, &n_points, nullptr, 1, 0, nullptr, 1,
                                              0, type, n_rows, &n_work_bytes),
                         error)
         && plt_cuda_ok (cufftSetStream (self->plan, device->stream), error);
}

static inline void
plt_cuda_transform_clear (PltCudaTransform *self)
{
  if (self->is_planned)
    cufftDestroy (self->plan);
  self->is_planned = false;
}
