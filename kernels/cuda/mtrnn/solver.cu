/* PltMtrnnOps on a GPU. An iteration is the forward and the backward pass, one product for the
 * gradient of W, and a few small kernels. It is recorded as a CUDA graph, once for each batch. */
#include "cuda/mtrnn/passes.cuh"
#include "cuda/mtrnn/soap.cuh"
#include "cuda/mtrnn/update.cuh"
#include "cuda/team.cuh"

namespace
{

/* Graphs of more passes or products than this take longer to build than they save. */
constexpr size_t MAX_RECORDED_STEPS = 4096;

/* The first gain brings an output's error of 1 to about this, in FP16's range of 6e-5 to 65504. */
constexpr double FIRST_SCALED_ERROR = 16;

enum class Route
{
  resident,
  slabs,
  stepwise,
};

struct Solver
{
  PltCudaDevice *device;
  PltCudaArena arena;
  PltNetwork net;
  PltNetworkPlan plan;
  PltMultiplier multiplier;
  Route route;
  PltSlabs slabs;
  real *scratch; /* Of the stepwise route. */
  PltCudaDescent descent;
  double *evaluated; /* The loss of an evaluation. */
};

Solver *
unwrap (PltMtrnnSolver *solver)
{
  return reinterpret_cast<Solver *> (solver);
}

PltBatch
batch_with (const Solver *solver, size_t index, const real *feedback)
{
  PltBatch batch = solver->plan.batches[index];

  batch.feedback = feedback;
  return batch;
}

bool
queue_pass (const Solver *solver, const PltBatch &batch, PltDirection direction, GError **error)
{
  if (solver->route == Route::resident)
    return plt_resident_pass (solver->device, solver->net, batch, direction, error);
  if (solver->route == Route::slabs)
    return plt_slabs_pass (solver->device, solver->net, batch, direction, solver->slabs, error);
  return plt_stepwise_pass (solver->device, solver->net, batch, direction, solver->multiplier,
                            solver->scratch, error);
}

bool
queue_gradient (const Solver *solver, size_t part, GError **error)
{
  const PltNetwork &net = solver->net;
  const PltBatch batch = batch_with (solver, part, net.feedback);

  if (!queue_pass (solver, batch, PltDirection::forward, error)
      || !queue_pass (solver, batch, PltDirection::backward, error)
      || ((net.learned & PLT_LEARN_WEIGHTS)
          && !plt_multiply_gradient (solver->device, net, solver->multiplier, batch.n_rows, error)))
    return false;
  plt_queue_score (solver->descent, net, batch, batch.loss_scale, nullptr);
  plt_queue_gradient (solver->descent, net, batch);
  return true;
}

bool
queue_iteration (void *data, size_t phase, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);

  if (!queue_gradient (solver, phase, error))
    return false;
  plt_queue_update (solver->descent, solver->net);
  return true;
}

size_t
count_sums (const PltNetwork &net)
{
  return plt_network_summed_loss (&net) + 1;
}

bool
queue_own_parts (void *data, size_t phase, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);
  const PltNetwork &net = solver->net;
  const PltOwnParts parts = plt_network_own_parts (&net, &solver->plan, phase);

  cudaMemsetAsync (net.sums, 0, count_sums (net) * sizeof (real), solver->device->stream);
  for (size_t part = parts.first; part < net.n_parts; part += parts.step)
    {
      if (!queue_gradient (solver, part, error))
        return false;
      plt_queue_accumulation (solver->descent, net);
    }
  return true;
}

bool
sum_and_update (void *data, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);
  const PltNetwork &net = solver->net;

  if (!plt_cuda_sum (solver->device, solver->plan.team, net.sums, count_sums (net), error))
    return false;
  plt_queue_adoption (solver->descent, net);
  plt_queue_update (solver->descent, net);
  return true;
}

bool
advance_solver (PltMtrnnSolver *handle, PltAdvance *advance, GError **error)
{
  return plt_cuda_descent_advance (&unwrap (handle)->descent, advance, error);
}

