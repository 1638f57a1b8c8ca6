/* A network of any size: at each step, one product for the whole batch, and then one kernel. Its
 * grid has a column of blocks for each member, which sits the step out if it has no such step. */
#include "cuda/mtrnn/overlap.cuh"
#include "cuda/mtrnn/passes.cuh"

namespace
{

constexpr uint32_t BLOCK = 256;

struct Step
{
  PltMultiplier multiplier;
  void *operands; /* The inputs or errors that the next product takes, a row for each member. */
  real *products;
  size_t t;
};

/* A member's first block has all the input/output units, so that it can sum a softmax's group. */
struct Place
{
  PltTrack track;
  bool is_io;
  size_t first, end; /* The thread's units, BLOCK apart. */
  size_t in_members, in_steps;

  __device__ Place (const PltNetwork &net, const PltBatch &batch, size_t t)
  {
    track = plt_network_track (&net, &batch, blockIdx.x);
    is_io = blockIdx.y == 0;
    first = threadIdx.x + (is_io ? 0 : net.shape.n_io + (blockIdx.y - 1) * BLOCK);
    end = is_io ? net.shape.n_io : MIN (first + 1, net.n_units);
    in_members = blockIdx.x * net.stride;
    in_steps = (track.row + t) * net.stride;
  }
};

__device__ real
sum_layers (const PltNetwork &net, const Step &step, size_t i)
{
  real sum = 0;

#pragma unroll 8
  for (uint32_t layer = 0; layer < step.multiplier.panels.n_layers; layer++)
    sum += step.products[layer * net.n_members * net.stride + i];
  return sum;
}

__device__ real
starting_input (const PltNetwork &net, const Place &place, size_t i)
{
  const real state = net.parameters[place.track.state + i];
  const bool is_potential = net.model.init_mode == PLT_INIT_POTENTIAL;

  net.potentials[place.in_steps + i] = is_potential ? state : 0;
  if (place.is_io)
    return net.data[place.track.data_row * net.shape.n_io + i];
  return is_potential ? plt_activate (net.context, state) : state;
}

__device__ real
next_input (const PltNetwork &net, const PltBatch &batch, const Place &place, size_t t, size_t i)
{
  const real *potentials = net.potentials + place.in_steps;
  const size_t fed = (place.track.data_row + t) * net.shape.n_io + i;

  if (!place.is_io)
    return plt_activate (net.context, potentials[i]);
  net.outputs[plt_network_predicted (&net, place.track, t) + i] =
      net.model.output == PLT_OUTPUT_SOFTMAX
          ? plt_softmax (potentials, net.groups[i], i)
          : plt_activate (plt_output_activator (net.model.output), potentials[i]);
  return plt_unit_input (net.data[fed], net.outputs[fed], batch.feedback[i]);
}

__global__ void
step_forward (const PltNetwork net, const PltBatch batch, const Step step)
{
  const Place place (net, batch, step.t);

  take_turn ();
  if (step.t >= place.track.n_steps)
    return;
  for (size_t i = place.first; i < place.end && step.t > 0; i += BLOCK)
    net.potentials[place.in_steps + i] = plt_unit_potential (
        net.potentials[place.in_steps - net.stride + i],
        sum_layers (net, step, place.in_members + i) + plt_network_biases (&net)[i],
        1 / plt_network_time_constants (&net)[i]);
  __syncthreads ();
  for (size_t i = place.first; i < place.end; i += BLOCK)
    {
      const real input =
          step.t == 0 ? starting_input (net, place, i) : next_input (net, batch, place, step.t, i);

      net.inputs[place.in_steps + i] = input;
      step.multiplier.store (step.operands, place.in_members + i, input);
    }
}

__device__ real
find_term (const PltNetwork &net, const PltBatch &batch, const Place &place, size_t t, size_t i,
           real h)
{
  const size_t predicted = plt_network_predicted (&net, place.track, t) + i;

  if (t == 0 && place.is_io)
    return 0;
  if (t == 0 && net.model.init_mode == PLT_INIT_ACTIVITY)
    return h;
  if (!place.is_io)
    return h
           * plt_activation_slope (net.context, net.potentials[place.in_steps + i],
                                   net.inputs[place.in_steps + i]);
  if (net.model.delay > 1)
    h = plt_network_delay_return (&net, place.track, t, i, h);
  return plt_output_term (&net.model, batch.loss_scale, net.data[predicted], net.outputs[predicted],
                          batch.feedback[i] * h);
}

/* The deltas live in the gradient of the initial state, which is what they are at step 0. */
__global__ void
step_backward (const PltNetwork net, const PltBatch batch, const Step step)
{
  const Place place (net, batch, step.t);
  const bool is_last = step.t + 1 == place.track.n_steps;
  const bool restarts = is_last || (step.t == 0 && net.model.init_mode == PLT_INIT_ACTIVITY);
  real *terms = step.products + place.in_members, *deltas = net.gradient + place.track.state;

  take_turn ();
  if (step.t >= place.track.n_steps)
    return;

  const real gain = step.multiplier.gain ();
  for (size_t i = place.first; i < place.end; i += BLOCK)
    terms[i] = find_term (net, batch, place, step.t, i,
                          is_last ? 0 : sum_layers (net, step, place.in_members + i) / gain);
  __syncthreads ();
  for (size_t i = place.first; i < place.end; i += BLOCK)
    {
      const real leak_rate = 1 / plt_network_time_constants (&net)[i];
      real term = terms[i], &bias_gradient = net.bias_gradients[place.in_members + i];

      if (place.is_io && net.model.output == PLT_OUTPUT_SOFTMAX)
        term -= net.outputs[plt_network_predicted (&net, place.track, step.t) + i]
                * plt_group_sum (terms, net.groups[i]);
      deltas[i] = plt_unit_delta (restarts ? 0 : deltas[i], term, leak_rate);
      if (is_last)
        net.errors[place.in_steps + i] = bias_gradient = 0;
      if (step.t > 0)
        {
          const real error = deltas[i] * leak_rate;

          bias_gradient += error;
          net.errors[place.in_steps - net.stride + i] = error;
          step.multiplier.store (step.operands, place.in_members + i, gain * error);
        }
    }
}

} // namespace

bool
plt_stepwise_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                   PltDirection direction, const PltMultiplier &multiplier, real *scratch,
                   GError **error)
{
  const bool is_forward = direction == PltDirection::forward;
  const auto kernel = is_forward ? step_forward : step_backward;
  const dim3 grid (batch.n_members, 1 + plt_divide_up (net.n_units - net.shape.n_io, BLOCK));
  Step step = { multiplier, scratch, scratch + net.n_members * net.stride, 0 };

  plt_prepare_weights (device, net, multiplier, direction);
  for (size_t k = 0; k < batch.max_steps; k++)
    {
      if (k > 0
          && !plt_multiply_step (device, net, multiplier, direction, step.operands, batch.n_members,
                                 step.products, error))
        return false;
      step.t = is_forward ? k : batch.max_steps - 1 - k;
      if (!launch_early (device, kernel, grid, BLOCK, 0, error, net, batch, step))
        return false;
    }
  return true;
}
