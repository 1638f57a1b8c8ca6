/* The settings that the MTRNN and the autoencoder share: activation functions, optimisers and
 * learning-rate schedules. */
#pragma once

#include "backend.h"

G_BEGIN_DECLS

typedef enum
{
  PLT_ACTIVATION_TANH,
  PLT_ACTIVATION_SIGMOID,
  PLT_ACTIVATION_RELU,
  PLT_ACTIVATION_LEAKY_RELU,   /* Below 0, alpha u. */
  PLT_ACTIVATION_ELU,          /* Below 0, alpha (exp u - 1). */
  PLT_ACTIVATION_SWISH,        /* u times its sigmoid. */
  PLT_ACTIVATION_HARD_SIGMOID, /* alpha u + beta, kept within 0 and 1. */
  PLT_ACTIVATION_HARD_SWISH,   /* u times its hard sigmoid. */
} PltActivation;

#define PLT_N_ACTIVATIONS (PLT_ACTIVATION_HARD_SWISH + 1)

/* An activation with its constants. */
typedef struct
{
  PltActivation activation;
  double alpha, beta;
} PltNonlinearity;

static inline PltNonlinearity
plt_usual_nonlinearity (PltActivation activation)
{
  PltNonlinearity usual = { activation, 0.2, 0.5 };

  if (activation == PLT_ACTIVATION_LEAKY_RELU)
    usual.alpha = 0.01;
  else if (activation == PLT_ACTIVATION_ELU)
    usual.alpha = 1;
  return usual;
}

typedef enum
{
  PLT_OPTIMIZER_ADAM,
  PLT_OPTIMIZER_MOMENTUM,
  PLT_OPTIMIZER_SGD,
  PLT_OPTIMIZER_ADAGRAD,
  PLT_OPTIMIZER_RMSPROP,
  PLT_OPTIMIZER_NADAM,
  PLT_OPTIMIZER_ADADELTA,
  PLT_OPTIMIZER_SOAP, /* For the MTRNN alone. What is not a weight or a bias takes Adam's steps. */
} PltOptimizer;

#define PLT_N_OPTIMIZERS (PLT_OPTIMIZER_SOAP + 1)

/* The first so many move each parameter by its own gradient alone. */
#define PLT_N_ELEMENTWISE_OPTIMIZERS PLT_OPTIMIZER_SOAP

/* All but the constant one fall to a hundredth of the rate over n_iterations. */
typedef enum
{
  PLT_SCHEDULE_COSINE,
  PLT_SCHEDULE_CONSTANT,
  PLT_SCHEDULE_LINEAR,
  PLT_SCHEDULE_EXPONENTIAL,
} PltSchedule;

typedef struct
{
  PltOptimizer optimizer;
  double momentum; /* Also the first decay of Adam, NAdam and SOAP. */
  double rate;
  PltSchedule schedule;
  int64_t n_iterations;
  double max_gradient_norm; /* A longer gradient is shortened to this; 0 leaves it. */

  /* For each of these, 0 means the optimiser's usual value. */
  double square_decay;   /* Adam's second decay, RMSprop's alpha, AdaDelta's rho. */
  double epsilon;        /* Keeps a divisor from 0. */
  double momentum_decay; /* NAdam's psi. */

  double target_loss; /* The iteration that reaches it is the last; 0 for none. */
} PltTraining;

G_END_DECLS
