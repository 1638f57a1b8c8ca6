/* PltMtrnnOps on the CPU. An iteration is three rounds of tasks: sequence groups go forwards and
 * backwards through time, blocks of parameter rows get their gradient, and those blocks are
 * updated. */
#include "cpu/device.h"
#include "cpu/learning.h"
#include "cpu/mtrnn/gradient.h"
#include "cpu/mtrnn/soap.h"
#include "cpu/mtrnn/time-loop.h"
#include "shared/mtrnn/formulas.h"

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
  PltNetworkPlan plan;
  PltPackedWeights packed;
  PltTraining training;
  PltDescent descent;

  PltBatch batch; /* The one at hand. */
  PltSequenceGroup *groups;

  size_t n_blocks, block_rows;
  double *group_losses, *block_squares;
  real *leak_rates;
  real *products; /* GROUP_SIZE rows for each group. */
};

static size_t
count_groups (size_t n_sequences)
{
  return (n_sequences + GROUP_SIZE - 1) / GROUP_SIZE;
}

static PltSequenceGroup
form_group (const PltMtrnnSolver *solver, size_t first)
{
  PltSequenceGroup group = { .net = &solver->net,
                             .batch = &solver->batch,
                             .packed = &solver->packed,
                             .leak_rates = solver->leak_rates,
                             .first = first,
                             .products = solver->products + first * solver->net.stride };

  for (size_t i = 0; i < GROUP_SIZE && first + i < solver->batch.n_sequences; i++)
    {
      group.sequences[i] = plt_network_sequence_rows (group.net, group.batch, first + i);
      group.n_steps = MAX (group.n_steps, group.sequences[i].n_steps);
    }
  return group;
}

/* Returns: the sum of the units' losses. */
static double
run_batch (PltMtrnnSolver *solver, size_t index, const real *feedback, bool goes_back)
{
  const size_t n_groups = count_groups (solver->plan.batches[index].n_sequences);

  solver->batch = solver->plan.batches[index];
  solver->batch.feedback = feedback;
  for (size_t i = 0; i < solver->net.n_units; i++)
    solver->leak_rates[i] = 1 / plt_network_time_constants (&solver->net)[i];
  for (size_t i = 0; i < n_groups; i++)
    solver->groups[i] = form_group (solver, i * GROUP_SIZE);
  plt_time_loop (solver->device, solver->groups, n_groups, goes_back, solver->group_losses);
  return plt_sum_in_order (solver->group_losses, n_groups);
}

static PltUnitRange
weight_rows (const PltMtrnnSolver *solver, size_t block)
{
  return (PltUnitRange){ block * solver->block_rows,
                         MIN ((block + 1) * solver->block_rows, solver->net.n_units) };
}

/* The last block has the rows below the weights too. */
static PltUnitRange
parameter_rows (const PltMtrnnSolver *solver, size_t block)
{
  PltUnitRange rows = weight_rows (solver, block);

  if (solver->net.learned == PLT_LEARN_STATES)
    rows.first = rows.end;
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
  double squares = 0;

  if (net.learned & PLT_LEARN_WEIGHTS)
    plt_sum_weight_gradient (&net, weights, solver->batch.n_rows);
  for (size_t row = rows.first; row < rows.end; row++)
    for (size_t column = 0; column < net.n_units; column++)
      squares += plt_network_finish_gradient (&net, &solver->batch, 1, row, column);
  solver->block_squares[block] = squares;
}

static void
update_block (void *data, size_t block, int32_t thread)
{
  const PltMtrnnSolver *solver = data;
  const PltNetwork *net = &solver->net;
  const PltUnitRange rows = parameter_rows (solver, block);

  for (size_t row = MAX (rows.first, plt_network_first_elementwise_row (net)); row < rows.end;
       row++)
    {
      const PltUnitRange columns = plt_network_learned_columns (net, row);
      const size_t i = row * net->stride + columns.first;

      if (row == plt_mtrnn_tau_row (net->shape))
        for (size_t unit = columns.first; unit < columns.end; unit++)
          plt_network_update_tau (net, solver->descent.rule, unit);
      else
        plt_update_parameters (solver->descent.rule, net->gradient + i, net->parameters + i,
                               net->means + i, net->squares + i, columns.end - columns.first);
    }
  if (net->learned & PLT_LEARN_WEIGHTS)
    plt_pack_weights (&solver->packed, net, weight_rows (solver, block));
}

