/* What the parameters mean for the solver. */
#include "base/format.h"
#include "mtrnn/train/params.h"
#include "shared/learning/optimizer.h"

#include <glib/gi18n.h>

/* From a coarse search on recorded handwriting and robot tasks. */
static const double usual_rates[PLT_N_OPTIMIZERS] = {
  [PLT_OPTIMIZER_ADAM] = 0.01,    [PLT_OPTIMIZER_MOMENTUM] = 0.3, [PLT_OPTIMIZER_SGD] = 1,
  [PLT_OPTIMIZER_ADAGRAD] = 0.05, [PLT_OPTIMIZER_RMSPROP] = 0.01, [PLT_OPTIMIZER_NADAM] = 0.01,
  [PLT_OPTIMIZER_ADADELTA] = 1,
};

/* A step moves every weight by about the rate, and a unit's drive by that times its inputs. So the
 * rate falls with the number of context units beyond this. */
#define WIDEST_AT_USUAL_RATE 200

static double
fitting_rate (const PltParams *params, PltOptimizer optimizer)
{
  const double width = plt_params_real (params, "fast") + plt_params_real (params, "slow");

  return usual_rates[optimizer] * fmin (WIDEST_AT_USUAL_RATE / width, 1);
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

static void
settle_text (PltParams *params, const char *key, const char *text)
{
  if (plt_params_text (params, key) == NULL)
    plt_params_choose (params, key, text);
}

static void
settle_number (PltParams *params, const char *key, double value)
{
  settle_text (params, key, plt_format_exact (value).text);
}

static const char *
fitting_output (const PltParams *params)
{
  if (plt_params_is (params, "coding", "population") || plt_params_is (params, "loss", "kl"))
    return "softmax";
  return plt_params_is (params, "loss", "bce") ? "sigmoid" : "tanh";
}

PltParams *
plt_mtrnn_settle (const PltParams *params)
{
  PltParams *settled = plt_params_copy (params);
  const PltTraining usual = { .optimizer = plt_params_choice (settled, "optimizer") };

  settle_text (settled, "output", fitting_output (settled));
  settle_text (settled, "loss", plt_params_is (settled, "output", "softmax") ? "kl" : "mse");
  settle_number (settled, "alpha",
                 plt_usual_nonlinearity (plt_params_choice (settled, "activation")).alpha);
  settle_number (settled, "learning-rate", fitting_rate (settled, usual.optimizer));
  settle_number (settled, "clip", fitting_clip (usual.optimizer));
  settle_number (settled, "square-decay", plt_square_decay (&usual));
  settle_number (settled, "epsilon", plt_epsilon (&usual));
  return settled;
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
  g_autoptr (PltParams) settled = plt_mtrnn_settle (params);
  const PltMtrnnModel model = plt_mtrnn_read_model (settled);

  if (plt_params_is (settled, "coding", "population") && model.output != PLT_OUTPUT_SOFTMAX)
    return blame ("output", _ ("Population coding needs softmax outputs."), blamed_key, error);
  if (model.loss == PLT_MTRNN_BCE && model.output != PLT_OUTPUT_SIGMOID)
    return blame ("loss", _ ("The binary cross-entropy needs sigmoid outputs and direct coding."),
                  blamed_key, error);
  if (model.loss == PLT_MTRNN_KL && model.output != PLT_OUTPUT_SOFTMAX)
    return blame ("loss", _ ("The Kullback–Leibler divergence needs softmax outputs."), blamed_key,
                  error);
  if (model.output == PLT_OUTPUT_SOFTMAX && plt_params_is (settled, "coding", "direct")
      && plt_params_is_given (settled, "frames"))
    return blame (
        "frames",
        _ ("The code of a frame is not a probability. Use population coding, or other outputs."),
        blamed_key, error);
  if (plt_params_real (settled, "hold-out") > 0 && plt_params_is_given (settled, "hold-out-names"))
    return blame ("hold-out", _ ("Hold sequences out by share or by name, not both."), blamed_key,
                  error);
  return true;
}

PltMtrnnModel
plt_mtrnn_read_model (const PltParams *settled)
{
  return (PltMtrnnModel){
    .context = { plt_params_choice (settled, "activation"), plt_params_real (settled, "alpha"),
                 plt_params_real (settled, "beta") },
    .output = plt_params_choice (settled, "output"),
    .loss = plt_params_choice (settled, "loss"),
    .delay = (size_t) plt_params_int (settled, "delay"),
    .init_mode = plt_params_choice (settled, "init-mode"),
  };
}

PltMtrnnProblem
plt_mtrnn_read_learning (const PltParams *settled)
{
  return (PltMtrnnProblem){
    .learned = PLT_LEARN_WEIGHTS
               | (plt_params_switch (settled, "fixed-states") ? 0 : PLT_LEARN_STATES)
               | (plt_params_switch (settled, "learn-tau") ? PLT_LEARN_TIME_CONSTANTS : 0),
    .training = { .optimizer = plt_params_choice (settled, "optimizer"),
                  .momentum = plt_params_real (settled, "momentum"),
                  .rate = plt_params_real (settled, "learning-rate"),
                  .schedule = plt_params_choice (settled, "schedule"),
                  .n_iterations = plt_params_int (settled, "iterations"),
                  .max_gradient_norm = plt_params_real (settled, "clip"),
                  .square_decay = plt_params_real (settled, "square-decay"),
                  .epsilon = plt_params_real (settled, "epsilon"),
                  .momentum_decay = plt_params_real (settled, "momentum-decay"),
                  .target_loss = plt_params_real (settled, "target-loss") },
  };
}
