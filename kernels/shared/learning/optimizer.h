/* Gradient descent, with the update rules and the clipping of torch.optim. A rule follows from the
 * iteration alone, so a checkpoint is the parameters, their two moments and the count, and for
 * SOAP its matrices. */
#pragma once

#include "math/real.h"
#include "shared/learning/settings.h"

#define PLT_CLIPPING_EPSILON 1e-6
#define PLT_FINAL_RATE_SHARE 0.01
#define PLT_NADAM_MOMENTUM_DECAY 0.004
#define PLT_SOAP_WARM_UP_ITERATIONS 10

/* The loss gain halves at each overflow and doubles at this interval, within its bounds. */
#define PLT_GAIN_INTERVAL 500
#define PLT_MIN_GAIN 0x1p-10
#define PLT_MAX_GAIN 0x1p60

/* What all the parameters share in one update. */
typedef struct
{
  PltOptimizer optimizer;
  real momentum;
  real gradient_scale; /* Below 1 if the gradient is clipped. */
  real square_share;   /* 1 less the decay of the mean square. */
  real epsilon;
  real rate;          /* Adam and NAdam: of the mean, with its correction. */
  real gradient_rate; /* NAdam: of the gradient itself. */
  real root_scale;    /* Adam's correction of the root mean square. */
} PltUpdateRule;

/* How far a solver has come. It lives on the device. */
typedef struct
{
  int64_t iteration;
  PltHalt halt;
  double loss_gain;   /* What errors are multiplied by to fit FP16; 0 without it. */
  bool updates;       /* Whether the latest iteration moves the parameters, */
  PltUpdateRule rule; /* and how. */
} PltDescent;

PLT_FORMULA double
plt_scheduled_rate (const PltTraining *training, int64_t iteration)
{
  if (training->schedule == PLT_SCHEDULE_CONSTANT)
    return training->rate;

  const double done = (double) iteration / (double) training->n_iterations;
  if (training->schedule == PLT_SCHEDULE_EXPONENTIAL)
    return training->rate * pow (PLT_FINAL_RATE_SHARE, done);

  const double left =
      training->schedule == PLT_SCHEDULE_COSINE ? (1 + cos (M_PI * done)) / 2 : 1 - done;
  return training->rate * (PLT_FINAL_RATE_SHARE + (1 - PLT_FINAL_RATE_SHARE) * left);
}

PLT_FORMULA double
plt_square_decay (const PltTraining *training)
{
  if (training->square_decay > 0)
    return training->square_decay;
  if (training->optimizer == PLT_OPTIMIZER_ADADELTA)
    return 0.9;
  if (training->optimizer == PLT_OPTIMIZER_SOAP)
    return 0.95;
  return training->optimizer == PLT_OPTIMIZER_RMSPROP ? 0.99 : 0.999;
}

PLT_FORMULA double
plt_epsilon (const PltTraining *training)
{
  if (training->epsilon > 0)
    return training->epsilon;
  if (training->optimizer == PLT_OPTIMIZER_ADADELTA || training->optimizer == PLT_OPTIMIZER_SOAP)
    return 1e-6;
  return training->optimizer == PLT_OPTIMIZER_ADAGRAD ? 1e-10 : 1e-8;
}

/* NAdam's momentum in update @k, counting from 1. */
PLT_FORMULA double
plt_nadam_momentum (const PltTraining *training, int64_t k)
{
  const double decay =
      training->momentum_decay > 0 ? training->momentum_decay : PLT_NADAM_MOMENTUM_DECAY;

  return training->momentum * (1 - pow (0.96, (double) k * decay) / 2);
}

/* 1 less the product of the first @k momenta. After some fifty, the product no longer counts. */
PLT_FORMULA double
plt_nadam_correction (const PltTraining *training, int64_t k)
{
  double product = 1;

  for (int64_t i = 1; i <= k && product > DBL_EPSILON / 4; i++)
    product *= plt_nadam_momentum (training, i);
  return 1 - product;
}

