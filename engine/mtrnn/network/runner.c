#include "mtrnn/network/runner.h"

#include "io/bytes/reading.h"
#include "mtrnn/network/score.h"

/* Rough rates, for choosing a device. */
#define CORE_FLOPS 6e10
#define GPU_FLOPS 2e13
#define GPU_ITERATION_SECONDS 4e-5
#define GPU_SMALL_STEP_SECONDS 7e-7
#define GPU_LARGE_STEP_SECONDS 6e-6
#define MAX_SMALL_UNITS 256
#define SEQUENCES_PER_THREAD 4
#define UNITS_PER_THREAD 32

/* A roll-out has several copies of what it runs, so it takes the sequences in slices: of about this
 * many units times steps, but of enough sequences to keep a device busy. */
#define SLICE_VALUES (8 << 20)
#define MIN_SLICE_SEQUENCES 64

#define MAX_CANDIDATES 64
#define FIT_RATE 0.05
#define FIT_MOMENTUM 0.9

PltCost
plt_mtrnn_cost (PltMtrnnShape shape, const PltSequences *sequences, double n_iterations)
{
  const double n = (double) plt_mtrnn_n_units (shape);
  const double flops = 6 * n * n * (double) sequences->steps->n_rows;
  const double latency = (double) plt_sequences_max_length (sequences)
                         * (n <= MAX_SMALL_UNITS ? GPU_SMALL_STEP_SECONDS : GPU_LARGE_STEP_SECONDS);

  return (PltCost){
    .one_core_seconds = n_iterations * flops / CORE_FLOPS,
    .max_threads = MIN ((int64_t) (sequences->n_sequences - 1) / SEQUENCES_PER_THREAD + 1,
                        (int64_t) n / UNITS_PER_THREAD),
    .gpu_seconds = n_iterations * (GPU_ITERATION_SECONDS + latency + flops / GPU_FLOPS),
    .gpu_kernel_seconds = n_iterations * flops / GPU_FLOPS,
  };
}

static size_t
count_batches (const PltRunner *runner, const PltSequences *sequences)
{
  return runner->batch_size > 0 ? (sequences->n_sequences - 1) / runner->batch_size + 1 : 1;
}

static size_t
count_groups (const PltRunner *runner, const PltMtrnnProblem *problem)
{
  const size_t n_at_once = problem->n_batches * plt_team_size (problem->team) * runner->group_size;

  return n_at_once > 0 ? (problem->shape.n_sequences - 1) / n_at_once + 1 : 1;
}

/* Returns: (transfer full): room for the input/output units at every step, or NULL. */
static double *
new_activities (const PltMtrnn *network, const PltSequences *sequences, GError **error)
{
  return plt_input_realloc (NULL, sequences->steps->n_rows, network->shape.n_io * sizeof (double),
                            error);
}

static double *
encode (const PltMtrnn *network, const PltSequences *sequences, GError **error)
{
  double *activities = new_activities (network, sequences, error);

  if (activities != NULL)
    plt_mtrnn_encode (network, sequences->steps->values, sequences->steps->n_rows, activities);
  return activities;
}

/* Another program may have taken memory since the groups were planned. Shards must cut their work
 * alike, so only one that is alone tries again. */
static bool
create_solver (PltMtrnnSession *session, const PltRunner *runner, PltMtrnnProblem *problem,
               GError **error)
{
  const size_t batch_size = (problem->shape.n_sequences - 1) / problem->n_batches + 1;
  PltRunner tried = *runner;

  for (;;)
    {
      g_autoptr (GError) failure = NULL;

      problem->n_groups = count_groups (&tried, problem);
      session->group_size = tried.group_size;
      session->solver = session->ops->create (runner->device, problem, &failure);
      if (session->solver != NULL)
        return true;

      tried.group_size = MIN (tried.group_size, batch_size) / 2;
      if (!g_error_matches (failure, PLT_ERROR, PLT_ERROR_MEMORY) || problem->team != NULL
          || tried.group_size == 0)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return false;
        }
    }
}

bool
plt_mtrnn_session_open (PltMtrnnSession *session, const PltRunner *runner, const PltMtrnn *network,
                        const PltSequences *sequences, PltMtrnnProblem learning, GError **error)
{
  g_return_val_if_fail (network->shape.n_sequences == sequences->n_sequences, false);

  g_autofree double *feedback = plt_coding_spread (&network->coding, network->feedback);
  g_autofree double *data = encode (network, sequences, error);
  PltMtrnnProblem problem = learning;

  if (data == NULL)
    return false;
  problem.shape = network->shape;
  problem.model = network->model;
  problem.group_sizes = network->group_sizes;
  problem.parameters = network->parameters;
  problem.starts = sequences->starts;
  problem.data = data;
  problem.feedback = feedback;
  problem.n_batches = count_batches (runner, sequences);
  session->ops = runner->device->solvers[plt_job_precision (runner->job)]->mtrnn;
  return create_solver (session, runner, &problem, error);
}

