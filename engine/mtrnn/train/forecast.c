#include "mtrnn/train/forecast.h"

#include "mtrnn/network/score.h"

/* The first guess at a state weights each trained one by its distance to this power. */
#define DISTANCE_POWER (-3)
#define MIN_DISTANCE 1e-12

/* Adam then lowers the prefix's mean squared error, plus this times the mean squared change. */
#define CHANGE_PENALTY 0.1
#define FIT_STEPS 60
#define FIT_RATE 0.05
#define FIT_MOMENTUM 0.9
#define FIT_SQUARE_DECAY 0.999
#define FIT_EPSILON 1e-8

/* Keeps 0.29 of 100 steps from rounding down to 28. */
#define ROUNDING_SLACK 1e-9

size_t *
plt_forecast_prefixes (const PltMtrnnOptions *options, const PltSequences *sequences)
{
  const size_t delay = options->model.delay;
  const double share = options->prefix_share;
  size_t *prefixes = g_new (size_t, sequences->n_sequences);

  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      const size_t length = plt_sequences_length (sequences, s);
      const size_t wanted = (size_t) (share * (double) length + ROUNDING_SLACK);

      prefixes[s] = CLAMP (wanted, delay, length - 1);
    }
  return prefixes;
}

/* Brings @row to step @t of training sequence @k. It holds its values over gaps and after the end.
 */
static void
replay_step (const PltSequences *trained, size_t k, size_t t, double *row)
{
  if (t >= plt_sequences_length (trained, k))
    return;
  for (size_t c = 0; c < trained->steps->n_columns; c++)
    if (!isnan (plt_sequences_step (trained, k, t)[c]))
      row[c] = plt_sequences_step (trained, k, t)[c];
}

/* Returns: (transfer full): the mean squared distance, in ranges, from the prefix of held-out
 * sequence @s to each training sequence. */
static double *
measure_distances (const PltForecastTask *task, size_t s)
{
  const size_t n_channels = task->trained->steps->n_columns;
  g_autofree double *row = g_new0 (double, n_channels);
  double *distances = g_new0 (double, task->trained->n_sequences);

  for (size_t k = 0; k < task->trained->n_sequences; k++)
    {
      PltScore score = { 0 };

      for (size_t t = 0; t < task->prefixes[s]; t++)
        {
          replay_step (task->trained, k, t, row);
          plt_score_add_row (&score, plt_sequences_step (task->held_out, s, t), row, task->ranges,
                             n_channels);
        }
      distances[k] = fmin (score.squares / (double) MAX (score.n_values, 1), DBL_MAX);
    }
  return distances;
}

static size_t
find_least (const double *values, size_t n)
{
  size_t least = 0;

  for (size_t i = 1; i < n; i++)
    least = values[i] < values[least] ? i : least;
  return least;
}

PltSequences *
plt_forecast_baseline (const PltForecastTask *task)
{
  const size_t n_channels = task->trained->steps->n_columns;
  PltSequences *replays = plt_sequences_select (task->held_out, NULL, true);
  g_autofree double *row = g_new0 (double, n_channels);

  for (size_t s = 0; s < replays->n_sequences; s++)
    {
      g_autofree double *distances = measure_distances (task, s);
      const size_t nearest = find_least (distances, task->trained->n_sequences);

      for (size_t t = 0; t < plt_sequences_length (replays, s); t++)
        {
          replay_step (task->trained, nearest, t, row);
          if (t >= task->prefixes[s])
            memcpy (plt_sequences_step (replays, s, t), row, n_channels * sizeof (double));
        }
    }
  return replays;
}

/* Returns: (transfer full): the held-out sequences, with all after their prefixes missing. Unless
 * they are @whole, each ends with the first such step. */
static PltSequences *
hide_answers (const PltForecastTask *task, bool whole)
{
  const PltSequences *held_out = task->held_out;
  PltMatrix *steps = plt_matrix_new_like (held_out->steps);

  for (size_t s = 0; s < held_out->n_sequences; s++)
    for (size_t t = 0; t < (whole ? plt_sequences_length (held_out, s) : task->prefixes[s] + 1);
         t++)
      {
        double *row = plt_matrix_add_row (steps, plt_sequences_name (held_out, s));

        for (size_t c = 0; c < steps->n_columns; c++)
          row[c] = t < task->prefixes[s] ? plt_sequences_step (held_out, s, t)[c] : NAN;
      }
  return plt_sequences_new (steps);
}

/* Sets the fast and slow units of @state, which are 0, to the weighted mean of the trained ones. */
static void
guess_state (const PltForecastTask *task, size_t s, double *state)
{
  const PltMtrnnShape shape = task->network->shape;
  g_autofree double *weights = measure_distances (task, s);
  const double least = fmax (weights[find_least (weights, shape.n_sequences)], MIN_DISTANCE);
  double sum = 0;

  for (size_t k = 0; k < shape.n_sequences; k++)
    {
      weights[k] = pow (fmax (weights[k], MIN_DISTANCE) / least, DISTANCE_POWER);
      sum += weights[k];
    }
  for (size_t k = 0; k < shape.n_sequences; k++)
    for (size_t i = shape.n_io; i < plt_mtrnn_n_units (shape); i++)
      state[i] += weights[k] / sum * plt_mtrnn_state (task->network, k)[i];
}

