#include "mtrnn/network/choices.h"

#include <glib/gi18n.h>

const PltChoice plt_activation_choices[] = {
  { "tanh", N_ ("Tanh") },
  { "sigmoid", N_ ("Sigmoid") },
  { "relu", N_ ("ReLU") },
  { "leaky-relu", N_ ("Leaky ReLU") },
  { "elu", N_ ("ELU") },
  { "swish", N_ ("Swish") },
  { "hard-sigmoid", N_ ("Hard sigmoid") },
  { "hard-swish", N_ ("Hard swish") },
  { NULL },
};

/* clang-format off */
#define ELEMENTWISE_OPTIMIZERS                                                                     \
  { "adam", N_ ("Adam") }, { "momentum", N_ ("Momentum") }, { "sgd", N_ ("Plain SGD") },           \
  { "adagrad", N_ ("AdaGrad") }, { "rmsprop", N_ ("RMSprop") }, { "nadam", N_ ("NAdam") },         \
  { "adadelta", N_ ("AdaDelta") }
/* clang-format on */

const PltChoice plt_optimizer_choices[] = { ELEMENTWISE_OPTIMIZERS,
                                            { "soap", N_ ("SOAP") },
                                            { NULL } };
const PltChoice plt_elementwise_optimizer_choices[] = { ELEMENTWISE_OPTIMIZERS, { NULL } };

const PltChoice plt_schedule_choices[] = {
  { "cosine", N_ ("Cosine") },
  { "constant", N_ ("Constant") },
  { "linear", N_ ("Linear") },
  { "exponential", N_ ("Exponential") },
  { NULL },
};

const PltChoice plt_output_choices[] = {
  { "tanh", N_ ("Tanh") },
  { "sigmoid", N_ ("Sigmoid") },
  { "softmax", N_ ("Softmax") },
  { NULL },
};

const PltChoice plt_mtrnn_loss_choices[] = {
  { "mse", N_ ("Mean squared error") },
  { "half-sse", N_ ("Half the summed squared error") },
  { "bce", N_ ("Binary cross-entropy") },
  { "kl", N_ ("Kullback–Leibler divergence") },
  { NULL },
};

const PltChoice plt_init_mode_choices[] = {
  { "potential", N_ ("Potentials") },
  { "activity", N_ ("Activities") },
  { NULL },
};

const PltChoice plt_after_end_choices[] = {
  { "run", N_ ("Run on") },
  { "hold", N_ ("Hold the last pose") },
  { NULL },
};
