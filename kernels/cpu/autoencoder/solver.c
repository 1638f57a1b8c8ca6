/* An iteration is three rounds of tasks: groups of frames go forwards and backwards, each to a
 * gradient of its own; slices of the parameters add those up; and the same slices are updated. */
#include "cpu/autoencoder/operators.h"
#include "cpu/learning.h"
#include "shared/autoencoder/passes.h"

/* With fewer pixels, adding a group's gradient would cost as much as finding it. */
#define MIN_GROUP_PIXELS 4096
#define MAX_GROUPS 32
#define SLICE_PARAMETERS 16384

struct PltAutoencoderSolver
{
  const PltDevice *device;
  PltOperators operators;
  PltLayerStack stack;
  PltLayerRange whole;
  PltPixelLoss loss;
  PltTraining training;
  PltDescent descent;
  PltSampler sampler;
  uint8_t *frames;

  size_t n_parameters, n_slices;
  real *state; /* PLT_N_STATE_ROWS x n_parameters. */
  double *slice_squares;

  size_t group_size, n_groups;
  real *group_gradients;
  double group_losses[MAX_GROUPS];
  PltWorkspace *spaces; /* One for each thread. */
};

static real *
state_row (const PltAutoencoderSolver *solver, size_t row)
{
  return solver->state + row * solver->n_parameters;
}

static void
load_group (const PltAutoencoderSolver *solver, size_t first, size_t n_images, real *inputs)
{
  const size_t n_values = solver->whole.n_inputs;

  for (size_t slot = first; slot < first + n_images; slot++, inputs += n_values)
    {
      const size_t frame = plt_sampler_frame (solver->sampler, solver->descent.iteration, slot);

      for (size_t i = 0; i < n_values; i++)
        inputs[i] = plt_pixel_value (solver->frames[frame * n_values + i]);
    }
}

/* Starts the way back. Returns: the sum of the losses. */
PLT_FORMULA double
score (const PltWorkspace *space, PltPixelLoss loss, size_t n_values, real scale)
{
  const size_t n_layers = space->stack->n_layers;
  const real *targets = space->activities[0], *outputs = space->activities[n_layers];
  const real *potentials = space->potentials[n_layers - 1];
  real *errors = space->errors[0];
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < n_values; i++)
    {
      sum += plt_pixel_loss (loss, potentials[i], outputs[i], targets[i]);
      errors[i] = scale * plt_pixel_error (loss, outputs[i], targets[i]);
    }
  return sum;
}

static void
differentiate_group (void *data, size_t group, int32_t thread)
{
  PltAutoencoderSolver *solver = data;
  const PltWorkspace *space = &solver->spaces[thread];
  const size_t first = group * solver->group_size, batch_size = solver->sampler.batch_size;
  const size_t n_images = MIN (solver->group_size, batch_size - first);
  const size_t n_values = n_images * solver->whole.n_outputs;
  const double scale = 1 / (double) (batch_size * solver->whole.n_outputs);

  load_group (solver, first, n_images, space->activities[0]);
  plt_workspace_forward (space, solver->whole, n_images);

  /* Named as a constant, the loss gets a vector loop of its own. */
  const double sum = solver->loss == PLT_PIXEL_BCE
                         ? score (space, PLT_PIXEL_BCE, n_values, (real) scale)
                         : score (space, PLT_PIXEL_MSE, n_values, (real) scale);
  solver->group_losses[group] = sum * scale;
  plt_workspace_backward (space, solver->loss, n_images,
                          solver->group_gradients + group * solver->n_parameters);
}

static size_t
slice_length (const PltAutoencoderSolver *solver, size_t slice)
{
  return MIN (SLICE_PARAMETERS, solver->n_parameters - slice * SLICE_PARAMETERS);
}

static void
sum_slice (void *data, size_t slice, int32_t thread)
{
  PltAutoencoderSolver *solver = data;
  const size_t first = slice * SLICE_PARAMETERS, n = slice_length (solver, slice);
  real *gradient = state_row (solver, PLT_AUTOENCODER_GRADIENT) + first;
  double squares = 0;

  memset (gradient, 0, n * sizeof (real));
  for (size_t group = 0; group < solver->n_groups; group++)
    {
      const real *part = solver->group_gradients + group * solver->n_parameters + first;

#pragma omp simd
      for (size_t i = 0; i < n; i++)
        gradient[i] += part[i];
    }
#pragma omp simd reduction(+ : squares)
  for (size_t i = 0; i < n; i++)
    squares += (double) gradient[i] * (double) gradient[i];
  solver->slice_squares[slice] = squares;
}

static void
update_slice (void *data, size_t slice, int32_t thread)
{
  const PltAutoencoderSolver *solver = data;
  const size_t first = slice * SLICE_PARAMETERS;
  real *means = state_row (solver, PLT_AUTOENCODER_MOMENTS) + first;

  plt_update_parameters (solver->descent.rule, state_row (solver, PLT_AUTOENCODER_GRADIENT) + first,
                         solver->state + first, means, means + solver->n_parameters,
                         slice_length (solver, slice));
}

static void
iterate (PltAutoencoderSolver *solver, PltAdvance *advance)
{
  const PltCpuFlags flags = PLT_CPU_FLUSH_DENORMALS;

  plt_cpu_run (solver->device, solver->n_groups, flags, differentiate_group, solver);
  plt_cpu_run (solver->device, solver->n_slices, flags, sum_slice, solver);

  const PltPoint point = { solver->descent.iteration,
                           plt_sum_in_order (solver->group_losses, solver->n_groups) };
  if (!plt_descent_step (&solver->descent, &solver->training, point.objective,
                         plt_sum_in_order (solver->slice_squares, solver->n_slices)))
    return;
  plt_cpu_run (solver->device, solver->n_slices, flags, update_slice, solver);
  advance->points[advance->n_points++] = point;
}