bool
upload_rows (const Solver *solver, real *to, const double *from, size_t n_rows, GError **error)
{
  const size_t n_io = solver->net.shape.n_io;

  return plt_cuda_upload (solver->device, to, n_io, from, n_rows, n_io, error);
}

bool
evaluate (PltMtrnnSolver *handle, const double *feedback, double *loss, GError **error)
{
  Solver *solver = unwrap (handle);
  const PltNetwork &net = solver->net;

  if (!upload_rows (solver, net.evaluation_feedback, feedback, 1, error))
    return false;
  for (size_t i = 0; i < net.n_parts; i++)
    {
      const PltBatch batch = batch_with (solver, i, net.evaluation_feedback);

      if (!queue_pass (solver, batch, PltDirection::forward, error))
        return false;
      plt_queue_score (solver->descent, net, batch, solver->plan.whole_loss_scale,
                       solver->evaluated);
    }
  return plt_cuda_copy (solver->device, loss, solver->evaluated, 1, error);
}

bool
read_array (PltMtrnnSolver *handle, PltMtrnnArray array, double *values, GError **error)
{
  const Solver *solver = unwrap (handle);
  const PltNetworkView view = plt_network_view (&solver->net, array);

  return plt_cuda_download (solver->device, values, view.values, view.stride, view.n_rows,
                            view.n_columns, error);
}

bool
write_array (PltMtrnnSolver *handle, PltMtrnnArray array, const double *values, GError **error)
{
  const Solver *solver = unwrap (handle);
  const PltNetworkView view = plt_network_view (&solver->net, array);

  return plt_cuda_upload (solver->device, view.values, view.stride, values, view.n_rows,
                          view.n_columns, error);
}

PltTrainingCounts
read_tally (PltMtrnnSolver *handle)
{
  const PltDescent &known = unwrap (handle)->descent.known;

  return { known.iteration, known.loss_gain };
}

void
free_solver (PltMtrnnSolver *handle)
{
  Solver *solver = unwrap (handle);

  plt_cuda_descent_clear (&solver->descent);
  plt_network_plan_clear (&solver->plan);
  plt_cuda_arena_clear (&solver->arena);
  g_free (solver);
}

/* Slabs take their rounds one after another, and a stepwise product takes all sequences at once. */
bool
slabs_are_quicker (const PltSlabs &slabs)
{
  return slabs.n_slabs > 0 && slabs.n_rounds <= (slabs.uses_tensor_cores ? 2 : 3);
}

Route
choose_route (const Solver *solver)
{
  if (plt_is_resident (solver->device, solver->net))
    return Route::resident;
  return slabs_are_quicker (solver->slabs) ? Route::slabs : Route::stepwise;
}

void
take_arrays (Solver *solver)
{
  PltCudaArena *arena = &solver->arena;
  PltNetwork *net = &solver->net;
  PltMultiplier *multiplier = &solver->multiplier;

  PLT_NETWORK_TAKE_ARRAYS (net, &solver->plan, plt_cuda_arena_take, arena);
  if (solver->route == Route::slabs)
    plt_slabs_take_arrays (&solver->slabs, arena);
  if (solver->route == Route::stepwise)
    {
      const bool uses_split_k = PLT_REAL_BITS == 32 && multiplier->products != PLT_PRODUCTS_FP16;
      const bool is_tf32 =
          multiplier->products == PLT_PRODUCTS_TF32 && arena->device->capability >= 80;

      multiplier->split_k = uses_split_k ? plt_split_k_take (arena, *net, is_tf32)
                                         : PltSplitK{ nullptr, 0, 0, 1, false };
      solver->scratch = plt_cuda_take<real> (
          arena, (1 + multiplier->split_k.n_splits) * net->n_slots, net->stride);
    }
  if (multiplier->products == PLT_PRODUCTS_FP16)
    {
      multiplier->weights = plt_cuda_take<__half> (arena, net->n_units, net->stride);
      multiplier->inputs = plt_cuda_take<__half> (arena, net->n_step_rows, net->stride);
      multiplier->errors = plt_cuda_take<__half> (arena, net->n_step_rows, net->stride);
    }
  solver->evaluated = plt_cuda_take<double> (arena, 1);
}

