/* The time loop of a small network in one kernel, with W[N x N] resident in each block's
 * registers (tile.cuh). Its speed is set by the latency of one step.
 *
 *   block   one sequence, from its first step to its last
 *   thread  one unit
 *
 * The input x[N] is double-buffered, so a step needs one barrier, and a softmax one more. What a
 * step needs from global memory is fetched STAGE steps at a time. */
#include "cuda/mtrnn/tile.cuh"
#include "cuda/mtrnn/unit.cuh"

namespace
{

constexpr int32_t STAGE = 16;

/* Beyond this, reading the weights that registers cannot hold takes as long as slabs do. */
constexpr size_t MAX_UNITS = MAX_HELD_UNITS * 4 / 3;

template <int32_t Size, bool Plain>
__global__ void
__launch_bounds__ (Size, 1) run_forward (const PltNetwork net, const PltBatch batch)
{
  __shared__ Quad buffers[2][Size / QUAD];
  __shared__ real targets[STAGE][Size]; /* A thread touches only its own column. */
  __shared__ real exchange[Size];
  const Unit<Plain> unit (net, batch, blockIdx.x, threadIdx.x, threadIdx.x < net.n_units);
  const int64_t n_io = net.shape.n_io, length = unit.sequence.n_steps;
  const int64_t lag = (net.model.delay - 1) * n_io;
  const real bias = unit.bias (net), *data = unit.data (net);
  real potential, input;
  real *outputs = net.outputs + unit.in_predictions;
  size_t in_steps = unit.in_steps;
  Tile<Size> tile;

  tile.template load<PltDirection::forward> (net);
  unit.start (net, potential, input);
  if (unit.exists)
    {
      net.inputs[in_steps] = input;
      net.potentials[in_steps] = potential;
    }
  for (int64_t first = 1; first < length; first += STAGE)
    {
      const int32_t n_steps = MIN (length - first, STAGE);

#pragma unroll
      for (int32_t k = 0; k < STAGE; k++)
        targets[k][threadIdx.x] = unit.is_io && k < n_steps ? data[(first + k) * n_io] : 0;

#pragma unroll 1
      for (int32_t k = 0; k < n_steps; k++)
        {
          in_steps += net.stride;
          outputs += n_io;

          const real target = targets[k][threadIdx.x];
          const real delayed = unit.is_delayed ? outputs[-lag] : 0;
          const real drive = tile.multiply (input, buffers[k % 2]) + bias;

          potential = plt_unit_potential (potential, drive, unit.leak_rate);
          const real activity = unit.activate (potential, exchange);
          input = plt_unit_input (target, unit.is_delayed ? delayed : activity, unit.feedback);

          if (unit.is_io)
            *outputs = activity;
          if (unit.exists)
            {
              net.inputs[in_steps] = input;
              net.potentials[in_steps] = potential;
            }
        }
    }
}

template <int32_t Size, bool Plain>
__global__ void
__launch_bounds__ (Size, 1) run_backward (const PltNetwork net, const PltBatch batch)
{
  __shared__ Quad buffers[2][Size / QUAD];
  __shared__ real activities[STAGE][Size], others[STAGE][Size];
  __shared__ real exchange[Size];
  const Unit<Plain> unit (net, batch, blockIdx.x, threadIdx.x, threadIdx.x < net.n_units);
  const real loss_scale = batch.loss_scale;
  const Trace trace = unit.trace (net);
  real *errors = net.errors + unit.in_steps + (unit.sequence.n_steps - 1) * net.stride;
  real delta = 0, bias_gradient = 0, h = 0;
  Tile<Size> tile;

  tile.template load<PltDirection::backward> (net);
  for (int64_t last = unit.sequence.n_steps - 1; last >= 0; last -= STAGE)
    {
      const int32_t n_steps = MIN (last + 1, STAGE);
      const int32_t first_step = MIN (last, STAGE); /* The k of step 0, if it is in this stage. */

#pragma unroll
      for (int32_t k = 0; k < STAGE; k++)
        {
          const bool has_step = unit.exists && k < n_steps;

          activities[k][threadIdx.x] = has_step ? trace.activities[(last - k) * trace.pitch] : 0;
          others[k][threadIdx.x] = has_step ? trace.others[(last - k) * trace.pitch] : 0;
        }

#pragma unroll 1
      for (int32_t k = 0; k < n_steps; k++)
        {
          const real activity = activities[k][threadIdx.x], other = others[k][threadIdx.x];
          const real error = delta * unit.leak_rate;

          h = tile.multiply (error, buffers[k % 2]);
          if (unit.is_delayed)
            h = plt_network_delay_return (&net, unit.sequence, last - k, threadIdx.x, h);

          const real term = unit.own_term (net, loss_scale, h, activity, other, k != first_step);
          delta = plt_unit_delta (delta, unit.couple (term, activity, exchange), unit.leak_rate);
          bias_gradient += error;
          if (unit.exists)
            *errors = error;
          errors -= net.stride;
        }
    }
  unit.finish (net, blockIdx.x, delta, h, bias_gradient);
}

/* Launches the smallest of the sizes that holds the network. */
template <bool Plain, int32_t Size, int32_t... Larger>
bool
launch (cudaStream_t stream, const PltNetwork &net, const PltBatch &batch, PltDirection direction,
        GError **error)
{
  static_assert (Size % WARP == 0 && STAGE % 2 == 0, "Whole warps, and buffers that alternate");

  if constexpr (Size < MAX_UNITS)
    if (net.n_units > Size)
      return launch<Plain, Larger...> (stream, net, batch, direction, error);

  const auto kernel =
      direction == PltDirection::forward ? run_forward<Size, Plain> : run_backward<Size, Plain>;
  if (!plt_cuda_ok (cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          Tile<Size>::SHARED_BYTES),
                    error))
    return false;
  kernel<<<batch.n_sequences, Size, Tile<Size>::SHARED_BYTES, stream>>> (net, batch);
  return true;
}

} // namespace

bool
plt_is_resident (const PltCudaDevice *device, const PltNetwork &net)
{
  const size_t staged_bytes = (2 * STAGE + 3) * MAX_UNITS * sizeof (real);
  const bool has_room =
      staged_bytes + Tile<MAX_UNITS>::SHARED_BYTES <= device->shared_bytes_per_block;

  return net.n_units <= (has_room ? MAX_UNITS : MAX_HELD_UNITS);
}

bool
plt_resident_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                   PltDirection direction, GError **error)
{
  if (is_plain (net.model))
    return launch<true, 96, 128, 192, 256> (device->stream, net, batch, direction, error);
  return launch<false, 96, 128, 192, 256> (device->stream, net, batch, direction, error);
}
