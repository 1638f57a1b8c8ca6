/* The time loop of a medium-sized network in one cooperative kernel.
 *
 *   grid   n_slabs x n_copies; a row of blocks holds one whole copy of W[N x N]
 *   block  a slab of 32 units, for 8 sequences at a time, from their first step to their last
 *   warp   one sequence
 *   lane   one unit
 *
 * There are as many copies as fit the card, since a block that serves fewer sequences reads less
 * at each step. slab.cuh has the product. */
#include "cuda/mtrnn/slab.cuh"
#include "cuda/mtrnn/unit.cuh"

#include <vector>

namespace
{

/* Rows are brought into L2 this many steps before a block waits on them. */
constexpr int64_t LOOKAHEAD = 4;

constexpr int32_t FIRST_TENSOR_CAPABILITY = 80;

__device__ __forceinline__ void
prefetch (const real *place)
{
  asm volatile("prefetch.global.L2 [%0];" : : "l"(place));
}

/* What a thread does for the 8 sequences from slot @first: it updates one unit of sequence `warp`,
 * and fetches operands of sequence lane / 4 for the product. */
template <bool Plain> struct ThreadRole
{
  size_t slot;
  Unit<Plain> unit;
  int64_t n_own_steps, n_fetched_steps, n_steps; /* The last is the longest sequence's. */
  size_t fetched_row;

  __device__ __forceinline__ ThreadRole (const PltNetwork &net, const PltBatch &batch, size_t first,
                                         uint32_t first_unit, uint32_t n_units)
      : slot (first + warp ()),
        unit (net, batch, MIN (slot, batch.n_sequences - 1), first_unit + lane (),
              slot < batch.n_sequences && lane () < n_units)
  {
    const size_t fetched = first + lane () / 4;
    const PltSequenceRows sequence = fetched < batch.n_sequences
                                         ? plt_network_sequence_rows (&net, &batch, fetched)
                                         : PltSequenceRows{};

    n_own_steps = unit.exists ? unit.sequence.n_steps : 0;
    n_steps = n_fetched_steps = sequence.n_steps;
    fetched_row = sequence.row;
    for (int32_t distance = 4; distance < WARP; distance *= 2)
      n_steps = max (n_steps, __shfl_xor_sync (WHOLE_WARP, n_steps, distance));
  }

  template <typename Sums>
  __device__ __forceinline__ real multiply (const PltNetwork &net, const Slab<Sums> &slab,
                                            const real *rows, int64_t t) const
  {
    return slab.multiply (rows + (fetched_row + t) * net.stride,
                          t < n_fetched_steps ? net.stride : 0);
  }
};

template <typename Sums, bool Plain>
__device__ __forceinline__ void
go_forward (const PltNetwork &net, const Slab<Sums> &slab, const ThreadRole<Plain> &role)
{
  const Unit<Plain> &unit = role.unit;
  const int64_t n_io = net.shape.n_io, lag = (net.model.delay - 1) * n_io;
  const real bias = unit.bias (net);
  real potential, input;

  unit.start (net, potential, input);
  for (int64_t t = 0;; t++)
    {
      const size_t in_steps = unit.in_steps + t * net.stride;
      const bool predicts = unit.is_io && t + 1 < role.n_own_steps;
      real *output = net.outputs + unit.in_predictions + (t + 1) * n_io;

      if (t < role.n_own_steps)
        {
          publish (net.inputs + in_steps, input);
          net.potentials[in_steps] = potential;
        }
      if (t + 1 == role.n_steps)
        break;
      if (t + LOOKAHEAD < role.n_own_steps)
        prefetch (net.inputs + in_steps + LOOKAHEAD * net.stride);

      const real target = predicts ? unit.data (net)[(t + 1) * n_io] : 0;
      const real delayed = predicts && unit.is_delayed ? output[-lag] : 0;
      const real drive = role.multiply (net, slab, net.inputs, t) + bias;

      potential = plt_unit_potential (potential, drive, unit.leak_rate);
      const real activity = unit.activate (potential, slab.scratch.by_thread);
      input = plt_unit_input (target, unit.is_delayed ? delayed : activity, unit.feedback);
      if (predicts)
        *output = activity;
    }
}

template <typename Sums, bool Plain>
__device__ __forceinline__ void
go_backward (const PltNetwork &net, const Slab<Sums> &slab, const ThreadRole<Plain> &role,
             real loss_scale)
{
  const Unit<Plain> &unit = role.unit;
  const Trace trace = unit.trace (net);
  real delta = 0, bias_gradient = 0, h = 0;

  for (int64_t t = role.n_steps - 1; t >= 0; t--)
    {
      const bool has_step = t < role.n_own_steps;
      const real error = delta * unit.leak_rate;
      real *place = net.errors + unit.in_steps + t * net.stride;

      if (has_step)
        publish (place, error);
      if (has_step && t >= LOOKAHEAD)
        {
          prefetch (place - LOOKAHEAD * net.stride);
          prefetch (trace.activities + (t - LOOKAHEAD) * trace.pitch);
          prefetch (trace.others + (t - LOOKAHEAD) * trace.pitch);
        }

      const real activity = has_step ? trace.activities[t * trace.pitch] : 0;
      const real other = has_step ? trace.others[t * trace.pitch] : 0;

      h = role.multiply (net, slab, net.errors, t);
      if (has_step && unit.is_delayed)
        h = plt_network_delay_return (&net, unit.sequence, t, unit.index, h);

      const real term = unit.couple (unit.own_term (net, loss_scale, h, activity, other, t > 0),
                                     activity, slab.scratch.by_thread);
      delta = has_step ? plt_unit_delta (delta, term, unit.leak_rate) : 0;
      bias_gradient += error;
    }
  unit.finish (net, role.slot, delta, h, bias_gradient);
}

template <PltDirection Direction, typename Sums, bool Plain>
__global__ void
__launch_bounds__ (SLAB_THREADS, 1)
    run_slabs (const PltNetwork net, const PltBatch batch, const PltSlabs slabs)
{
  extern __shared__ SlabScratch shared[];
  const Slab<Sums> slab (net, slabs, Direction, shared);

  for (size_t first = blockIdx.y * SLAB_SEQUENCES; first < batch.n_sequences;
       first += gridDim.y * SLAB_SEQUENCES)
    {
      const ThreadRole<Plain> role (net, batch, first, slab.first_unit, slab.n_units);

      if constexpr (Direction == PltDirection::forward)
        go_forward (net, slab, role);
      else
        go_backward (net, slab, role, batch.loss_scale);
    }
}

/* A block for each row. Its padding stays 0, since nobody publishes that. */
__global__ void
mark_pending (real *rows, uint32_t n_units, uint32_t stride)
{
  Pack *row = reinterpret_cast<Pack *> (rows + (size_t) blockIdx.x * stride);

  for (uint32_t i = threadIdx.x; i < stride / PACK; i += blockDim.x)
    {
      Pack pack;

#pragma unroll
      for (int32_t k = 0; k < PACK; k++)
        pack.bits[k] = i * PACK + k < n_units ? PENDING : 0;
      row[i] = pack;
    }
}

using Kernel = void (*) (PltNetwork, PltBatch, PltSlabs);

template <PltDirection Direction>
Kernel
choose_kernel (const PltNetwork &net, const PltSlabs &slabs)
{
  if (slabs.uses_tensor_cores)
    return is_plain (net.model) ? run_slabs<Direction, TensorSums, true>
                                : run_slabs<Direction, TensorSums, false>;
  return is_plain (net.model) ? run_slabs<Direction, ExactSums, true>
                              : run_slabs<Direction, ExactSums, false>;
}

/* Returns: the first unit of each slab and then their end, or nothing if a softmax is too wide. */
std::vector<uint32_t>
cut_slabs (const PltNetwork &net, const PltUnitRange *groups)
{
  std::vector<uint32_t> starts = { 0 };

  while (starts.back () < net.n_units)
    {
      size_t end = MIN (starts.back () + SLAB_UNITS, net.n_units);

      if (net.model.output == PLT_OUTPUT_SOFTMAX && end < net.shape.n_io)
        end = groups[end].first;
      if (end == starts.back ())
        return {};
      starts.push_back (end);
    }
  return starts;
}

} // namespace

