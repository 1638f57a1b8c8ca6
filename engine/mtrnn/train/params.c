#include "mtrnn/train/params.h"

#include "io/sequences/sequences.h"
#include "mtrnn/network/aquila.h"
#include "mtrnn/network/choices.h"
#include "mtrnn/network/coding.h"
#include "mtrnn/train/options.h"
#include "mtrnn/train/param-lists.h"

#include <glib/gi18n.h>

#define MAX_UNITS 100000
#define MAX_TAU 1e6

static bool
has_populations (const PltParams *params)
{
  return PLT_OPTIONS (PltMtrnnOptions, params).coding == PLT_CODING_POPULATION;
}

static bool
takes_probabilities (const PltParams *params)
{
  const PltMtrnnOptions options = PLT_OPTIONS (PltMtrnnOptions, params);

  return options.coding == PLT_CODING_DIRECT
         && (options.asked_output == PLT_OUTPUT_SOFTMAX || options.asked_loss == PLT_MTRNN_KL);
}

static bool
is_scaled (const PltParams *params)
{
  return !takes_probabilities (params);
}

static bool
validates (const PltParams *params)
{
  const PltMtrnnOptions options = PLT_OPTIONS (PltMtrnnOptions, params);

  return options.held_out_share > 0 || options.held_out_names != NULL;
}

static bool
has_beta (const PltParams *params)
{
  const PltActivation activation = PLT_OPTIONS (PltMtrnnOptions, params).model.context.activation;

  return activation == PLT_ACTIVATION_HARD_SIGMOID || activation == PLT_ACTIVATION_HARD_SWISH;
}

static bool
has_alpha (const PltParams *params)
{
  const PltActivation activation = PLT_OPTIONS (PltMtrnnOptions, params).model.context.activation;

  return has_beta (params) || activation == PLT_ACTIVATION_LEAKY_RELU
         || activation == PLT_ACTIVATION_ELU;
}

static bool
is_nadam (const PltParams *params)
{
  return PLT_OPTIONS (PltMtrnnOptions, params).training.optimizer == PLT_OPTIMIZER_NADAM;
}

static bool
has_momentum (const PltParams *params)
{
  const PltOptimizer optimizer = PLT_OPTIONS (PltMtrnnOptions, params).training.optimizer;

  return optimizer != PLT_OPTIMIZER_SGD && optimizer != PLT_OPTIMIZER_ADAGRAD
         && optimizer != PLT_OPTIMIZER_RMSPROP && optimizer != PLT_OPTIMIZER_ADADELTA;
}

static bool
has_epsilon (const PltParams *params)
{
  const PltOptimizer optimizer = PLT_OPTIONS (PltMtrnnOptions, params).training.optimizer;

  return optimizer != PLT_OPTIMIZER_SGD && optimizer != PLT_OPTIMIZER_MOMENTUM;
}

static bool
has_square_decay (const PltParams *params)
{
  return has_epsilon (params)
         && PLT_OPTIONS (PltMtrnnOptions, params).training.optimizer != PLT_OPTIMIZER_ADAGRAD;
}

static bool
accepts_sizes (const char *text, GError **error)
{
  g_autoptr (GArray) sizes = plt_sizes_parse (text, error);

  return sizes != NULL;
}

static const PltChoice codings[] = {
  { "direct", N_ ("Direct") },
  { "population", N_ ("Population") },
  { NULL },
};

static const PltChoice scalings[] = {
  { "channel", N_ ("Each channel") },
  { "aquila", N_ ("Together, as in Aquila") },
  { NULL },
};

static const PltChoice presets[] = {
  { "plateau", N_ ("Plateau") },
  { "aquila", N_ ("Aquila") },
  { NULL },
};

