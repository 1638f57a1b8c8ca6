#include "mtrnn/train/optimizer-choice.h"

#include "mtrnn/network/choices.h"
#include "mtrnn/train/initialise.h"

#include <glib/gi18n.h>

/* SOAP's defaults were tried up to this many units. */
#define MAX_AUTOMATIC_SOAP_UNITS 400

/* Beyond this, one renewal of its bases takes seconds, in which a run cannot be stopped. */
#define MAX_SOAP_UNITS 2000

/* Rough times of its update, for choosing a device. */
#define CORE_SECONDS_PER_CUBED_UNIT 4e-10
#define GPU_SECONDS_PER_CUBED_UNIT 2e-11
#define GPU_LAUNCH_SECONDS 5e-5

/* A value that was given without an optimiser is meant for Adam. */
static bool
tunes_adam (const PltParams *params)
{
  static const char *const keys[] = { "learning-rate", "momentum", "square-decay", "epsilon" };

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    if (plt_params_is_given (params, keys[i]))
      return true;
  return false;
}

/* SOAP takes a fifth of Adam's iterations, and its update costs as much as the gradient of about
 * four steps for each unit. With mini-batches, so few iterations see each sequence too seldom. */
static bool
soap_is_quicker (const PltMtrnnOptions *options, size_t n_units, const PltSequences *sequences,
                 const bool *is_held_out)
{
  size_t n_trained = 0, n_steps = 0;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    if (!is_held_out[s])
      {
        n_trained++;
        n_steps += plt_sequences_length (sequences, s);
      }
  return n_units <= MIN (n_steps, MAX_AUTOMATIC_SOAP_UNITS)
         && (options->batch_size == 0 || options->batch_size >= n_trained);
}

bool
plt_mtrnn_choose_optimizer (PltJob *job, const PltSequences *sequences, const bool *is_held_out,
                            GError **error)
{
  const PltMtrnnOptions options = plt_mtrnn_options (plt_job_params (job));
  PltMtrnnShape shape = plt_mtrnn_shape_for (&options, sequences);

  if (options.camera.frames_path != NULL)
    shape.n_io += shape.n_io / sequences->steps->n_columns * (size_t) options.camera.code_size;

  const size_t n_units = plt_mtrnn_n_units (shape);
  if (options.asked_optimizer < 0)
    {
      const bool takes_soap = options.preset != PLT_PRESET_AQUILA
                              && !tunes_adam (plt_job_params (job))
                              && soap_is_quicker (&options, n_units, sequences, is_held_out);

      plt_job_choose (
          job, "optimizer",
          plt_optimizer_choices[takes_soap ? PLT_OPTIMIZER_SOAP : PLT_OPTIMIZER_ADAM].key);
    }
  if (options.asked_optimizer != PLT_OPTIMIZER_SOAP || n_units <= MAX_SOAP_UNITS)
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("SOAP takes networks of up to %d units, and this one has %zu. Use "
                  "⟦--optimizer adam⟧."),
               MAX_SOAP_UNITS, n_units);
  return false;
}

void
plt_mtrnn_add_optimizer_cost (PltCost *cost, const PltTraining *training, PltMtrnnShape shape)
{
  const double cube = pow ((double) plt_mtrnn_n_units (shape), 3);
  const double n_iterations = (double) training->n_iterations;

  if (training->optimizer != PLT_OPTIMIZER_SOAP)
    return;
  cost->one_core_seconds += n_iterations * cube * CORE_SECONDS_PER_CUBED_UNIT;
  cost->gpu_seconds += n_iterations * (GPU_LAUNCH_SECONDS + cube * GPU_SECONDS_PER_CUBED_UNIT);
  cost->gpu_kernel_seconds += n_iterations * cube * GPU_SECONDS_PER_CUBED_UNIT;
}