PltSlabs
plt_slabs_plan (const PltCudaDevice *device, const PltNetwork &net, const PltUnitRange *groups,
                PltProducts products)
{
  const size_t n_starts = cut_slabs (net, groups).size ();
  const size_t n_groups = plt_divide_up (net.n_slots, SLAB_SEQUENCES);
  const size_t room = device->shared_bytes_per_block - sizeof (SlabScratch);
  PltSlabs slabs = {};

  if (n_starts == 0 || n_starts - 1 > (size_t) device->n_multiprocessors)
    return slabs;
  slabs.n_slabs = n_starts - 1;
  slabs.n_rounds = plt_divide_up (n_groups, device->n_multiprocessors / slabs.n_slabs);
  slabs.n_copies = plt_divide_up (n_groups, slabs.n_rounds);
  slabs.n_chunks = plt_divide_up (net.n_units, CHUNK_COLUMNS);
  slabs.n_shared_chunks = MIN (slabs.n_chunks, room / sizeof (ChunkWeights));
  slabs.uses_tensor_cores =
      products != PLT_PRODUCTS_EXACT && device->capability >= FIRST_TENSOR_CAPABILITY;
  return slabs;
}

void
plt_slabs_take_arrays (PltSlabs *slabs, PltCudaArena *arena)
{
  slabs->starts = plt_cuda_take<uint32_t> (arena, slabs->n_slabs + 1);
  slabs->global_weights =
      plt_cuda_arena_take (arena, slabs->n_copies * slabs->n_slabs,
                           slabs->n_chunks - slabs->n_shared_chunks, sizeof (ChunkWeights));
}

bool
plt_slabs_upload (PltCudaDevice *device, const PltSlabs &slabs, const PltNetwork &net,
                  const PltUnitRange *groups, GError **error)
{
  return plt_cuda_copy (device, slabs.starts, cut_slabs (net, groups).data (), slabs.n_slabs + 1,
                        error);
}

/* Blocks wait for each other, so the launch is cooperative: all of them run at once. */
bool
plt_slabs_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                PltDirection direction, const PltSlabs &slabs, GError **error)
{
  const bool is_forward = direction == PltDirection::forward;
  const Kernel kernel = is_forward ? choose_kernel<PltDirection::forward> (net, slabs)
                                   : choose_kernel<PltDirection::backward> (net, slabs);
  const size_t shared_bytes = sizeof (SlabScratch) + slabs.n_shared_chunks * sizeof (ChunkWeights);
  const void *arguments[] = { &net, &batch, &slabs };

  mark_pending<<<batch.n_rows, 128, 0, device->stream>>> (is_forward ? net.inputs : net.errors,
                                                          net.n_units, net.stride);
  return plt_cuda_ok (cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                            device->shared_bytes_per_block),
                      error)
         && plt_cuda_ok (cudaLaunchCooperativeKernel (reinterpret_cast<const void *> (kernel),
                                                      dim3 (slabs.n_slabs, slabs.n_copies),
                                                      SLAB_THREADS, const_cast<void **> (arguments),
                                                      shared_bytes, device->stream),
                         error);
}