static bool
advance_solver (PltAutoencoderSolver *solver, PltAdvance *advance, GError **error)
{
  const int64_t end = solver->descent.iteration + advance->max_iterations;

  advance->n_points = 0;
  while (solver->descent.iteration < end && solver->descent.halt == PLT_HALT_NONE)
    iterate (solver, advance);
  advance->iteration = solver->descent.iteration;
  advance->halt = solver->descent.halt;
  return true;
}

static void
narrow (real *to, const double *from, size_t n)
{
  for (size_t i = 0; i < n; i++)
    to[i] = (real) from[i];
}

static void
widen (double *to, const real *from, size_t n)
{
  for (size_t i = 0; i < n; i++)
    to[i] = from[i];
}

typedef struct
{
  const PltAutoencoderSolver *solver;
  PltLayerRange layers;
  size_t n_images;
  const double *inputs;
  double *outputs;
} Application;

static void
apply_to_group (void *data, size_t group, int32_t thread)
{
  const Application *call = data;
  const PltWorkspace *space = &call->solver->spaces[thread];
  const PltLayerRange layers = call->layers;
  const size_t first = group * space->max_images;
  const size_t n_images = MIN (space->max_images, call->n_images - first);

  narrow (space->activities[layers.first], call->inputs + first * layers.n_inputs,
          n_images * layers.n_inputs);
  plt_workspace_forward (space, layers, n_images);
  widen (call->outputs + first * layers.n_outputs, space->activities[layers.end],
         n_images * layers.n_outputs);
}

static bool
apply (PltAutoencoderSolver *solver, PltAutoencoderHalf half, const double *inputs, size_t n_images,
       double *outputs, GError **error)
{
  Application call = { solver, plt_layer_half (&solver->stack, half), n_images, inputs, outputs };

  plt_cpu_run (solver->device, (n_images + solver->group_size - 1) / solver->group_size,
               PLT_CPU_FLUSH_DENORMALS, apply_to_group, &call);
  return true;
}

static bool
read_array (PltAutoencoderSolver *solver, PltAutoencoderArray array, double *values, GError **error)
{
  widen (values, state_row (solver, array),
         plt_autoencoder_array_rows (array) * solver->n_parameters);
  return true;
}

static void
free_solver (PltAutoencoderSolver *solver)
{
  plt_cpu_arena_clear (&solver->operators.arena);
  g_free (solver->spaces);
  g_free (solver);
}

static void
cut_into_tasks (PltAutoencoderSolver *solver)
{
  const size_t batch_size = solver->sampler.batch_size;
  const size_t n_pixels = plt_image_n_pixels (solver->stack.layers[0].input);
  const size_t n_wanted = CLAMP (batch_size * n_pixels / MIN_GROUP_PIXELS, 1, MAX_GROUPS);

  solver->group_size = (batch_size + n_wanted - 1) / n_wanted;
  solver->n_groups = (batch_size + solver->group_size - 1) / solver->group_size;
  solver->n_slices = (solver->n_parameters + SLICE_PARAMETERS - 1) / SLICE_PARAMETERS;
}

static bool
take_arrays (PltAutoencoderSolver *solver, GError **error)
{
  PltCpuArena *arena = &solver->operators.arena;
  const size_t n = solver->n_parameters;
  const int32_t n_threads = plt_cpu_n_threads (solver->device);

  solver->frames = plt_cpu_arena_take (arena, solver->sampler.n_frames, solver->whole.n_inputs, 1);
  solver->state = plt_cpu_arena_take (arena, PLT_N_STATE_ROWS, n, sizeof (real));
  solver->group_gradients = plt_cpu_arena_take (arena, solver->n_groups, n, sizeof (real));
  solver->slice_squares = plt_cpu_arena_take (arena, 1, solver->n_slices, sizeof (double));
  solver->spaces = g_new (PltWorkspace, n_threads);
  for (int32_t thread = 0; thread < n_threads; thread++)
    plt_workspace_init (&solver->spaces[thread], &solver->operators, &solver->stack, solver->state,
                        solver->group_size);
  return plt_cpu_arena_check (arena, error);
}

static PltAutoencoderSolver *
create (PltDevice *device, const PltAutoencoderProblem *problem, GError **error)
{
  PltAutoencoderSolver *solver = g_new (PltAutoencoderSolver, 1);
  const PltLayerStack *stack = problem->stack;

  *solver = (PltAutoencoderSolver){
    .device = device,
    .stack = *stack,
    .whole = plt_layer_range (stack, 0, stack->n_layers),
    .loss = problem->loss,
    .training = problem->training,
    .descent = { .iteration = problem->iteration },
    .sampler = { problem->n_frames, problem->batch_size, problem->seed },
    .n_parameters = plt_layer_stack_offset (stack, stack->n_layers),
  };
  cut_into_tasks (solver);
  if (!take_arrays (solver, error))
    {
      free_solver (solver);
      return NULL;
    }

  narrow (solver->state, problem->parameters, solver->n_parameters);
  if (problem->moments != NULL)
    narrow (state_row (solver, PLT_AUTOENCODER_MOMENTS), problem->moments,
            2 * solver->n_parameters);
  if (problem->n_frames > 0)
    memcpy (solver->frames, problem->frames, problem->n_frames * solver->whole.n_inputs);
  return solver;
}

const PltAutoencoderOps PLT_VARIANT (plt_autoencoder_ops) = {
  .create = create,
  .advance = advance_solver,
  .apply = apply,
  .read = read_array,
  .free = free_solver,
};
