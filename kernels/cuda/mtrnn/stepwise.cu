/* A network of any size: at each step, one product for all sequences, and then one kernel with a
 * thread for each unit of each. A sequence that has no such step sits it out. */
#include "cuda/mtrnn/passes.cuh"

namespace
{

constexpr uint32_t BLOCK = 256;

/* Each has a row of units for each sequence. */
struct Step
{
  real *operands; /* The inputs or errors that the next product takes. */
  real *products;
  real *potentials;
  real feedback;
  size_t t;
};

struct Place
{
  size_t sequence, unit;
  size_t in_step;

  __device__ explicit Place (const PltNetwork &net)
  {
    in_step = (size_t) blockIdx.x * BLOCK + threadIdx.x;
    sequence = in_step / net.stride;
    unit = in_step % net.stride;
  }

  __device__ bool has_step (const PltNetwork &net, size_t t) const
  {
    return sequence < net.shape.n_sequences && unit < net.n_units
           && t < plt_network_length (&net, sequence);
  }
};

__global__ void
step_forward (const PltNetwork net, const Step step)
{
  const Place place (net);

  if (!place.has_step (net, step.t))
    return;

  const size_t i = place.unit, row = net.starts[place.sequence] + step.t;
  const real potential =
      step.t == 0 ? net.parameters[plt_network_state_offset (&net, place.sequence) + i]
                  : plt_unit_potential (step.potentials[place.in_step],
                                        step.products[place.in_step] + plt_network_biases (&net)[i],
                                        net.leak_rates[i]);
  real input = plt_activate (net.activation, potential);

  if (i < net.shape.n_io)
    {
      const real target = net.data[row * net.shape.n_io + i];

      net.outputs[row * net.shape.n_io + i] = step.t == 0 ? target : input;
      input = step.t == 0 ? target : plt_unit_input (target, input, step.feedback);
    }
  step.potentials[place.in_step] = potential;
  step.operands[place.in_step] = input;
  net.inputs[row * net.stride + i] = input;
}

/* The deltas live in the gradient of the initial state, which is what they are at step 0. */
__global__ void
step_backward (const PltNetwork net, const Step step)
{
  const Place place (net);

  if (!place.has_step (net, step.t))
    return;

  const size_t i = place.unit, row = net.starts[place.sequence] + step.t;
  const bool is_last = !place.has_step (net, step.t + 1);
  real &delta = net.gradient[plt_network_state_offset (&net, place.sequence) + i];
  real &bias_gradient = net.bias_gradients[place.in_step];
  real by_activity = is_last ? 0 : step.products[place.in_step];
  real activity = net.inputs[row * net.stride + i];

  if (i < net.shape.n_io)
    {
      activity = net.outputs[row * net.shape.n_io + i];
      by_activity =
          (step.t > 0 ? step.feedback : 0) * by_activity
          + plt_unit_loss_slope (net.data[row * net.shape.n_io + i], activity, net.loss_scale);
    }
  delta = plt_unit_delta (is_last ? 0 : delta, by_activity,
                          plt_activation_slope (net.activation, 0, activity), net.leak_rates[i]);
  if (step.t > 0)
    {
      const real error = delta * net.leak_rates[i];

      bias_gradient = (is_last ? 0 : bias_gradient) + error;
      step.operands[place.in_step] = error;
      net.errors[(row - 1) * net.stride + i] = error;
    }
}

} // namespace

bool
plt_stepwise_pass (PltCudaDevice *device, const PltNetwork &net, PltDirection direction,
                   real feedback, real *scratch, GError **error)
{
  const bool is_forward = direction == PltDirection::forward;
  const auto kernel = is_forward ? step_forward : step_backward;
  const size_t n_values = net.shape.n_sequences * net.stride;
  const real one = 1, zero = 0;
  Step step = { scratch, scratch + n_values, scratch + 2 * n_values, feedback, 0 };

  for (size_t k = 0; k < net.max_length; k++)
    {
      /* cuBLAS reads by columns, so what it finds in the parameters is the transpose of W. */
      if (k > 0
          && !plt_cuda_ok (real_gemm (device->blas, is_forward ? CUBLAS_OP_T : CUBLAS_OP_N,
                                      CUBLAS_OP_N, net.n_units, net.shape.n_sequences, net.n_units,
                                      &one, net.parameters, net.stride, step.operands, net.stride,
                                      &zero, step.products, net.stride),
                           error))
        return false;
      step.t = is_forward ? k : net.max_length - 1 - k;
      kernel<<<plt_divide_up (n_values, BLOCK), BLOCK, 0, device->stream>>> (net, step);
    }
  return true;
}
