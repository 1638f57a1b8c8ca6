/* An iteration is three rounds of tasks: groups of sequences go forwards and backwards, blocks of
 * parameter rows get their gradient, and the same blocks are updated. */
#include "cpu/device.h"
#include "cpu/learning.h"
#include "cpu/mtrnn/passes.h"

/* A block's product reads all the inputs, so larger networks have taller blocks. */
#define MIN_BLOCK_ROWS 64
#define MAX_BLOCKS 32

/* Fewer parameters are updated sooner than a thread wakes. */
#define MIN_THREADED_UPDATE 65536

struct PltMtrnnSolver
{
  const PltDevice *device;
  PltCpuArena arena;
  PltNetwork net;
  PltPanels panels;
  PltTraining training;
  real feedback;
  PltDescent descent;

  size_t n_groups, n_blocks, block_rows;
  double *group_losses, *block_squares;
  real *scratch; /* 2 GROUP_SIZE rows for each thread. */
};

typedef struct
{
  PltMtrnnSolver *solver;
  real feedback;
  bool goes_back;
} Pass;

static double
sum_in_order (const double *values, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += values[i];
  return sum;
}

static void
run_group (void *data, size_t task, int32_t thread)
{
  const Pass *pass = data;
  PltMtrnnSolver *solver = pass->solver;
  const size_t n_values = GROUP_SIZE * solver->net.stride;
  real *scratch = solver->scratch + 2 * n_values * (size_t) thread;
  const PltGroup group = { .net = &solver->net,
                           .panels = &solver->panels,
                           .first = task * GROUP_SIZE,
                           .feedback = pass->feedback,
                           .potentials = scratch,
                           .products = scratch + n_values };

  solver->group_losses[task] = plt_group_forward (&group);
  if (pass->goes_back)
    plt_group_backward (&group);
}

/* Returns: the loss. */
static double
run_pass (Pass pass)
{
  const PltMtrnnSolver *solver = pass.solver;

  plt_cpu_run (solver->device, solver->n_groups, PLT_CPU_FLUSH_DENORMALS, run_group, &pass);
  return sum_in_order (solver->group_losses, solver->n_groups) * solver->net.loss_scale;
}

static PltUnitRange
weight_rows (const PltMtrnnSolver *solver, size_t block)
{
  return (PltUnitRange){ block * solver->block_rows,
                         MIN ((block + 1) * solver->block_rows, solver->net.n_units) };
}

/* The last block has the biases and the initial states too. */
static PltUnitRange
parameter_rows (const PltMtrnnSolver *solver, size_t block)
{
  PltUnitRange rows = weight_rows (solver, block);

  if (block == solver->n_blocks - 1)
    rows.end = plt_mtrnn_n_parameter_rows (solver->net.shape);
  return rows;
}

static void
differentiate_block (void *data, size_t block, int32_t thread)
{
  PltMtrnnSolver *solver = data;
  const PltNetwork net = solver->net;
  const PltUnitRange weights = weight_rows (solver, block), rows = parameter_rows (solver, block);
  const blasint stride = (blasint) net.stride;
  double squares = 0;

  real_gemm (CblasRowMajor, CblasTrans, CblasNoTrans, (blasint) (weights.end - weights.first),
             (blasint) net.n_units, (blasint) net.n_rows, 1, net.errors + weights.first, stride,
             net.inputs, stride, 0, net.gradient + weights.first * net.stride, stride);
  for (size_t row = rows.first; row < rows.end; row++)
    for (size_t column = 0; column < net.n_units; column++)
      squares += plt_network_finish_gradient (&net, row, column);
  solver->block_squares[block] = squares;
}

static void
update_block (void *data, size_t block, int32_t thread)
{
  const PltMtrnnSolver *solver = data;
  const PltNetwork *net = &solver->net;
  const PltUpdateRule rule = solver->descent.rule;
  const PltUnitRange rows = parameter_rows (solver, block);

  for (size_t row = rows.first; row < rows.end; row++)
    {
      const PltUnitRange columns = plt_mtrnn_learned_columns (net->shape, row);
      const size_t i = row * net->stride + columns.first;

      plt_update_parameters (rule, net->gradient + i, net->parameters + i, net->means + i,
                             net->squares + i, columns.end - columns.first);
    }
  plt_panels_pack (&solver->panels, net, weight_rows (solver, block));
}

