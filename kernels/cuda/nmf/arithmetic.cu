/* Chooses the arithmetic of the passes, and makes the copy of a dense X in 16-bit codes. */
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
encode_entries (const real *x, size_t n_entries, const Tf32Coding coding, uint16_t *codes,
                uint32_t *loses_bits)
{
  bool is_exact = true;

  for (size_t i = size_t{ blockIdx.x } * blockDim.x + threadIdx.x; i < n_entries;
       i += size_t{ gridDim.x } * blockDim.x)
    {
      const uint16_t code = codes[i] = coding.encode (x[i]);

      is_exact &= coding.decode (code) == x[i];
    }
  if (!is_exact)
    atomicOr (loses_bits, 1);
}

/* Counts up to 2,048 do, and so do pictures. Only some entries are tried here. */
bool
seems_to_fit_tf32 (const PltNmfMatrix &x)
{
  constexpr size_t N_TRIED = 4096;
  const size_t n_values = plt_nmf_n_values (&x);
  uint32_t all_bits = 0;

  for (size_t i = 0; i < n_values; i += n_values / N_TRIED | 1)
    {
      const float entry = static_cast<const real *> (x.values)[i];
      uint32_t bits;

      memcpy (&bits, &entry, sizeof bits);
      all_bits |= bits;
    }
  return all_bits % (1u << TF32_DROPPED_BITS) == 0;
}

} // namespace

void
choose_arithmetic (Solver *solver, const PltNmfProblem *problem)
{
  const bool may_use_tensor_cores =
      PLT_REAL_BITS == 32 && !solver->route.skips_zeros && problem->rank <= MAX_TENSOR_WIDTH;
  const bool wants_tf32 = may_use_tensor_cores && problem->products == PLT_PRODUCTS_TF32;

  /* Shards agree on the width, whatever their cards. */
  solver->width = pad_width (problem->rank, wants_tf32 ? MIN_TENSOR_WIDTH : MIN_WIDTH);

  const bool in_tf32 = wants_tf32 && solver->device->capability >= 80;
  const bool in_parts = may_use_tensor_cores && !wants_tf32 && solver->device->has_fast_tf32
                        && solver->width >= MIN_TENSOR_WIDTH && !solver->route.sums_denominators;

  if (in_tf32 || in_parts)
    solver->plan_tiles = in_tf32 ? plan_tensor : plan_tensor_in_parts;
  else if (solver->width <= MAX_BATCH_RANK && solver->n_starts >= PASS_WARPS)
    solver->plan_tiles = plan_batch;
  else
    solver->plan_tiles = plan_exact;
  solver->suits_codes = solver->width <= MAX_CODED_WIDTH && solver->route.loss == NMF_FROBENIUS
                        && !solver->route.is_masked
                        && (in_tf32 || (in_parts && seems_to_fit_tf32 (problem->x)));
}

bool
encode_x (Solver *solver, GError **error)
{
  PltCudaDevice *device = solver->device;
  Pass &w = solver->bands->passes[PLT_NMF_W], &h = solver->bands->passes[PLT_NMF_H];
  const size_t n_entries = w.own.length * w.own_stride;
  const uint32_t n_blocks = BLOCKS_PER_MULTIPROCESSOR * device->n_multiprocessors;
  uint32_t largest = 0, loses_bits = 0;

  find_largest<<<n_blocks, UPDATE_THREADS, 0, device->stream>>> (w.x, n_entries,
                                                                 solver->largest_ordinal);
  if (!plt_cuda_copy (device, &largest, solver->largest_ordinal, 1, error))
    return false;
  w.coding = h.coding = Tf32Coding::reaching (largest);
  encode_entries<<<n_blocks, UPDATE_THREADS, 0, device->stream>>> (w.x, n_entries, w.coding,
                                                                   w.codes, solver->loses_bits);
  if (!plt_cuda_copy (device, &loses_bits, solver->loses_bits, 1, error))
    return false;
  if (!loses_bits || solver->plan_tiles == plan_tensor)
    return true;
  w.codes = h.codes = nullptr;
  return solver->plan_tiles (device, &w, error) && solver->plan_tiles (device, &h, error);
}

} // namespace variant_nmf