/* For tasks that touch each parameter once. */
static PltCpuFlags
small_work (const PltMtrnnSolver *solver)
{
  const size_t n_weights = solver->net.n_units * solver->net.n_units;

  return PLT_CPU_FLUSH_DENORMALS | (n_weights < MIN_THREADED_UPDATE ? PLT_CPU_SERIAL : 0);
}

/* Returns: the part's share of its batch's loss. */
static double
differentiate_part (PltMtrnnSolver *solver, size_t part)
{
  const double sum = run_batch (solver, part, solver->net.feedback, true);

  plt_cpu_run (solver->device, solver->n_blocks, PLT_CPU_FLUSH_DENORMALS, differentiate_block,
               solver);
  return sum * solver->batch.loss_scale;
}

static void
accumulate_block (void *data, size_t block, int32_t thread)
{
  const PltNetwork *net = &((const PltMtrnnSolver *) data)->net;
  const PltUnitRange rows = parameter_rows (data, block);

  for (size_t i = rows.first * net->stride; i < rows.end * net->stride; i++)
    net->sums[i] += net->gradient[i];
}

static void
adopt_summed_block (void *data, size_t block, int32_t thread)
{
  PltMtrnnSolver *solver = data;
  const PltNetwork net = solver->net;
  const PltUnitRange rows = parameter_rows (solver, block);
  double squares = 0;

  for (size_t i = rows.first * net.stride; net.sums != net.gradient && i < rows.end * net.stride;
       i++)
    net.gradient[i] = net.sums[i];
  for (size_t row = rows.first; row < rows.end; row++)
    for (size_t column = 0; column < net.n_units; column++)
      squares += plt_network_gradient_square (&net, row, column);
  solver->block_squares[block] = squares;
}

static bool
differentiate_in_parts (PltMtrnnSolver *solver, size_t batch, double *loss, GError **error)
{
  const PltNetwork *net = &solver->net;
  const PltOwnParts parts = plt_network_own_parts (net, &solver->plan, batch);
  const size_t n_sums = plt_network_summed_loss (net) + 1;

  memset (net->sums, 0, n_sums * sizeof (real));
  for (size_t part = parts.first; part < net->n_parts; part += parts.step)
    {
      net->sums[n_sums - 1] += (real) differentiate_part (solver, part);
      if (solver->plan.has_groups)
        plt_cpu_run (solver->device, solver->n_blocks, small_work (solver), accumulate_block,
                     solver);
    }
  if (!plt_team_sum (solver->plan.team, net->sums, n_sums,
                     PLT_REAL_BITS == 32 ? PLT_FLOAT32 : PLT_FLOAT64, error))
    return false;
  plt_cpu_run (solver->device, solver->n_blocks, small_work (solver), adopt_summed_block, solver);
  *loss = net->sums[n_sums - 1];
  return true;
}

static bool
iterate (PltMtrnnSolver *solver, PltAdvance *advance, GError **error)
{
  const size_t batch = (size_t) solver->descent.iteration % solver->net.n_batches;
  double loss;

  if (!solver->plan.is_cut)
    loss = differentiate_part (solver, batch);
  else if (!differentiate_in_parts (solver, batch, &loss, error))
    return false;
  if (plt_descent_step (&solver->descent, &solver->training, loss,
                        plt_sum_in_order (solver->block_squares, solver->n_blocks)))
    {
      if (solver->net.soap_side > 0)
        plt_soap_update (solver->device, &solver->net, &solver->descent);
      plt_cpu_run (solver->device, solver->n_blocks, small_work (solver), update_block, solver);
      advance->points[advance->n_points++] = (PltPoint){ solver->descent.iteration - 1, loss };
    }
  return true;
}

static bool
advance_solver (PltMtrnnSolver *solver, PltAdvance *advance, GError **error)
{
  advance->n_points = 0;
  for (int64_t i = 0; i < advance->max_iterations && solver->descent.halt == PLT_HALT_NONE; i++)
    if (!iterate (solver, advance, error))
      return false;
  advance->iteration = solver->descent.iteration;
  advance->halt = solver->descent.halt;
  return true;
}

static void
copy_in (real *to, const double *from, size_t n)
{
  for (size_t i = 0; i < n; i++)
    to[i] = (real) from[i];
}