bool
upload_problem (PltMtrnnSolver *handle, const PltMtrnnProblem *problem, GError **error)
{
  const Solver *solver = unwrap (handle);
  const PltNetwork &net = solver->net;
  const size_t n_sequences = net.shape.n_sequences;
  PltCudaDevice *device = solver->device;

  return plt_cuda_copy (device, net.data_starts, problem->starts, n_sequences + 1, error)
         && plt_cuda_copy (device, net.step_starts, solver->plan.step_starts, n_sequences, error)
         && plt_cuda_copy (device, net.groups, solver->plan.groups, net.shape.n_io, error)
         && (solver->route != Route::slabs
             || plt_slabs_upload (device, solver->slabs, net, solver->plan.groups, error))
         && (net.soap_side == 0 || plt_soap_start (device, net, error))
         && upload_rows (solver, net.feedback, problem->feedback, 1, error)
         && upload_rows (solver, net.data, problem->data, net.n_data_rows, error)
         && write_array (handle, PLT_MTRNN_OUTPUTS, problem->data, error)
         && write_array (handle, PLT_MTRNN_PARAMETERS, problem->parameters, error);
}

double
first_gain (const PltMtrnnProblem *problem, const PltBatch &batch)
{
  if (problem->products != PLT_PRODUCTS_FP16)
    return 0;
  if (problem->tally.loss_gain > 0)
    return problem->tally.loss_gain;
  return exp2 (round (log2 (FIRST_SCALED_ERROR / batch.loss_scale)));
}

/* finish_gradient() and update() take a row of parameters in each block. */
bool
start_descent (Solver *solver, const PltMtrnnProblem *problem, GError **error)
{
  const PltNetwork &net = solver->net;
  const size_t n_launches = solver->route == Route::stepwise ? solver->plan.max_steps : 1;
  PltCudaDescent *descent = &solver->descent;

  descent->training = problem->training;
  descent->losses = take_partials (&solver->arena, blocks_for (net.n_step_rows * net.shape.n_io));
  descent->squares = take_partials (
      &solver->arena, blocks_for (plt_mtrnn_n_parameter_rows (net.shape) * DESCENT_BLOCK));
  descent->n_phases = net.n_batches;
  descent->records =
      n_launches * net.n_parts <= MAX_RECORDED_STEPS * plt_team_size (solver->plan.team);
  descent->queue_iteration = solver->plan.is_cut ? queue_own_parts : queue_iteration;
  descent->finish_iteration = solver->plan.is_cut ? sum_and_update : nullptr;
  descent->known.loss_gain = first_gain (problem, solver->plan.batches[0]);
  if (!plt_cuda_descent_start (descent, solver, &solver->arena, problem->tally.iteration, error))
    return false;
  solver->multiplier.loss_gain = &descent->state->loss_gain;
  return true;
}

PltMtrnnSolver *
create (PltDevice *device, const PltMtrnnProblem *problem, GError **error)
{
  Solver *solver = g_new0 (Solver, 1);
  PltMtrnnSolver *handle = reinterpret_cast<PltMtrnnSolver *> (solver);

  solver->device = solver->arena.device = plt_cuda_device (device);
  solver->plan = plt_network_plan (&solver->net, problem, ROW_ALIGNMENT);
  solver->multiplier.products = problem->products;
  solver->slabs =
      plt_slabs_plan (solver->device, solver->net, solver->plan.groups, problem->products);
  solver->route = choose_route (solver);
  take_arrays (solver);
  if (start_descent (solver, problem, error) && plt_cuda_blas (solver->device, error) != nullptr
      && upload_problem (handle, problem, error))
    return handle;
  free_solver (handle);
  return nullptr;
}

} // namespace

extern "C" const PltMtrnnOps PLT_VARIANT (plt_mtrnn_ops) = {
  create, advance_solver, evaluate, read_array, write_array, read_tally, free_solver,
};
