/* The time loop for a network of any size. Each step is one product [B x N] [N x N] for the B
 * sequences of the batch, and then one kernel that updates the B x N units. blockIdx.x is the
 * sequence's slot; its blocks do nothing once the sequence has ended.
 *
 * The weights have just filled the cache, so the kernel's time is that of its trips to memory. A
 * thread therefore reads all that it needs before it writes anything. */
#include "cuda/mtrnn/overlap.cuh"
#include "cuda/mtrnn/passes.cuh"
#include "cuda/mtrnn/unit.cuh"

namespace
{

constexpr uint32_t BLOCK = 256;

struct Step
{
  PltMultiplier multiplier;
  void *operands; /* The inputs or errors that the next product takes, a row for each slot. */
  real *products;
  size_t t;
};

/* A thread's units, BLOCK apart. A slot's first block has all the input/output units, so that it
 * can sum a softmax's group. */
__device__ PltUnitRange
own_units (const PltNetwork &net)
{
  const size_t first = net.shape.n_io + (blockIdx.y - 1) * BLOCK + threadIdx.x;

  if (blockIdx.y == 0)
    return { threadIdx.x, net.shape.n_io };
  return { first, MIN (first + 1, net.n_units) };
}

/* One unit at one step, in the direction that a subclass gives. */
struct Visit : Unit<false>
{
  const PltNetwork &net;
  const Step &step;
  size_t in_slots, in_row;

  __device__ Visit (const PltNetwork &net, const PltBatch &batch, const Step &step, size_t i)
      : Unit (net, batch, blockIdx.x, i, true), net (net), step (step),
        in_slots (blockIdx.x * net.stride + i), in_row (in_steps + step.t * net.stride)
  {
  }

  __device__ real product () const
  {
    real sum = 0;

#pragma unroll 8
    for (uint32_t split = 0; split < step.multiplier.split_k.n_splits; split++)
      sum += step.products[split * net.n_slots * net.stride + in_slots];
    return sum;
  }
};

struct Forward : Visit
{
  real *output;
  real target, delayed;

  __device__ Forward (const PltNetwork &net, const PltBatch &batch, const Step &step, size_t i)
      : Visit (net, batch, step, i), output (net.outputs + in_predictions + step.t * net.shape.n_io)
  {
    target = is_io ? data (net)[step.t * net.shape.n_io] : 0;
    delayed = is_delayed ? *(output - (net.model.delay - 1) * net.shape.n_io) : 0;
  }

  __device__ void feed (real input) const
  {
    net.inputs[in_row] = input;
    step.multiplier.store (step.operands, in_slots, input);
  }

  __device__ void conclude (real activity) const
  {
    if (is_io)
      *output = activity;
    feed (plt_unit_input (target, is_delayed ? delayed : activity, feedback));
  }

  __device__ void begin () const
  {
    real potential, input;

    if (step.t == 0)
      {
        start (net, potential, input);
        feed (input);
      }
    else
      {
        const real before = net.potentials[in_row - net.stride], own_bias = bias (net);

        potential = plt_unit_potential (before, product () + own_bias, leak_rate);
        if (!has_softmax || !is_io)
          conclude (plt_activate (f, potential));
      }
    net.potentials[in_row] = potential;
  }

  __device__ void end_softmax () const
  {
    if (step.t > 0)
      conclude (plt_softmax (net.potentials + in_row - index, net.groups[index], index));
  }
};

/* The deltas live in the gradient of the initial state, which is what they are at step 0. */
struct Backward : Visit
{
  bool is_last;
  real loss_scale, gain, activity, other, delta, bias_gradient;

  __device__ Backward (const PltNetwork &net, const PltBatch &batch, const Step &step, size_t i)
      : Visit (net, batch, step, i), is_last (step.t + 1 == sequence.n_steps),
        loss_scale (batch.loss_scale), gain (step.multiplier.gain ())
  {
    const Trace past = trace (net);

    activity = past.activities[step.t * past.pitch];
    other = past.others[step.t * past.pitch];
    delta = is_last ? 0 : net.gradient[sequence.state + i];
    bias_gradient = is_last ? 0 : net.bias_gradients[in_slots];
  }

  __device__ void conclude (real term, real h) const
  {
    const real next = plt_unit_delta (delta, term, leak_rate), error = next * leak_rate;

    if (is_last)
      net.errors[in_row] = 0;
    if (step.t == 0)
      return finish (net, blockIdx.x, next, h, bias_gradient);
    net.gradient[sequence.state + index] = next;
    net.bias_gradients[in_slots] = bias_gradient + error;
    net.errors[in_row - net.stride] = error;
    step.multiplier.store (step.operands, in_slots, gain * error);
  }

  /* A softmax's terms wait in the place of their products. */
  __device__ void begin () const
  {
    real h = is_last ? 0 : product () / gain;

    if (is_delayed)
      h = plt_network_delay_return (&net, sequence, step.t, index, h);

    const real term = own_term (net, loss_scale, h, activity, other, step.t > 0);
    if (has_softmax && is_io)
      step.products[in_slots] = term;
    else
      conclude (term, h);
  }

  __device__ void end_softmax () const
  {
    const real *terms = step.products + in_slots - index;

    conclude (terms[index] - activity * plt_group_sum (terms, net.groups[index]), 0);
  }
};

template <typename Direction>
__global__ void
take_step (const __grid_constant__ PltNetwork net, const PltBatch batch,
           const __grid_constant__ Step step)
{
  const PltUnitRange units = own_units (net);
  const size_t n_steps = plt_network_sequence_rows (&net, &batch, blockIdx.x).n_steps;

  wait_for_prior_kernel ();
  if (step.t >= n_steps)
    return;
  for (size_t i = units.first; i < units.end; i += BLOCK)
    Direction (net, batch, step, i).begin ();
  if (blockIdx.y > 0 || net.model.output != PLT_OUTPUT_SOFTMAX)
    return;
  __syncthreads ();
  for (size_t i = units.first; i < units.end; i += BLOCK)
    Direction (net, batch, step, i).end_softmax ();
}

} // namespace

bool
plt_stepwise_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                   PltDirection direction, const PltMultiplier &multiplier, real *scratch,
                   GError **error)
{
  const bool is_forward = direction == PltDirection::forward;
  const auto kernel = is_forward ? take_step<Forward> : take_step<Backward>;
  const dim3 grid (batch.n_sequences, 1 + plt_divide_up (net.n_units - net.shape.n_io, BLOCK));
  Step step = { multiplier, scratch, scratch + net.n_slots * net.stride, 0 };

  plt_prepare_weights (device, net, multiplier, direction);
  for (size_t k = 0; k < batch.max_steps; k++)
    {
      if (k > 0
          && !plt_multiply_step (device, net, multiplier, direction, step.operands,
                                 batch.n_sequences, step.products, error))
        return false;
      step.t = is_forward ? k : batch.max_steps - 1 - k;
      if (!launch_early (device, kernel, grid, BLOCK, 0, error, net, batch, step))
        return false;
    }
  return true;
}
