/* The time loop of a small network inside one kernel: a block for each sequence, a thread for each
 * unit, and the weights in registers. What counts is the latency of one step.
 *
 * The input has two buffers, so a step needs one barrier, and a softmax one more. What a step needs
 * from global memory is fetched STAGE steps at a time. */
#include "cuda/mtrnn/tile.cuh"

namespace
{

constexpr int32_t STAGE = 16;

/* The usual network, whose kernels are compiled without the branches that others need. */
bool
is_plain (const PltMtrnnModel &model)
{
  return model.output != PLT_OUTPUT_SOFTMAX && model.delay == 1
         && model.context.activation == plt_output_activator (model.output).activation;
}

/* A thread's unit in its block's sequence. Threads past the last unit have no weights, and only
 * keep the others company. */
template <bool Plain> struct Unit
{
  PltTrack track;
  bool exists, is_io;
  bool has_softmax, is_delayed;
  size_t in_steps, in_predictions; /* Its place at step 0, in rows of either width. */
  PltActivator f;
  PltUnitRange group;
  real leak_rate;
  real feedback; /* 1 on fast and slow units, whose input is their own activity. */

  __device__ __forceinline__ Unit (const PltNetwork &net, const PltBatch &batch)
  {
    track = plt_network_track (&net, &batch, blockIdx.x);
    exists = threadIdx.x < net.n_units;
    is_io = threadIdx.x < net.shape.n_io;
    has_softmax = !Plain && net.model.output == PLT_OUTPUT_SOFTMAX;
    is_delayed = !Plain && is_io && net.model.delay > 1;
    in_steps = track.row * net.stride + threadIdx.x;
    in_predictions = plt_network_predicted (&net, track, 0) + threadIdx.x;
    f = Plain || is_io ? plt_output_activator (net.model.output) : net.context;
    group = has_softmax && is_io ? net.groups[threadIdx.x] : PltUnitRange{};
    leak_rate = exists ? 1 / plt_network_time_constants (&net)[threadIdx.x] : 0;
    feedback = is_io ? batch.feedback[threadIdx.x] : 1;
  }

  /* The multiplication's barrier keeps one step's use of @shared from the next one's. */
  __device__ __forceinline__ real activate (real potential, real *shared) const
  {
    if (has_softmax)
      {
        shared[threadIdx.x] = potential;
        __syncthreads ();
        if (is_io)
          return plt_softmax (shared, group, threadIdx.x);
      }
    return plt_activate (f, potential);
  }

  __device__ __forceinline__ real couple (real term, real output, real *shared) const
  {
    if (!has_softmax)
      return term;
    shared[threadIdx.x] = term;
    __syncthreads ();
    return is_io ? term - output * plt_group_sum (shared, group) : term;
  }
};

template <int32_t Size, bool Plain>
__global__ void
__launch_bounds__ (Size, 1) run_forward (const PltNetwork net, const PltBatch batch)
{
  __shared__ Quad buffers[2][Size / QUAD];
  __shared__ real targets[STAGE][Size]; /* A thread touches only its own column. */
  __shared__ real exchange[Size];
  const Unit<Plain> unit (net, batch);
  const int64_t n_io = net.shape.n_io, length = unit.track.n_steps;
  const int64_t lag = (net.model.delay - 1) * n_io;
  const bool is_potential = net.model.init_mode == PLT_INIT_POTENTIAL;
  const real bias = unit.exists ? plt_network_biases (&net)[threadIdx.x] : 0;
  const real state = unit.exists ? net.parameters[unit.track.state + threadIdx.x] : 0;
  const real *data = net.data + unit.track.data_row * n_io + threadIdx.x;
  real potential = is_potential ? state : 0;
  real input = unit.is_io ? *data : is_potential ? plt_activate (unit.f, state) : state;
  real *outputs = net.outputs + unit.in_predictions;
  size_t in_steps = unit.in_steps;
  Tile<Size> tile;

  tile.template load<PltDirection::forward> (net);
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

/* Fetches @n_steps from step @last down: each unit's activity, and the other number that its term
 * needs, which is an output's target or a context unit's potential. */
template <int32_t Size, bool Plain>
__device__ __forceinline__ void
stage_steps (const PltNetwork &net, const Unit<Plain> &unit, int64_t last, int32_t n_steps,
             real (&activities)[STAGE][Size], real (&others)[STAGE][Size])
{
  const int64_t pitch = unit.is_io ? net.shape.n_io : net.stride;
  const size_t start = (unit.is_io ? unit.in_predictions : unit.in_steps) + last * pitch;
  const real *activity = (unit.is_io ? net.outputs : net.inputs) + start;
  const real *other = (unit.is_io ? net.data : net.potentials) + start;

#pragma unroll
  for (int32_t k = 0; k < STAGE; k++)
    {
      activities[k][threadIdx.x] = unit.exists && k < n_steps ? activity[-k * pitch] : 0;
      others[k][threadIdx.x] = unit.exists && k < n_steps ? other[-k * pitch] : 0;
    }
}

template <int32_t Size, bool Plain>
__global__ void
__launch_bounds__ (Size, 1) run_backward (const PltNetwork net, const PltBatch batch)
{
  __shared__ Quad buffers[2][Size / QUAD];
  __shared__ real activities[STAGE][Size], others[STAGE][Size];
  __shared__ real exchange[Size];
  const Unit<Plain> unit (net, batch);
  const real loss_scale = batch.loss_scale;
  real *errors = net.errors + unit.in_steps + (unit.track.n_steps - 1) * net.stride;
  real delta = 0, bias_gradient = 0, h = 0;
  Tile<Size> tile;

  tile.template load<PltDirection::backward> (net);
  for (int64_t last = unit.track.n_steps - 1; last >= 0; last -= STAGE)
    {
      const int32_t n_steps = MIN (last + 1, STAGE);
      const int32_t first_step = MIN (last, STAGE); /* The k of step 0, if it is in this stage. */

      stage_steps<Size> (net, unit, last, n_steps, activities, others);
#pragma unroll 1
      for (int32_t k = 0; k < n_steps; k++)
        {
          const real activity = activities[k][threadIdx.x], other = others[k][threadIdx.x];
          const real error = delta * unit.leak_rate;

          h = tile.multiply (error, buffers[k % 2]);
          if (unit.is_delayed)
            h = plt_network_delay_return (&net, unit.track, last - k, threadIdx.x, h);

          const real as_output =
              plt_output_term (&net.model, loss_scale, other, activity, unit.feedback * h);
          const real as_context = h * plt_activation_slope (unit.f, other, activity);
          const real term = !unit.is_io ? as_context : k != first_step ? as_output : 0;

          delta = plt_unit_delta (delta, unit.couple (term, activity, exchange), unit.leak_rate);
          bias_gradient += error;
          if (unit.exists)
            *errors = error;
          errors -= net.stride;
        }
    }

  if (net.model.init_mode == PLT_INIT_ACTIVITY)
    delta = unit.is_io ? 0 : h;
  if (unit.exists)
    {
      net.gradient[unit.track.state + threadIdx.x] = delta;
      net.bias_gradients[blockIdx.x * net.stride + threadIdx.x] = bias_gradient;
    }
}

/* Launches the smallest of the sizes that holds the network. */
template <bool Plain, int32_t Size, int32_t... Larger>
void
launch (cudaStream_t stream, const PltNetwork &net, const PltBatch &batch, PltDirection direction)
{
  static_assert (Size % WARP == 0 && STAGE % 2 == 0, "Whole warps, and buffers that alternate");

  if constexpr (Size < MAX_RESIDENT_UNITS)
    if (net.n_units > Size)
      return launch<Plain, Larger...> (stream, net, batch, direction);

  const auto kernel =
      direction == PltDirection::forward ? run_forward<Size, Plain> : run_backward<Size, Plain>;
  kernel<<<batch.n_members, Size, 0, stream>>> (net, batch);
}

} // namespace

void
plt_resident_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                   PltDirection direction)
{
  if (is_plain (net.model))
    launch<true, 96, 128, 192> (device->stream, net, batch, direction);
  else
    launch<false, 96, 128, 192> (device->stream, net, batch, direction);
}
