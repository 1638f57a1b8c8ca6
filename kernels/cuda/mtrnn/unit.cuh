/* The constants and array offsets of one unit of one sequence, and the parts of its forward and
 * backward step that the three time loops share. A thread holds one Unit. */
#pragma once

#include "shared/mtrnn/formulas.h"

/* The usual network, whose kernels are compiled without the branches that others need. */
static inline bool
is_plain (const PltMtrnnModel &model)
{
  return model.output != PLT_OUTPUT_SOFTMAX && model.delay == 1
         && model.context.activation == plt_output_activator (model.output).activation;
}

namespace
{

/* What the backward pass reads of a step: the unit's activity, and the other number that its term
 * needs, which is an output's target or a context unit's potential. */
struct Trace
{
  const real *activities, *others; /* At step 0. */
  int64_t pitch;
};

/* A thread whose unit does not exist still takes part in barriers and shuffles. */
template <bool Plain> struct Unit
{
  PltSequenceRows sequence;
  uint32_t index;
  bool exists, is_io;
  bool has_softmax, is_delayed;
  size_t in_steps, in_predictions; /* Its place at step 0, in rows of either width. */
  PltActivator f;
  PltUnitRange group; /* In threads: the units of a softmax are neighbours in one block. */
  real leak_rate;
  real feedback; /* 1 on fast and slow units, whose input is their own activity. */

  __device__ __forceinline__ Unit (const PltNetwork &net, const PltBatch &batch, size_t slot,
                                   uint32_t index, bool exists)
      : index (index), exists (exists)
  {
    sequence = plt_network_sequence_rows (&net, &batch, slot);
    is_io = exists && index < net.shape.n_io;
    has_softmax = !Plain && net.model.output == PLT_OUTPUT_SOFTMAX;
    is_delayed = !Plain && is_io && net.model.delay > 1;
    in_steps = sequence.row * net.stride + index;
    in_predictions = plt_network_predicted (&net, sequence, 0) + index;
    f = Plain || is_io ? plt_output_activator (net.model.output) : net.context;
    group = has_softmax && is_io ? net.groups[index] : PltUnitRange{};
    group = { group.first + threadIdx.x - index, group.end + threadIdx.x - index };
    leak_rate = exists ? 1 / plt_network_time_constants (&net)[index] : 0;
    feedback = is_io ? batch.feedback[index] : 1;
  }

  __device__ __forceinline__ real bias (const PltNetwork &net) const
  {
    return exists ? plt_network_biases (&net)[index] : 0;
  }

  /* Its column of the data, from step 0. */
  __device__ __forceinline__ const real *data (const PltNetwork &net) const
  {
    return net.data + sequence.data_row * net.shape.n_io + index;
  }

  __device__ __forceinline__ void start (const PltNetwork &net, real &potential, real &input) const
  {
    const bool is_potential = net.model.init_mode == PLT_INIT_POTENTIAL;
    const real state = exists ? net.parameters[sequence.state + index] : 0;

    potential = is_potential ? state : 0;
    input = is_io ? *data (net) : is_potential ? plt_activate (f, state) : state;
  }

  /* This and couple() are for the whole block to call. @shared has an element for each thread,
   * and the product's barrier keeps one step's use of it from the next one's. */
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

  __device__ __forceinline__ Trace trace (const PltNetwork &net) const
  {
    if (is_io)
      return { net.outputs + in_predictions, net.data + in_predictions, (int64_t) net.shape.n_io };
    return { net.inputs + in_steps, net.potentials + in_steps, (int64_t) net.stride };
  }

  /* What a step adds to the delta, before a softmax couples its units. The outputs of step 0 are
   * given, so they are not scored. */
  __device__ __forceinline__ real own_term (const PltNetwork &net, real loss_scale, real h,
                                            real activity, real other, bool is_scored) const
  {
    const real by_output = plt_unit_feedback (other, feedback) * h;
    const real as_output = plt_output_term (&net.model, loss_scale, other, activity, by_output);
    const real as_context = h * plt_activation_slope (f, other, activity);

    return !is_io ? as_context : is_scored ? as_output : 0;
  }

  __device__ __forceinline__ real couple (real term, real activity, real *shared) const
  {
    if (!has_softmax)
      return term;
    shared[threadIdx.x] = term;
    __syncthreads ();
    return is_io ? term - activity * plt_group_sum (shared, group) : term;
  }

  /* Stores what the backward pass ends with. @h is that of step 0. */
  __device__ __forceinline__ void finish (const PltNetwork &net, size_t slot, real delta, real h,
                                          real bias_gradient) const
  {
    if (net.model.init_mode == PLT_INIT_ACTIVITY)
      delta = is_io ? 0 : h;
    if (exists)
      {
        net.gradient[sequence.state + index] = delta;
        net.bias_gradients[slot * net.stride + index] = bias_gradient;
      }
  }
};

} // namespace
