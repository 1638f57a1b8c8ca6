/* One MTRNN iteration: forwards, backwards, clipping and Adam, in float32. */
#include "bench/workload.h"
#include "mtrnn/network/plain.h"
#include "mtrnn/network/synthetic.h"

#define OUTPUT_TOLERANCE 2e-5
#define TF32_OUTPUT_TOLERANCE 1e-2

/* Of the first sequence. Plain loops would take seconds over a wide network's every step. */
#define MAX_CHECKED_PRODUCTS 4e8

typedef struct
{
  PltMtrnnShape shape;
  size_t n_steps; /* Predicted, so one fewer than a sequence has. */
  PltActivation activation;
  double feedback;
  int64_t n_iterations; /* In one call, which in a real run lasts about 50 ms. */
} Setting;

typedef struct
{
  const PltMtrnnOps *ops;
  PltMtrnnSolver *solver;
  PltAdvance advance;
} Training;

static bool
train (void *data, GError **error)
{
  Training *training = data;

  return training->ops->advance (training->solver, &training->advance, error);
}

static bool
fail (GError **error, const char *message)
{
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE, message);
  return false;
}

/* Compares the first sequence with plain loops, which would take minutes over them all. */
static bool
check_outputs (const Training *training, const PltMtrnnProblem *problem, double *loss,
               GError **error)
{
  const size_t n_io = problem->shape.n_io, n_units = plt_mtrnn_n_units (problem->shape);
  const size_t starts[] = { 0, MIN (problem->starts[1],
                                    2 + (size_t) MAX_CHECKED_PRODUCTS / (n_units * n_units)) };
  const size_t n_compared = starts[1] * n_io;
  const double tolerance =
      problem->products == PLT_PRODUCTS_EXACT ? OUTPUT_TOLERANCE : TF32_OUTPUT_TOLERANCE;
  g_autofree double *got = g_new (double, problem->starts[problem->shape.n_sequences] * n_io);
  g_autofree double *want = g_new (double, n_compared);
  PltMtrnnProblem first = *problem;

  if (!training->ops->evaluate (training->solver, problem->feedback, loss, error)
      || !training->ops->read (training->solver, PLT_MTRNN_OUTPUTS, got, error))
    return false;
  first.shape.n_sequences = 1;
  first.starts = starts;
  plt_plain_mtrnn (&first, 0, want, NULL);
  for (size_t i = 0; i < n_compared; i++)
    if (!(fabs (got[i] - want[i]) <= tolerance))
      return fail (error, "The outputs differ from those of plain loops.");
  return true;
}

static bool
check_progress (const PltAdvance *advance, double first_loss, GError **error)
{
  return (advance->halt == PLT_HALT_NONE
          && advance->points[advance->n_points - 1].objective < first_loss)
         || fail (error, "Training did not lower the loss.");
}

static bool
measure (const PltBench *bench, Setting setting, double *milliseconds, GError **error)
{
  if (bench->toy)
    setting = (Setting){ { 2, 9, 3, 3 }, 10, setting.activation, setting.feedback, 2 };

  const PltOutput output =
      setting.activation == PLT_ACTIVATION_TANH ? PLT_OUTPUT_TANH : PLT_OUTPUT_SIGMOID;
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (
      (PltSynthetic){ .shape = setting.shape,
                      .max_length = setting.n_steps + 1,
                      .model = { .context.activation = setting.activation, .output = output },
                      .feedback = setting.feedback });
  g_autofree PltPoint *points = g_new (PltPoint, setting.n_iterations + 1);
  Training training = { .ops = bench->device->solvers[PLT_FLOAT32]->mtrnn,
                        .advance = { .max_iterations = setting.n_iterations, .points = points } };
  double first_loss;

  /* Adam moves every weight by about the rate, so wider networks need a lower one. */
  problem->training.rate = 0.1 / (double) plt_mtrnn_n_units (setting.shape);
  problem->products = bench->products;
  training.solver = training.ops->create (bench->device, problem, error);
  if (training.solver == NULL)
    return false;

  const bool ok = check_outputs (&training, problem, &first_loss, error)
                  && plt_bench_time (train, &training, milliseconds, error)
                  && check_progress (&training.advance, first_loss, error);

  training.ops->free (training.solver);
  if (ok)
    *milliseconds /= (double) setting.n_iterations;
  return ok;
}

#define WORKLOAD(name, ...)                                                                        \
  static bool name (const PltBench *bench, double *milliseconds, GError **error)                   \
  {                                                                                                \
    return measure (bench, (Setting){ __VA_ARGS__ }, milliseconds, error);                         \
  }

WORKLOAD (measure_m0, { 2, 60, 20, 7 }, 100, PLT_ACTIVATION_TANH, 0.9, 100)
WORKLOAD (measure_m1, { 16, 80, 32, 16 }, 200, PLT_ACTIVATION_SIGMOID, 0, 50)
WORKLOAD (measure_m1r, { 16, 80, 32, 16 }, 200, PLT_ACTIVATION_SIGMOID, 0.9, 50)
WORKLOAD (measure_m1d, { 16, 80, 32, 16 }, 200, PLT_ACTIVATION_TANH, 0.9, 20)
WORKLOAD (measure_m2, { 64, 768, 192, 32 }, 200, PLT_ACTIVATION_SIGMOID, 0, 4)
WORKLOAD (measure_m2r, { 64, 768, 192, 32 }, 200, PLT_ACTIVATION_SIGMOID, 0.9, 4)
WORKLOAD (measure_m3, { 256, 3072, 768, 64 }, 200, PLT_ACTIVATION_SIGMOID, 0, 1)
WORKLOAD (measure_m3r, { 256, 3072, 768, 64 }, 200, PLT_ACTIVATION_SIGMOID, 0.9, 1)

static bool
measure_sized (const PltBench *bench, double *milliseconds, GError **error)
{
  const size_t n = MAX (bench->sizes[0], 16), n_io = n / 16, n_slow = n / 5;
  const PltMtrnnShape shape = { n_io, n - n_io - n_slow, n_slow, bench->sizes[1] };

  return measure (bench,
                  (Setting){ shape, bench->sizes[2], PLT_ACTIVATION_TANH, 0.9, n < 500 ? 8 : 2 },
                  milliseconds, error);
}

const PltWorkload plt_mtrnn_workloads[] = {
  { "M0", "MTRNN iteration: 2 + 60 + 20 tanh units, 7 x 100 steps, feedback 0.9", measure_m0 },
  { "M1", "MTRNN iteration: 16 + 80 + 32 sigmoid units, 16 x 200 steps", measure_m1 },
  { "M1r", "M1 at feedback 0.9", measure_m1r },
  { "M1d", "M1 with the defaults: tanh, feedback 0.9", measure_m1d },
  { "M2", "MTRNN iteration: 64 + 768 + 192 sigmoid units, 32 x 200 steps", measure_m2 },
  { "M2r", "M2 at feedback 0.9", measure_m2r },
  { "M3", "MTRNN iteration: 256 + 3072 + 768 sigmoid units, 64 x 200 steps", measure_m3 },
  { "M3r", "M3 at feedback 0.9", measure_m3r },
  { "mtrnn:UNITS,SEQUENCES,STEPS", "MTRNN iteration with the defaults", measure_sized },
  { NULL },
};
