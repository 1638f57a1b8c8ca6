/* An iteration draws its batch on the card, takes all of it through the layers and back, and
 * updates the parameters. */
#include "cuda/autoencoder/operators.cuh"
#include "shared/autoencoder/passes.h"

namespace
{

struct Solver
{
  PltOperators operators;
  PltLayerStack stack;
  PltLayerRange whole;
  PltWorkspace space;
  PltPixelLoss loss;
  PltSampler sampler;
  uint8_t *frames;
  size_t n_parameters;
  real *state; /* PLT_N_STATE_ROWS x n_parameters. */
  PltCudaDescent descent;
};

/* A row of blocks for each slot of the batch. */
__global__ void
load_batch (PltSampler sampler, const PltDescent *descent, const uint8_t *frames, size_t n_values,
            real *inputs)
{
  const size_t frame = plt_sampler_frame (sampler, descent->iteration, blockIdx.y);

  for (size_t i = first_index (); i < n_values; i += index_step ())
    inputs[blockIdx.y * n_values + i] = plt_pixel_value (frames[frame * n_values + i]);
}

__global__ void
score (PltPixelLoss loss, size_t n, const real *potentials, const real *outputs,
       const real *targets, real *errors, PltPartials losses)
{
  const double scale = 1.0 / n;
  double sum = 0;

  for (size_t i = first_index (); i < n; i += index_step ())
    {
      sum += plt_pixel_loss (loss, potentials[i], outputs[i], targets[i]);
      errors[i] = (real) scale * plt_pixel_error (loss, outputs[i], targets[i]);
    }
  leave_partial (sum * scale, losses);
}

__global__ void
sum_squares (const real *gradient, size_t n, PltPartials squares)
{
  double sum = 0;

  for (size_t i = first_index (); i < n; i += index_step ())
    sum += (double) gradient[i] * gradient[i];
  leave_partial (sum, squares);
}

__global__ void
update (const PltDescent *descent, real *state, size_t n)
{
  const PltUpdateRule rule = descent->rule;
  const real *gradient = state + PLT_AUTOENCODER_GRADIENT * n;
  real *means = state + PLT_AUTOENCODER_MOMENTS * n, *squares = means + n;

  if (!descent->updates)
    return;
  for (size_t i = first_index (); i < n; i += index_step ())
    plt_update_parameter (rule, gradient[i], &state[i], &means[i], &squares[i]);
}

Solver *
unwrap (PltAutoencoderSolver *solver)
{
  return reinterpret_cast<Solver *> (solver);
}

real *
state_row (const Solver *solver, PltAutoencoderArray array)
{
  return solver->state + array * solver->n_parameters;
}

bool
queue_iteration (void *data, size_t phase, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);
  const PltWorkspace &space = solver->space;
  const PltCudaDescent &descent = solver->descent;
  const cudaStream_t stream = descent.device->stream;
  const size_t n_images = space.max_images, n_values = solver->whole.n_inputs;
  const size_t end = solver->whole.end, n = solver->n_parameters;
  real *gradient = state_row (solver, PLT_AUTOENCODER_GRADIENT);

  load_batch<<<dim3 (blocks_for (n_values), n_images), DESCENT_BLOCK, 0, stream>>> (
      solver->sampler, descent.state, solver->frames, n_values, space.activities[0]);
  plt_workspace_forward (&space, solver->whole, n_images);
  score<<<descent.losses.n, DESCENT_BLOCK, 0, stream>>> (
      solver->loss, n_images * n_values, space.potentials[end - 1], space.activities[end],
      space.activities[0], space.errors[0], descent.losses);
  plt_workspace_backward (&space, solver->loss, n_images, gradient);
  sum_squares<<<descent.squares.n, DESCENT_BLOCK, 0, stream>>> (gradient, n, descent.squares);
  plt_cuda_descent_decide (&descent);
  update<<<blocks_for (n), DESCENT_BLOCK, 0, stream>>> (descent.state, solver->state, n);
  return plt_cuda_ok (solver->operators.status, error);
}

bool
advance_solver (PltAutoencoderSolver *handle, PltAdvance *advance, GError **error)
{
  return plt_cuda_descent_advance (&unwrap (handle)->descent, advance, error);
}

