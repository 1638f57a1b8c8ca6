#include "cuda/descent.cuh"

/* The host collects the losses after at most this many iterations. */
constexpr int64_t N_KEPT_LOSSES = 1024;

bool
plt_cuda_descent_start (PltCudaDescent *descent, void *solver, PltCudaArena *arena,
                        int64_t iteration, GError **error)
{
  descent->solver = solver;
  descent->device = arena->device;
  descent->state = plt_cuda_take<PltDescent> (arena, 1);
  descent->kept_losses = plt_cuda_take<double> (arena, N_KEPT_LOSSES);
  descent->known.iteration = iteration;
  descent->graphs = g_new0 (cudaGraphExec_t, descent->n_phases);
  return plt_cuda_arena_check (arena, error)
         && plt_cuda_copy (descent->device, descent->state, &descent->known, 1, error);
}

static bool
record (PltCudaDescent *descent, size_t phase, GError **error)
{
  const cudaStream_t stream = descent->device->stream;
  cudaGraph_t graph = nullptr;

  if (!plt_cuda_ok (cudaStreamBeginCapture (stream, cudaStreamCaptureModeRelaxed), error))
    return false;

  const bool queued = descent->queue_iteration (descent->solver, phase, error);
  const bool ok =
      plt_cuda_ok (cudaStreamEndCapture (stream, &graph), queued ? error : nullptr) && queued
      && plt_cuda_ok (cudaGraphInstantiateWithFlags (&descent->graphs[phase], graph, 0), error);

  g_clear_pointer (&graph, cudaGraphDestroy);
  return ok;
}

static bool
launch (PltCudaDescent *descent, size_t phase, GError **error)
{
  if (!descent->records)
    return descent->queue_iteration (descent->solver, phase, error);
  return (descent->graphs[phase] != nullptr || record (descent, phase, error))
         && plt_cuda_ok (cudaGraphLaunch (descent->graphs[phase], descent->device->stream), error);
}

static __global__ void
decide (const PltCudaDescent descent)
{
  const double loss = total (descent.losses), squares = total (descent.squares);

  if (threadIdx.x == 0 && plt_descent_step (descent.state, &descent.training, loss, squares))
    descent.kept_losses[(descent.state->iteration - 1) % N_KEPT_LOSSES] = loss;
}

void
plt_cuda_descent_decide (const PltCudaDescent *descent)
{
  decide<<<1, DESCENT_BLOCK, 0, descent->device->stream>>> (*descent);
}

/* Runs up to N_KEPT_LOSSES iterations, and adds their points. */
static bool
run_iterations (PltCudaDescent *descent, int64_t n_iterations, PltAdvance *advance, GError **error)
{
  PltCudaDevice *device = descent->device;
  const int64_t first = descent->known.iteration;
  double losses[N_KEPT_LOSSES];

  for (int64_t i = 0; i < n_iterations; i++)
    if (!launch (descent, (first + i) % descent->n_phases, error)
        || (descent->finish_iteration != nullptr
            && !descent->finish_iteration (descent->solver, error)))
      return false;
  if (!plt_cuda_copy (device, &descent->known, descent->state, 1, error)
      || !plt_cuda_copy (device, losses, descent->kept_losses, N_KEPT_LOSSES, error))
    return false;
  for (int64_t i = first; i < descent->known.iteration; i++)
    advance->points[advance->n_points++] = { i, losses[i % N_KEPT_LOSSES] };
  return true;
}

bool
plt_cuda_descent_advance (PltCudaDescent *descent, PltAdvance *advance, GError **error)
{
  advance->n_points = 0;
  for (int64_t left = advance->max_iterations; left > 0 && descent->known.halt == PLT_HALT_NONE;
       left -= N_KEPT_LOSSES)
    if (!run_iterations (descent, MIN (left, N_KEPT_LOSSES), advance, error))
      return false;
  advance->iteration = descent->known.iteration;
  advance->halt = descent->known.halt;
  return true;
}

void
plt_cuda_descent_clear (PltCudaDescent *descent)
{
  for (size_t i = 0; descent->graphs != nullptr && i < descent->n_phases; i++)
    g_clear_pointer (&descent->graphs[i], cudaGraphExecDestroy);
  g_clear_pointer (&descent->graphs, g_free);
}