static void
iterate (PltMtrnnSolver *solver, PltAdvance *advance)
{
  const bool is_small = solver->net.n_units * solver->net.n_units < MIN_THREADED_UPDATE;
  const PltPoint point = { solver->descent.iteration,
                           run_pass ((Pass){ solver, solver->feedback, .goes_back = true }) };

  plt_cpu_run (solver->device, solver->n_blocks, PLT_CPU_FLUSH_DENORMALS, differentiate_block,
               solver);
  if (!plt_descent_step (&solver->descent, &solver->training, point.objective,
                         sum_in_order (solver->block_squares, solver->n_blocks)))
    return;
  plt_cpu_run (solver->device, solver->n_blocks,
               PLT_CPU_FLUSH_DENORMALS | (is_small ? PLT_CPU_SERIAL : 0), update_block, solver);
  advance->points[advance->n_points++] = point;
}

static bool
advance_solver (PltMtrnnSolver *solver, PltAdvance *advance, GError **error)
{
  advance->n_points = 0;
  for (int64_t i = 0; i < advance->max_iterations && solver->descent.halt == PLT_HALT_NONE; i++)
    iterate (solver, advance);
  advance->iteration = solver->descent.iteration;
  advance->halt = solver->descent.halt;
  return true;
}

static bool
evaluate (PltMtrnnSolver *solver, double feedback, double *loss, GError **error)
{
  *loss = run_pass ((Pass){ solver, (real) feedback, .goes_back = false });
  return true;
}

static bool
read_array (PltMtrnnSolver *solver, PltMtrnnArray array, double *values, GError **error)
{
  const PltNetworkView view = plt_network_view (&solver->net, array);

  for (size_t row = 0; row < view.n_rows; row++)
    for (size_t column = 0; column < view.n_columns; column++)
      *values++ = view.values[row * view.stride + column];
  return true;
}

static void
free_solver (PltMtrnnSolver *solver)
{
  plt_cpu_arena_clear (&solver->arena);
  g_free (solver);
}

static void
take_arrays (PltMtrnnSolver *solver)
{
  PltCpuArena *arena = &solver->arena;
  PltNetwork *net = &solver->net;
  const size_t n_threads = (size_t) plt_cpu_n_threads (solver->device);

  PLT_NETWORK_TAKE_ARRAYS (net, plt_cpu_arena_take, arena);
  solver->panels.forward = plt_cpu_arena_take (arena, net->n_units, net->stride, sizeof (real));
  solver->panels.backward = plt_cpu_arena_take (arena, net->n_units, net->stride, sizeof (real));
  solver->group_losses = plt_cpu_arena_take (arena, 1, solver->n_groups, sizeof (double));
  solver->block_squares = plt_cpu_arena_take (arena, 1, solver->n_blocks, sizeof (double));
  solver->scratch =
      plt_cpu_arena_take (arena, n_threads * 2 * GROUP_SIZE, net->stride, sizeof (real));
}

static void
copy_problem (const PltNetwork *net, const PltMtrnnProblem *problem)
{
  memcpy (net->starts, problem->starts, (net->shape.n_sequences + 1) * sizeof (size_t));
  for (size_t i = 0; i < net->n_rows * net->shape.n_io; i++)
    net->data[i] = (real) problem->data[i];
  for (size_t i = 0; i < net->n_units; i++)
    net->leak_rates[i] = (real) (1 / problem->time_constants[i]);
  for (size_t row = 0; row < plt_mtrnn_n_parameter_rows (net->shape); row++)
    for (size_t i = 0; i < net->n_units; i++)
      net->parameters[row * net->stride + i] = (real) problem->parameters[row * net->n_units + i];
}

static PltMtrnnSolver *
create (PltDevice *device, const PltMtrnnProblem *problem, GError **error)
{
  PltMtrnnSolver *solver = g_new0 (PltMtrnnSolver, 1);
  const size_t n_units = plt_mtrnn_n_units (problem->shape);
  const size_t n_wanted = MIN ((n_units + MIN_BLOCK_ROWS - 1) / MIN_BLOCK_ROWS, MAX_BLOCKS);

  solver->device = device;
  solver->net = plt_network_measure (problem, PANEL_UNITS);
  solver->training = problem->training;
  solver->feedback = (real) problem->feedback;
  solver->n_groups = (problem->shape.n_sequences + GROUP_SIZE - 1) / GROUP_SIZE;
  solver->block_rows = padded ((n_units + n_wanted - 1) / n_wanted);
  solver->n_blocks = (n_units + solver->block_rows - 1) / solver->block_rows;

  take_arrays (solver);
  if (!plt_cpu_arena_check (&solver->arena, error))
    {
      free_solver (solver);
      return NULL;
    }
  copy_problem (&solver->net, problem);
  plt_panels_pack (&solver->panels, &solver->net, (PltUnitRange){ 0, n_units });
  return solver;
}

const PltMtrnnOps PLT_VARIANT (plt_mtrnn_ops) = {
  .create = create,
  .advance = advance_solver,
  .evaluate = evaluate,
  .read = read_array,
  .free = free_solver,
};