/* Returns: how many units' targets in the prefix of sequence @s there are to fit, at least 1. */
static size_t
count_targets (const PltForecastTask *task, size_t s)
{
  PltScore score = { 0 };

  for (size_t t = task->network->model.delay; t < task->prefixes[s]; t++)
    {
      const double *row = plt_sequences_step (task->held_out, s, t);

      plt_score_add_row (&score, row, row, task->ranges, task->held_out->steps->n_columns);
    }
  return MAX (score.n_values * task->network->coding.n_centres, 1);
}

/* All are shaped like the states. */
typedef struct
{
  double *states;
  const double *guesses;
  double *gradient; /* Of half the sum of the squared errors. */
  double *means, *squares;
} Descent;

/* @step counts from 1. */
static void
take_adam_step (const PltForecastTask *task, const Descent *descent, int32_t step)
{
  const size_t n_units = plt_mtrnn_n_units (task->network->shape);
  const size_t n_slow = task->network->shape.n_slow;
  const double mean_bias = 1 - pow (FIT_MOMENTUM, step),
               square_bias = 1 - pow (FIT_SQUARE_DECAY, step);

  for (size_t s = 0; s < task->held_out->n_sequences; s++)
    {
      const double n_targets = (double) count_targets (task, s);

      for (size_t i = (s + 1) * n_units - n_slow; i < (s + 1) * n_units; i++)
        {
          const double change = descent->states[i] - descent->guesses[i];
          const double slope =
              2 * (descent->gradient[i] / n_targets + CHANGE_PENALTY * change / (double) n_slow);

          descent->means[i] += (1 - FIT_MOMENTUM) * (slope - descent->means[i]);
          descent->squares[i] += (1 - FIT_SQUARE_DECAY) * (slope * slope - descent->squares[i]);
          descent->states[i] -= FIT_RATE * descent->means[i] / mean_bias
                                / (sqrt (descent->squares[i] / square_bias) + FIT_EPSILON);
        }
    }
}

/* The solver, at a rate of 0, only gives the gradient. The steps are taken here, with the penalty
 * and each sequence's own count, so that no forecast depends on the other held-out sequences. */
static bool
fit_to_prefixes (const PltRunner *runner, const PltForecastTask *task, PltMtrnn *network,
                 GError **error)
{
  const size_t n = network->shape.n_sequences * plt_mtrnn_n_units (network->shape);
  const PltRunner one_batch = { runner->job, runner->device, .group_size = runner->group_size };
  const PltMtrnnProblem learning = {
    .learned = PLT_LEARN_STATES,
    .training = { .optimizer = PLT_OPTIMIZER_SGD,
                  .schedule = PLT_SCHEDULE_CONSTANT,
                  .n_iterations = FIT_STEPS },
  };
  g_autoptr (PltSequences) prefixes = hide_answers (task, false);
  g_autofree double *guesses = g_memdup2 (plt_mtrnn_state (network, 0), n * sizeof (double));
  g_autofree double *arrays = g_new0 (double, 3 * n);
  const Descent descent = { plt_mtrnn_state (network, 0), guesses, arrays, arrays + n,
                            arrays + 2 * n };
  g_auto (PltMtrnnSession) session = { 0 };

  network->model.loss = PLT_MTRNN_HALF_SSE;
  if (!plt_mtrnn_session_open (&session, &one_batch, network, prefixes, learning, error))
    return false;
  for (int32_t step = 1; step <= FIT_STEPS; step++)
    {
      PltPoint points[2];
      PltAdvance advance = { .max_iterations = 1, .points = points };

      if (!session.ops->write (session.solver, PLT_MTRNN_STATES, descent.states, error)
          || !session.ops->advance (session.solver, &advance, error)
          || !session.ops->read (session.solver, PLT_MTRNN_STATE_GRADIENT, descent.gradient, error))
        return false;
      if (advance.halt != PLT_HALT_NONE)
        break;
      take_adam_step (task, &descent, step);
    }
  return true;
}

/* Missing inputs close the loop after each prefix. */
PltSequences *
plt_forecast (const PltRunner *runner, const PltForecastTask *task, GError **error)
{
  g_autoptr (PltSequences) known = hide_answers (task, true);
  g_autoptr (PltMtrnn) network = plt_mtrnn_new_for (task->network, known, error);
  g_autofree double *no_feedback = g_new0 (double, known->steps->n_columns);

  if (network == NULL)
    return NULL;
  for (size_t s = 0; s < known->n_sequences; s++)
    guess_state (task, s, plt_mtrnn_state (network, s));
  if (network->shape.n_slow > 0 && !fit_to_prefixes (runner, task, network, error))
    return NULL;

  PltSequences *forecasts = plt_mtrnn_roll_out (runner, network, known, no_feedback, NULL, error);
  for (size_t s = 0; forecasts != NULL && s < known->n_sequences; s++)
    memcpy (plt_sequences_step (forecasts, s, 0), plt_sequences_step (known, s, 0),
            task->prefixes[s] * known->steps->n_columns * sizeof (double));
  return forecasts;
}
