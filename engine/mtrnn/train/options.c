#include "mtrnn/train/options.h"

#include "base/common-options.h"
#include "io/sequences/options.h"
#include "mtrnn/network/choices.h"
#include "shared/learning/optimizer.h"

#include <glib/gi18n.h>

/* From a coarse search on recorded handwriting and robot tasks. */
static const double usual_rates[PLT_N_OPTIMIZERS] = {
  [PLT_OPTIMIZER_ADAM] = 0.01,    [PLT_OPTIMIZER_MOMENTUM] = 0.3, [PLT_OPTIMIZER_SGD] = 1,
  [PLT_OPTIMIZER_ADAGRAD] = 0.05, [PLT_OPTIMIZER_RMSPROP] = 0.01, [PLT_OPTIMIZER_NADAM] = 0.01,
  [PLT_OPTIMIZER_ADADELTA] = 1,   [PLT_OPTIMIZER_SOAP] = 0.02,
};

#define USUAL_ITERATIONS 2000
#define SOAP_ITERATIONS 400

/* A step moves every weight by about the rate, and a unit's drive by that times its inputs. So the
 * rate falls with the number of context units beyond this. */
#define WIDEST_AT_USUAL_RATE 200

static double
fitting_rate (const PltMtrnnOptions *options)
{
  const double width = (double) (options->n_fast + options->n_slow);

  return usual_rates[options->training.optimizer] * fmin (WIDEST_AT_USUAL_RATE / width, 1);
}

/* The gradient of a long sequence explodes now and then. An optimiser that divides by its mean
 * square takes hundreds of iterations to recover from that, and loses nothing by a tight limit.
 * For the others, the limit would shorten the steps. */
static double
fitting_clip (PltOptimizer optimizer)
{
  const bool steps_with_gradient = optimizer == PLT_OPTIMIZER_SGD
                                   || optimizer == PLT_OPTIMIZER_MOMENTUM
                                   || optimizer == PLT_OPTIMIZER_ADADELTA;

  return steps_with_gradient ? 1 : 0.1;
}

static PltOutput
fitting_output (const PltMtrnnOptions *options)
{
  if (options->coding == PLT_CODING_POPULATION || options->asked_loss == PLT_MTRNN_KL)
    return PLT_OUTPUT_SOFTMAX;
  return options->asked_loss == PLT_MTRNN_BCE ? PLT_OUTPUT_SIGMOID : PLT_OUTPUT_TANH;
}

static void
default_to (double *value, double automatic)
{
  if (isnan (*value))
    *value = automatic;
}

PltMtrnnOptions
plt_mtrnn_options (const PltParams *params)
{
  PltMtrnnOptions options = PLT_OPTIONS (PltMtrnnOptions, params);
  PltMtrnnModel *model = &options.model;
  PltTraining *training = &options.training;

  if (options.asked_optimizer < 0)
    training->optimizer = PLT_OPTIMIZER_ADAM;

  const PltTraining usual = { .optimizer = training->optimizer };
  const bool is_soap = training->optimizer == PLT_OPTIMIZER_SOAP;

  if (training->n_iterations < 0)
    training->n_iterations = is_soap ? SOAP_ITERATIONS : USUAL_ITERATIONS;
  options.seed = (uint64_t) PLT_OPTIONS (PltCommonOptions, params).seed;
  options.rules = PLT_OPTIONS (PltRowRuleOptions, params);
  options.interval = PLT_OPTIONS (PltSequenceOptions, params).interval;
  if (options.asked_output < 0)
    model->output = fitting_output (&options);
  if (options.asked_loss < 0)
    model->loss = model->output == PLT_OUTPUT_SOFTMAX ? PLT_MTRNN_KL : PLT_MTRNN_MSE;
  default_to (&model->context.alpha, plt_usual_nonlinearity (model->context.activation).alpha);
  default_to (&training->rate, fitting_rate (&options));
  default_to (&training->max_gradient_norm, fitting_clip (training->optimizer));
  default_to (&training->square_decay, plt_square_decay (&usual));
  default_to (&training->epsilon, plt_epsilon (&usual));
  return options;
}

static void
record_number (PltJob *job, const char *key, double asked, double used)
{
  if (isnan (asked))
    plt_job_choose_number (job, key, used);
}

void
plt_mtrnn_record_choices (PltJob *job)
{
  const PltMtrnnOptions asked = PLT_OPTIONS (PltMtrnnOptions, plt_job_params (job));
  const PltMtrnnOptions used = plt_mtrnn_options (plt_job_params (job));

  if (asked.asked_output < 0)
    plt_job_choose (job, "output", plt_output_choices[used.model.output].key);
  if (asked.asked_loss < 0)
    plt_job_choose (job, "loss", plt_mtrnn_loss_choices[used.model.loss].key);
  if (asked.training.n_iterations < 0)
    plt_job_choose_number (job, "iterations", (double) used.training.n_iterations);
  record_number (job, "alpha", asked.model.context.alpha, used.model.context.alpha);
  record_number (job, "learning-rate", asked.training.rate, used.training.rate);
  record_number (job, "clip", asked.training.max_gradient_norm, used.training.max_gradient_norm);
  record_number (job, "square-decay", asked.training.square_decay, used.training.square_decay);
  record_number (job, "epsilon", asked.training.epsilon, used.training.epsilon);
}

static bool
blame (const char *key, const char *message, const char **blamed_key, GError **error)
{
  *blamed_key = key;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE, message);
  return false;
}

bool
plt_mtrnn_check_params (const PltParams *params, const char **blamed_key, GError **error)
{
  const PltMtrnnOptions options = plt_mtrnn_options (params);
  const PltMtrnnModel model = options.model;

  if (options.coding == PLT_CODING_POPULATION && model.output != PLT_OUTPUT_SOFTMAX)
    return blame ("output", _ ("Population coding needs softmax outputs."), blamed_key, error);
  if (model.loss == PLT_MTRNN_BCE && model.output != PLT_OUTPUT_SIGMOID)
    return blame ("loss", _ ("The binary cross-entropy needs sigmoid outputs and direct coding."),
                  blamed_key, error);
  if (model.loss == PLT_MTRNN_KL && model.output != PLT_OUTPUT_SOFTMAX)
    return blame ("loss", _ ("The Kullback–Leibler divergence needs softmax outputs."), blamed_key,
                  error);
  if (model.output == PLT_OUTPUT_SOFTMAX && options.coding == PLT_CODING_DIRECT
      && options.camera.frames_path != NULL)
    return blame (
        "frames",
        _ ("The code of a frame is not a probability. Use population coding, or other outputs."),
        blamed_key, error);
  if (options.held_out_share > 0 && options.held_out_names != NULL)
    return blame ("hold-out", _ ("Hold sequences out by share or by name, not both."), blamed_key,
                  error);
  return true;
}

PltMtrnnProblem
plt_mtrnn_learning (const PltMtrnnOptions *options)
{
  return (PltMtrnnProblem){
    .learned = PLT_LEARN_WEIGHTS | (options->fixes_states ? 0 : PLT_LEARN_STATES)
               | (options->learns_tau ? PLT_LEARN_TIME_CONSTANTS : 0),
    .training = options->training,
  };
}
