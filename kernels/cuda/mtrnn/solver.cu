/* An iteration is the two passes, one product for the gradient of W, and four small kernels. It is
 * recorded once as a graph; the count, the losses and the decision to halt stay on the card. */
#include "cuda/mtrnn/passes.cuh"
#include "cuda/reduce.cuh"
#include "math/optimizer.h"

namespace
{

constexpr uint32_t BLOCK = 256;
constexpr size_t MAX_BLOCKS = 1024;

/* The host collects the losses after at most this many iterations. */
constexpr int64_t N_KEPT_LOSSES = 1024;

/* A graph of more products than this takes longer to build than it saves. */
constexpr size_t MAX_RECORDED_STEPS = 4096;

/* The part of a sum that each block of a kernel found. */
struct Partials
{
  double *values;
  uint32_t n;
};

struct Solver
{
  PltCudaDevice *device;
  PltCudaArena arena;
  PltNetwork net;
  PltTraining training;
  real feedback;
  real *scratch; /* NULL if the network is resident. */
  Partials losses, squares;
  double *loss;
  double *kept_losses; /* A ring, by iteration. */
  PltDescent *descent;
  PltDescent known;      /* The host's copy. */
  cudaGraphExec_t graph; /* Or NULL. */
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

__global__ void
score (const PltNetwork net, Partials losses)
{
  double sum = 0;

  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < net.n_rows * net.shape.n_io;
       i += gridDim.x * BLOCK)
    sum += plt_unit_loss (net.data[i], net.outputs[i]);
  leave_partial (sum * net.loss_scale, losses);
}

__global__ void
store_total (Partials partials, double *result)
{
  const double sum = total (partials);

  if (threadIdx.x == 0)
    *result = sum;
}

__global__ void
finish_gradient (const PltNetwork net, Partials squares)
{
  double sum = 0;

  for (size_t row = blockIdx.x; row < plt_mtrnn_n_parameter_rows (net.shape); row += gridDim.x)
    for (size_t column = threadIdx.x; column < net.n_units; column += BLOCK)
      sum += plt_network_finish_gradient (&net, row, column);
  leave_partial (sum, squares);
}

__global__ void
decide (PltDescent *descent, const PltTraining training, Partials losses, Partials squares,
        double *kept_losses)
{
  const double loss = total (losses), gradient_squares = total (squares);

  if (threadIdx.x == 0 && plt_descent_step (descent, &training, loss, gradient_squares))
    kept_losses[(descent->iteration - 1) % N_KEPT_LOSSES] = loss;
}

__global__ void
update (const PltNetwork net, const PltDescent *descent)
{
  const PltUpdateRule rule = descent->rule;

  if (descent->halt != PLT_HALT_NONE)
    return;
  for (size_t row = blockIdx.x; row < plt_mtrnn_n_parameter_rows (net.shape); row += gridDim.x)
    {
      const PltUnitRange columns = plt_mtrnn_learned_columns (net.shape, row);
      const size_t start = row * net.stride;

      for (size_t i = start + columns.first + threadIdx.x; i < start + columns.end; i += BLOCK)
        plt_update_parameter (rule, net.gradient[i], &net.parameters[i], &net.means[i],
                              &net.squares[i]);
    }
}

Solver *
unwrap (PltMtrnnSolver *solver)
{
  return reinterpret_cast<Solver *> (solver);
}

bool
queue_pass (const Solver *solver, PltDirection direction, real feedback, GError **error)
{
  if (solver->scratch != nullptr)
    return plt_stepwise_pass (solver->device, solver->net, direction, feedback, solver->scratch,
                              error);
  plt_resident_pass (solver->device, solver->net, direction, feedback);
  return true;
}

bool
queue_loss (const Solver *solver, real feedback, GError **error)
{
  if (!queue_pass (solver, PltDirection::forward, feedback, error))
    return false;
  score<<<solver->losses.n, BLOCK, 0, solver->device->stream>>> (solver->net, solver->losses);
  return true;
}

bool
queue_iteration (const Solver *solver, GError **error)
{
  const PltNetwork &net = solver->net;
  const cudaStream_t stream = solver->device->stream;
  const real one = 1, zero = 0;

  if (!queue_loss (solver, solver->feedback, error)
      || !queue_pass (solver, PltDirection::backward, solver->feedback, error)
      || !plt_cuda_ok (real_gemm (solver->device->blas, CUBLAS_OP_N, CUBLAS_OP_T, net.n_units,
                                  net.n_units, net.n_rows, &one, net.inputs, net.stride, net.errors,
                                  net.stride, &zero, net.gradient, net.stride),
                       error))
    return false;
  finish_gradient<<<solver->squares.n, BLOCK, 0, stream>>> (net, solver->squares);
  decide<<<1, BLOCK, 0, stream>>> (solver->descent, solver->training, solver->losses,
                                   solver->squares, solver->kept_losses);
  update<<<solver->squares.n, BLOCK, 0, stream>>> (net, solver->descent);
  return true;
}

bool
record_iteration (Solver *solver, GError **error)
{
  const cudaStream_t stream = solver->device->stream;
  cudaGraph_t graph = nullptr;

  if (solver->scratch != nullptr && solver->net.max_length > MAX_RECORDED_STEPS)
    return true;
  if (!plt_cuda_ok (cudaStreamBeginCapture (stream, cudaStreamCaptureModeRelaxed), error))
    return false;

  const bool queued = queue_iteration (solver, error);
  const bool ok = plt_cuda_ok (cudaStreamEndCapture (stream, &graph), queued ? error : nullptr)
                  && queued && plt_cuda_ok (cudaGraphInstantiate (&solver->graph, graph, 0), error);

  g_clear_pointer (&graph, cudaGraphDestroy);
  return ok;
}

/* Runs up to N_KEPT_LOSSES iterations, and adds their points. */
bool
run_iterations (Solver *solver, int64_t n_iterations, PltAdvance *advance, GError **error)
{
  PltCudaDevice *device = solver->device;
  const int64_t first = solver->known.iteration;
  double losses[N_KEPT_LOSSES];

  for (int64_t i = 0; i < n_iterations; i++)
    if (solver->graph != nullptr
            ? !plt_cuda_ok (cudaGraphLaunch (solver->graph, device->stream), error)
            : !queue_iteration (solver, error))
      return false;
  if (!plt_cuda_copy (device, &solver->known, solver->descent, 1, error)
      || !plt_cuda_copy (device, losses, solver->kept_losses, N_KEPT_LOSSES, error))
    return false;
  for (int64_t i = first; i < solver->known.iteration; i++)
    advance->points[advance->n_points++] = { i, losses[i % N_KEPT_LOSSES] };
  return true;
}

bool
advance_solver (PltMtrnnSolver *handle, PltAdvance *advance, GError **error)
{
  Solver *solver = unwrap (handle);

  advance->n_points = 0;
  for (int64_t left = advance->max_iterations; left > 0 && solver->known.halt == PLT_HALT_NONE;
       left -= N_KEPT_LOSSES)
    if (!run_iterations (solver, MIN (left, N_KEPT_LOSSES), advance, error))
      return false;
  advance->iteration = solver->known.iteration;
  advance->halt = solver->known.halt;
  return true;
}

bool
evaluate (PltMtrnnSolver *handle, double feedback, double *loss, GError **error)
{
  const Solver *solver = unwrap (handle);

  if (!queue_loss (solver, feedback, error))
    return false;
  store_total<<<1, BLOCK, 0, solver->device->stream>>> (solver->losses, solver->loss);
  return plt_cuda_copy (solver->device, loss, solver->loss, 1, error);
}

bool
read_array (PltMtrnnSolver *handle, PltMtrnnArray array, double *values, GError **error)
{
  const Solver *solver = unwrap (handle);
  const PltNetworkView view = plt_network_view (&solver->net, array);

  return plt_cuda_download (solver->device, values, view.values, view.stride, view.n_rows,
                            view.n_columns, error);
}

void
free_solver (PltMtrnnSolver *handle)
{
  Solver *solver = unwrap (handle);

  g_clear_pointer (&solver->graph, cudaGraphExecDestroy);
  plt_cuda_arena_clear (&solver->arena);
  g_free (solver);
}

Partials
take_partials (PltCudaArena *arena, size_t n_wanted)
{
  const uint32_t n = MIN (n_wanted, MAX_BLOCKS);

  return { plt_cuda_take<double> (arena, n), n };
}

bool
take_arrays (Solver *solver, GError **error)
{
  PltCudaArena *arena = &solver->arena;
  PltNetwork *net = &solver->net;

  PLT_NETWORK_TAKE_ARRAYS (net, plt_cuda_arena_take, arena);
  if (net->n_units > MAX_RESIDENT_UNITS)
    solver->scratch =
        plt_cuda_take<real> (arena, STEPWISE_SCRATCH_ROWS * net->shape.n_sequences, net->stride);
  solver->losses = take_partials (arena, plt_divide_up (net->n_rows * net->shape.n_io, BLOCK));
  solver->squares = take_partials (arena, plt_mtrnn_n_parameter_rows (net->shape));
  solver->loss = plt_cuda_take<double> (arena, 1);
  solver->kept_losses = plt_cuda_take<double> (arena, N_KEPT_LOSSES);
  solver->descent = plt_cuda_take<PltDescent> (arena, 1);
  return plt_cuda_arena_check (arena, error);
}

bool
upload_problem (PltCudaDevice *device, const PltNetwork &net, const PltMtrnnProblem *problem,
                GError **error)
{
  const size_t n = net.n_units, n_io = net.shape.n_io;
  g_autofree double *leak_rates = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    leak_rates[i] = 1 / problem->time_constants[i];
  return plt_cuda_copy (device, net.starts, problem->starts, net.shape.n_sequences + 1, error)
         && plt_cuda_upload (device, net.data, n_io, problem->data, net.n_rows, n_io, error)
         && plt_cuda_upload (device, net.leak_rates, n, leak_rates, 1, n, error)
         && plt_cuda_upload (device, net.parameters, net.stride, problem->parameters,
                             plt_mtrnn_n_parameter_rows (net.shape), n, error);
}

PltMtrnnSolver *
create (PltDevice *device, const PltMtrnnProblem *problem, GError **error)
{
  Solver *solver = g_new0 (Solver, 1);
  PltMtrnnSolver *handle = reinterpret_cast<PltMtrnnSolver *> (solver);

  solver->device = solver->arena.device = plt_cuda_device (device);
  solver->net = plt_network_measure (problem, QUAD);
  solver->training = problem->training;
  solver->feedback = problem->feedback;
  if (plt_cuda_blas (solver->device, error) != nullptr && take_arrays (solver, error)
      && upload_problem (solver->device, solver->net, problem, error)
      && record_iteration (solver, error))
    return handle;
  free_solver (handle);
  return nullptr;
}

} // namespace

extern "C" const PltMtrnnOps PLT_VARIANT (plt_mtrnn_ops) = {
  create, advance_solver, evaluate, read_array, free_solver,
};
