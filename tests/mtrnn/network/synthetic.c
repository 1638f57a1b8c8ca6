#include "mtrnn/network/synthetic.h"

#include "math/random.h"

/* Uniform in (-1, 1), and exact in float32, so that both precisions start alike. */
static double
draw (uint64_t stream, uint64_t index)
{
  return (float) (2 * plt_random_uniform ((PltRandom){ stream, PLT_RANDOM_TEST }, index) - 1);
}

static double *
draw_parameters (PltMtrnnShape shape)
{
  const size_t n = plt_mtrnn_n_units (shape), n_rows = plt_mtrnn_n_parameter_rows (shape);
  double *parameters = g_malloc0_n (n_rows * n, sizeof (double));
  double *tau = parameters + plt_mtrnn_tau_row (shape) * n;

  for (size_t row = 0; row < n_rows; row++)
    {
      const PltUnitRange columns =
          row < n ? plt_mtrnn_neighbours (shape, row) : (PltUnitRange){ 0, n };

      for (size_t i = row * n + columns.first; i < row * n + columns.end; i++)
        parameters[i] = (float) (draw (1, i) * (row < n ? 1.5 / sqrt ((double) n) : 0.5));
    }
  for (size_t i = 0; i < n; i++)
    tau[i] = i < shape.n_io ? 2 : i < shape.n_io + shape.n_fast ? 5 : 70;
  return parameters;
}

/* The sums of a softmax's targets are not 1, which its gradient must allow for. */
static double *
draw_waves (PltMtrnnShape shape, const size_t *starts, PltOutput output)
{
  const double middle = output == PLT_OUTPUT_TANH ? 0 : 0.5;
  double *data = g_new (double, starts[shape.n_sequences] * shape.n_io);

  for (size_t s = 0; s < shape.n_sequences; s++)
    for (size_t i = 0; i < shape.n_io; i++)
      {
        const double speed = 0.15 + 0.1 * draw (2, i), phase = M_PI * draw (3, s * shape.n_io + i);

        for (size_t row = starts[s]; row < starts[s + 1]; row++)
          data[row * shape.n_io + i] = (float) (middle + 0.4 * sin (speed * (double) row + phase));
      }
  return data;
}

PltMtrnnProblem *
plt_synthetic_problem_new (PltSynthetic recipe)
{
  const PltMtrnnShape shape = recipe.shape;
  PltMtrnnModel model = recipe.model;
  PltMtrnnProblem *problem = g_new (PltMtrnnProblem, 1);
  size_t *starts = g_new0 (size_t, shape.n_sequences + 1);
  size_t *group_sizes = g_new0 (size_t, model.n_groups);
  double *feedback = g_new (double, shape.n_io);

  model.delay = MAX (model.delay, 1);
  model.context = plt_usual_nonlinearity (model.context.activation);
  for (size_t s = 0; s < shape.n_sequences; s++)
    starts[s + 1] =
        starts[s] + recipe.max_length - s * recipe.shortening % (recipe.max_length - model.delay);
  for (size_t i = 0; i < shape.n_io; i++)
    feedback[i] = recipe.varies_feedback && i % 3 == 1 ? 0 : recipe.feedback;
  for (size_t i = 0; i < shape.n_io && model.n_groups > 0; i++)
    group_sizes[i % model.n_groups]++;

  *problem = (PltMtrnnProblem){
    .shape = shape,
    .model = model,
    .group_sizes = group_sizes,
    .parameters = draw_parameters (shape),
    .starts = starts,
    .data = draw_waves (shape, starts, model.output),
    .feedback = feedback,
    .n_batches = 1,
    .learned = PLT_LEARN_WEIGHTS | PLT_LEARN_STATES,
    .training = { .optimizer = PLT_OPTIMIZER_ADAM,
                  .momentum = 0.9,
                  .rate = 0.01,
                  .schedule = PLT_SCHEDULE_COSINE,
                  .n_iterations = 2000,
                  .max_gradient_norm = 1 },
  };
  return problem;
}

void
plt_synthetic_problem_add_gaps (PltMtrnnProblem *problem)
{
  const size_t n_io = problem->shape.n_io;
  double *data = (double *) problem->data;

  for (size_t s = 0; s < problem->shape.n_sequences; s++)
    for (size_t row = problem->starts[s] + problem->model.delay; row < problem->starts[s + 1];
         row++)
      for (size_t i = 0, group = 0; i < n_io; group++)
        {
          const size_t end = i + (problem->model.n_groups > 0 ? problem->group_sizes[group] : 1);

          for (const bool is_missing = draw (4, row * n_io + i) > 1.0 / 3; i < end; i++)
            data[row * n_io + i] = is_missing ? NAN : data[row * n_io + i];
        }
}

void
plt_synthetic_problem_free (PltMtrnnProblem *problem)
{
  g_free ((void *) problem->group_sizes);
  g_free ((void *) problem->parameters);
  g_free ((void *) problem->starts);
  g_free ((void *) problem->data);
  g_free ((void *) problem->feedback);
  g_free (problem);
}