void
plt_mtrnn_session_clear (PltMtrnnSession *session)
{
  if (session->solver != NULL)
    session->ops->free (g_steal_pointer (&session->solver));
}

/* @by_channel is NULL for the closed loop. */
static bool
evaluate (const PltMtrnnSession *session, const PltMtrnn *network, const double *by_channel,
          double *loss, GError **error)
{
  g_autofree double *feedback =
      plt_coding_spread (&network->coding, by_channel != NULL ? by_channel : network->feedback);

  for (size_t i = 0; i < network->shape.n_io && by_channel == NULL; i++)
    feedback[i] = 1;
  return session->ops->evaluate (session->solver, feedback, loss, error);
}

static PltSequences *
read_outputs (const PltMtrnnSession *session, const PltMtrnn *network,
              const PltSequences *sequences, GError **error)
{
  g_autofree double *activities = new_activities (network, sequences, error);
  const size_t delay = network->model.delay;

  if (activities == NULL
      || !session->ops->read (session->solver, PLT_MTRNN_OUTPUTS, activities, error))
    return NULL;

  PltSequences *outputs = plt_sequences_select (sequences, NULL, true);
  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      const size_t row = sequences->starts[s] + delay;

      plt_coding_decode (&network->coding, activities + row * network->shape.n_io,
                         sequences->starts[s + 1] - row,
                         outputs->steps->values + row * network->coding.n_channels);
    }
  return outputs;
}

static PltMatrix *
read_context (const PltMtrnnSession *session, const PltMtrnn *network,
              const PltSequences *sequences, GError **error)
{
  const size_t n_unrun = network->model.delay - 1;
  g_autoptr (PltMatrix) context = plt_matrix_new (network->shape.n_fast + network->shape.n_slow,
                                                  NULL, sequences->steps->label_heading);

  if (!plt_matrix_reserve (context, sequences->steps->n_rows, error))
    return NULL;
  for (size_t s = 0; s < sequences->n_sequences; s++)
    for (size_t t = n_unrun; t < plt_sequences_length (sequences, s); t++)
      plt_matrix_add_row (context, plt_sequences_name (sequences, s));
  return session->ops->read (session->solver, PLT_MTRNN_CONTEXT, context->values, error)
             ? g_steal_pointer (&context)
             : NULL;
}

static PltSequences *
roll_out_whole (const PltRunner *runner, const PltMtrnn *network, const PltSequences *sequences,
                const double *feedback, PltMatrix **context, GError **error)
{
  const PltRunner at_once = { .job = runner->job, .device = runner->device };
  const PltMtrnnProblem frozen = { .learned = PLT_LEARN_NOTHING };
  g_auto (PltMtrnnSession) session = { 0 };
  double loss = 0;

  if (!plt_mtrnn_session_open (&session, context != NULL ? &at_once : runner, network, sequences,
                               frozen, error)
      || !evaluate (&session, network, feedback, &loss, error))
    return NULL;

  g_autoptr (PltSequences) outputs = read_outputs (&session, network, sequences, error);
  if (outputs == NULL
      || (context != NULL
          && (*context = read_context (&session, network, sequences, error)) == NULL))
    return NULL;
  return g_steal_pointer (&outputs);
}

/* Adds the outputs of sequences @first to @end - 1 to @steps. */
static bool
roll_out_slice (const PltRunner *runner, const PltMtrnn *network, const PltSequences *sequences,
                const double *feedback, size_t first, size_t end, PltMatrix *steps, GError **error)
{
  g_autofree bool *is_taken = g_new0 (bool, sequences->n_sequences);

  for (size_t s = first; s < end; s++)
    is_taken[s] = true;

  g_autoptr (PltSequences) slice = plt_sequences_select (sequences, is_taken, true);
  g_autoptr (PltMtrnn) part = plt_mtrnn_new_for (network, slice, error);
  if (part == NULL)
    return false;
  memcpy (plt_mtrnn_state (part, 0), plt_mtrnn_state (network, first),
          (end - first) * plt_mtrnn_n_units (network->shape) * sizeof (double));

  g_autoptr (PltSequences) outputs = roll_out_whole (runner, part, slice, feedback, NULL, error);
  if (outputs != NULL)
    plt_matrix_append (steps, outputs->steps);
  return outputs != NULL;
}

PltSequences *
plt_mtrnn_roll_out (const PltRunner *runner, const PltMtrnn *network, const PltSequences *sequences,
                    const double *feedback, PltMatrix **context, GError **error)
{
  const size_t n_sequences = sequences->n_sequences;
  const size_t n_values = plt_mtrnn_n_units (network->shape) * sequences->steps->n_rows;
  const size_t n_slices = MIN (n_values / SLICE_VALUES, n_sequences / MIN_SLICE_SEQUENCES);

  if (context != NULL || n_slices <= 1)
    return roll_out_whole (runner, network, sequences, feedback, context, error);

  g_autoptr (PltMatrix) steps = plt_matrix_new_like (sequences->steps);
  if (!plt_matrix_reserve (steps, sequences->steps->n_rows, error))
    return NULL;
  for (size_t i = 0; i < n_slices; i++)
    if (!roll_out_slice (runner, network, sequences, feedback, i * n_sequences / n_slices,
                         (i + 1) * n_sequences / n_slices, steps, error))
      return NULL;
  return plt_sequences_new (g_steal_pointer (&steps));
}

