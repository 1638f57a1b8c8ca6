/* The time loop of a small network inside one kernel: a block for each sequence, a thread for each
 * unit, and the weights in registers. What counts is the latency of one step.
 *
 * A thread that held its own unit's row would read the whole input from shared memory at every
 * step. Instead four neighbouring threads share four rows, each holding a quarter of the columns,
 * and swap their partial sums with three independent shuffles. The input has two buffers, so a step
 * needs one barrier. What a step needs from global memory is fetched STAGE steps at a time. */
#include "cuda/mtrnn/passes.cuh"
#include "cuda/reduce.cuh"

namespace
{

constexpr int32_t STAGE = 16;

struct alignas (16) Quad
{
  real at[QUAD];
};

/* A thread's share of a @Size x @Size matrix. Its row r is that of unit (thread ^ r). */
template <int32_t Size> struct Tile
{
  static constexpr int32_t N_QUADS = Size / (QUAD * QUAD);
  Quad weights[QUAD][N_QUADS];

  /* The four threads' quads alternate, so that they read different banks. */
  static __device__ __forceinline__ uint32_t quad_index (int32_t q)
  {
    return q * QUAD + threadIdx.x % QUAD;
  }

  template <PltDirection Direction> __device__ __forceinline__ void load (const PltNetwork &net)
  {
    const uint32_t n = net.n_units, stride = net.stride;

#pragma unroll
    for (int32_t r = 0; r < QUAD; r++)
#pragma unroll
      for (int32_t q = 0; q < N_QUADS; q++)
        {
          const uint32_t unit = threadIdx.x ^ r, other = quad_index (q) * QUAD;

          if constexpr (Direction == PltDirection::forward)
            weights[r][q] =
                unit < n && other < n
                    ? *reinterpret_cast<const Quad *> (net.parameters + unit * stride + other)
                    : Quad{};
          else
#pragma unroll
            for (int32_t k = 0; k < QUAD; k++)
              weights[r][q].at[k] =
                  unit < n && other + k < n ? net.parameters[(other + k) * stride + unit] : 0;
        }
  }

  /* Publishes each thread's @value in @buffer, and returns its element of the matrix times them. */
  __device__ __forceinline__ real multiply (real value, Quad *buffer) const
  {
    real sums[QUAD] = {};

    reinterpret_cast<real *> (buffer)[threadIdx.x] = value;
    __syncthreads ();
#pragma unroll
    for (int32_t q = 0; q < N_QUADS; q++)
      {
        const Quad values = buffer[quad_index (q)];

#pragma unroll
        for (int32_t k = 0; k < QUAD; k++)
#pragma unroll
          for (int32_t r = 0; r < QUAD; r++)
            sums[r] += weights[r][q].at[k] * values.at[k];
      }
    return (sums[0] + __shfl_xor_sync (WHOLE_WARP, sums[1], 1))
           + (__shfl_xor_sync (WHOLE_WARP, sums[2], 2) + __shfl_xor_sync (WHOLE_WARP, sums[3], 3));
  }
};

/* A thread's unit in its block's sequence. Threads past the last unit have no weights, and only
 * keep the others company. */
struct Unit
{
  bool exists, is_io;
  int64_t length;
  size_t in_units, in_channels; /* Its place at step 0, in rows of either width. */
  size_t in_state;
  real leak_rate;
  real feedback; /* 1 on fast and slow units, whose input is their own activity. */

