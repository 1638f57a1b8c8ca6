#include "cuda/mtrnn/descent.cuh"
#include "cuda/reduce.cuh"

namespace
{

constexpr uint32_t BLOCK = 256;

/* The loss gain halves at each overflow and doubles at this interval, within its bounds. */
constexpr int64_t GAIN_INTERVAL = 500;
constexpr double MIN_GAIN = 0x1p-10, MAX_GAIN = 0x1p60;

/* The part of a sum that each block of a kernel found. */
struct Partials
{
  double *values;
  uint32_t n;
};

__device__ void
leave_partial (double value, Partials partials)
{
  value = block_sum (value);
  if (threadIdx.x == 0)
    partials.values[blockIdx.x] = value;
}

__device__ double
total (Partials partials)
{
  double sum = 0;

  for (uint32_t i = threadIdx.x; i < partials.n; i += BLOCK)
    sum += partials.values[i];
  return block_sum (sum);
}

/* Each member's predictions are cut into @n_pieces of BLOCK values. */
__global__ void
score (const PltNetwork net, const PltBatch batch, size_t n_pieces, Partials losses)
{
  const size_t n_io = net.shape.n_io;
  double sum = 0;

  for (size_t piece = blockIdx.x; piece < batch.n_members * n_pieces; piece += gridDim.x)
    {
      const PltTrack track = plt_network_track (&net, &batch, piece / n_pieces);
      const size_t i = piece % n_pieces * BLOCK + threadIdx.x, t = 1 + i / n_io;
      const size_t predicted = plt_network_predicted (&net, track, 1) + i;

      if (t < track.n_steps)
        sum += plt_unit_loss (net.model.loss, net.data[predicted], net.outputs[predicted],
                              net.potentials[(track.row + t) * net.stride + i % n_io]);
    }
  leave_partial (sum, losses);
}

__global__ void
add_to_evaluation (Partials losses, bool is_first, PltLedger *ledger)
{
  const double sum = total (losses);

  if (threadIdx.x == 0)
    ledger->evaluated = (is_first ? 0 : ledger->evaluated) + sum;
}

__global__ void
sum_tau_terms (const PltNetwork net, const PltBatch batch)
{
  const PltTrack track = plt_network_track (&net, &batch, blockIdx.x);
  const size_t unit = blockIdx.y * BLOCK + threadIdx.x;
  real sum = 0;

  if (unit >= net.n_units)
    return;
#pragma unroll 8
  for (size_t t = 0; t < track.n_steps - 1; t++)
    sum += plt_network_tau_term (&net, track, t, unit);
  net.tau_gradients[blockIdx.x * net.stride + unit] = sum;
}

__global__ void
finish_gradient (const PltNetwork net, const PltBatch batch, const PltLedger *ledger,
                 Partials squares)
{
  const real gain = ledger->loss_gain > 0 ? ledger->loss_gain : 1;
  double sum = 0;

  for (size_t row = blockIdx.x; row < plt_mtrnn_n_parameter_rows (net.shape); row += gridDim.x)
    for (size_t column = threadIdx.x; column < net.n_units; column += BLOCK)
      sum += plt_network_finish_gradient (&net, &batch, gain, row, column);
  leave_partial (sum, squares);
}

/* An iteration whose FP16 errors overflowed is counted, but only lowers the gain. */
__global__ void
decide (PltLedger *ledger, const PltTraining training, double loss_scale, Partials losses,
        Partials squares)
{
  const double loss = loss_scale * total (losses), gradient_squares = total (squares);

  if (threadIdx.x != 0)
    return;

  const bool overflowed = !isfinite (gradient_squares) && ledger->loss_gain > MIN_GAIN;
  const bool counts =
      plt_descent_step (&ledger->descent, &training, loss, overflowed ? 0 : gradient_squares);

  ledger->updates = counts && !overflowed;
  if (!counts)
    return;
  ledger->losses[ledger->descent.iteration % N_KEPT_LOSSES] = loss;
  if (overflowed)
    ledger->loss_gain /= 2;
  else if (ledger->descent.iteration % GAIN_INTERVAL == 0 && ledger->loss_gain < MAX_GAIN)
    ledger->loss_gain *= 2;
}

__global__ void
update (const PltNetwork net, const PltLedger *ledger)
{
  const PltUpdateRule rule = ledger->descent.rule;

  if (!ledger->updates)
    return;
  for (size_t row = blockIdx.x; row < plt_mtrnn_n_parameter_rows (net.shape); row += gridDim.x)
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

Partials
use_partials (double *values, size_t n_wanted)
{
  return { values, static_cast<uint32_t> (MIN (n_wanted, MAX_PARTIALS)) };
}

Partials
queue_losses (cudaStream_t stream, const PltNetwork &net, const PltBatch &batch,
              const PltBooks &books)
{
  const size_t n_pieces = plt_divide_up ((batch.max_steps - 1) * net.shape.n_io, BLOCK);
  const Partials losses = use_partials (books.partial_losses, batch.n_members * n_pieces);

  score<<<losses.n, BLOCK, 0, stream>>> (net, batch, n_pieces, losses);
  return losses;
}

} // namespace

void
plt_queue_score (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                 const PltBooks &books)
{
  const Partials losses = queue_losses (device->stream, net, batch, books);

  add_to_evaluation<<<1, BLOCK, 0, device->stream>>> (losses, batch.first == 0, books.ledger);
}

void
plt_queue_update (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                  const PltTraining &training, const PltBooks &books)
{
  const cudaStream_t stream = device->stream;
  const dim3 by_member (batch.n_members, plt_divide_up (net.n_units, BLOCK));
  const Partials losses = queue_losses (stream, net, batch, books);
  const Partials squares =
      use_partials (books.partial_squares, plt_mtrnn_n_parameter_rows (net.shape));

  if (net.learned & PLT_LEARN_TIME_CONSTANTS)
    sum_tau_terms<<<by_member, BLOCK, 0, stream>>> (net, batch);
  finish_gradient<<<squares.n, BLOCK, 0, stream>>> (net, batch, books.ledger, squares);
  decide<<<1, BLOCK, 0, stream>>> (books.ledger, training, batch.loss_scale, losses, squares);
  update<<<squares.n, BLOCK, 0, stream>>> (net, books.ledger);
}