static bool
evaluate (PltMtrnnSolver *solver, const double *feedback, double *loss, GError **error)
{
  const PltNetwork *net = &solver->net;
  double sum = 0;

  copy_in (net->evaluation_feedback, feedback, net->shape.n_io);
  for (size_t i = 0; i < net->n_parts; i++)
    sum += run_batch (solver, i, net->evaluation_feedback, false);
  *loss = sum * solver->plan.whole_loss_scale;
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

static bool
write_array (PltMtrnnSolver *solver, PltMtrnnArray array, const double *values, GError **error)
{
  const PltNetworkView view = plt_network_view (&solver->net, array);

  for (size_t row = 0; row < view.n_rows; row++)
    copy_in (view.values + row * view.stride, values + row * view.n_columns, view.n_columns);
  return true;
}

static PltTrainingCounts
read_tally (PltMtrnnSolver *solver)
{
  return (PltTrainingCounts){ .iteration = solver->descent.iteration };
}

static void
free_solver (PltMtrnnSolver *solver)
{
  plt_network_plan_clear (&solver->plan);
  plt_cpu_arena_clear (&solver->arena);
  g_free (solver);
}

static void
take_arrays (PltMtrnnSolver *solver)
{
  PltCpuArena *arena = &solver->arena;
  PltNetwork *net = &solver->net;
  const size_t n_groups = count_groups (net->n_slots);

  PLT_NETWORK_TAKE_ARRAYS (net, &solver->plan, plt_cpu_arena_take, arena);
  solver->packed.forward = plt_cpu_arena_take (arena, net->n_units, net->stride, sizeof (real));
  solver->packed.backward = plt_cpu_arena_take (arena, net->n_units, net->stride, sizeof (real));
  solver->groups = plt_cpu_arena_take (arena, 1, n_groups, sizeof (PltSequenceGroup));
  solver->group_losses = plt_cpu_arena_take (arena, 1, n_groups, sizeof (double));
  solver->block_squares = plt_cpu_arena_take (arena, 1, solver->n_blocks, sizeof (double));
  solver->leak_rates = plt_cpu_arena_take (arena, 1, net->stride, sizeof (real));
  solver->products = plt_cpu_arena_take (arena, n_groups * GROUP_SIZE, net->stride, sizeof (real));
}

static void
copy_problem (PltMtrnnSolver *solver, const PltMtrnnProblem *problem)
{
  const PltNetwork *net = &solver->net;
  const size_t n_sequences = net->shape.n_sequences, n_io = net->shape.n_io;

  memcpy (net->data_starts, problem->starts, (n_sequences + 1) * sizeof (size_t));
  memcpy (net->step_starts, solver->plan.step_starts, n_sequences * sizeof (size_t));
  memcpy (net->groups, solver->plan.groups, n_io * sizeof (PltUnitRange));
  copy_in (net->feedback, problem->feedback, n_io);
  copy_in (net->data, problem->data, net->n_data_rows * n_io);
  write_array (solver, PLT_MTRNN_OUTPUTS, problem->data, NULL);
  write_array (solver, PLT_MTRNN_PARAMETERS, problem->parameters, NULL);
  plt_pack_weights (&solver->packed, net, (PltUnitRange){ 0, net->n_units });
  plt_soap_start (net);
}

static PltMtrnnSolver *
create (PltDevice *device, const PltMtrnnProblem *problem, GError **error)
{
  g_return_val_if_fail (problem->products == PLT_PRODUCTS_EXACT, NULL);

  PltMtrnnSolver *solver = g_new0 (PltMtrnnSolver, 1);
  const size_t n_units = plt_mtrnn_n_units (problem->shape);
  const size_t n_wanted = MIN ((n_units + MIN_BLOCK_ROWS - 1) / MIN_BLOCK_ROWS, MAX_BLOCKS);

  solver->device = device;
  solver->plan = plt_network_plan (&solver->net, problem, SLAB_UNITS);
  solver->training = problem->training;
  solver->descent.iteration = problem->tally.iteration;
  solver->block_rows = ((n_units - 1) / (n_wanted * GRADIENT_TILE_ROWS) + 1) * GRADIENT_TILE_ROWS;
  solver->n_blocks = (n_units + solver->block_rows - 1) / solver->block_rows;

  take_arrays (solver);
  if (!plt_cpu_arena_check (&solver->arena, error))
    {
      free_solver (solver);
      return NULL;
    }
  copy_problem (solver, problem);
  return solver;
}

const PltMtrnnOps PLT_VARIANT (plt_mtrnn_ops) = {
  .create = create,
  .advance = advance_solver,
  .evaluate = evaluate,
  .read = read_array,
  .write = write_array,
  .tally = read_tally,
  .free = free_solver,
};
