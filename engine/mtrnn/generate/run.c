#include "mtrnn/generate/run.h"

#include "device/memory.h"
#include "mtrnn/network/activity.h"
#include "mtrnn/network/choices.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the host and the device together: for a weight, for a unit at a step, and for a step's labels.
 */
#define WEIGHT_BYTES 48
#define UNIT_STEP_BYTES 32
#define STEP_BYTES 256

static void
generation_clear (PltGeneration *generation)
{
  g_clear_pointer (&generation->coder, plt_coder_free);
  g_clear_pointer (&generation->encoded, plt_sequences_free);
  g_clear_pointer (&generation->inputs, plt_sequences_free);
  g_clear_pointer (&generation->network, plt_mtrnn_free);
  g_clear_pointer (&generation->distances, plt_matrix_free);
  g_clear_pointer (&generation->fits, plt_matrix_free);
  g_clear_pointer (&generation->outputs, plt_sequences_free);
  g_clear_pointer (&generation->context, plt_matrix_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltGeneration, generation_clear)

static size_t
state_of (const PltSetup *setup, size_t result)
{
  return g_array_index (setup->states, size_t, result);
}

/* Returns: the length of the sequence that @state was trained on, after any blend. */
static size_t
trained_length (const PltSetup *setup, size_t state)
{
  const size_t *lengths = setup->network->lengths;
  const double length = (1 - setup->blend) * (double) lengths[state]
                        + setup->blend * (double) lengths[setup->partner];

  return (size_t) fmax (round (length), (double) setup->network->model.delay + 1);
}

/* Data with no step to predict is only a pose to start from. */
static size_t
natural_length (const PltSetup *setup, size_t result)
{
  const size_t delay = setup->network->model.delay;
  const size_t n_given = setup->targets != NULL ? plt_sequences_length (setup->targets, result) : 0;

  if (n_given > delay)
    return n_given;
  return plt_setup_is_closed (setup) ? trained_length (setup, state_of (setup, result)) : delay + 1;
}

/* A loop that is not closed ends with its data. */
static size_t
result_length (const PltGeneration *generation, size_t result)
{
  const size_t wanted = generation->options.n_steps;
  const size_t natural = natural_length (generation->setup, result);

  if (wanted == 0)
    return natural;
  return plt_setup_is_closed (generation->setup) ? wanted : MIN (wanted, natural);
}

static char *
result_name (const PltSetup *setup, size_t result)
{
  if (setup->targets != NULL)
    return g_strdup (plt_sequences_name (setup->targets, result));

  GStrv names = setup->network->sequence_names;
  if (setup->blend == 0)
    return g_strdup (names[state_of (setup, result)]);
  return g_strdup_printf (_ ("%s, %.0f %% towards %s"), names[state_of (setup, result)],
                          100 * setup->blend, names[setup->partner]);
}

/* The steps that are known come first, and the last of them is held. */
static void
add_input (const PltGeneration *generation, size_t result, PltMatrix *steps)
{
  const PltSetup *setup = generation->setup;
  const PltSequences *targets = generation->targets;
  const size_t width = steps->n_columns, delay = setup->network->model.delay;
  const size_t n_known = targets != NULL ? plt_sequences_length (targets, result) : delay;
  const double *first_rows = setup->network->first_rows;
  const double *known = targets != NULL ? plt_matrix_row (targets->steps, targets->starts[result])
                                        : first_rows + state_of (setup, result) * delay * width;
  g_autofree char *name = result_name (setup, result);

  for (size_t t = 0, length = result_length (generation, result); t < length; t++)
    {
      const size_t source = MIN (t, n_known - 1);
      double *row = memcpy (plt_matrix_add_row (steps, name), known + source * width,
                            width * sizeof (double));

      if (targets == NULL)
        plt_blend (row, first_rows + (setup->partner * delay + source) * width, setup->blend,
                   width);
    }
}

static double
count_bytes (const PltGeneration *generation, size_t n_steps)
{
  const double n_units = (double) plt_mtrnn_n_units (generation->setup->network->shape);

  return WEIGHT_BYTES * n_units * n_units
         + (double) n_steps * (UNIT_STEP_BYTES * n_units + STEP_BYTES);
}

static bool
require_memory (const PltGeneration *generation, size_t n_steps, GError **error)
{
  return plt_memory_require (plt_job_params (generation->runner.job), generation->runner.device,
                             count_bytes (generation, n_steps), error);
}

static bool
lay_out_inputs (PltGeneration *generation, GError **error)
{
  const PltSetup *setup = generation->setup;
  g_autoptr (PltMatrix) steps = plt_steps_new ((const char *const *) setup->network->coding.names);
  size_t n_rows = 0;

  for (size_t result = 0; result < setup->states->len; result++)
    n_rows += result_length (generation, result);
  if (n_rows < setup->states->len * generation->options.n_steps)
    plt_job_notice (generation->runner.job,
                    _ ("A loop that is not closed ends where its data does."));
  if (!require_memory (generation, n_rows, error) || !plt_matrix_reserve (steps, n_rows, error))
    return false;
  for (size_t result = 0; result < setup->states->len; result++)
    add_input (generation, result, steps);
  generation->inputs = plt_sequences_new (g_steal_pointer (&steps));
  return true;
}

/* Leaves @fitted NULL if no state is to be found. */
static bool
recognise (PltGeneration *generation, PltMtrnn **fitted, GError **error)
{
  const PltSetup *setup = generation->setup;
  PltJob *job = generation->runner.job;
  g_autofree bool *is_unknown = g_new (bool, setup->states->len);
  double loss = 0;

  for (size_t result = 0; result < setup->states->len; result++)
    is_unknown[result] = state_of (setup, result) == PLT_RECOGNISED;
  if (memchr (is_unknown, true, setup->states->len) == NULL)
    return true;

  g_autoptr (PltSequences) unknown = plt_sequences_select (generation->targets, is_unknown, true);
  *fitted = plt_mtrnn_fit_states (&generation->runner, setup->network, unknown,
                                  generation->options.n_fit_iterations, &loss, error);
  if (*fitted == NULL)
    return false;
  plt_job_set_metric (job, "recognition_loss", loss);
  if (setup->network->shape.n_slow == 0)
    {
      plt_job_notice (job, _ ("The network has no slow units, so there is no state to recognise."));
      return true;
    }
  generation->distances = plt_recognition_measure (*fitted, setup->network);
  generation->fits = plt_recognition_score (&generation->runner, *fitted, unknown, error);
  return generation->fits != NULL;
}

/* With data of its own, a result's input/output units start at that data. */
static bool
set_states (PltGeneration *generation, GError **error)
{
  const PltSetup *setup = generation->setup;
  const size_t first = setup->has_own_data ? setup->network->shape.n_io : 0;
  const size_t n = plt_mtrnn_n_units (setup->network->shape) - first;
  g_autoptr (PltMtrnn) fitted = NULL;

  generation->network = plt_mtrnn_new_for (setup->network, generation->inputs, error);
  if (generation->network == NULL || !recognise (generation, &fitted, error))
    return false;
  for (size_t result = 0, n_fitted = 0; result < setup->states->len; result++)
    {
      const double *source = state_of (setup, result) == PLT_RECOGNISED
                                 ? plt_mtrnn_state (fitted, n_fitted++)
                                 : plt_mtrnn_state (setup->network, state_of (setup, result));
      double *state = plt_mtrnn_state (generation->network, result) + first;

      memcpy (state, source + first, n * sizeof (double));
      plt_blend (state, plt_mtrnn_state (setup->network, setup->partner) + first, setup->blend, n);
    }
  return true;
}

/* Repeats the row before @first up to @end. */
static void
repeat_row (PltMatrix *matrix, size_t first, size_t end)
{
  for (size_t row = first; row < end; row++)
    memcpy (matrix->values + row * matrix->n_columns, plt_matrix_row (matrix, first - 1),
            matrix->n_columns * sizeof (double));
}

/* Keeps each result as it was at the last step of its state's sequence, or of its data if that is
 * later. A recognised state has the length of the nearest trained one. */
static void
hold_ends (PltGeneration *generation)
{
  const PltSetup *setup = generation->setup;
  const size_t *starts = generation->outputs->starts, n_unrun = setup->network->model.delay - 1;
  bool has_held = false;

  for (size_t result = 0, n_fitted = 0; result < setup->states->len; result++)
    {
      size_t state = state_of (setup, result);

      if (state == PLT_RECOGNISED)
        state = generation->distances != NULL
                    ? plt_nearest_state (generation->distances, n_fitted++)
                    : 0;

      const size_t n_given =
          setup->targets != NULL ? plt_sequences_length (setup->targets, result) : 0;
      const size_t length = MAX (trained_length (setup, state), n_given);
      const size_t first = starts[result] + length, end = starts[result + 1];
      const size_t shift = (result + 1) * n_unrun;

      repeat_row (generation->outputs->steps, first, end);
      repeat_row (generation->context, first - shift, end - shift);
      generation->network->lengths[result] = length;
      has_held |= first < end;
    }
  if (has_held)
    plt_job_notice (
        generation->runner.job,
        _ ("The network holds its pose after its sequence’s last step. To let it go on, "
           "use ⟦--after-end run⟧."));
}

static bool
open_device (PltGeneration *generation, GError **error)
{
  const PltSetup *setup = generation->setup;
  PltJob *job = generation->runner.job;
  const double n_iterations = (double) generation->options.n_fit_iterations;
  PltCost cost = setup->has_own_data
                     ? plt_mtrnn_cost (setup->network->shape, setup->targets, n_iterations)
                     : (PltCost){ .max_threads = 1 };

  if (setup->has_own_data)
    cost.gpu_bytes =
        count_bytes (generation, MAX (setup->targets->steps->n_rows,
                                      setup->targets->n_sequences * generation->options.n_steps));
  plt_job_choose (job, "precision",
                  setup->network->precision == PLT_FLOAT64 ? "float64" : "float32");
  generation->runner.device = plt_job_open_device (job, cost, error);
  return generation->runner.device != NULL;
}

static bool
encode_frames (PltGeneration *generation, GError **error)
{
  const PltSetup *setup = generation->setup;

  if (setup->autoencoder == NULL)
    return true;
  generation->coder = plt_coder_new (setup->autoencoder, generation->runner.device,
                                     plt_job_precision (generation->runner.job), error);
  if (generation->coder == NULL || setup->frames == NULL)
    return generation->coder != NULL;
  generation->encoded = plt_coder_encode (generation->coder, setup->targets, setup->frames, error);
  generation->targets = generation->encoded;
  return generation->encoded != NULL;
}

bool
plt_generate (PltJob *job, const PltSetup *setup, GError **error)
{
  g_auto (PltGeneration) generation = { .setup = setup,
                                        .runner.job = job,
                                        .options =
                                            PLT_OPTIONS (PltGenerateOptions, plt_job_params (job)),
                                        .targets = setup->targets };

  if (!open_device (&generation, error) || !encode_frames (&generation, error)
      || !lay_out_inputs (&generation, error) || !set_states (&generation, error))
    return false;
  generation.outputs =
      plt_mtrnn_roll_out (&generation.runner, generation.network, generation.inputs,
                          setup->feedback, &generation.context, error);
  if (generation.outputs == NULL || generation.context == NULL)
    return false;
  plt_job_choose (job, "after-end", plt_after_end_choices[setup->network->after_end].key);
  if (setup->network->after_end == PLT_AFTER_END_HOLD)
    hold_ends (&generation);
  plt_report_activity (job, generation.network, generation.outputs, generation.context);
  return plt_generation_report (&generation, error);
}