typedef struct
{
  const PltRunner *runner;
  const PltSequences *sequences;
  PltMtrnn *fitted;
  PltMtrnnSession session;
} Fit;

static void
copy_slow_part (PltMtrnnShape shape, double *state, const double *source)
{
  const size_t first = shape.n_io + shape.n_fast;

  memcpy (state + first, source + first, shape.n_slow * sizeof (double));
}

/* Runs every sequence from the slow part of @candidate, and finds the error of each. */
static bool
try_candidate (const Fit *fit, const double *candidate, double *errors, GError **error)
{
  const PltMtrnn *network = fit->fitted;
  const size_t n = plt_mtrnn_n_units (network->shape), n_sequences = fit->sequences->n_sequences;
  g_autofree double *states =
      g_memdup2 (plt_mtrnn_state (network, 0), n_sequences * n * sizeof (double));
  g_autofree double *ranges = plt_coding_ranges (&network->coding);
  double loss = 0;

  for (size_t s = 0; s < n_sequences; s++)
    copy_slow_part (network->shape, states + s * n, candidate);
  if (!fit->session.ops->write (fit->session.solver, PLT_MTRNN_STATES, states, error)
      || !evaluate (&fit->session, network, network->feedback, &loss, error))
    return false;

  g_autoptr (PltSequences) outputs = read_outputs (&fit->session, network, fit->sequences, error);
  if (outputs == NULL)
    return false;
  for (size_t s = 0; s < n_sequences; s++)
    errors[s] =
        plt_score_sequence (fit->sequences, outputs, s, network->model.delay, ranges).squares;
  return true;
}

/* The loss has a valley for each learned sequence, and a descent stays in the one it starts in. */
static bool
choose_starts (const Fit *fit, const PltMtrnn *network, GError **error)
{
  const size_t n_known = network->shape.n_sequences, n_tried = MIN (n_known, MAX_CANDIDATES);
  const size_t n_sequences = fit->sequences->n_sequences;
  g_autofree double *errors = g_new (double, n_sequences);
  g_autofree double *least = g_new (double, n_sequences);

  for (size_t k = 0; k < n_tried && (k == 0 || !plt_job_should_stop (fit->runner->job)); k++)
    {
      const double *candidate = plt_mtrnn_state (network, k * n_known / n_tried);

      if (!try_candidate (fit, candidate, errors, error))
        return false;
      for (size_t s = 0; s < n_sequences; s++)
        if (k == 0 || errors[s] < least[s])
          {
            least[s] = errors[s];
            copy_slow_part (network->shape, plt_mtrnn_state (fit->fitted, s), candidate);
          }
    }
  return fit->session.ops->write (fit->session.solver, PLT_MTRNN_STATES,
                                  plt_mtrnn_state (fit->fitted, 0), error);
}

static bool
descend (const Fit *fit, int64_t n_iterations, GError **error)
{
  PltPoint points[5];
  PltAdvance advance = { .points = points };

  while (advance.iteration < n_iterations && advance.halt == PLT_HALT_NONE
         && !plt_job_should_stop (fit->runner->job))
    {
      advance.max_iterations =
          MIN (n_iterations - advance.iteration, (int64_t) G_N_ELEMENTS (points) - 1);
      if (!fit->session.ops->advance (fit->session.solver, &advance, error))
        return false;
    }
  return fit->session.ops->read (fit->session.solver, PLT_MTRNN_STATES,
                                 plt_mtrnn_state (fit->fitted, 0), error);
}

PltMtrnn *
plt_mtrnn_fit_states (const PltRunner *runner, const PltMtrnn *network,
                      const PltSequences *sequences, int64_t n_iterations, double *loss,
                      GError **error)
{
  g_autoptr (PltMtrnn) fitted = plt_mtrnn_new_for (network, sequences, error);
  const PltMtrnnProblem learning = {
    .learned = PLT_LEARN_STATES,
    .training = { .optimizer = PLT_OPTIMIZER_ADAM,
                  .momentum = FIT_MOMENTUM,
                  .rate = FIT_RATE,
                  .schedule = PLT_SCHEDULE_COSINE,
                  .n_iterations = n_iterations * (int64_t) count_batches (runner, sequences) },
  };
  Fit fit = { .runner = runner, .sequences = sequences, .fitted = fitted };
  const bool ok =
      fitted != NULL
      && plt_mtrnn_session_open (&fit.session, runner, fitted, sequences, learning, error)
      && choose_starts (&fit, network, error)
      && descend (&fit, learning.training.n_iterations, error)
      && evaluate (&fit.session, fitted, fitted->feedback, loss, error);

  plt_mtrnn_session_clear (&fit.session);
  return ok ? g_steal_pointer (&fitted) : NULL;
}
