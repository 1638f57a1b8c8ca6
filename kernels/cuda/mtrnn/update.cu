/* Elementwise kernels over the outputs [steps x n_io] and the parameters [rows x N]. Their sums
 * are left as one partial sum for each block, to be added in a fixed order. */
#include "cuda/mtrnn/update.cuh"

#include "cuda/mtrnn/soap.cuh"

namespace
{

constexpr uint32_t BLOCK = DESCENT_BLOCK;

/* Each slot's predictions are cut into @n_pieces of BLOCK values. */
__global__ void
score (const PltNetwork net, const PltBatch batch, size_t n_pieces, double scale,
       PltPartials losses)
{
  const size_t n_io = net.shape.n_io;
  double sum = 0;

  for (size_t piece = blockIdx.x; piece < batch.n_sequences * n_pieces; piece += gridDim.x)
    {
      const PltSequenceRows sequence = plt_network_sequence_rows (&net, &batch, piece / n_pieces);
      const size_t i = piece % n_pieces * BLOCK + threadIdx.x, t = 1 + i / n_io;
      const size_t predicted = plt_network_predicted (&net, sequence, 1) + i;

      if (t < sequence.n_steps)
        sum += plt_unit_loss (net.model.loss, net.data[predicted], net.outputs[predicted],
                              net.potentials[(sequence.row + t) * net.stride + i % n_io]);
    }
  leave_partial (sum * scale, losses);
}

__global__ void
add_total (PltPartials losses, bool is_first, double *result)
{
  const double sum = total (losses);

  if (threadIdx.x == 0)
    *result = (is_first ? 0 : *result) + sum;
}

__global__ void
sum_tau_terms (const PltNetwork net, const PltBatch batch)
{
  const PltSequenceRows sequence = plt_network_sequence_rows (&net, &batch, blockIdx.x);
  const size_t unit = blockIdx.y * BLOCK + threadIdx.x;
  real sum = 0;

  if (unit >= net.n_units)
    return;
#pragma unroll 8
  for (size_t t = 0; t < sequence.n_steps - 1; t++)
    sum += plt_network_tau_term (&net, sequence, t, unit);
  net.tau_gradients[blockIdx.x * net.stride + unit] = sum;
}

__global__ void
finish_gradient (const PltNetwork net, const PltBatch batch, const PltDescent *descent,
                 PltPartials squares)
{
  const real gain = descent->loss_gain > 0 ? descent->loss_gain : 1;
  double sum = 0;

  for (size_t row = blockIdx.x; row < plt_mtrnn_n_parameter_rows (net.shape); row += gridDim.x)
    for (size_t column = threadIdx.x; column < net.n_units; column += BLOCK)
      sum += plt_network_finish_gradient (&net, &batch, gain, row, column);
  leave_partial (sum, squares);
}

__global__ void
accumulate (const PltNetwork net, PltPartials losses)
{
  const size_t n_values = plt_network_summed_loss (&net);
  const double loss = blockIdx.x == 0 ? total (losses) : 0;

  if (first_index () == 0)
    net.sums[n_values] += loss;
  for (size_t i = first_index (); net.sums != net.gradient && i < n_values; i += index_step ())
    net.sums[i] += net.gradient[i];
}

__global__ void
adopt_sums (const PltNetwork net, PltPartials losses, PltPartials squares)
{
  double sum = 0;

  for (size_t i = first_index (); i < losses.n; i += index_step ())
    losses.values[i] = i == 0 ? net.sums[plt_network_summed_loss (&net)] : 0;
  for (size_t row = blockIdx.x; row < plt_mtrnn_n_parameter_rows (net.shape); row += gridDim.x)
    for (size_t column = threadIdx.x; column < net.n_units; column += BLOCK)
      {
        net.gradient[row * net.stride + column] = net.sums[row * net.stride + column];
        sum += plt_network_gradient_square (&net, row, column);
      }
  leave_partial (sum, squares);
}

__global__ void
update (const PltNetwork net, const PltDescent *descent)
{
  const PltUpdateRule rule = descent->rule;

  if (!descent->updates)
    return;
  for (size_t row = plt_network_first_elementwise_row (&net) + blockIdx.x;
       row < plt_mtrnn_n_parameter_rows (net.shape); row += gridDim.x)
    {
      const PltUnitRange columns = plt_network_learned_columns (&net, row);

      for (size_t column = columns.first + threadIdx.x; column < columns.end; column += BLOCK)
        {
          const size_t i = row * net.stride + column;

          if (row == plt_mtrnn_tau_row (net.shape))
            plt_network_update_tau (&net, rule, column);
          else
            plt_update_parameter (rule, net.gradient[i], &net.parameters[i], &net.means[i],
                                  &net.squares[i]);
        }
    }
}

} // namespace

void
plt_queue_score (const PltCudaDescent &descent, const PltNetwork &net, const PltBatch &batch,
                 double scale, double *sum)
{
  const cudaStream_t stream = descent.device->stream;
  const size_t n_pieces = plt_divide_up ((batch.max_steps - 1) * net.shape.n_io, BLOCK);

  score<<<descent.losses.n, BLOCK, 0, stream>>> (net, batch, n_pieces, scale, descent.losses);
  if (sum != nullptr)
    add_total<<<1, BLOCK, 0, stream>>> (descent.losses, batch.first == 0, sum);
}

void
plt_queue_gradient (const PltCudaDescent &descent, const PltNetwork &net, const PltBatch &batch)
{
  const cudaStream_t stream = descent.device->stream;
  const dim3 by_slot (batch.n_sequences, plt_divide_up (net.n_units, BLOCK));
  const PltPartials squares = descent.squares;

  if (net.learned & PLT_LEARN_TIME_CONSTANTS)
    sum_tau_terms<<<by_slot, BLOCK, 0, stream>>> (net, batch);
  finish_gradient<<<squares.n, BLOCK, 0, stream>>> (net, batch, descent.state, squares);
}

void
plt_queue_accumulation (const PltCudaDescent &descent, const PltNetwork &net)
{
  accumulate<<<descent.squares.n, BLOCK, 0, descent.device->stream>>> (net, descent.losses);
}

void
plt_queue_adoption (const PltCudaDescent &descent, const PltNetwork &net)
{
  adopt_sums<<<descent.squares.n, BLOCK, 0, descent.device->stream>>> (net, descent.losses,
                                                                       descent.squares);
}

void
plt_queue_update (const PltCudaDescent &descent, const PltNetwork &net)
{
  plt_cuda_descent_decide (&descent);
  if (net.soap_side > 0)
    plt_queue_soap (descent, net);
  update<<<descent.squares.n, BLOCK, 0, descent.device->stream>>> (net, descent.state);
}