PLT_FORMULA PltUpdateRule
plt_update_rule (const PltTraining *training, int64_t iteration, double gradient_norm)
{
  const bool is_soap = training->optimizer == PLT_OPTIMIZER_SOAP;
  const PltOptimizer optimizer = is_soap ? PLT_OPTIMIZER_ADAM : training->optimizer;
  const int64_t k = iteration + 1;
  const double limit = training->max_gradient_norm, square_decay = plt_square_decay (training);
  const double scale = limit > 0 ? fmin (1.0, limit / (gradient_norm + PLT_CLIPPING_EPSILON)) : 1;
  double rate = plt_scheduled_rate (training, iteration), gradient_rate = 0, root_scale = 1;

  if (is_soap)
    rate *= fmin (1.0, (double) k / PLT_SOAP_WARM_UP_ITERATIONS);
  if (optimizer == PLT_OPTIMIZER_ADAM || optimizer == PLT_OPTIMIZER_NADAM)
    root_scale /= sqrt (1 - pow (square_decay, (double) k));
  if (optimizer == PLT_OPTIMIZER_ADAM)
    rate /= 1 - pow (training->momentum, (double) k);
  if (optimizer == PLT_OPTIMIZER_NADAM)
    {
      const double correction = plt_nadam_correction (training, k);
      const double next = plt_nadam_momentum (training, k + 1);

      gradient_rate = rate * (1 - plt_nadam_momentum (training, k)) / correction;
      rate *= next / (1 - (1 - correction) * next);
    }

  const PltUpdateRule rule = {
    optimizer,
    (real) training->momentum,
    (real) scale,
    (real) (1 - square_decay),
    (real) plt_epsilon (training),
    (real) rate,
    (real) gradient_rate,
    (real) root_scale,
  };
  return rule;
}

/* Counts an iteration and prepares its update, or else halts. One whose FP16 errors overflowed is
 * counted, but only lowers the gain. Returns: whether it was counted. */
PLT_FORMULA bool
plt_descent_step (PltDescent *descent, const PltTraining *training, double loss,
                  double gradient_squares)
{
  const bool overflowed = !isfinite (gradient_squares);

  if (descent->halt == PLT_HALT_NONE
      && (!isfinite (loss) || (overflowed && descent->loss_gain <= PLT_MIN_GAIN)))
    descent->halt = PLT_HALT_NOT_FINITE;
  descent->updates = descent->halt == PLT_HALT_NONE && !overflowed;
  if (descent->halt != PLT_HALT_NONE)
    return false;

  descent->rule = plt_update_rule (training, descent->iteration++, sqrt (gradient_squares));
  if (overflowed)
    descent->loss_gain /= 2;
  else if (descent->iteration % PLT_GAIN_INTERVAL == 0 && descent->loss_gain < PLT_MAX_GAIN)
    descent->loss_gain *= 2;
  if (training->target_loss > 0 && loss <= training->target_loss)
    descent->halt = PLT_HALT_CONVERGED;
  return true;
}

/* Moves one parameter. Its two moments start at 0. AdaDelta's @mean is that of its squared steps.
 */
PLT_FORMULA void
plt_update_parameter (PltUpdateRule rule, real gradient, real *value, real *mean, real *square)
{
  const real g = gradient * rule.gradient_scale;

  switch (rule.optimizer)
    {
    case PLT_OPTIMIZER_SGD:
      *value -= rule.rate * g;
      break;
    case PLT_OPTIMIZER_MOMENTUM:
      *mean = rule.momentum * *mean + g;
      *value -= rule.rate * *mean;
      break;
    case PLT_OPTIMIZER_ADAGRAD:
      *square += g * g;
      *value -= rule.rate * g / (real_sqrt (*square) + rule.epsilon);
      break;
    case PLT_OPTIMIZER_RMSPROP:
      *square += rule.square_share * (g * g - *square);
      *value -= rule.rate * g / (real_sqrt (*square) + rule.epsilon);
      break;
    case PLT_OPTIMIZER_ADAM:
    case PLT_OPTIMIZER_NADAM:
    case PLT_OPTIMIZER_SOAP:
      *mean += (1 - rule.momentum) * (g - *mean);
      *square += rule.square_share * (g * g - *square);
      *value -= (rule.rate * *mean + rule.gradient_rate * g)
                / (real_sqrt (*square) * rule.root_scale + rule.epsilon);
      break;
    case PLT_OPTIMIZER_ADADELTA:
      {
        *square += rule.square_share * (g * g - *square);

        const real step = g * real_sqrt ((*mean + rule.epsilon) / (*square + rule.epsilon));
        *mean += rule.square_share * (step * step - *mean);
        *value -= rule.rate * step;
        break;
      }
    }
}
