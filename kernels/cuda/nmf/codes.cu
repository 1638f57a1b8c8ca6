/* Makes the copy of a dense X in 16-bit codes, on the card. */
#include "cuda/nmf/solver.cuh"

namespace variant_nmf
{
namespace
{

constexpr uint32_t BLOCKS_PER_MULTIPROCESSOR = 8;

/* A maximum is the same in any order, so an atomic leaves the bits repeatable. */
__global__ void
find_largest (const real *x, size_t n_entries, uint32_t *largest_ordinal)
{
  uint32_t largest = 0;

  for (size_t i = size_t{ blockIdx.x } * blockDim.x + threadIdx.x; i < n_entries;
       i += size_t{ gridDim.x } * blockDim.x)
    largest = max (largest, tf32_ordinal (x[i]));
  atomicMax (largest_ordinal, largest);
}

__global__ void
encode_entries (const real *x, size_t n_entries, const Tf32Coding coding, uint16_t *codes)
{
  for (size_t i = size_t{ blockIdx.x } * blockDim.x + threadIdx.x; i < n_entries;
       i += size_t{ gridDim.x } * blockDim.x)
    codes[i] = coding.encode (x[i]);
}

} // namespace

bool
encode_x (Solver *solver, GError **error)
{
  PltCudaDevice *device = solver->device;
  Pass &w = solver->bands->passes[PLT_NMF_W], &h = solver->bands->passes[PLT_NMF_H];
  const size_t n_entries = w.own.length * w.own_stride;
  const uint32_t n_blocks = BLOCKS_PER_MULTIPROCESSOR * device->n_multiprocessors;
  uint32_t largest = 0;

  find_largest<<<n_blocks, UPDATE_THREADS, 0, device->stream>>> (w.x, n_entries,
                                                                 solver->largest_ordinal);
  if (!plt_cuda_copy (device, &largest, solver->largest_ordinal, 1, error))
    return false;
  w.coding = h.coding = Tf32Coding::reaching (largest);
  encode_entries<<<n_blocks, UPDATE_THREADS, 0, device->stream>>> (w.x, n_entries, w.coding,
                                                                   w.codes);
  return plt_cuda_finish (device, error);
}

} // namespace variant_nmf