const PltParam plt_mtrnn_params[] = {
  { .key = "preset",
    .label = N_ ("Preset"),
    .help = N_ ("Whose model the defaults give; Aquila’s can be saved in its format"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_MODEL,
    .initial = "plateau",
    .choices = presets,
    .field = PLT_FIELD (PltMtrnnOptions, preset) },
  { .key = "fast",
    .label = N_ ("Fast units"),
    .help = N_ ("Context units that shape the movement from step to step"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_MODEL,
    .initial = "60",
    .min = 1,
    .max = MAX_UNITS,
    .field = PLT_FIELD (PltMtrnnOptions, n_fast) },
  { .key = "slow",
    .label = N_ ("Slow units"),
    .help = N_ ("Context units that hold which sequence this is, and how far it has come"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_MODEL,
    .initial = "20",
    .max = MAX_UNITS,
    .field = PLT_FIELD (PltMtrnnOptions, n_slow) },
  { .key = "tau-io",
    .label = N_ ("Input/output timescale"),
    .help = N_ ("The time constant of the input/output units, in steps"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_MODEL,
    .initial = "2",
    .min = 1,
    .max = MAX_TAU,
    .field = PLT_FIELD (PltMtrnnOptions, tau_io) },
  { .key = "tau-fast",
    .label = N_ ("Fast timescale"),
    .help = N_ ("The time constant of the fast units, in steps"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_MODEL,
    .initial = "5",
    .min = 1,
    .max = MAX_TAU,
    .field = PLT_FIELD (PltMtrnnOptions, tau_fast) },
  { .key = "tau-slow",
    .label = N_ ("Slow timescale"),
    .help = N_ ("The time constant of the slow units, in steps"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_MODEL,
    .initial = "70",
    .min = 1,
    .max = MAX_TAU,
    .field = PLT_FIELD (PltMtrnnOptions, tau_slow) },
  { .key = "feedback",
    .label = N_ ("Feedback"),
    .help = N_ ("The share of its own output in the network’s next input; 0 is teacher forcing"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_METHOD,
    .initial = "0.9",
    .max = 1,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, feedback) },
  { .key = "coding",
    .label = N_ ("Coding"),
    .help = N_ ("One unit for each channel, or a population, which is slower but more exact"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_MODEL,
    .initial = "direct",
    .choices = codings,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, coding) },
  { .key = "centres",
    .label = N_ ("Units in a population"),
    .help = N_ ("How many units code each channel in population coding"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_MODEL,
    .initial = "10",
    .min = PLT_MIN_CENTRES,
    .max = 1000,
    .applies = has_populations,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, n_centres) },
  { .key = "optimizer",
    .label = N_ ("Optimiser"),
    .help = N_ ("How the gradient moves the weights"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_METHOD,
    .automatic = N_ ("SOAP where it is quicker, else Adam"),
    .choices = plt_optimizer_choices,
    .field = PLT_FIELD (PltMtrnnOptions, training.optimizer),
    .second_field = PLT_FIELD (PltMtrnnOptions, asked_optimizer) },
  { .key = "learning-rate",
    .label = N_ ("Learning rate"),
    .help = N_ ("The size of the optimiser’s steps, before the schedule lowers it"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_METHOD,
    .automatic = N_ (
        "0.02 for SOAP and 0.01 for Adam; it follows the optimiser, and falls beyond 200 units"),
    .above_min = true,
    .max = 1e6,
    .on_resume = true,
    .field = PLT_FIELD (PltMtrnnOptions, training.rate),
    .second_field = PLT_FIELD (PltAquilaOptions, learning_rate) },
  { .key = "iterations",
    .label = N_ ("Iterations"),
    .help = N_ ("How many times the weights are updated"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_STOPPING,
    .automatic = N_ ("400 for SOAP, else 2,000"),
    .min = 1,
    .max = 1e9,
    .on_resume = true,
    .field = PLT_FIELD (PltMtrnnOptions, training.n_iterations) },
  { .key = "target-loss",
    .label = N_ ("Target loss"),
    .help = N_ ("Stops once the loss is this low; 0 never does"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_STOPPING,
    .initial = "0",
    .max = DBL_MAX,
    .on_resume = true,
    .field = PLT_FIELD (PltMtrnnOptions, training.target_loss),
    .second_field = PLT_FIELD (PltAquilaOptions, target_loss) },
  { .key = "hold-out",
    .label = N_ ("Held-out share"),
    .help = N_ ("The share of the sequences, picked at random, that only validate the network"),
    .type = PLT_PARAM_REAL,
    .is_share = true,
    .group = PLT_GROUP_VALIDATION,
    .initial = "0",
    .max = 1,
    .below_max = true,
    .field = PLT_FIELD (PltMtrnnOptions, held_out_share) },
  { .key = "hold-out-names",
    .label = N_ ("Held-out sequences"),
    .help = N_ ("The names of sequences that only validate the network, such as h_8,*_7"),
    .type = PLT_PARAM_TEXT,
    .takes_names = true,
    .group = PLT_GROUP_VALIDATION,
    .automatic = N_ ("none"),
    .field = PLT_FIELD (PltMtrnnOptions, held_out_names) },
  { .key = "prefix",
    .label = N_ ("Forecast prefix"),
    .help =
        N_ ("The share of a held-out sequence that the network reads before it forecasts the rest"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_VALIDATION,
    .initial = "0.3",
    .max = 1,
    .below_max = true,
    .applies = validates,
    .field = PLT_FIELD (PltMtrnnOptions, prefix_share) },
  { .key = "validate-every",
    .label = N_ ("Validation interval"),
    .help = N_ ("Iterations from one validation to the next"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_VALIDATION,
    .initial = "100",
    .min = 1,
    .max = 1e9,
    .applies = validates,
    .field = PLT_FIELD (PltMtrnnOptions, validation_interval) },
  { .key = "patience",
    .label = N_ ("Patience"),
    .help = N_ ("Keeps the network of the best validation, and stops after this many without a "
                "better one; 0 never stops"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_VALIDATION,
    .automatic = N_ ("none: the last network is kept"),
    .max = 1e9,
    .on_resume = true,
    .applies = validates,
    .field = PLT_FIELD (PltMtrnnOptions, patience) },
  { .key = "angles",
    .label = N_ ("Angles"),
    .help = N_ ("Channels that are angles which wrap, or quaternions, such as yaw,q*"),
    .type = PLT_PARAM_TEXT,
    .takes_names = true,
    .group = PLT_GROUP_READING,
    .field = PLT_FIELD (PltMtrnnOptions, angles) },
  PLT_SEQUENCES_PARAMS,
  PLT_ARRAY_PARAM,
  { .key = "activation",
    .label = N_ ("Activation"),
    .help = N_ ("The function of the fast and slow units"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .initial = "tanh",
    .choices = plt_activation_choices,
    .field = PLT_FIELD (PltMtrnnOptions, model.context.activation) },
  { .key = "alpha",
    .label = N_ ("Activation α"),
    .help = N_ ("The slope of leaky ReLU and of the hard functions; the depth of ELU"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("0.01 for leaky ReLU, 1 for ELU, else 0.2"),
    .above_min = true,
    .max = 100,
    .applies = has_alpha,
    .field = PLT_FIELD (PltMtrnnOptions, model.context.alpha) },
  { .key = "beta",
    .label = N_ ("Activation β"),
    .help = N_ ("The offset of the hard sigmoid and hard swish"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .initial = "0.5",
    .max = 1,
    .applies = has_beta,
    .field = PLT_FIELD (PltMtrnnOptions, model.context.beta) },
  { .key = "output",
    .label = N_ ("Output"),
    .help = N_ ("The function of the input/output units"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("tanh, unless the coding or the loss needs another"),
    .choices = plt_output_choices,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, model.output),
    .second_field = PLT_FIELD (PltMtrnnOptions, asked_output) },
  { .key = "groups",
    .label = N_ ("Softmax groups"),
    .help = N_ ("For channels that are probabilities, how many form each group, such as 5,9,7"),
    .type = PLT_PARAM_TEXT,
    .takes_names = true,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("all channels in one"),
    .accepts = accepts_sizes,
    .applies = takes_probabilities,
    .field = PLT_FIELD (PltMtrnnOptions, groups) },
  { .key = "loss",
    .label = N_ ("Loss"),
    .help = N_ ("What training makes small"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("Kullback–Leibler for a softmax, else the mean squared error"),
    .choices = plt_mtrnn_loss_choices,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, model.loss),
    .second_field = PLT_FIELD (PltMtrnnOptions, asked_loss) },
  { .key = "scaling",
    .label = N_ ("Scaling"),
    .help = N_ ("Whether channels are scaled apart, or together to the outputs’ whole range"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .initial = "channel",
    .choices = scalings,
    .applies = is_scaled,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, scaling) },
  { .key = "delay",
    .label = N_ ("Delay"),
    .help = N_ ("How many steps ahead the network predicts"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "1",
    .min = 1,
    .max = 1e6,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, model.delay) },
  { .key = "channel-feedback",
    .label = N_ ("Feedback by channel"),
    .help = N_ ("Channels with a feedback of their own, such as x=1,code*=0"),
    .type = PLT_PARAM_TEXT,
    .takes_names = true,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("none"),
    .accepts = plt_feedback_accepts,
    .alters_objective = true,
    .field = PLT_FIELD (PltMtrnnOptions, channel_feedback) },
  { .key = "init-mode",
    .label = N_ ("Initial states hold"),
    .help = N_ ("Whether a sequence starts from potentials or from activities"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .initial = "potential",
    .choices = plt_init_mode_choices,
    .field = PLT_FIELD (PltMtrnnOptions, model.init_mode) },
  { .key = "after-end",
    .label = N_ ("After the end"),
    .help = N_ ("What the trained network does after a sequence’s last step"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("hold, if the sequences end at rest"),
    .choices = plt_after_end_choices,
    .on_resume = true,
    .field = PLT_FIELD (PltMtrnnOptions, asked_after_end) },
  { .key = "fixed-states",
    .label = N_ ("Fix the initial states"),
    .help = N_ ("Leaves each sequence’s initial state as it starts"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_ADVANCED,
    .initial = "false",
    .field = PLT_FIELD (PltMtrnnOptions, fixes_states) },
  { .key = "learn-tau",
    .label = N_ ("Learn the timescales"),
    .help = N_ ("Trains each unit’s time constant, unless it starts at 1"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_ADVANCED,
    .initial = "false",
    .field = PLT_FIELD (PltMtrnnOptions, learns_tau) },
  { .key = "weight-range",
    .label = N_ ("Weight range"),
    .help = N_ ("The random weights start between this and its negative"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("1 over the root of the number of units"),
    .above_min = true,
    .max = 1000,
    .field = PLT_FIELD (PltMtrnnOptions, weight_range),
    .second_field = PLT_FIELD (PltAquilaOptions, weight_range) },
  { .key = "batch-size",
    .label = N_ ("Batch size"),
    .help = N_ ("The most sequences in one iteration"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("all"),
    .min = 1,
    .max = 1e9,
    .field = PLT_FIELD (PltMtrnnOptions, batch_size) },
  { .key = "schedule",
    .label = N_ ("Rate schedule"),
    .help = N_ ("How the learning rate falls to a hundredth over the iterations"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .initial = "cosine",
    .choices = plt_schedule_choices,
    .on_resume = true,
    .field = PLT_FIELD (PltMtrnnOptions, training.schedule) },
  { .key = "clip",
    .label = N_ ("Gradient limit"),
    .help = N_ ("The longest gradient norm; a longer one is scaled down, and 0 sets no limit"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("0.1; 1 for SGD, momentum and AdaDelta"),
    .max = DBL_MAX,
    .on_resume = true,
    .field = PLT_FIELD (PltMtrnnOptions, training.max_gradient_norm) },
  { .key = "momentum",
    .label = N_ ("Momentum"),
    .help = N_ ("The decay of the gradient’s running mean; Adam’s β₁"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .initial = "0.9",
    .max = 1,
    .below_max = true,
    .applies = has_momentum,
    .field = PLT_FIELD (PltMtrnnOptions, training.momentum),
    .second_field = PLT_FIELD (PltAquilaOptions, momentum) },
  { .key = "square-decay",
    .label = N_ ("Decay of squares"),
    .help = N_ ("The decay of the gradient’s mean square: Adam’s β₂, RMSprop’s α, AdaDelta’s ρ"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("0.999; 0.95 for SOAP, 0.99 for RMSprop, 0.9 for AdaDelta"),
    .above_min = true,
    .max = 1,
    .below_max = true,
    .applies = has_square_decay,
    .field = PLT_FIELD (PltMtrnnOptions, training.square_decay) },
  { .key = "epsilon",
    .label = N_ ("Epsilon"),
    .help = N_ ("Keeps the optimiser’s divisor from 0"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("1e-8; 1e-10 for AdaGrad, 1e-6 for SOAP and AdaDelta"),
    .min = 1e-30,
    .max = 1,
    .applies = has_epsilon,
    .field = PLT_FIELD (PltMtrnnOptions, training.epsilon) },
  { .key = "momentum-decay",
    .label = N_ ("Momentum decay"),
    .help = N_ ("How fast NAdam’s momentum rises: its ψ"),
    .type = PLT_PARAM_REAL,
    .group = PLT_GROUP_ADVANCED,
    .initial = "0.004",
    .above_min = true,
    .max = 1,
    .applies = is_nadam,
    .field = PLT_FIELD (PltMtrnnOptions, training.momentum_decay) },
  { .key = "fit-iterations",
    .label = N_ ("Fitting iterations"),
    .help = N_ ("How long each validation fits an initial state to each whole held-out sequence"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "100",
    .max = 1e6,
    .applies = validates,
    .field = PLT_FIELD (PltMtrnnOptions, n_fit_iterations) },
  { NULL },
};
