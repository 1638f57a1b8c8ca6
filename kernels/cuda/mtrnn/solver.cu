/* An iteration is the two passes, one product for the gradient of W, and a few small kernels. It is
 * recorded as a graph, once for each batch. */
#include "cuda/mtrnn/descent.cuh"
#include "cuda/mtrnn/passes.cuh"

namespace
{

/* Graphs of more passes or products than this take longer to build than they save. */
constexpr size_t MAX_RECORDED_STEPS = 4096;

/* The first gain brings an output's error of 1 to about this, in FP16's range of 6e-5 to 65504. */
constexpr double FIRST_SCALED_ERROR = 16;

struct Solver
{
  PltCudaDevice *device;
  PltCudaArena arena;
  PltNetwork net;
  PltNetworkPlan plan;
  PltTraining training;
  PltMultiplier multiplier;
  real *scratch; /* NULL if the network is resident. */
  PltBooks books;
  PltLedger known;         /* The host's copy. */
  cudaGraphExec_t *graphs; /* For each batch; NULL where there is none. */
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
  if (solver->scratch != nullptr)
    return plt_stepwise_pass (solver->device, solver->net, batch, direction, solver->multiplier,
                              solver->scratch, error);
  plt_resident_pass (solver->device, solver->net, batch, direction);
  return true;
}

bool
queue_iteration (const Solver *solver, size_t index, GError **error)
{
  const PltNetwork &net = solver->net;
  const PltBatch batch = batch_with (solver, index, net.feedback);

  if (!queue_pass (solver, batch, PltDirection::forward, error)
      || !queue_pass (solver, batch, PltDirection::backward, error)
      || ((net.learned & PLT_LEARN_WEIGHTS)
          && !plt_multiply_gradient (solver->device, net, solver->multiplier, batch.n_rows, error)))
    return false;
  plt_queue_update (solver->device, net, batch, solver->training, solver->books);
  return true;
}

bool
record_iteration (Solver *solver, size_t index, GError **error)
{
  const cudaStream_t stream = solver->device->stream;
  cudaGraph_t graph = nullptr;

  if (!plt_cuda_ok (cudaStreamBeginCapture (stream, cudaStreamCaptureModeRelaxed), error))
    return false;

  const bool queued = queue_iteration (solver, index, error);
  const bool ok = plt_cuda_ok (cudaStreamEndCapture (stream, &graph), queued ? error : nullptr)
                  && queued
                  && plt_cuda_ok (cudaGraphInstantiate (&solver->graphs[index], graph, 0), error);

  g_clear_pointer (&graph, cudaGraphDestroy);
  return ok;
}

bool
launch_iteration (Solver *solver, size_t index, GError **error)
{
  const size_t n_steps = solver->scratch != nullptr ? solver->plan.batches[index].max_steps : 1;

  if (n_steps * solver->net.n_batches > MAX_RECORDED_STEPS)
    return queue_iteration (solver, index, error);
  return (solver->graphs[index] != nullptr || record_iteration (solver, index, error))
         && plt_cuda_ok (cudaGraphLaunch (solver->graphs[index], solver->device->stream), error);
}

bool
read_ledger (Solver *solver, GError **error)
{
  return plt_cuda_copy (solver->device, &solver->known, solver->books.ledger, 1, error);
}

/* Runs up to N_KEPT_LOSSES iterations, and adds their points. */
bool
run_iterations (Solver *solver, int64_t n_iterations, PltAdvance *advance, GError **error)
{
  const int64_t first = solver->known.descent.iteration;

  for (int64_t i = first; i < first + n_iterations; i++)
    if (!launch_iteration (solver, i % solver->net.n_batches, error))
      return false;
  if (!read_ledger (solver, error))
    return false;
  for (int64_t i = first + 1; i <= solver->known.descent.iteration; i++)
    advance->points[advance->n_points++] = { i, solver->known.losses[i % N_KEPT_LOSSES] };
  return true;
}

bool
advance_solver (PltMtrnnSolver *handle, PltAdvance *advance, GError **error)
{
  Solver *solver = unwrap (handle);
  const PltDescent &descent = solver->known.descent;

  advance->n_points = 0;
  for (int64_t left = advance->max_iterations; left > 0 && descent.halt == PLT_HALT_NONE;
       left -= N_KEPT_LOSSES)
    if (!run_iterations (solver, MIN (left, N_KEPT_LOSSES), advance, error))
      return false;
  advance->iteration = descent.iteration;
  advance->halt = descent.halt;
  return true;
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

  if (!upload_rows (solver, net.trial_feedback, feedback, 1, error))
    return false;
  for (size_t i = 0; i < net.n_batches; i++)
    {
      const PltBatch batch = batch_with (solver, i, net.trial_feedback);

      if (!queue_pass (solver, batch, PltDirection::forward, error))
        return false;
      plt_queue_score (solver->device, net, batch, solver->books);
    }
  if (!read_ledger (solver, error))
    return false;
  *loss = solver->known.evaluated * plt_network_whole_loss_scale (&net);
  return true;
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

PltTally
read_tally (PltMtrnnSolver *handle)
{
  const PltLedger &known = unwrap (handle)->known;

  return { known.descent.iteration, known.loss_gain };
}

void
free_solver (PltMtrnnSolver *handle)
{
  Solver *solver = unwrap (handle);

  for (size_t i = 0; i < solver->net.n_batches; i++)
    g_clear_pointer (&solver->graphs[i], cudaGraphExecDestroy);
  g_free (solver->graphs);
  plt_network_plan_clear (&solver->plan);
  plt_cuda_arena_clear (&solver->arena);
  g_free (solver);
}

bool
take_arrays (Solver *solver, GError **error)
{
  PltCudaArena *arena = &solver->arena;
  PltNetwork *net = &solver->net;
  PltMultiplier *multiplier = &solver->multiplier;

  PLT_NETWORK_TAKE_ARRAYS (net, plt_cuda_arena_take, arena);
  if (net->n_units > MAX_RESIDENT_UNITS)
    solver->scratch =
        plt_cuda_take<real> (arena, STEPWISE_SCRATCH_ROWS * net->n_members, net->stride);
  if (multiplier->products == PLT_PRODUCTS_FP16)
    {
      multiplier->weights = plt_cuda_take<__half> (arena, net->n_units, net->stride);
      multiplier->inputs = plt_cuda_take<__half> (arena, net->n_step_rows, net->stride);
      multiplier->errors = plt_cuda_take<__half> (arena, net->n_step_rows, net->stride);
    }
  solver->books = { plt_cuda_take<PltLedger> (arena, 1),
                    plt_cuda_take<double> (arena, MAX_PARTIALS),
                    plt_cuda_take<double> (arena, MAX_PARTIALS) };
  if (!plt_cuda_arena_check (arena, error))
    return false;
  multiplier->loss_gain = &solver->books.ledger->loss_gain;
  return true;
}

bool
upload_problem (PltMtrnnSolver *handle, const PltMtrnnProblem *problem, GError **error)
{
  const Solver *solver = unwrap (handle);
  const PltNetwork &net = solver->net;
  const size_t n_sequences = net.shape.n_sequences;
  PltCudaDevice *device = solver->device;

  return plt_cuda_copy (device, solver->books.ledger, &solver->known, 1, error)
         && plt_cuda_copy (device, net.data_starts, problem->starts, n_sequences + 1, error)
         && plt_cuda_copy (device, net.step_starts, solver->plan.step_starts, n_sequences, error)
         && plt_cuda_copy (device, net.groups, solver->plan.groups, net.shape.n_io, error)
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

PltMtrnnSolver *
create (PltDevice *device, const PltMtrnnProblem *problem, GError **error)
{
  Solver *solver = g_new0 (Solver, 1);
  PltMtrnnSolver *handle = reinterpret_cast<PltMtrnnSolver *> (solver);

  solver->device = solver->arena.device = plt_cuda_device (device);
  solver->plan = plt_network_plan (&solver->net, problem, ROW_ALIGNMENT);
  solver->training = problem->training;
  solver->multiplier.products = problem->products;
  solver->known.descent.iteration = problem->tally.iteration;
  solver->known.loss_gain = first_gain (problem, solver->plan.batches[0]);
  solver->graphs = g_new0 (cudaGraphExec_t, problem->n_batches);
  if (plt_cuda_blas (solver->device, error) != nullptr && take_arrays (solver, error)
      && upload_problem (handle, problem, error))
    return handle;
  free_solver (handle);
  return nullptr;
}

} // namespace

extern "C" const PltMtrnnOps PLT_VARIANT (plt_mtrnn_ops) = {
  create, advance_solver, evaluate, read_array, write_array, read_tally, free_solver,
};