bool
apply (PltAutoencoderSolver *handle, PltAutoencoderHalf half, const double *inputs, size_t n_images,
       double *outputs, GError **error)
{
  const Solver *solver = unwrap (handle);
  const PltWorkspace &space = solver->space;
  const PltLayerRange layers = plt_layer_half (&solver->stack, half);
  PltCudaDevice *device = solver->descent.device;

  for (size_t first = 0; first < n_images; first += space.max_images)
    {
      const size_t n = MIN (space.max_images, n_images - first);

      if (!plt_cuda_upload (device, space.activities[layers.first], layers.n_inputs,
                            inputs + first * layers.n_inputs, n, layers.n_inputs, error))
        return false;
      plt_workspace_forward (&space, layers, n);
      if (!plt_cuda_ok (solver->operators.status, error)
          || !plt_cuda_download (device, outputs + first * layers.n_outputs,
                                 space.activities[layers.end], layers.n_outputs, n,
                                 layers.n_outputs, error))
        return false;
    }
  return true;
}

bool
read_array (PltAutoencoderSolver *handle, PltAutoencoderArray array, double *values, GError **error)
{
  const Solver *solver = unwrap (handle);
  const size_t n = solver->n_parameters;

  return plt_cuda_download (solver->descent.device, values, state_row (solver, array), n,
                            plt_autoencoder_array_rows (array), n, error);
}

void
free_solver (PltAutoencoderSolver *handle)
{
  Solver *solver = unwrap (handle);

  plt_cuda_descent_clear (&solver->descent);
  plt_cuda_arena_clear (&solver->operators.arena);
  g_free (solver);
}

bool
take_arrays (Solver *solver, int64_t iteration, GError **error)
{
  PltCudaArena *arena = &solver->operators.arena;
  const size_t batch_size = solver->sampler.batch_size, n_values = solver->whole.n_inputs;

  solver->frames = plt_cuda_take<uint8_t> (arena, solver->sampler.n_frames, n_values);
  solver->state = plt_cuda_take<real> (arena, PLT_N_STATE_ROWS, solver->n_parameters);
  plt_workspace_init (&solver->space, &solver->operators, &solver->stack, solver->state,
                      batch_size);
  solver->descent.losses = take_partials (arena, blocks_for (batch_size * n_values));
  solver->descent.squares = take_partials (arena, blocks_for (solver->n_parameters));
  return plt_cuda_descent_start (&solver->descent, solver, arena, iteration, error);
}

bool
upload_problem (Solver *solver, const PltAutoencoderProblem *problem, GError **error)
{
  PltCudaDevice *device = solver->descent.device;
  const size_t n = solver->n_parameters;

  if (!plt_cuda_upload (device, solver->state, n, problem->parameters, 1, n, error))
    return false;
  if (problem->moments != nullptr
      && !plt_cuda_upload (device, state_row (solver, PLT_AUTOENCODER_MOMENTS), n, problem->moments,
                           2, n, error))
    return false;
  return problem->n_frames == 0
         || plt_cuda_copy (device, solver->frames, problem->frames,
                           problem->n_frames * solver->whole.n_inputs, error);
}

PltAutoencoderSolver *
create (PltDevice *device, const PltAutoencoderProblem *problem, GError **error)
{
  Solver *solver = g_new0 (Solver, 1);
  PltAutoencoderSolver *handle = reinterpret_cast<PltAutoencoderSolver *> (solver);
  const PltLayerStack *stack = problem->stack;

  solver->operators.arena.device = plt_cuda_device (device);
  solver->stack = *stack;
  solver->whole = plt_layer_range (stack, 0, stack->n_layers);
  solver->loss = problem->loss;
  solver->sampler = { problem->n_frames, problem->batch_size, problem->seed };
  solver->n_parameters = plt_layer_stack_offset (stack, stack->n_layers);
  solver->descent.training = problem->training;
  solver->descent.n_phases = 1;
  solver->descent.records = true;
  solver->descent.queue_iteration = queue_iteration;
  if (plt_cuda_blas (plt_cuda_device (device), error) != nullptr
      && take_arrays (solver, problem->iteration, error) && upload_problem (solver, problem, error))
    return handle;
  free_solver (handle);
  return nullptr;
}

} // namespace

extern "C" const PltAutoencoderOps PLT_VARIANT (plt_autoencoder_ops) = {
  create, advance_solver, apply, read_array, free_solver,
};