  __device__ __forceinline__ Unit (const PltNetwork &net, real io_feedback)
  {
    const size_t start = net.starts[blockIdx.x];

    exists = threadIdx.x < net.n_units;
    is_io = threadIdx.x < net.shape.n_io;
    length = plt_network_length (&net, blockIdx.x);
    in_units = start * net.stride + threadIdx.x;
    in_channels = start * net.shape.n_io + threadIdx.x;
    in_state = plt_network_state_offset (&net, blockIdx.x) + threadIdx.x;
    leak_rate = exists ? net.leak_rates[threadIdx.x] : 0;
    feedback = is_io ? io_feedback : 1;
  }
};

template <int32_t Size>
__global__ void
__launch_bounds__ (Size, 1) run_forward (const PltNetwork net, real feedback)
{
  __shared__ Quad buffers[2][Size / QUAD];
  __shared__ real targets[STAGE][Size]; /* A thread touches only its own column. */
  const Unit unit (net, feedback);
  const size_t n_io = net.shape.n_io;
  const real bias = unit.exists ? plt_network_biases (&net)[threadIdx.x] : 0;
  real potential = unit.exists ? net.parameters[unit.in_state] : 0;
  real input = unit.is_io ? net.data[unit.in_channels] : plt_activate (net.activation, potential);
  real *inputs = net.inputs + unit.in_units, *outputs = net.outputs + unit.in_channels;
  Tile<Size> tile;

  tile.template load<PltDirection::forward> (net);
  if (unit.exists)
    *inputs = input;
  if (unit.is_io)
    *outputs = input;

  for (int64_t first = 1; first < unit.length; first += STAGE)
    {
      const int32_t n_steps = MIN (unit.length - first, STAGE);
      const real *data = net.data + unit.in_channels + first * n_io;

#pragma unroll
      for (int32_t k = 0; k < STAGE; k++)
        targets[k][threadIdx.x] = unit.is_io && k < n_steps ? data[k * n_io] : 0;

#pragma unroll 2
      for (int32_t k = 0; k < n_steps; k++)
        {
          const real target = targets[k][threadIdx.x];
          const real drive = tile.multiply (input, buffers[k % 2]) + bias;

          potential = plt_unit_potential (potential, drive, unit.leak_rate);
          const real activity = plt_activate (net.activation, potential);
          input = plt_unit_input (target, activity, unit.feedback);

          inputs += net.stride;
          outputs += n_io;
          if (unit.exists)
            *inputs = input;
          if (unit.is_io)
            *outputs = activity;
        }
    }
}

/* Fetches the slopes of the activation and of the loss for @n_steps, from step @last down. */
template <int32_t Size>
__device__ __forceinline__ void
stage_slopes (const PltNetwork &net, const Unit &unit, int64_t last, int32_t n_steps,
              real (&slopes)[STAGE][Size], real (&loss_slopes)[STAGE][Size])
{
  const int64_t pitch = unit.is_io ? net.shape.n_io : net.stride;
  const real *activities =
      (unit.is_io ? net.outputs + unit.in_channels : net.inputs + unit.in_units) + last * pitch;
  const real *targets = net.data + unit.in_channels + last * net.shape.n_io;

#pragma unroll
  for (int32_t k = 0; k < STAGE; k++)
    {
      const real activity = unit.exists && k < n_steps ? activities[-k * pitch] : 0;
      const real target = unit.is_io && k < n_steps ? targets[-k * pitch] : 0;

      slopes[k][threadIdx.x] = plt_activation_slope (net.activation, 0, activity);
      loss_slopes[k][threadIdx.x] =
          plt_unit_loss_slope (target, activity, unit.is_io ? (real) net.loss_scale : 0);
    }
}

template <int32_t Size>
__global__ void
__launch_bounds__ (Size, 1) run_backward (const PltNetwork net, real feedback)
{
  __shared__ Quad buffers[2][Size / QUAD];
  __shared__ real slopes[STAGE][Size], loss_slopes[STAGE][Size];
  const Unit unit (net, feedback);
  real *errors = net.errors + unit.in_units + (unit.length - 1) * net.stride;
  real delta = 0, bias_gradient = 0;
  Tile<Size> tile;

  tile.template load<PltDirection::backward> (net);
  for (int64_t last = unit.length - 1; last >= 0; last -= STAGE)
    {
      const int32_t n_steps = MIN (last + 1, STAGE);
      const int32_t first_step = MIN (last, STAGE); /* The k of step 0, if it is in this stage. */

      stage_slopes<Size> (net, unit, last, n_steps, slopes, loss_slopes);
#pragma unroll 2
      for (int32_t k = 0; k < n_steps; k++)
        {
          const real slope = slopes[k][threadIdx.x], loss_slope = loss_slopes[k][threadIdx.x];
          const real share = unit.is_io && k == first_step ? 0 : unit.feedback;
          const real error = delta * unit.leak_rate;
          const real by_input = tile.multiply (error, buffers[k % 2]);

          delta = plt_unit_delta (delta, share * by_input + loss_slope, slope, unit.leak_rate);
          bias_gradient += error;
          if (unit.exists)
            *errors = error;
          errors -= net.stride;
        }
    }

  if (unit.exists)
    {
      net.gradient[unit.in_state] = delta;
      net.bias_gradients[blockIdx.x * net.stride + threadIdx.x] = bias_gradient;
    }
}

/* Launches the smallest of the sizes that holds the network. */
template <int32_t Size, int32_t... Larger>
void
launch (cudaStream_t stream, const PltNetwork &net, PltDirection direction, real feedback)
{
  static_assert (Size % WARP == 0 && STAGE % 2 == 0, "Whole warps, and buffers that alternate");

  if constexpr (Size < MAX_RESIDENT_UNITS)
    if (net.n_units > Size)
      return launch<Larger...> (stream, net, direction, feedback);

  const auto kernel = direction == PltDirection::forward ? run_forward<Size> : run_backward<Size>;
  kernel<<<net.shape.n_sequences, Size, 0, stream>>> (net, feedback);
}

} // namespace

void
plt_resident_pass (PltCudaDevice *device, const PltNetwork &net, PltDirection direction,
                   real feedback)
{
  launch<96, 128, 192> (device->stream, net, direction, feedback);
}
